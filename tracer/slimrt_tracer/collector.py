"""Receives the runtime's events and keeps one process's trace up to date on disk."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from time import perf_counter_ns
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from slimrt import itt

from . import blocks
from .environment import IGNORE_IMPORTS, TEMPORARY
from .models import model_key, model_name, with_data_keys
from .trace_file import NUMPY_FACT, UNIMPORTED_NUMPY_FACT, Trace, Usage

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
        self.data_files: dict[str, str | bytes] = {}
        self.data_keys: dict[str, str] = {}
        self.components: dict[str, _Pending] = {}


class _ThreadState(threading.local):
    load: _Load | None = None
    method = "run"


class Collector:
    """Implements `slimrt.itt.Collector`. It runs in other people's programs, so it warns and never raises."""

    def __init__(self, directory: str | os.PathLike[str], recorder: Recorder | None = None) -> None:
        self.trace = Trace()
        self.trace.facts.add(f"slimrt/{itt.VERSION}")
        # Whether a recorded run was given one of numpy's, which shows an import that no global does.
        self.was_fed_arrays = False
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
                pending.dtypes.update([value.dtype for value in (*inputs, result) if hasattr(value, "dtype")])
                self._save_if_due()
                due = self._next_save
            return result

        return probed

    def note(self, fact: str) -> None:
        with self._lock:
            self.trace.facts.add(fact)
            self.save()

    def before_numpy(self) -> None:
        if "numpy" not in sys.modules and IGNORE_IMPORTS not in os.environ:
            with self._lock:
                self.trace.facts.add(UNIMPORTED_NUMPY_FACT)

    def enter_model(self, source: str | bytes) -> None:
        with suppress(OSError):  # the session is about to say so
            self._thread.load = _Load(source)

    def read_data(self, location: str, source: str | bytes) -> None:
        load = self._thread.load
        if load and location not in load.data_keys:
            with suppress(OSError):  # the session is about to say so
                load.data_keys[location] = model_key(source)
                load.data_files[location] = source

    def loaded(self, program: object, request: Any) -> None:
        if self._recorder and (load := self._thread.load) and not self._is_abandoned():
            with self._writing():
                if recording := self._recorder.add_model(load.source, load.data_files, request):
                    self._recordings[program] = recording

    def leave_model(self) -> None:
        load, self._thread.load = self._thread.load, None
        if load:
            key = with_data_keys(load.key, load.data_keys)  # only now is all of its data known
            with self._lock:
                self.trace.models.add((key, model_name(load.source)))
                for component in load.components:
                    self.trace.components[component].models.add(key)
        self.save()
        self._awaits_run = True

    def set_method(self, name: str) -> None:
        self._thread.method = name

    def ran(
        self,
        program: object,
        feed: Mapping[str, Any],
        given: Mapping[str, Any],
        outputs: Sequence[str] | None,
    ) -> None:
        if self._recorder and (recording := self._recordings.get(program)):
            self.was_fed_arrays |= any(type(value).__module__ == "numpy" for value in given.values())
            with self._writing():
                recording.add_run(feed, given, outputs, self._thread.method)
        # A killed process should still show what ran, and a line that is lost would be cut from the build.
        if self._awaits_run or self._lines:
            self._awaits_run = False
            self.save()

    def save(self) -> None:
        with self._lock:
            self._next_save = perf_counter_ns() + _SAVE_INTERVAL_NS
            for component, pending in self._pending.items():
                pending.move_to(self.trace.components[component])
            if self._closed or not self.trace.components or self._is_abandoned():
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

    def _is_abandoned(self) -> bool:
        """A process can outlive the build that traced it, and must then leave none of its inputs behind."""
        return TEMPORARY in os.environ and not os.path.isdir(self._directory)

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
