"""Tells a build which Python ran its program. That is about this machine, so it stays out of the trace."""

from __future__ import annotations

import atexit
import os
import sys
from contextlib import suppress
from types import ModuleType

from .collector import Collector
from .environment import TEMPORARY

# Of the files that describe interpreters, beside the traces.
PREFIX = "interpreter-"
_RUNTIMES = ("numpy", "ml_dtypes", "onnxruntime", "slimrt", "slimrt_tracer")


def describe_for_build(folder: str, collector: Collector) -> None:
    """Now, in case the process ends abruptly, and at its exit, when it has made all its imports."""
    if os.environ.get(TEMPORARY):
        _describe(os.path.abspath(folder), collector)
        atexit.register(_describe, os.path.abspath(folder), collector)


def _describe(folder: str, collector: Collector) -> None:
    import json  # which a plain trace does without

    description = {
        "python": sys.executable,
        "version": ".".join(map(str, sys.version_info[:3])),
        "path": [os.path.abspath(entry) for entry in sys.path],
        "imports_numpy": collector.was_fed_arrays or _program_imports_numpy(),
    }
    path = os.path.join(folder, f"{PREFIX}{os.getpid()}")
    with suppress(OSError):  # the build may be over
        with open(path, "w", encoding="utf-8") as file:
            json.dump(description, file)
        os.replace(path, f"{path}.json")


def _program_imports_numpy() -> bool:
    """The runtime always does under trace, so look for another module with it, or a function of it."""
    if (numpy := sys.modules.get("numpy")) is None:
        return False
    names = (name for name in vars(numpy).copy() if not name.startswith("_"))
    own = {id(numpy), *(id(value) for name in names if callable(value := vars(numpy)[name]))}
    return any(
        id(value) in own
        for name, module in sys.modules.copy().items()
        if type(module) is ModuleType and name.partition(".")[0] not in _RUNTIMES
        for value in vars(module).copy().values()
    )
