"""Another way to multiply rows of float32 by a constant matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Tensor
from ...markers import variant
from ...ops.contrib.fused import activate_gemm, fused_gemm
from ...ops.internal import linear
from ...ops.linear_algebra import blas_ready, gemm, matmul
from .base import Candidate

if TYPE_CHECKING:
    from ...graph import Node

_MIN_WEIGHTS = 1 << 12  # below this, the call costs more than the product


def is_dense_layer(node: Node) -> bool:
    weights, attributes = node.constant(1), node.attributes
    return (
        weights is not None
        and (weights.dtype, len(weights.shape)) == ("float32", 2)
        and weights.size >= _MIN_WEIGHTS
        and attributes.get("alpha", 1) == attributes.get("beta", 1) == 1
        and not attributes.get("transA")
    )


@variant(matmul, id="AsConvolution", when=is_dense_layer, tuned=True)
@variant(linear, id="AsConvolution", when=is_dense_layer, tuned=True)
@variant(gemm, id="AsConvolution", when=is_dense_layer, tuned=True)
@variant(fused_gemm, id="AsConvolution", when=is_dense_layer, tuned=True)
class AsConvolution(Candidate):
    """As a 1x1 convolution with channels first: the filters on the left, transposed once."""

    def __call__(self, x: Tensor, w: Tensor, /, *addend: Tensor) -> Tensor:
        get = self.attributes.get
        filters = w if get("transB") else w.T
        if x.shape[-1:] != filters.shape[1:] or not x.size:
            return self.general(x, w, *addend)
        columns = blas_ready(x.reshape(-1, x.shape[-1])).T
        y: Tensor = self.once(np.ascontiguousarray, filters) @ columns
        y = np.ascontiguousarray(y.T).reshape(*x.shape[:-1], -1)
        for term in addend:
            y += term
        if activation := get("activation"):
            parameters = [get(f"activation_{name}") for name in ("alpha", "beta", "gamma")]
            return activate_gemm(y, activation, parameters)
        return y
