"""Writes the measurements into the README and the docs, between markers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from slimrt_builder.reporting import markdown
from slimrt_builder.reporting.peers import Race
from slimrt_builder.reporting.tables import Table, side_by_side
from slimrt_builder.sizes import Size

from . import chart
from .measures import MEASURES

ROOT = Path(__file__).parents[2]
_MARKED = re.compile(r"(<!-- measured: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)
_UNMEASURED = "Not measured yet; see the end of this page."


def generate(measurements: Mapping[str, Any]) -> dict[Path, str]:
    """Each file that holds measurements, as it should be."""
    race = Race.from_json(measurements["race"])
    blocks = {"summary": markdown.table(_summary(race)), "peers": _in_detail(race)}
    blocks |= {kind: markdown.table(_zoo(rows)) for kind, rows in measurements.get("zoo", {}).items()}
    pages = {
        path: _MARKED.sub(
            lambda it: f"{it[1]}{blocks.get(it[2], _UNMEASURED)}\n{it[3]}", path.read_text(encoding="utf-8")
        )
        for path in (ROOT / "README.md", ROOT / "docs/sizes.md")
    }
    return pages | {ROOT / "docs/peers.svg": chart.draw(race)}


def _zoo(rows: Sequence[Mapping[str, Any]]) -> Table:
    """The last rows are the trio together, and the full runtime."""
    sizes = [Size(*(row[field.name] for field in fields(Size))) for row in rows]
    return side_by_side(sizes, sizes[-1], chosen=len(sizes) - 2)


def _summary(race: Race) -> Table:
    rows = [(it.name, *(measure.shown(it) for measure in MEASURES)) for it in race.results]
    return Table((race.model, *(it.name.lower() for it in MEASURES)), rows, chosen=0)


def _in_detail(race: Race) -> str:
    summary = _summary(race)
    rows = [
        (name, it.version, *figures, "" if it.error else f"{it.largest_difference:.1g}")
        for it, (name, *figures) in zip(race.results, summary.rows)
    ]
    table = Table((race.model, "version", *summary.headings[1:], "difference"), rows)
    notes = [f"Measured on {race.date}: {race.machine}, Python {race.python}, {race.rounds} rounds."]
    notes += [f"{it.name} fails with {it.error}" for it in race.results if it.error]
    return markdown.document(markdown.table(table), *map(markdown.text, notes)).rstrip()
