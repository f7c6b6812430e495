"""Which lines of the runtime ran, as traces and lock files store it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

from slimrt_tracer.blocks import FACT_PREFIX, PACKAGES, lines_fact, source_digest

from ..catalogue.source import parse, runtime_modules
from ..errors import BuildError

_RANGES = re.compile(r"(?:\d{1,5}(?:-\d{1,5})?(?: |$))*", re.ASCII)
BLOCK_ID = re.compile(r"block/[\w.]+/\w+", re.ASCII)
ADVICE = (
    "Trace again with `slimrt trace --granularity block`, or build from the models and their inputs, "
    "or build with --granularity kernel."
)
_MAX_LINES = 10**5
# How a program names its model, and the size of its file, decide the branches of these.
_FILE_ACCESS = ("formats.detection", "formats.embedded", "formats.file_bytes")
_cached_digest = cache(source_digest)


@dataclass(frozen=True)
class Lines:
    """The lines that ran, by module and the digest of its source. Empty where none were recorded."""

    ran: Mapping[tuple[str, str], frozenset[int]] = field(default_factory=dict)

    @classmethod
    def parse(cls, entries: Iterable[str], origin: object) -> "Lines":
        """From texts such as "ops.pooling/h1a2b3c4d/1-5 7"."""
        ran: dict[tuple[str, str], frozenset[int]] = {}
        for entry in entries:
            match entry.split("/"):
                case [module, digest, ranges] if _are_ranges(ranges):
                    ran[module, digest] = ran.get((module, digest), frozenset()).union(*_spans(ranges))
                case _:
                    raise BuildError(f"{origin} has a damaged list of lines: {entry[:60]!r}")
        return cls(ran)

    @classmethod
    def from_facts(cls, facts: Iterable[str], origin: object) -> "Lines":
        return cls.parse(
            (fact.removeprefix(FACT_PREFIX) for fact in facts if fact.startswith(FACT_PREFIX)), origin
        )

    def __bool__(self) -> bool:
        return bool(self.ran)

    def union(self, *others: "Lines") -> "Lines":
        ran = dict(self.ran)
        for other in others:
            ran |= {key: ran.get(key, lines) | lines for key, lines in other.ran.items()}
        return Lines(ran)

    def facts(self) -> list[str]:
        return sorted(lines_fact(*key, lines) for key, lines in self.ran.items())

    def entries(self) -> list[str]:
        return [fact.removeprefix(FACT_PREFIX) for fact in self.facts()]

    def of(self, module: str) -> frozenset[int]:
        return self.ran.get((module, _digest(module)), frozenset())

    def stale_modules(self) -> list[str]:
        return sorted({module for module, digest in self.ran if digest != _digest(module)})

    def require_recorded(self, origin: object) -> None:
        if not self:
            raise BuildError(f"{origin} does not say which blocks ran. {ADVICE}")


def cuttable_modules() -> list[str]:
    return [
        module
        for module in runtime_modules()
        if module.partition(".")[0] in PACKAGES and module not in _FILE_ACCESS
    ]


def block_id(module: str, definition: str) -> str:
    """Stands for the branches of one top-level function or class."""
    return f"block/{module}/{definition}"


def is_block_id(name: str) -> bool:
    kind, _, path = name.partition("/")
    module, _, definition = path.partition("/")
    if kind != "block" or module not in cuttable_modules():
        return False
    return any(
        getattr(statement, "name", None) == definition for statement in parse(runtime_modules()[module]).body
    )


def _are_ranges(text: str) -> bool:
    return bool(_RANGES.fullmatch(text)) and sum(map(len, _spans(text))) <= _MAX_LINES


def _spans(ranges: str) -> Iterable[range]:
    for span in ranges.split():
        first, _, last = span.partition("-")
        yield range(int(first), int(last or first) + 1)


def _digest(module: str) -> str:
    return _cached_digest(runtime_modules().get(module, ""))
