"""Helper threads, shared by all sessions. They spin in C for the length of a run, and sleep in between."""

from __future__ import annotations

import _thread
import os
from ctypes import c_char

from ...engine.interrupts import check_terminate
from ...system import usable_cores
from .calls.abi import MAX_THREADS, PAUSED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .library import Library


def thread_count(wanted: int) -> int:
    """0 means one for each core that the process may use."""
    return min(wanted if wanted > 0 else usable_cores(), MAX_THREADS)


def _unpatched_thread_module() -> Any:
    """A new `_thread`. gevent and eventlet make the shared one start greenlets, which never get a core."""
    spec: Any = _thread.__spec__
    module = spec.loader.create_module(spec)
    spec.loader.exec_module(module)
    return module


class Helpers:
    """One process's threads. A run is right however few of them turn up, and however late."""

    def __init__(self) -> None:
        from _queue import SimpleQueue  # `queue` imports `threading`, which is slow, and gets patched too

        self._requests: SimpleQueue[tuple[Library, object, int]] = SimpleQueue()
        self._start_thread = _unpatched_thread_module().start_new_thread
        self._count = 0

    def summon(self, library: Library, team: object, count: int) -> None:
        # With no lock, which a signal handler that runs a model would wait for. A race only adds a thread.
        try:
            while self._count < count:
                self._start_thread(self._serve, ())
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


def _own_helpers() -> Helpers:
    process = os.getpid()
    if not (helpers := _helpers.get(process)):
        _helpers.clear()
        helpers = _helpers[process] = Helpers()
    return helpers


def run_calls(library: Library, state: int, threads: int, ticks: int = 0) -> int:
    """Run the calls of the `run_state` at an address. Returns 0, or the status of a kernel that failed.

    C pauses now and then. Just by being back in Python, this lets signal handlers run.
    """
    team = None if threads == 1 else (c_char * library.team_size)()
    try:
        if team:
            _own_helpers().summon(library, team, threads - 1)
        status: int
        while (status := library.run(state, team, threads, ticks)) == PAUSED:
            check_terminate()
        return status
    finally:
        if team:
            library.dismiss(team)
