"""Records which components of the runtime a program uses.

    with slimrt_tracer.trace("traces"):
        slimrt.InferenceSession("model.onnx").run(None, feed)

Setting SLIMRT_TRACE=DIR does the same for a whole process.
"""

from __future__ import annotations

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from slimrt import itt

from .collector import Collector
from .environment import RECORD_BYTES
from .interpreter import describe_for_build

__all__ = ["Collector", "trace", "trace_process"]

_attaching = threading.Lock()


@contextmanager
def trace(directory: str | os.PathLike[str]) -> Iterator[Collector]:
    """Trace the sessions created in this block into a new CSV file in `directory`."""
    collector = _new_collector(directory)
    previous = itt.attach(collector)
    try:
        yield collector
    finally:
        itt.attach(previous)
        collector.close()


def trace_process(directory: str | os.PathLike[str]) -> None:
    """Trace from now until the process ends, unless a collector is attached already."""
    with _attaching:
        if itt.collector is None:
            collector = _new_collector(directory, os.environ.get(RECORD_BYTES, ""))
            atexit.register(collector.save)
            itt.attach(collector)
            describe_for_build(os.fspath(directory), collector)


def _new_collector(directory: str | os.PathLike[str], record_bytes: str = "") -> Collector:
    recorder = None
    if record_bytes.isdecimal():
        from .recorder import Recorder  # with zipfile and tempfile, which a plain trace does without

        recorder = Recorder(os.path.abspath(directory), int(record_bytes))
    collector = Collector(directory, recorder)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=collector.after_fork)
    return collector
