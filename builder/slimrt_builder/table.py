"""`--table`: the part of a dispatch table that a build takes in, and the components that it calls for."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .catalogue.components import (
    DISPATCH,
    NATIVE_PROVIDER,
    OPTIMISER,
    CKernel,
    Kernel,
    Lowering,
    Pass,
    Variant,
)
from .catalogue.ids import current_id
from .catalogue.markers import full_catalogue
from .catalogue.selection import (
    all_parts,
    has_numpy,
    lowerings_of,
    needs_of,
    of_type,
    ops_of,
    ops_run_by,
    shape_rules_of,
)
from .errors import BuildError
from .processes import call_runtime
from .workers import full_runtime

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
            (name, int(value)) for name, _, value in (word.partition("=") for word in words) if value
        )
        needs = tuple(current_id(word) for word in words if "/" in word and "=" not in word)
        threads = [int(word.partition(":")[2]) for word in words if word.startswith("threads:")]
        return cls(match[1], int(match[2]), current_id(match[3]), (*settings,), needs, *threads[:1])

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


def read_table(path: Path) -> frozenset[Record]:
    """The runtime's own reader reads it, so that both refuse the same tables in the same words."""
    if not path.exists():
        raise BuildError(f"cannot read the dispatch table {path}: there is no such file")
    records = map(Record.parse, call_runtime("use the table", full_runtime.read_table, path, cwd=Path.cwd()))
    return frozenset(record for record in records if record and record.kernel not in _NOTHING_TO_BUILD_IN)


def write_table(records: Collection[Record], path: Path) -> Path:
    path.write_text("".join(f"{line}\n" for line in (len(records), *sorted(records))))
    return path


def built_in_table(records: Iterable[Record]) -> dict[tuple[str, int], object]:
    """As the runtime's build_info.py holds it."""
    return {(record.op, record.hash): (record.kernel, record.settings) for record in sorted(records)}


def usual_threads(records: Iterable[Record]) -> int:
    """A record holds only for the count of threads that it was tuned on."""
    counts = Counter(record.threads for record in sorted(records))
    return max(counts, key=counts.__getitem__, default=1)


def usable(records: Iterable[Record], selected: Collection[str]) -> frozenset[Record]:
    """Those that could ever apply in a build of these components."""
    catalogue, ops = full_catalogue(), ops_run_by(selected)
    can_fuse = OPTIMISER in selected
    fusions = [record for record in records if record.op == "Pattern" and can_fuse]
    ops |= _fused_ops(name for fusion in fusions for name in fusion.components)

    def fits(name: str) -> bool:
        match catalogue.get(name):
            case Lowering(kernels=served):
                return NATIVE_PROVIDER in selected and not ops.isdisjoint(ops_of(served))
            case Variant(general=general):
                return fits(general)
            case Kernel(domain="slimrt", qualified_op=op):
                return has_numpy(selected) and op in ops
            case Kernel():
                return name in selected
            case Pass() as rule:
                return rule.applies_to(ops)
        return False

    others = [record for record in records if record.op != "Pattern"]
    return frozenset(record for record in (*fusions, *others) if all(map(fits, record.components)))


def with_choices(needed: Iterable[str], records: Collection[Record], *, is_native: bool) -> frozenset[str]:
    """The defaults and the winners. A program that tuned while it was traced used the losers too."""
    kept = set(needed) - set(_for_tuning())
    chosen = {name for record in records for name in record.components}
    fused = _fused_ops(chosen)
    kernels = {kernel.id for kernel in of_type(Kernel) if kernel.qualified_op in fused}
    chosen |= kernels | shape_rules_of(kernels) | (lowerings_of(kernels) if is_native else set())
    chosen |= all_parts(chosen)
    return frozenset(kept | chosen | ({DISPATCH} if records else set()))


def _fused_ops(components: Iterable[str]) -> set[str]:
    """Our own ops that these passes make. They make a standard one only for a model that has it already."""
    passes = (component for component in map(full_catalogue().get, components) if isinstance(component, Pass))
    return {op for rule in passes for op in rule.creates if op.startswith("slimrt.")}


def _for_tuning() -> Iterator[str]:
    for component in full_catalogue().values():
        if component.tuned or DISPATCH in needs_of(component.id):
            yield component.id
        if component.tuned and isinstance(
            component, Lowering
        ):  # those that a default calls too are added again
            yield from (kernel.id for kernel in of_type(CKernel, component.needs))
