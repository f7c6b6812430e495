"""`--table`: the part of a dispatch table that a build takes in, and the components that it calls for."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .catalogue import ALIASES, Kernel, Lowering, Pass, ShapeRule, Variant, full_catalogue
from .errors import BuildError
from .processes import WORKERS, run_python
from .selection import NATIVE_PROVIDER, has_numpy, ops_run_by

_READER = WORKERS / "table_reader.py"
_RECORD = re.compile(r"([\w.]+) (\d{1,20}) ([\w./]+)((?: [\w./]+(?:=\d{1,4000}|:\d{1,6})?)*)", re.ASCII)
_NOTHING_TO_BUILD_IN = ("default", "dense")


@dataclass(frozen=True, order=True)
class Record:
    """A choice other than the default. `needs` are components that its kernel and settings do not name."""

    op: str
    hash: int
    kernel: str
    settings: tuple[tuple[str, int], ...] = ()
    needs: tuple[str, ...] = ()
    threads: int = 1

    @classmethod
    def parse(cls, line: str) -> "Record | None":
        """From the form that `str` gives, which is a table's without the notes that only people read."""
        if not (match := _RECORD.fullmatch(line)):
            return None
        words = match[4].split()
        settings = sorted(
            (name, int(value)) for name, _, value in (it.partition("=") for it in words) if value
        )
        needs = tuple(ALIASES.get(it, it) for it in words if "/" in it and "=" not in it)
        threads = [int(it.partition(":")[2]) for it in words if it.startswith("threads:")]
        return cls(
            match[1], int(match[2]), ALIASES.get(match[3], match[3]), (*settings,), needs, *threads[:1]
        )

    def __str__(self) -> str:
        settings = [f"{name}={value}" for name, value in self.settings]
        return " ".join(
            [self.op, str(self.hash), self.kernel, *settings, *self.needs, f"threads:{self.threads}"]
        )

    @property
    def components(self) -> set[str]:
        if self.op == "Pattern":
            return {name for name, is_on in self.settings if is_on}
        return set(self.needs) if self.op == "Graph" else {self.kernel}


def read_table(path: Path, scratch: Path) -> frozenset[Record]:
    """The runtime's own reader reads it, so that both refuse the same tables in the same words."""
    if not path.exists():
        raise BuildError(f"cannot read the dispatch table {path}: there is no such file")
    result = scratch / "table.json"
    run_python("use the table", ["-P", _READER, path, result], Path.cwd(), {})
    records = map(Record.parse, json.loads(result.read_bytes()))
    return frozenset(it for it in records if it and it.kernel not in _NOTHING_TO_BUILD_IN)


def write_table(records: Collection[Record], path: Path) -> Path:
    path.write_text("".join(f"{line}\n" for line in (len(records), *sorted(records))))
    return path


def built_in_module(records: Iterable[Record]) -> str:
    """The source of the runtime's tuning/built_in.py."""
    return f"BUILT_IN = { {(it.op, it.hash): (it.kernel, it.settings) for it in sorted(records)}!r}"


def usual_threads(records: Iterable[Record]) -> int:
    """A record holds only for the count of threads that it was tuned on."""
    counts = Counter(it.threads for it in sorted(records))
    return max(counts, key=counts.__getitem__, default=1)


def usable(records: Iterable[Record], selected: Collection[str]) -> frozenset[Record]:
    """Those that could ever apply in a build of these components."""
    catalogue, ops = full_catalogue(), ops_run_by(selected)
    can_fuse = "optimiser/graph" in selected
    fusions = [it for it in records if it.op == "Pattern" and can_fuse]
    ops |= _fused_ops(name for it in fusions for name in it.components)

    def fits(name: str) -> bool:
        match catalogue.get(name):
            case Lowering(ops=served):
                return NATIVE_PROVIDER in selected and not ops.isdisjoint(served)
            case Variant(general=general):
                return fits(general)
            case Kernel(domain="slimrt", qualified_op=op):
                return has_numpy(selected) and op in ops
            case Kernel():
                return name in selected
            case Pass() as rule:
                return rule.applies_to(ops)
        return False

    others = [it for it in records if it.op != "Pattern"]
    return frozenset(it for it in (*fusions, *others) if all(map(fits, it.components)))


def with_choices(needed: Iterable[str], records: Collection[Record], *, is_native: bool) -> frozenset[str]:
    """The defaults and the winners. A program that tuned while it was traced used the losers too."""
    kept = set(needed) - set(_for_tuning())
    chosen = {name for record in records for name in record.components}
    created = _fused_ops(chosen)
    for it in full_catalogue().values():
        match it:
            case Kernel(qualified_op=op) if op in created:
                chosen.add(it.id)
            case ShapeRule(ops=ops) if created.intersection(ops):
                chosen.add(it.id)
            case Lowering(ops=ops, tuned=False) if is_native and created.intersection(ops):
                chosen.add(it.id)
    return frozenset(kept | chosen | ({"tuning/dispatch"} if records else set()))


def _fused_ops(components: Iterable[str]) -> set[str]:
    """Our own ops that these passes make. They make a standard one only for a model that has it already."""
    passes = (it for it in map(full_catalogue().get, components) if isinstance(it, Pass))
    return {op for rule in passes for op in rule.creates if op.startswith("slimrt.")}


def _for_tuning() -> Iterator[str]:
    for it in full_catalogue().values():
        if it.tuned or it.kind == "tuning" or it.id == "format/dispatch_table":
            yield it.id
        if it.tuned and isinstance(it, Lowering):  # those that a default calls too are added again
            yield from (f"c/{name}" for name in it.kernels)
