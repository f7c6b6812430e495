"""Ways to multiply rows of float32 by a constant matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Tensor
from ...markers import variant
from ..contrib_fused import activate_gemm, fused_gemm
from ..internal import linear
from ..linear_algebra import blas_ready, gemm, matmul
from .candidate import Candidate

if TYPE_CHECKING:
    from ...graph import Node

_LEAST_WEIGHTS = 1 << 12  # below this, the call costs more than the product


def is_dense_layer(node: Node) -> bool:
    weights, attributes = node.constant(1), node.attributes
    return (
        weights is not None
        and (weights.dtype, len(weights.shape)) == ("float32", 2)
        and weights.size >= _LEAST_WEIGHTS
        and attributes.get("alpha", 1) == attributes.get("beta", 1) == 1
        and not attributes.get("transA")
    )


class Product(Candidate):
    """MatMul, Linear, Gemm and FusedGemm, around a subclass's product of two matrices."""

    def multiply(self, rows: Tensor, weights: Tensor) -> Tensor:
        """A new array in C order."""
        raise NotImplementedError

    def __call__(self, x: Tensor, w: Tensor, /, *addend: Tensor) -> Tensor:
        get = self.attributes.get
        weights = w.T if get("transB") else w
        if x.shape[-1:] != weights.shape[:1] or not x.size:
            return self.general(x, w, *addend)
        y = self.multiply(blas_ready(x.reshape(-1, len(weights))), weights).reshape(*x.shape[:-1], -1)
        for term in addend:
            y += term
        if activation := get("activation"):
            return activate_gemm(
                y, activation, [get(f"activation_{it}") for it in ("alpha", "beta", "gamma")]
            )
        return y


@variant(matmul, when=is_dense_layer, tuned=True)
@variant(linear, when=is_dense_layer, tuned=True)
@variant(gemm, when=is_dense_layer, tuned=True)
@variant(fused_gemm, when=is_dense_layer, tuned=True)
class AsGemm(Product):
    """The rows on the left, times so many columns of the weights at a time; 0 stands for all."""

    def multiply(self, rows: Tensor, weights: Tensor) -> Tensor:
        width = weights.shape[1]
        step = self.setting("columns", (0, 128)) or width
        y = np.empty((len(rows), width), rows.dtype)
        for start in range(0, width, step):
            np.matmul(rows, weights[:, start : start + step], out=y[:, start : start + step])
        return y


@variant(matmul, when=is_dense_layer, tuned=True)
@variant(linear, when=is_dense_layer, tuned=True)
@variant(gemm, when=is_dense_layer, tuned=True)
@variant(fused_gemm, when=is_dense_layer, tuned=True)
class AsConvolution(Product):
    """As a 1x1 convolution with channels first: the filters on the left, transposed once."""

    def multiply(self, rows: Tensor, weights: Tensor) -> Tensor:
        filters: Tensor = self.once(np.ascontiguousarray, weights.T)
        return np.ascontiguousarray((filters @ rows.T).T)


@variant(matmul, when=is_dense_layer, tuned=True)
@variant(linear, when=is_dense_layer, tuned=True)
@variant(gemm, when=is_dense_layer, tuned=True)
@variant(fused_gemm, when=is_dense_layer, tuned=True)
class RowByRow(Product):
    """Vector products, for so few rows that they cannot repay BLAS for packing the weights."""

    def multiply(self, rows: Tensor, weights: Tensor) -> Tensor:
        filters: Tensor = self.once(np.ascontiguousarray, weights.T)
        return np.ascontiguousarray((filters @ rows[..., None])[..., 0])
