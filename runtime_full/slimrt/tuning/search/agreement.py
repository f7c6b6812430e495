"""Whether a candidate's results are those of the general kernel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ... import components
from ...arrays import NumpyArrays
from ...engine.binding import bind
from ...errors import Declined
from ...graph import Node

# Of the largest element, by the bytes of one. Sums in another order, or by Winograd, stay well within these.
_TOLERANCES = {8: 1e-10, 4: 1e-4, 2: 4e-3}


def agrees(got: Any, expected: Any) -> bool:
    if isinstance(expected, dict):
        return list(got) == list(expected) and agrees([*got.values()], [*expected.values()])
    if isinstance(expected, list | tuple):
        return len(got) == len(expected) and all(map(agrees, got, expected))
    got, expected = np.asarray(got), np.asarray(expected)
    if (got.dtype, got.shape) != (expected.dtype, expected.shape):
        return False
    if expected.dtype.kind != "f":
        return bool(np.array_equal(got, expected))
    largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
    tolerance = largest * _TOLERANCES.get(expected.itemsize, 0)
    return bool(np.allclose(got, expected, rtol=0, atol=tolerance, equal_nan=True))


def agrees_with_general_kernel(node: Node, inputs: Sequence[Any], results: Any) -> bool:
    """`results` may lack the last outputs, which nothing reads."""
    try:
        expected = bind(node, NumpyArrays(), components.kernel_id(node.op, node.opset))(*inputs)
    except (Declined, MemoryError):
        return False  # with nothing to compare it to, the candidate is not accepted
    got, expected = (outputs if isinstance(outputs, tuple) else (outputs,) for outputs in (results, expected))
    return all(map(agrees, got, expected))
