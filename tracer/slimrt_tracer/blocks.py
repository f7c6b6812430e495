"""Records which lines of the runtime ran, with coverage.py, for `slimrt build --granularity block`.

A trace holds them as one fact for each module: "lines/MODULE/DIGEST/1-5 7". Line numbers mean
nothing against other source, so the digest says which source they belong to.
"""

from __future__ import annotations

import glob
import hashlib
import os
import sys
import threading
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from slimrt import itt

from .environment import TRACE_BLOCKS

FACT_PREFIX = "lines/"
# Only these are ever cut. The rest checks feeds, reports errors and probes the platform, and ships whole.
PACKAGES = ("formats", "ops", "passes")


class Recorder:
    """Measures from its creation until the process ends."""

    def __init__(self) -> None:
        import coverage

        self._root = os.path.dirname(os.path.realpath(itt.__file__))
        self._lines: dict[str, set[int]] = {}
        self._lock = threading.Lock()
        patterns = [os.path.join(glob.escape(self._root), package, "*") for package in PACKAGES]
        # The program's own coverage settings and data files are none of our business.
        self._coverage = coverage.Coverage(data_file=None, config_file=False, include=patterns)
        self._coverage.set_option("run:disable_warnings", ["no-data-collected", "no-ctracer"])
        self._coverage.start()

    def update(self, facts: set[str]) -> None:
        """Bring a trace's facts up to date."""
        with self._lock:
            data = self._coverage.get_data()
            for path in data.measured_files():
                self._lines.setdefault(path, set()).update(data.lines(path) or ())
            facts -= {fact for fact in facts if fact.startswith(FACT_PREFIX)}
            for path, lines in self._lines.items():
                module = os.path.relpath(path, self._root).removesuffix(".py").replace(os.sep, ".")
                facts.add(lines_fact(module, _file_digest(path), lines))

    def after_fork(self) -> None:
        """Another thread may have held the lock, and that thread is not in the child."""
        self._lock = threading.Lock()


@cache
def recorder() -> Recorder | None:
    """This process's recorder, if SLIMRT_TRACE_BLOCKS asks for one."""
    if not os.environ.get(TRACE_BLOCKS):
        return None
    try:
        started = Recorder()
    except ImportError as error:
        print(f"slimrt: cannot trace blocks: {error}", file=sys.stderr)
        return None
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=started.after_fork)
    return started


def lines_fact(module: str, digest: str, lines: Iterable[int]) -> str:
    return f"{FACT_PREFIX}{module}/{digest}/{spell_lines(lines)}"


def spell_lines(lines: Iterable[int]) -> str:
    """Line numbers as ranges: "1-5 7"."""
    runs = ([line for _, line in run] for _, run in groupby(enumerate(sorted(lines)), _offset))
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def source_digest(source: str) -> str:
    return f"h{hashlib.sha256(source.encode()).hexdigest()[:8]}"


def _offset(numbered: tuple[int, int]) -> int:
    return numbered[1] - numbered[0]


@cache
def _file_digest(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return source_digest(file.read())
