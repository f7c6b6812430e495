"""Computes on constants for the passes, with the numpy kernels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import NumpyArrays, to_array, to_constant
from ..engine.binding import SETUP_ERRORS, bind
from ..engine.interrupts import is_interrupt
from ..engine.schema import general_kernel
from ..errors import Declined, LeftOut, require
from ..markers import component

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..graph import Constant, Node


@component("optimiser/numpy", needs=["optimiser/graph", "arrays/numpy"], automatic=True)
class NumpyEvaluator:
    """See `Evaluator`, in the engine's rewriter."""

    def has_kernel(self, node: Node) -> bool:
        return bool(general_kernel(node))

    def run(self, node: Node) -> tuple[list[Constant], int]:
        inputs = [value and value.constant and to_array(value.constant) for value in node.inputs]
        kernel = None
        try:
            with NumpyArrays.quiet():
                kernel = bind(node, NumpyArrays())
                result = kernel(*inputs)
        except Exception as error:
            # The node may sit in a branch that is never taken. It stays, to fail in the same way if it is.
            is_node_at_fault = kernel or isinstance(error, SETUP_ERRORS)
            if not is_node_at_fault or isinstance(error, LeftOut) or is_interrupt(error):
                raise
            raise Declined(str(error)) from None
        results = [*map(NumpyArrays.settle, result if type(result) is tuple else [result])][
            : len(node.outputs)
        ]
        require(all(isinstance(array, np.ndarray) for array in results), "a result is no tensor")
        sources = [source for source in inputs if source is not None]
        added = sum(
            array.nbytes
            for array in results
            if not array.flags.c_contiguous
            or not any(np.may_share_memory(array, source) for source in sources)
        )
        return [*map(to_constant, results)], added

    def scale_rows(self, weights: Constant, factors: Sequence[float]) -> Constant:
        rows = to_array(weights)
        with NumpyArrays.quiet():
            # Written straight into the weights' dtype: a float64 copy of them would be the peak of the load.
            rows = np.multiply(rows.T, np.array(factors), out=np.empty_like(rows).T).T
        require(np.isfinite(rows).all(), "a weight is not finite")
        return to_constant(rows)

    def widen(self, halves: Constant) -> Constant:
        return to_constant(to_array(halves).astype(np.float32))
