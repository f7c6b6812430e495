"""Stores measurements, and writes them into the README and docs/benchmarks.md between markers."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from slimrt_builder import console
from slimrt_builder.console import format_bytes
from slimrt_builder.report import markdown
from slimrt_builder.report.peers import MEASUREMENTS, Race
from slimrt_builder.report.tables import Table

from . import chart
from .measures import MEASURES

ROOT = Path(__file__).parents[2]
_MARKED = re.compile(r"(<!-- measured: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def stored() -> dict[str, Any]:
    return dict(json.loads(MEASUREMENTS.read_bytes()))


def store(part: str, content: Any) -> None:
    Path(str(MEASUREMENTS)).write_text(
        json.dumps(stored() | {part: content}, indent=1) + "\n", encoding="utf-8"
    )


def write() -> None:
    for path, text in generate(stored()).items():
        path.write_text(text, encoding="utf-8")
        console.show(f"Wrote {path.relative_to(ROOT)}")


def generate(measurements: Mapping[str, Any]) -> dict[Path, str]:
    """Each file that holds measurements, as it should be."""
    race = Race.from_json(measurements["race"])
    blocks = {
        "summary": markdown.table(_summary(race)),
        "peers": _in_detail(race),
        "sizes": markdown.table(_sizes(measurements["zoo"])),
        **{name: _benchmark(**block) for name, block in measurements["benchmarks"].items()},
    }
    pages = {
        path: _MARKED.sub(
            lambda mark: f"{mark[1]}{blocks[mark[2]]}\n{mark[3]}", path.read_text(encoding="utf-8")
        )
        for path in (ROOT / "README.md", ROOT / "docs/benchmarks.md")
    }
    return pages | {ROOT / "docs/peers.svg": chart.draw(race)}


def _sizes(zoo: Mapping[str, Sequence[Mapping[str, Any]]]) -> Table:
    """A row for each workload, with the wheel and the closure of each kind of build."""
    rows: dict[str, list[str]] = {}
    for position, sizes in enumerate(zoo.values()):
        for size in sizes:
            cells = rows.setdefault(size["build"], [""] * 2 * len(zoo))
            cells[2 * position] = format_bytes(size["wheel_bytes"])
            cells[2 * position + 1] = format_bytes(size["closure_bytes"])
    # The full runtime is measured as the baseline of every kind, and always needs numpy.
    rows["full runtime"][-2:] = "", ""
    headings = [heading for kind in zoo for heading in (kind, "closure")]
    return Table(("workload", *headings), [(name, *cells) for name, cells in rows.items()])


def _benchmark(date: str, machine: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    note = markdown.text(f"Measured on {date}: {machine}.")
    return markdown.document(markdown.table(Table(headings, rows)), note).rstrip()


def _summary(race: Race) -> Table:
    rows = [(result.name, *(measure.shown(result) for measure in MEASURES)) for result in race.results]
    smallest = [result.is_ours for result in race.results].index(True)
    return Table((race.model, *(measure.name.lower() for measure in MEASURES)), rows, chosen=smallest)


def _in_detail(race: Race) -> str:
    summary = _summary(race)
    rows = [
        (name, result.version, *figures, "" if result.error else f"{result.largest_difference:.1g}")
        for result, (name, *figures) in zip(race.results, summary.rows)
    ]
    table = Table((race.model, "version", *summary.headings[1:], "difference"), rows)
    notes = [f"Measured on {race.date}: {race.machine}, Python {race.python}, {race.rounds} rounds."]
    notes += [f"{result.name} fails with {result.error}" for result in race.results if result.error]
    return markdown.document(markdown.table(table), *map(markdown.text, notes)).rstrip()
