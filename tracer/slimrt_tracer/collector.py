"""Receives the runtime's events and keeps one process's trace up to date on disk."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from time import perf_counter_ns
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from slimrt import itt

from . import blocks
from .environment import IGNORE_IMPORTS
from .models import model_key, model_name
from .trace_file import NUMPY_FACT, Trace, Usage

if TYPE_CHECKING:
    from .recorder import Recorder, Recording

# How stale the counts of a process that is killed can be. Ids are on disk before a session can use them.
_SAVE_INTERVAL_NS = 2_000_000_000


def _numpy_facts() -> list[str]:
    """The public modules of numpy that are imported by now, which a bundle must keep."""
    names = (name.removeprefix("numpy.") for name in sys.modules.copy() if name.startswith("numpy."))
    return [NUMPY_FACT + name for name in names if "." not in name and not name.startswith("_")]


class _Pending:
    """Calls that are not in a `Usage` yet. Adding to these is cheap, and needs no lock."""

    def __init__(self) -> None:
        self.times: list[int] = []
        self.dtypes: set[Any] = set()

    def move_to(self, usage: Usage) -> None:
        times = self.times[:]
        del self.times[: len(times)]
        usage.add(times)
        names = {getattr(dtype, "name", "") for dtype in self.dtypes.copy()} - {""}
        usage.dtypes.update("string" if name == "object" else name for name in names)


class _Load:
    """A model that a thread is loading."""

    def __init__(self, source: str | bytes) -> None:
        self.source = source
        self.key = model_key(source)
        self.data_files: set[str] = set()
        self.components: dict[str, _Pending] = {}


class _ThreadState(threading.local):
    load: _Load | None = None


class Collector:
    """Implements `slimrt.itt.Collector`. It runs in other people's programs, so it warns and never raises."""

    def __init__(self, directory: str | os.PathLike[str], recorder: Recorder | None = None) -> None:
        self.trace = Trace()
        self.trace.facts.add(f"slimrt/{itt.VERSION}")
        self._directory = os.path.abspath(directory)
        self._recorder = recorder
        self._recordings: WeakKeyDictionary[object, Recording] = WeakKeyDictionary()
        self._pending: dict[str, _Pending] = {}
        self._lines = blocks.recorder()
        self._thread = _ThreadState()
        self._warned = False
        self._closed = False
        self._start_file()

    def see(self, component: str) -> None:
        self._see(component)

    def record(self, component: str, nanoseconds: int) -> None:
        self._see(component).times.append(nanoseconds)
        self._save_if_due()

    def probe(self, component: str, function: Callable[..., Any]) -> Callable[..., Any]:
        pending = self._see(component)
        times, due = pending.times, 0

        def probed(*inputs: Any, **keywords: Any) -> Any:
            nonlocal due
            start = perf_counter_ns()
            result = function(*inputs, **keywords) if keywords else function(*inputs)
            end = perf_counter_ns()
            times.append(end - start)
            if end > due:  # on the first call, then once between saves
                pending.dtypes.update([it.dtype for it in (*inputs, result) if hasattr(it, "dtype")])
                self._save_if_due()
                due = self._next_save
            return result

        return probed

    def note(self, fact: str) -> None:
        with self._lock:
            self.trace.facts.add(fact)
            self.save()

    def enter_model(self, source: str | bytes) -> None:
        with suppress(OSError):  # the session is about to say so
            self._thread.load = load = _Load(source)
            with self._lock:
                self.trace.models.add((load.key, model_name(source)))

    def read_data(self, location: str) -> None:
        if self._thread.load:
            self._thread.load.data_files.add(location)

    def loaded(self, program: object, level: int) -> None:
        if self._recorder and (load := self._thread.load):
            with self._writing():
                if recording := self._recorder.add_model(load.source, load.data_files, int(level)):
                    self._recordings[program] = recording

    def leave_model(self) -> None:
        self._thread.load = None
        self.save()
        self._awaits_run = True

    def ran(self, program: object, feed: Mapping[str, Any]) -> None:
        if self._recorder and (recording := self._recordings.get(program)):
            with self._writing():
                recording.add_feed(feed)
        # A killed process should still show what ran, and a line that is lost would be cut from the build.
        if self._awaits_run or self._lines:
            self._awaits_run = False
            self.save()

    def save(self) -> None:
        with self._lock:
            self._next_save = perf_counter_ns() + _SAVE_INTERVAL_NS
            for component, pending in self._pending.items():
                pending.move_to(self.trace.components[component])
            if self._closed or not self.trace.components:
                return
            self._save_when_worker_exits()
            if self._lines:
                self._lines.update(self.trace.facts)
            if IGNORE_IMPORTS not in os.environ:
                self.trace.facts.update(_numpy_facts())
            with self._writing():
                os.makedirs(self._directory, exist_ok=True)
                self.trace.save(self.path)

    def close(self) -> None:
        """Write the final counts. Sessions that outlive the collector keep their probes, to no effect."""
        self.save()
        self._closed = True

    def after_fork(self) -> None:
        """The child keeps the ids, since it inherits the sessions, but counts only its own work."""
        self._start_file()
        for pending in self._pending.values():
            pending.times.clear()
        for usage in self.trace.components.values():
            usage.shortest = usage.longest = usage.total = usage.count = 0

    def _start_file(self) -> None:
        # Process ids repeat across containers and across runs.
        self.path = os.path.join(self._directory, f"trace-{os.getpid()}-{os.urandom(4).hex()}.csv")
        self._lock = threading.RLock()
        self._next_save = perf_counter_ns() + _SAVE_INTERVAL_NS
        self._awaits_run = True
        self._has_finalizer = False

    def _see(self, component: str) -> _Pending:
        load = self._thread.load
        if load and component in load.components:
            return load.components[component]
        with self._lock:
            if component not in self._pending:
                self.trace.components[component] = Usage()
                self._pending[component] = _Pending()
                if not load:  # a load saves once, at its end
                    self.save()
            if load:
                self.trace.components[component].models.add(load.key)
                load.components[component] = self._pending[component]
            return self._pending[component]

    def _save_if_due(self) -> None:
        if perf_counter_ns() > self._next_save:
            self.save()

    def _save_when_worker_exits(self) -> None:
        """multiprocessing's forked workers leave by os._exit, which skips atexit but not their finalizers."""
        if not self._has_finalizer and (util := sys.modules.get("multiprocessing.util")):
            self._has_finalizer = True
            util.Finalize(None, self.save, exitpriority=0)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if not self._warned and sys.stderr:
                self._warned = True
                with suppress(OSError, ValueError):  # stderr may be closed, or on the same full disk
                    print(f"slimrt: cannot write a trace to {self._directory}: {error}", file=sys.stderr)
