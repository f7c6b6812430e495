"""Receives the runtime's events and keeps one process's trace up to date on disk."""

from __future__ import annotations

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from time import perf_counter_ns
from typing import Any

from slimrt import itt

from .trace_file import Trace, Usage

# How stale the counts of a process that is killed can be. Ids are never stale.
_SAVE_INTERVAL_NS = 2_000_000_000


class Collector:
    """Implements `slimrt.itt.Collector`. It runs in other people's programs, so it warns and never raises."""

    def __init__(self, directory: str | os.PathLike[str]) -> None:
        self.trace = Trace()
        self.trace.facts.add(f"slimrt/{itt.VERSION}")
        self._directory = os.path.abspath(directory)
        self._loading = threading.local()
        self._warned = False
        self._closed = False
        self._start_file()

    def see(self, domain: str, name: str) -> None:
        self._usage(domain, name)

    def record(self, domain: str, name: str, nanoseconds: int) -> None:
        self._usage(domain, name).add(nanoseconds)

    def probe(self, domain: str, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        usage = self._usage(domain, name)
        has_run = False

        def probed(*inputs: Any, **keywords: Any) -> Any:
            nonlocal has_run
            start = perf_counter_ns()
            result = function(*inputs, **keywords)
            end = perf_counter_ns()
            usage.add(end - start)
            if not has_run:  # a node's dtypes never change
                has_run = True
                self._note_dtypes(usage, (*inputs, result))
            if end > self._next_save:
                self.save()
            return result

        return probed

    def enter_model(self, source: str | bytes) -> None:
        self._loading.key = None
        try:
            key, name = _identify(source)
        except OSError:  # the session is about to say so
            return
        self._loading.key = key
        with self._lock:
            self.trace.models.add((key, name))

    def leave_model(self) -> None:
        self._loading.key = None
        self.save()

    def save(self) -> None:
        with self._lock:
            self._next_save = perf_counter_ns() + _SAVE_INTERVAL_NS
            if self._closed or not self.trace.components:
                return
            try:
                os.makedirs(self._directory, exist_ok=True)
                self.trace.save(self.path)
            except OSError as error:
                if not self._warned:
                    self._warned = True
                    print(f"slimrt: cannot write a trace to {self._directory}: {error}", file=sys.stderr)

    def close(self) -> None:
        """Write the final counts. Sessions that outlive the collector keep their probes, to no effect."""
        self.save()
        self._closed = True

    def after_fork(self) -> None:
        """The child keeps the ids, since it inherits the sessions, but counts only its own work."""
        self._start_file()
        for usage in self.trace.components.values():
            usage.shortest = usage.longest = usage.total = usage.count = 0

    def _start_file(self) -> None:
        # Process ids repeat across containers and across runs.
        self.path = os.path.join(self._directory, f"trace-{os.getpid()}-{os.urandom(4).hex()}.csv")
        self._lock = threading.RLock()
        self._next_save = 0

    def _usage(self, domain: str, name: str) -> Usage:
        component, model = f"{domain}/{name}", getattr(self._loading, "key", None)
        with self._lock:
            is_new = component not in self.trace.components
            usage = self.trace.components.setdefault(component, Usage())
            if model:
                usage.models.add(model)
            if is_new:
                self.save()
        return usage

    def _note_dtypes(self, usage: Usage, values: tuple[Any, ...]) -> None:
        dtypes = {value.dtype.name for value in values if hasattr(getattr(value, "dtype", None), "name")}
        with self._lock:
            usage.dtypes.update("string" if dtype == "object" else dtype for dtype in dtypes)


def _identify(source: str | bytes) -> tuple[str, str]:
    """A key from the content, and a name for people. The key's letter keeps it text in spreadsheets."""
    digest = hashlib.sha256()
    if isinstance(source, bytes):
        digest.update(source)
        name = "(bytes)"
    else:
        if os.path.isfile(source):  # reading a pipe would take the model from the session
            with open(source, "rb") as file:
                while block := file.read(2**20):
                    digest.update(block)
        # Most models are called model.onnx; the rest of the path is the user's own business.
        name = "/".join(os.path.abspath(source).split(os.sep)[-2:])
    return f"m{digest.hexdigest()[:12]}", name
