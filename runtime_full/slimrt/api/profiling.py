"""A profile of one session in Chrome's trace format, with the event names that onnxruntime's tools read."""

from __future__ import annotations

import os
from time import perf_counter_ns, strftime, time_ns

from ..markers import component

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ParamSpec, TypeVar

    from ..engine.executor import Kernel
    from ..graph import Node

    P = ParamSpec("P")
    T = TypeVar("T")

MAX_EVENTS = 10**6  # so that a server that never ends its profile does not fill its memory


@component("api/profiling")
class Profiler:
    """As in onnxruntime, a profile that is never ended is written when its session goes."""

    def __init__(self, session: object, prefix: str) -> None:
        from weakref import finalize

        self.start_ns, self._origin = time_ns(), perf_counter_ns()
        self._path = f"{prefix}_{strftime('%Y-%m-%d_%H-%M-%S')}_{self.start_ns // 10**6 % 1000:03}.json"
        self._events: list[dict[str, Any]] = []
        self._nodes = 0
        self.end = finalize(session, self._write)  # it returns the path once, and then None

    def timed(
        self, function: Callable[P, T], name: str, category: str = "Session", **details: str
    ) -> Callable[P, T]:
        from threading import get_native_id

        def call(*args: P.args, **kwargs: P.kwargs) -> T:
            start = self._microseconds()
            result = function(*args, **kwargs)
            duration = self._microseconds() - start
            if self.end.alive and len(self._events) < MAX_EVENTS:
                self._events.append(
                    {
                        "cat": category,
                        "name": name,
                        "ph": "X",
                        "pid": os.getpid(),
                        "tid": get_native_id(),
                        "ts": start,
                        "dur": duration,
                        "args": details,
                    }
                )
            return result

        return call

    def observe(self, node: Node, kernel: Kernel) -> Kernel:
        op, index = node.op.rpartition(".")[2], str(self._nodes)
        self._nodes += 1
        name = f"{node.name or f'{op}_{index}'}_kernel_time"
        return self.timed(kernel, name, "Node", op_name=op, node_index=index, provider="CPUExecutionProvider")

    def _microseconds(self) -> int:
        return (perf_counter_ns() - self._origin) // 1000

    def _write(self) -> str:
        from json import dumps

        with open(self._path, "w") as file:
            file.write("[\n" + ",\n".join(map(dumps, self._events)) + "\n]\n")  # tools read it by the line
        return self._path
