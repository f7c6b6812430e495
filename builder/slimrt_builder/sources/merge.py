"""Merges traces. The result is a union, and is a trace itself, so merged traces merge again."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd

from slimrt_tracer.blocks import FACT_PREFIX
from slimrt_tracer.trace_file import PARTS_FACT, Trace, Usage

from ..blocks.lines import Lines
from ..catalogue.ids import resolve_id
from ..catalogue.selection import all_parts
from ..errors import BuildError
from .trace_reader import Row, read_trace

# Rows are folded into the running total this often, which is what bounds memory.
_BATCH_ROWS = 50_000
_KEYS = ["domain", "name", "dtypes", "models"]


def merge_traces(paths: Iterable[Path], *, for_blocks: bool = False) -> Trace:
    """The result says which lines ran only if every trace does, which `for_blocks` insists on."""
    merged, batch = Trace(), []
    all_lines, have_lines = Lines(), True
    for path in paths:
        rows = read_trace(path)
        if all(row.domain in ("trace", "model") for row in rows):
            raise BuildError(f"{path} names no component: the traced program loaded no model")
        lines = Lines.from_facts((row.name for row in rows if row.domain == "trace"), path)
        if for_blocks:
            lines.require_recorded(path)
        all_lines, have_lines = all_lines.union(lines), have_lines and bool(lines)
        lists_parts = any(row[:2] == ("trace", PARTS_FACT) for row in rows)
        for row in rows:
            if row.domain == "trace":
                if row.name != PARTS_FACT and not row.name.startswith(FACT_PREFIX):
                    merged.facts.add(row.name)
            elif row.domain == "model":
                merged.models.add((row.models.strip(), row.name))
            else:
                component = resolve_id(f"{row.domain}/{row.name}", path)
                batch.append(row)
                if not lists_parts:
                    batch += [Row(*part, 0, 0, 0, 0, "", row.models) for part in _parts(component)]
        if len(batch) >= _BATCH_ROWS:
            _fold(batch, merged)
            batch = []
    _fold(batch, merged)
    if have_lines:
        merged.facts.update(all_lines.facts())
    return merged


@cache
def _parts(component: str) -> list[tuple[str, str]]:
    """The domain and the name of each."""
    return [part.partition("/")[::2] for part in sorted(all_parts([component]))]


def _fold(rows: list[Row], merged: Trace) -> None:
    # Floats, because a fleet's nanoseconds can pass 2**63.
    table = pd.DataFrame(rows, columns=Row._fields).astype(dict.fromkeys(Row._fields[2:6], "float64"))
    table["shortest"] = table["shortest"].where(table["calls"] > 0)
    totals = table.groupby(_KEYS, as_index=False).agg(
        {"shortest": "min", "longest": "max", "total": "sum", "calls": "sum"}
    )
    for row in map(Row._make, totals.fillna(0)[list(Row._fields)].itertuples(index=False)):
        usage = merged.components.setdefault(resolve_id(f"{row.domain}/{row.name}", "a trace"), Usage())
        if row.calls:
            usage.shortest = int(min(usage.shortest, row.shortest) if usage.count else row.shortest)
        usage.longest = int(max(usage.longest, row.longest))
        usage.total += int(row.total)
        usage.count += int(row.calls)
        usage.dtypes.update(row.dtypes.split())
        usage.models.update(row.models.split())
