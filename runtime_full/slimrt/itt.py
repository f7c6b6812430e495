"""Instrumentation in the manner of Intel's ITT: counters that are inert without a collector.

Probes go in when a component is handed out, so with no collector a run executes none of this.
The builder removes every statement that starts with `itt.`, every `if itt.collector:` block and
every `with itt.…:` header, and with them this module.
"""

from __future__ import annotations

import os
from time import perf_counter_ns

from .build_info import VERSION as VERSION  # for collectors, which say in a trace what wrote it

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any, Protocol

    class Collector(Protocol):
        """What receives events. A component's id is its domain and its name, joined by a slash."""

        def see(self, component: str) -> None:
            """The component is needed, whether or not it runs."""

        def record(self, component: str, nanoseconds: int) -> None:
            """The component ran once."""

        def probe(self, component: str, function: Callable[..., Any]) -> Callable[..., Any]:
            """`function`, recording each of its calls."""

        def note(self, fact: str) -> None:
            """Something about the process as a whole."""

        def before_numpy(self) -> None:
            """The runtime is about to import numpy, unless it or the program has."""

        def enter_model(self, source: str | bytes) -> None:
            """Until `leave_model`, what this thread sees is needed by the model with this path or content."""

        def read_data(self, location: str, source: str | bytes) -> None:
            """The model has weights in the file that it calls `location`, which has this path or content."""

        def loaded(self, program: object, request: Any) -> None:
            """The model has become `program`, as this LoadRequest asked."""

        def leave_model(self) -> None: ...

        def set_method(self, name: str) -> None:
            """From now on, this thread's runs come through the session's method of this name."""

        def ran(
            self,
            program: object,
            feed: Mapping[str, Any],
            given: Mapping[str, Any],
            outputs: Sequence[str] | None,
        ) -> None:
            """`program` ran to its end for these `outputs`. `feed` is what was `given`, once checked."""


collector: Collector | None = None


def attach(new: Collector | None) -> Collector | None:
    """Send events to `new`, or nowhere, and return the collector that had them."""
    global collector
    previous, collector = collector, new
    return previous


def attach_from_environment() -> None:
    """Honour SLIMRT_TRACE=DIR. As in ITT, the environment is what brings a collector into a process."""
    if collector is None and os.environ.get("SLIMRT_TRACE"):
        from slimrt_tracer import trace_process

        trace_process(os.environ["SLIMRT_TRACE"])


class loading:
    """Credits what a `with` block looks up to one model."""

    __slots__ = ("_collector", "_source")

    def __init__(self, source: str | bytes) -> None:
        self._source = source
        self._collector = collector

    def __enter__(self) -> None:
        if self._collector:
            self._collector.enter_model(self._source)

    def __exit__(self, *exception: object) -> None:
        if self._collector:
            self._collector.leave_model()


class calling:
    """Credits the runs of a `with` block to another method of the session than `run`."""

    __slots__ = ("_method",)

    def __init__(self, method: str) -> None:
        self._method = method

    def __enter__(self) -> None:
        if collector:
            collector.set_method(self._method)

    def __exit__(self, *exception: object) -> None:
        if collector:
            collector.set_method("run")


def see(component: str) -> None:
    if collector:
        collector.see(component)


def probe(component: str, function: Callable[..., Any]) -> Callable[..., Any]:
    return collector.probe(component, function) if collector else function


def count(component: str, since: int) -> None:
    """Count one use of a component, which began at the `now()` given."""
    if collector:
        collector.record(component, now() - since)


now = perf_counter_ns
