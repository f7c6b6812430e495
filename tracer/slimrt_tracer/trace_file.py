"""What a trace holds, and how it is written as CSV. docs/formats.md describes the format."""

from __future__ import annotations

import csv
import io
import os

FORMAT_VERSION = 1
COLUMNS = ("domain", "name", "min", "max", "avg", "total", "count", "dtypes", "models")
END = "end"
# With a name after it, a fact that says that the process imported this module of numpy.
NUMPY_FACT = "numpy/"
# The program had not imported numpy by the time that the runtime did.
UNIMPORTED_NUMPY_FACT = "unimported/numpy"
# The trace lists the parts of kernels that are used. One without this fact stands for whole kernels.
PARTS_FACT = "parts"

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


class Usage:
    """How one component was used. Times are nanoseconds; `models` holds the keys of those that need it."""

    __slots__ = ("count", "dtypes", "longest", "models", "shortest", "total")

    def __init__(self, shortest: int = 0, longest: int = 0, total: int = 0, count: int = 0) -> None:
        self.shortest = shortest
        self.longest = longest
        self.total = total
        self.count = count
        self.dtypes: set[str] = set()
        self.models: set[str] = set()

    def add(self, times: list[int]) -> None:
        if times:
            self.shortest = min(self.shortest, min(times)) if self.count else min(times)
            self.longest = max(self.longest, max(times))
            self.total += sum(times)
            self.count += len(times)


class Trace:
    def __init__(self) -> None:
        self.components: dict[str, Usage] = {}
        # Pairs of a key, which comes from a model's content, and a name that it was loaded under.
        self.models: set[tuple[str, str]] = set()
        # What else is known about the traced process, such as "slimrt/0.1.0".
        self.facts: set[str] = set()

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")

        def write(domain: str, name: str, usage: Usage, *model: str) -> None:
            average = usage.total // usage.count if usage.count else 0
            times = usage.shortest, usage.longest, average, usage.total, usage.count
            lists = " ".join(sorted(usage.dtypes)), " ".join(model or sorted(usage.models))
            writer.writerow((domain, escape(name), *times, *lists))

        writer.writerow(COLUMNS)
        for fact in (f"format/{FORMAT_VERSION}", PARTS_FACT, *sorted(self.facts)):
            write("trace", fact, Usage())
        for key, name in sorted(self.models):
            write("model", name, Usage(), key)
        for component, usage in sorted(self.components.items()):
            domain, _, name = component.partition("/")
            write(domain, name, usage)
        # Without it, a file cut at the end of a line would pass for a trace of a smaller workload.
        write("trace", END, Usage())
        return text.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replace the file in one step, so that it is whole whenever the process dies."""
        partial = f"{os.fspath(path)}.partial"
        try:
            with open(partial, "w", encoding="utf-8", errors="backslashreplace", newline="") as file:
                file.write(self.to_csv())
            os.replace(partial, path)
        finally:
            if os.path.lexists(partial):
                os.remove(partial)


def escape(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    # Before Python 3.13, csv leaves a lone carriage return unquoted unless it is part of the line ending.
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip(" ").startswith(_FORMULA_STARTS) else cell
