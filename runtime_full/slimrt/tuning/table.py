"""What a dispatch table holds: plain tuples, so that a build can hold one as a literal.

Its hashes are a stored format: a change to one makes every stored record miss.
"""

from __future__ import annotations

import os

from ..graph import Constant, Graph
from ..system import usable_cpus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, TypeAlias

    from ..graph import Node

    # An op, or GRAPH or PATTERN, with the hash of all that the choice depends on.
    Key: TypeAlias = tuple[str, int]
    # A kernel and its settings, in the order of their names.
    Choice: TypeAlias = tuple[str, tuple[tuple[str, int], ...]]
    Table: TypeAlias = dict[Key, Choice]
    # Those of a node's or a model's inputs; None for one that is absent or no tensor.
    Shapes: TypeAlias = tuple[tuple[int, ...] | None, ...]

DEFAULT: Choice = ("default", ())
# The settings of a PATTERN record are the passes that it turns on (1) or off (0).
PATTERN, PASSES = "Pattern", "passes"
# A GRAPH record has one setting, with a bit for each 8-bit product of a native stage: 1 for sparse.
GRAPH, DENSE, SPARSE, MIXED, NODES = "Graph", "dense", "sparse", "mixed", "nodes"

_SAMPLED_BYTES = 1 << 14
_INSTRUCTION_SETS = ("SSE42", "AVX2", "AVX512F", "NEON", "ASIMD", "SVE", "VSX", "VX")
_BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS")


def digest(*facts: object) -> int:
    """64 bits. The facts are strings, numbers and containers of those, which every Python spells alike."""
    from hashlib import sha256

    return int.from_bytes(sha256(ascii(facts).encode()).digest()[:8], "big")


def shapes_of(values: Iterable[Any]) -> Shapes:
    return tuple([getattr(value, "shape", None) for value in values])


def describe(node: Node) -> int:
    """All about a node that bears on its speed, but for the shapes of a run."""
    attributes = [
        (name, value.shape if isinstance(value, Constant) else value)
        for name, value in sorted(node.attributes.items())
        if not isinstance(value, Graph)
    ]
    inputs = [
        value and (value.dtype, value.constant and (value.constant.shape, _sparsity(value.constant)))
        for value in node.inputs
    ]
    return digest(node.op, attributes, inputs)


def _sparsity(weights: Constant) -> int:
    """The share of zeros in tenths, from a piece of the middle: reading it all would slow every load."""
    if len(weights.shape) < 2 or weights.dtype == "string" or not weights.size:
        return 0
    data = memoryview(weights.data).cast("B")
    piece = bytes(data[max(0, (len(data) - _SAMPLED_BYTES) // 2) :][:_SAMPLED_BYTES])
    zeros = piece.count(0)
    if weights.dtype == "uint8":  # where most codes are the zero point, so is their median
        codes = sorted(piece[::17])
        zeros = max(zeros, piece.count(codes[len(codes) // 2]))
    return round(10 * zeros / len(piece))


def numpy_machine(threads: int) -> tuple[list[str], int]:
    """The instruction sets that numpy uses, and the threads: those asked for, or else those of its BLAS."""
    import sys

    core = sys.modules.get("numpy._core._multiarray_umath") or sys.modules["numpy.core._multiarray_umath"]
    features = getattr(core, "__cpu_features__", {})
    if threads < 1:
        cores = len(usable_cpus())
        limits = [int(text) for name in _BLAS_THREADS if (text := os.environ.get(name, "")).isdecimal()]
        threads = min(next(filter(None, limits), cores), cores)
    return [name for name in _INSTRUCTION_SETS if features.get(name)], threads
