"""Helper threads, shared by all sessions. They spin in C for the length of a run, and sleep in between."""

from __future__ import annotations

import os
from _thread import allocate_lock, start_new_thread
from ctypes import c_char

from ...cores import usable_cores

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .library import Library

MOST_THREADS = 64  # as in runner.c


def thread_count(wanted: int) -> int:
    """0 means one for each core that the process may use."""
    return min(wanted if wanted > 0 else usable_cores(), MOST_THREADS)


class Helpers:
    """One process's threads. A run is right however few of them turn up, and however late."""

    def __init__(self) -> None:
        from _queue import SimpleQueue  # `queue` imports `threading`, which is slow

        self._requests: SimpleQueue[tuple[Library, object, int]] = SimpleQueue()
        self._lock = allocate_lock()
        self._count = 0

    def summon(self, library: Library, team: object, count: int) -> None:
        with self._lock:
            try:
                while self._count < count:
                    start_new_thread(self._serve, ())
                    self._count += 1
            except RuntimeError:
                count = self._count  # the system allows no more
        for thread in range(1, count + 1):
            self._requests.put((library, team, thread))

    def _serve(self) -> None:
        while True:
            _help(*self._requests.get())


def _help(library: Library, team: object, thread: int) -> None:
    library.help(team, thread)


_helpers: dict[int, Helpers] = {}  # by process, because a fork leaves threads behind


def run_calls(library: Library, calls: int, places: int, bases: int, threads: int, ticks: int = 0) -> bool:
    """Run the calls at an address, and say whether every kernel accepted its data."""
    if threads == 1:
        return not library.run(calls, places, bases, None, 1, ticks)
    team, process = (c_char * library.team_size)(), os.getpid()
    if process not in _helpers:
        _helpers.clear()
        _helpers[process] = Helpers()
    try:
        _helpers[process].summon(library, team, threads - 1)
        return not library.run(calls, places, bases, team, threads, ticks)
    finally:
        library.dismiss(team)
