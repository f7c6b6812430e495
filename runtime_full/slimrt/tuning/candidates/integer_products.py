"""Ways to multiply 8-bit codes by a constant matrix of them. All give the general kernel's very bits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Tensor
from ...markers import variant
from ...ops.integer_matmul import dynamic_quantize_matmul, matmul_integer, matmul_integer_to_float
from ...ops.precision import narrow, widen
from ...ops.quantization import centre, dynamic_quantize
from .base import Candidate

if TYPE_CHECKING:
    from ...graph import Node
    from .base import Setting

# Where each op has the zero point of its weights.
_ZERO_POINT_POSITIONS = {
    "MatMulInteger": 3,
    "com.microsoft.MatMulIntegerToFloat": 5,
    "com.microsoft.DynamicQuantizeMatMul": 3,
}


def has_byte_weights(node: Node) -> bool:
    """A constant matrix, whose zero point is absent or constant, with one value or one for each column."""
    weights, position = node.constant(1), _ZERO_POINT_POSITIONS[node.op]
    if not weights or len(weights.shape) != 2 or not weights.size:
        return False
    zero_point = node.constant(position)
    return (
        zero_point.shape in ((), (1,), weights.shape[1:])
        if zero_point
        else not any(node.inputs[position : position + 1])
    )


def _sums_stay_exact(operands: tuple[Tensor, Tensor | None]) -> bool:
    """Whether float32 holds every sum of products with a column, whatever the codes and the order.

    Centred codes span 255 steps that include zero, so no sum passes 255 times the weights of one sign.
    Trained weights are far below the worst case that makes the general kernel add in int32.
    """
    weights = centre(*operands)
    return all(np.maximum(side, 0).sum(0, np.float64).max() * 255 <= 1 << 24 for side in (weights, -weights))


class IntegerProduct(Candidate):
    """MatMulInteger and its two fused forms, around a subclass's product in float32."""

    def __init__(self, *, node: Node, setting: Setting) -> None:
        super().__init__(node=node, setting=setting)
        self._op = node.op

    def multiply(self, rows: Tensor, weights: Tensor, zero_point: Tensor | None) -> Tensor:
        """`rows @ (weights - zero_point)`, as a new array in C order."""
        raise NotImplementedError

    def __call__(self, a: Tensor, b: Tensor, /, *rest: Any) -> Tensor:
        codes, a_scale, b_scale, a_zero_point, b_zero_point, bias = self._operands(a, *rest, None, None, None)
        fits = a.size and a.shape[-1:] == b.shape[:1] and np.shape(a_zero_point) in ((), (1,))
        if not fits or not self.once(_sums_stay_exact, (b, b_zero_point)):
            return self.general(a, b, *rest)
        rows = centre(codes.reshape(-1, len(b)), a_zero_point)
        y = self.multiply(rows, b, b_zero_point).reshape(*a.shape[:-1], -1)
        if a_scale is None:
            return y.astype(np.int32)
        y *= widen(a_scale) * widen(b_scale)
        if bias is not None:
            y += bias
        return narrow(y, a_scale)

    def _operands(self, a: Tensor, *rest: Any) -> tuple[Any, ...]:
        """The inputs as MatMulIntegerToFloat has them, less the weights."""
        if self._op == "MatMulInteger":
            return a, None, None, *rest[:2], None
        if self._op == "com.microsoft.MatMulIntegerToFloat":
            return a, *rest[:5]
        codes, scale, zero_point = dynamic_quantize(a)
        return codes, scale, rest[0], zero_point, *rest[1:3]


def _centred(operands: tuple[Tensor, Tensor | None], transposed: int) -> Tensor:
    weights = centre(*operands)
    return np.ascontiguousarray(weights.T if transposed else weights)


@variant(matmul_integer, id="FloatWeights", when=has_byte_weights, tuned=True, priority=1)
@variant(matmul_integer_to_float, id="FloatWeights", when=has_byte_weights, tuned=True, priority=1)
@variant(dynamic_quantize_matmul, id="FloatWeights", when=has_byte_weights, tuned=True, priority=1)
class FloatWeights(IntegerProduct):
    """Converts the weights once, and so holds four more bytes for each."""

    def multiply(self, rows: Tensor, weights: Tensor, zero_point: Tensor | None) -> Tensor:
        transposed = self.setting("transposed", (0, 1))
        floats: Tensor = self.once(_centred, (weights, zero_point), transposed)
        return np.ascontiguousarray((floats @ rows.T).T) if transposed else rows @ floats


@variant(matmul_integer, id="ByteSlabs", when=has_byte_weights, tuned=True)
@variant(matmul_integer_to_float, id="ByteSlabs", when=has_byte_weights, tuned=True)
@variant(dynamic_quantize_matmul, id="ByteSlabs", when=has_byte_weights, tuned=True)
class ByteSlabs(IntegerProduct):
    """Converts a slab of the weights position a time in every run, and so holds no copy."""

    def multiply(self, rows: Tensor, weights: Tensor, zero_point: Tensor | None) -> Tensor:
        depth = self.setting("depth", (256, 128, 512))
        total: Tensor = rows[:, :depth] @ centre(weights[:depth], zero_point)
        for start in range(depth, len(weights), depth):
            total += rows[:, start : start + depth] @ centre(weights[start : start + depth], zero_point)
        return total
