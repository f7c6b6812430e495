"""Tables of figures, made once and shown in the terminal, in Markdown and in HTML."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from slimrt_tracer.trace_file import escape

from .. import console
from ..catalogue.markers import full_catalogue
from ..console import format_bytes
from ..link.package import full_lock
from ..lock import GRANULARITIES, Lock
from .sizes import Size


@dataclass(frozen=True)
class Table:
    """Labels, then columns of figures. `chosen` is the index of the row that matters most."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    chosen: int | None = None

    def show(self) -> None:
        console.show_table(self.headings, [[*map(console.printable, row)] for row in self.rows])


def factor(larger: float, smaller: float) -> str:
    if not smaller:
        return ""
    ratio = larger / smaller
    return f"{ratio:,.0f}x" if ratio >= 99.95 else f"{ratio:.1f}x"


def format_seconds(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.{0 if seconds >= 0.1 else 1 if seconds >= 0.001 else 2}f} ms"


def to_csv(rows: Iterable[Mapping[str, Any]]) -> str:
    cells = [
        {key: escape(cell) if isinstance(cell, str) else cell for key, cell in row.items()} for row in rows
    ]
    return pd.DataFrame(cells, dtype=object).to_csv(index=False, lineterminator="\n")


def side_by_side(sizes: Sequence[Size], full: Size, chosen: int | None = None) -> Table:
    """The factor is that between the wheels."""
    columns = {
        "workload": [size.build for size in sizes],
        "ops": [str(size.ops) for size in sizes],
        "components": [str(size.components) for size in sizes],
        "wheel": [format_bytes(size.wheel_bytes) for size in sizes],
        "machine code": [format_bytes(size.machine_code_bytes) for size in sizes],
        "closure": [format_bytes(size.closure_bytes) for size in sizes],
        "factor": [factor(full.wheel_bytes, size.wheel_bytes) for size in sizes],
    }
    if not full.machine_code_bytes:
        del columns["machine code"]
    return Table([*columns], [*zip(*columns.values())], chosen)


def full_against_slim(lock: Lock, sizes: Mapping[str, Size]) -> Table:
    full, slim = sizes["full"], sizes["slim"]
    all_kinds, kept_kinds = _count_kinds(full_lock(lock.target)), _count_kinds(lock)
    counts = [
        ("ops", full.ops, slim.ops),
        ("components", full.components, slim.components),
        *((f"  {kind}", count, kept_kinds[kind]) for kind, count in all_kinds.most_common()),
    ]
    weights = [
        ("wheel", full.wheel_bytes, slim.wheel_bytes),
        ("installed", full.installed_bytes, slim.installed_bytes),
        ("  machine code", full.machine_code_bytes, slim.machine_code_bytes),
        ("closure", full.closure_bytes, slim.closure_bytes),
    ]
    rows = [
        (name, show(before), show(after), factor(before, after))
        for measures, show in ((counts, str), (weights, format_bytes))
        for name, before, after in measures
        if before
    ]
    return Table(("", "full", "slim", "factor"), rows)


def _count_kinds(lock: Lock) -> Counter[str]:
    """In the catalogue's order, so that kinds with equal counts are always listed alike."""
    return Counter(
        component.kind for component in full_catalogue().values() if component.id in lock.components
    )


def granularities(lock: Lock, sizes: Mapping[str, Size]) -> Table:
    """What each granularity would make of the same workloads."""
    rows = []
    for level in GRANULARITIES:
        if size := sizes.get(level):
            change = f"{size.wheel_bytes / sizes['slim'].wheel_bytes - 1:+.1%}"
            comparison = "this build" if level == lock.granularity else change
            rows.append((level, str(size.components), format_bytes(size.wheel_bytes), comparison))
        else:
            rows.append((level, "", "", "not traced"))
    return Table(
        ("granularity", "components", "wheel", "change"), rows, GRANULARITIES.index(lock.granularity)
    )
