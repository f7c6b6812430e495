"""Keeps numpy's BLAS to one thread while a model runs partly on numpy and partly on our threads.

BLAS's threads spin for about 0.1 s after each product, on the cores that ours want next.
"""

from __future__ import annotations

import os
import sys
from ctypes import PyDLL
from functools import cache

from ... import itt, registry
from ...markers import component
from ..group import EDGES, GROUP
from .provider import NativeProvider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ...engine.executor import Runnable
    from ...engine.options import RunOptions
    from ...graph import Graph
    from ..partition import Partition

# What gets and sets the count in numpy 2's wheels, numpy 1's, and the libraries that others link it with.
_FUNCTIONS = (
    ("scipy_openblas_get_num_threads64_", "scipy_openblas_set_num_threads64_"),
    ("scipy_openblas_get_num_threads", "scipy_openblas_set_num_threads"),
    ("openblas_get_num_threads64_", "openblas_set_num_threads64_"),
    ("openblas_get_num_threads", "openblas_set_num_threads"),
    ("flexiblas_get_num_threads", "flexiblas_set_num_threads"),
    ("MKL_Get_Max_Threads", "MKL_Set_Num_Threads"),
)
# All that most classical models leave to numpy. Their runs are so short that a limit's cost would show.
_WITHOUT_BLAS = (GROUP, "Cast", "Identity", *EDGES)


class ThreadLimit:
    """A context in which BLAS has one thread. Its count is the whole process's, so runs share the limit.

    There is no lock, which a fork could leave taken. A race only lifts the limit early.
    """

    def __init__(self, get_count: Callable[[], int], set_count: Callable[[int], object]) -> None:
        self._get_count, self._set_count = get_count, set_count
        self._runs: list[None] = []
        self._usual_count = 0

    def __enter__(self) -> None:
        self._runs.append(None)
        if (count := self._get_count()) > 1:
            self._usual_count = count
            self._set_count(1)

    def __exit__(self, *error: object) -> None:
        self._runs.pop()
        if not self._runs:
            count, self._usual_count = self._usual_count, 0
            if count:
                self._set_count(count)


def _library_paths() -> list[str]:
    """A look-up in numpy's extension reaches the libraries that it links with, except on Windows."""
    core = sys.modules.get("numpy._core._multiarray_umath") or sys.modules["numpy.core._multiarray_umath"]
    if not (path := getattr(core, "__file__", "")):
        return []
    if sys.platform != "win32":
        return [path]
    package = os.path.dirname(os.path.dirname(path))
    folders = filter(os.path.isdir, [f"{package}.libs", os.path.join(package, ".libs")])
    return [file.path for folder in folders for file in os.scandir(folder) if "openblas" in file.name]


@cache
def thread_limit() -> ThreadLimit | None:
    """None where numpy has no BLAS, or one such as Apple's, which has no threads of its own."""
    for library in map(PyDLL, _library_paths()):
        for names in _FUNCTIONS:
            if all(hasattr(library, name) for name in names):
                return ThreadLimit(*[getattr(library, name) for name in names])
    return None


class LimitedProgram:
    def __init__(self, program: Runnable, limit: ThreadLimit) -> None:
        self._program, self._limit = program, limit

    def run(self, inputs: Sequence[Any], options: RunOptions) -> list[Any]:
        with self._limit:
            return self._program.run(inputs, options)


@component("native/blas_limit", needs=["provider/native", "arrays/numpy"])
def limit_blas(program: Runnable, graph: Graph, partition: Partition) -> Runnable:
    """The program, under the limit if it needs one."""
    providers = [group.provider for group in partition.groups]
    threads = [provider.threads for provider in providers if isinstance(provider, NativeProvider)]
    if not threads or all(node.op in _WITHOUT_BLAS for node in graph.nodes):
        return program
    itt.see(registry.NATIVE_BLAS_LIMIT)  # even on one thread: a wheel may be given more
    limit = max(threads) > 1 and thread_limit()
    return LimitedProgram(program, limit) if limit else program
