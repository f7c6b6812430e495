"""slimrt.lock: all that is needed to build the same wheel again."""

import json
import keyword
import re
import sys
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from .bundling.recipe import Recipe
from .catalogue import resolve_id
from .errors import BuildError
from .selection import needs_numpy, select, with_native, without_native, without_numpy
from .source import runtime_version
from .tables import Record
from .targets import TARGETS
from .traces.blocks import Lines, is_block_id
from .traces.trace_reader import read_text

FORMAT_VERSION = 1
GRANULARITIES = ("op", "kernel", "block")
# The fields of a lock that flags and pyproject.toml can set too.
CHOICES = ("name", "target", "granularity")
_LISTS = ("components", "keep", "implied", "lines", "models", "table")
_MAX_LOCK_BYTES = 16 * 2**20
_TAKEN_NAMES = frozenset({"numpy", "ml_dtypes", "PIL", *sys.stdlib_module_names})


@dataclass(frozen=True)
class Lock:
    """`needed` is what the sources use, and `keep` what was added by hand: components, and blocks.

    `models` has the SHA-256 of each embedded model's file, by the model's name. `table` is None unless the
    build was given a dispatch table.
    """

    needed: frozenset[str]
    name: str = "slimrt"
    target: str = "any"
    granularity: str = "kernel"
    keep: frozenset[str] = frozenset()
    lines: Lines = field(default_factory=Lines)
    models: Mapping[str, str] = field(default_factory=dict)
    no_numpy: bool = False
    bundle: Recipe | None = None
    table: frozenset[Record] | None = None

    def __post_init__(self) -> None:
        valid = re.fullmatch(r"[A-Za-z]([\w-]*[A-Za-z0-9])?", self.name, re.ASCII) and len(self.name) <= 64
        if not valid or keyword.iskeyword(self.name):
            raise BuildError(f"{self.name!r} cannot be imported; a name is letters, digits, '_' and '-'")
        if self.package in _TAKEN_NAMES:
            raise BuildError(f"a wheel named {self.name!r} would hide a module that it needs")
        for noun, allowed in ("target", TARGETS), ("granularity", GRANULARITIES):
            if getattr(self, noun) not in allowed:
                raise BuildError(f"{getattr(self, noun)!r} is no {noun}; choose from {', '.join(allowed)}")
        if self.no_numpy:
            self._check_no_numpy()

    def _check_no_numpy(self) -> None:
        if self.target == "any":
            raise BuildError("--no-numpy needs C kernels, so a compiler, and a --target other than any")
        if self.granularity == "block":
            raise BuildError("--no-numpy keeps all that any shape needs, so --granularity cannot be block")
        if kept := sorted(filter(needs_numpy, self.keep)):
            raise BuildError(f"--no-numpy leaves out {kept[0]}, so it cannot be kept")

    @property
    def package(self) -> str:
        """The name to import."""
        return self.name.replace("-", "_")

    @cached_property
    def components(self) -> frozenset[str]:
        """All that the wheel holds."""
        needed = without_native(self.needed) if self.target == "any" else self.needed
        wanted = needed | {it for it in self.keep if not is_block_id(it)}
        selected = select(wanted, self.granularity, embedded=bool(self.models))
        if self.target == "any":
            return without_native(selected)
        selected = with_native(selected, self.granularity)
        return without_numpy(selected) if self.no_numpy else selected

    def to_toml(self) -> str:
        settings = {"format": FORMAT_VERSION, "slimrt": runtime_version()}
        settings |= {choice: getattr(self, choice) for choice in CHOICES}
        settings |= {"no-numpy": True} if self.no_numpy else {}
        lists = [
            ("keep", "Added by hand, with --keep.", self.keep),
            (
                "implied",
                "What the granularity adds. Each build works this out again.",
                self.components - self.needed - self.keep,
            ),
            (
                "lines",
                "The lines that ran: module, digest of its source, ranges.",
                self.lines.entries() if self.granularity == "block" else [],
            ),
            (
                "models",
                "Embedded: name, SHA-256 of the converted file.",
                [*map(" ".join, self.models.items())],
            ),
            ("table", "The choices that are built in, from --table.", [*map(str, self.table or ())]),
            # Last and required, so that a file that is cut off anywhere is refused.
            ("components", "What the sources use.", self.needed),
        ]
        text = ["# To build the same wheel again: slimrt build slimrt.lock"]
        text += [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
        text += self.bundle.to_toml() if self.bundle else []
        for key, meaning, items in lists:
            if items or (key == "table" and self.table is not None):
                text += ["", f"# {meaning}", f"{key} = [", *(f'    "{it}",' for it in sorted(items)), "]"]
        return "\n".join(text) + "\n"


def resolve_keep(name: str, origin: object) -> str:
    return name if is_block_id(name) else resolve_id(name, origin, advice="")


def read_toml(path: Path, noun: str, *, if_it_has: str = "") -> dict[str, Any]:
    """A file without the text `if_it_has` is none of our business, valid or not, and counts as empty."""
    text = read_text(path, _MAX_LOCK_BYTES)
    try:
        return tomllib.loads(re.sub(r"\r\n?", "\n", text)) if if_it_has in text else {}
    except tomllib.TOMLDecodeError as error:
        raise BuildError(f"{path} is not {noun}, or is cut off: {error}") from None


def read_lock(path: Path) -> Lock:
    content = read_toml(path, "a slimrt lock file")
    match content:
        case {"format": int(version)} if version > FORMAT_VERSION:
            raise BuildError(
                f"{path} is in lock format {version}, which this slimrt cannot read; upgrade slimrt"
            )
        case {"format": 1, "name": str(), "target": str(), "components": [_, *_]}:
            return _lock_from(content, path)
    raise BuildError(
        f"{path} is not a slimrt lock file, or is cut off: it needs format, name, target and components"
    )


def _lock_from(content: dict[str, Any], path: Path) -> Lock:
    if unknown := content.keys() - {"format", "slimrt", "no-numpy", "bundle", *CHOICES, *_LISTS}:
        raise BuildError(f"{path} has a key that this slimrt does not know: {min(unknown)!r}")
    has_table = "table" in content
    for key in _LISTS:
        items = content.setdefault(key, [])
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise BuildError(f"{path}: {key} must be a list of strings")
    if not isinstance(no_numpy := content.get("no-numpy", False), bool):
        raise BuildError(f"{path}: no-numpy must be true or false")
    needed = frozenset(resolve_id(name, path) for name in content["components"])
    keep = frozenset(resolve_keep(name, path) for name in content["keep"])
    lines = Lines.parse(content["lines"], path)
    if not all(re.fullmatch(r"[\w-][\w.-]* [0-9a-f]{64}", entry, re.ASCII) for entry in content["models"]):
        raise BuildError(f"{path}: each of models must be a name and a SHA-256")
    models = dict(entry.split() for entry in content["models"])
    records = {line: Record.parse(line) for line in content["table"]}
    if damaged := [line for line, record in records.items() if not record]:
        raise BuildError(f"{path}: its table has a damaged record: {damaged[0][:60]!r}")
    try:
        return Lock(
            needed,
            keep=keep,
            lines=lines,
            models=models,
            no_numpy=no_numpy,
            table=frozenset(filter(None, records.values())) if has_table else None,
            bundle=Recipe.from_table(content["bundle"]) if "bundle" in content else None,
            **{it: content[it] for it in CHOICES if it in content},
        )
    except BuildError as error:
        raise BuildError(f"{path}: {error}") from None
