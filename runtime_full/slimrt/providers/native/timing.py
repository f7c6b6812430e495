"""Counts and times the C kernels while a collector is attached. Builds strip it with the rest of `itt`."""

from __future__ import annotations

from array import array

from ... import itt
from .threads import run_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .library import Library


class TimedCalls:
    """Stands in for `run_calls` on one plan. A kernel counts once a run, with the time of all its calls."""

    def __init__(self, library: Library, words: Sequence[int]) -> None:
        # Which calls each kernel makes. An epilogue makes none: its time is in the call that it finishes.
        self._calls_of: dict[str, list[int]] = {}
        self._count = at = 0
        while words[at]:
            address, tasks, _, pointers, numbers = words[at : at + 5]
            calls = self._calls_of.setdefault(f"c/{library.kernel_name(address)}", [])
            if tasks:
                calls.append(self._count)
                self._count += 1
            at += 6 + 2 * pointers + numbers

    def __call__(self, library: Library, state: int, threads: int) -> int:
        ticks, start = array("q", bytes(8 * self._count)), itt.now()
        status = run_calls(library, state, threads, ticks.buffer_info()[0])
        # The processor's clock has no known rate, so it only shares out the time of the whole run.
        tick = (itt.now() - start) / (sum(ticks) or 1)
        if collector := itt.collector:
            for component, own in self._calls_of.items():
                collector.record(component, max(int(tick * sum([ticks[call] for call in own])), 0))
        return status
