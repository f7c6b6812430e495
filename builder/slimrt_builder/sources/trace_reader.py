"""Reads one trace, as the tracer wrote it or as a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from slimrt_tracer.trace_file import COLUMNS, END, FORMAT_VERSION, unescape

from ..catalogue.markers import full_catalogue
from ..errors import BuildError
from ..text import read_text

MAX_TRACE_BYTES = 64 * 2**20
_NUMBERS = ("min", "max", "total", "count")
_HEADER_WITHIN_ROWS = 50
# The tracer writes whole numbers, so three digits after a separator are thousands and not a fraction.
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:[.,'\s]\d{3})+)(?:[.,]\d{1,2})?")


class Row(NamedTuple):
    domain: str
    name: str
    shortest: int
    longest: int
    total: int
    calls: int
    dtypes: str
    models: str


def read_trace(path: Path) -> list[Row]:
    """The rows of a whole trace of a known format, without those that only say so."""
    text = read_text(path, MAX_TRACE_BYTES)
    if not text.strip():
        raise BuildError(f"{path} is empty")
    try:
        rows = list(_rows(path, text))
    except csv.Error as error:
        raise BuildError(f"{path} is not a slimrt trace: {error}") from None
    facts = {row.name for row in rows if row.domain == "trace"}
    formats = {fact for fact in facts if re.fullmatch(r"format/\d+", fact)}
    if rows and not facts:
        raise BuildError(f"{path} is not a slimrt trace: no row names its format")
    if unknown := formats - {f"format/{FORMAT_VERSION}"}:
        raise BuildError(f"{path} is in trace {min(unknown)}, which this slimrt cannot read; upgrade slimrt")
    if END not in facts or not formats:
        absent = "format" if END in facts else END
        raise BuildError(f'{path} is cut off, or was edited: it lacks its "trace,{absent}" row')
    return [row for row in rows if not (row.domain == "trace" and row.name in {END, *formats})]


def _rows(path: Path, text: str) -> Iterator[Row]:
    absent = None
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        for _, cells in zip(range(_HEADER_WITHIN_ROWS), reader):
            header = [cell.strip().lower() for cell in cells]
            if {"domain", "name", *_NUMBERS} <= set(header):
                yield from _body(path, header, ((reader.line_num, cells) for cells in reader))
                return
            if {"domain", "name"} <= set(header):
                absent = next(column for column in _NUMBERS if column not in header)
    expected = ",".join(COLUMNS)
    if expected.startswith(text.strip()):
        raise BuildError(f"{path} is cut off within its header")
    if absent:
        raise BuildError(f"{path} is not a whole slimrt trace: its header lacks the column {absent!r}")
    raise BuildError(f"{path} is not a slimrt trace: it has no header with the columns {expected}")


def _body(path: Path, header: list[str], lines: Iterator[tuple[int, list[str]]]) -> Iterator[Row]:
    domain, name, *numbers = (header.index(column) for column in ("domain", "name", *_NUMBERS))
    lists = [header.index(column) if column in header else len(header) for column in ("dtypes", "models")]
    for line, cells in lines:
        cells += [""] * (len(header) + 1 - len(cells))
        kind = cells[domain].strip().lower()
        # A blank row, a note, or a repeated header. A component that lost its name goes on, to be refused.
        if kind == "domain" or not (cells[name].strip() or kind in _kinds()):
            continue
        try:
            shortest, longest, total, calls = [_whole_number(cells[column]) for column in numbers]
        except (ValueError, OverflowError):
            found = ", ".join(repr(cells[column]) for column in numbers)
            raise BuildError(
                f"{path}, line {line}: {', '.join(_NUMBERS)} must be numbers, not {found}"
            ) from None
        label = unescape(cells[name]) if kind == "model" else cells[name].strip()
        yield Row(kind, label, shortest, longest, total, calls, cells[lists[0]], cells[lists[1]])


@cache
def _kinds() -> frozenset[str]:
    return frozenset(component.kind for component in full_catalogue().values())


def _whole_number(cell: str) -> int:
    if cell.isdecimal():
        return int(cell)
    if grouped := _GROUPED.fullmatch(cell.strip()):
        return int(re.sub(r"\D", "", grouped[1]))
    return round(float(cell.strip().replace(",", ".") or 0))
