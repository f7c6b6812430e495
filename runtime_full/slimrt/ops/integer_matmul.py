"""Matrix products of quantised tensors. numpy has no BLAS route for integers, so they run in float32."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..errors import require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls.byte_panels import BytePanels
from ..providers.native.calls.byte_products import Codes, multiply_bytes
from ..providers.native.calls.formulas import Formula
from ..providers.native.calls.quantization import quantize_dynamically
from .inference import dims, typed
from .linear_algebra import infer_matmul, matmul, matrix_product
from .precision import narrow, widen
from .quantization import centre, dynamic_quantize, requantize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View
    from ..providers.native.weights import Packed

# float32 holds every integer up to 2**24, and centred 8-bit codes are within 255 of zero. So a sum of
# this many products is exact, in whatever order BLAS adds them.
EXACT_TERMS = 256
# The positions of the left side's scale and zero point, of the right side, and of its scale and zero point.
_POSITIONS = {
    "MatMulInteger": ([2], 1, [3]),
    "com.microsoft.MatMulIntegerToFloat": ([2, 4], 1, [3, 5]),
    "com.microsoft.DynamicQuantizeMatMul": ([], 1, [2, 3]),
    "QLinearMatMul": ([1, 2, 6, 7], 3, [4, 5]),
    "com.microsoft.QGemm": ([1, 2, 7, 8], 3, [4, 5, 6]),
}


def _per_row(parameter: Tensor) -> Tensor:
    return parameter[:, None] if parameter.ndim == 1 and parameter.size > 1 else parameter


class ByteProduct:
    """What the lowerings of 8-bit products share: packed matrices, by codes with one scale."""

    def __init__(self, *, node: Node) -> None:
        per_tensor, right, per_column = _POSITIONS[node.op]
        shapes = {at: value.shape or () for at, value in enumerate(node.inputs) if value}
        require(len(shapes.get(right, ())) > 1, "its right side is not known to be matrices")
        sizes = [size for at in per_tensor for size in shapes.get(at, ())]
        sizes += [size for at in per_column for size in shapes.get(at, ())[:-1]]
        require(all(size == 1 for size in sizes), "it has a scale, zero point or bias for each row or matrix")
        self.packings: dict[int, object] = {right: BytePanels(bool(node.attributes.get("transB")))}

    @staticmethod
    def _multiply(
        plan: Plan,
        a: Codes,
        b: Packed,
        zero: View | None,
        scale: View | None = None,
        bias: View | None = None,
    ) -> View:
        require(a.view.shape[-1:] == b.shape[-2:-1], "the inner sizes differ")
        return multiply_bytes(plan, a, Codes(b.view, zero, scale), b.shape[-1], bias)


@op("MatMulInteger", since=10, shape=infer_matmul)
def matmul_integer(
    a: Tensor, b: Tensor, a_zero_point: Tensor | None = None, b_zero_point: Tensor | None = None, /
) -> Tensor:
    """`b` is converted one slab at a time, which stays in cache and leaves weights at a byte each."""
    if b.ndim == 1:
        return matmul_integer(a, b[:, None], a_zero_point, b_zero_point)[..., 0]
    depth = b.shape[-2]
    if a.shape[-1] != depth:
        raise ValueError(f"cannot multiply shapes {a.shape} and {b.shape}")
    left = centre(a, None if a_zero_point is None else _per_row(a_zero_point))
    if b.ndim == 2 and depth:
        left = left.reshape(-1, depth)  # one BLAS call, and not one for each matrix of the batch

    def partial_sum(start: int) -> Tensor:
        terms = slice(start, start + EXACT_TERMS)
        return matmul(left[..., terms], centre(b[..., terms, :], b_zero_point)).astype(np.int32)

    total = partial_sum(0)
    for start in range(EXACT_TERMS, depth, EXACT_TERMS):
        total += partial_sum(start)
    return total.reshape(*a.shape[:-1], b.shape[1]) if b.ndim == 2 else total


@lowers(
    "MatMulInteger-10",
    id="native/lowers/IntegerProduct",
    takes="byte",
    needs=["c/byte_gemm", "c/byte_pack", "c/copy"],
)
class MatMulIntegerLowering(ByteProduct):
    def __call__(
        self, plan: Plan, a: View, b: Packed, a_zero: View | None = None, b_zero: View | None = None, /
    ) -> View:
        return self._multiply(plan, Codes(a, a_zero), b, b_zero)


@shape_rule("shape/scaled_matmul")
def infer_scaled_matmul(node: Node) -> None:
    output = typed(node, 2)
    output.shape = matrix_product(dims(node), dims(node, 1))


@op("com.microsoft.MatMulIntegerToFloat", since=1, shape=infer_scaled_matmul)
def matmul_integer_to_float(
    a: Tensor,
    b: Tensor,
    a_scale: Tensor,
    b_scale: Tensor,
    a_zero_point: Tensor | None = None,
    b_zero_point: Tensor | None = None,
    bias: Tensor | None = None,
    /,
) -> Tensor:
    y = matmul_integer(a, b, a_zero_point, b_zero_point).astype(np.float32)
    y *= widen(a_scale) * widen(b_scale)
    if bias is not None:
        y += bias
    return narrow(y, a_scale)


@lowers(
    "com.microsoft.MatMulIntegerToFloat-1",
    id="native/lowers/ScaledProduct",
    takes="byte byte float32 float32 byte byte float32",
    needs=["c/byte_gemm", "c/byte_pack", "c/copy"],
)
class MatMulIntegerToFloatLowering(ByteProduct):
    def __call__(
        self,
        plan: Plan,
        a: View,
        b: Packed,
        a_scale: View,
        b_scale: View,
        a_zero: View | None = None,
        b_zero: View | None = None,
        bias: View | None = None,
        /,
    ) -> View:
        return self._multiply(plan, Codes(a, a_zero, a_scale), b, b_zero, b_scale, bias)


@op("com.microsoft.DynamicQuantizeMatMul", since=1, shape=infer_scaled_matmul)
def dynamic_quantize_matmul(
    a: Tensor, b: Tensor, b_scale: Tensor, b_zero_point: Tensor | None = None, bias: Tensor | None = None, /
) -> Tensor:
    codes, scale, zero_point = dynamic_quantize(a)
    return matmul_integer_to_float(codes, b, scale, b_scale, zero_point, b_zero_point, bias)


@lowers(
    "com.microsoft.DynamicQuantizeMatMul-1",
    id="native/lowers/DynamicProduct",
    takes="float32 byte float32 byte float32",
    needs=["c/byte_gemm", "c/byte_pack", "c/calibrate", "c/quantize", "c/copy"],
)
class DynamicQuantizeMatMulLowering(ByteProduct):
    def __call__(
        self,
        plan: Plan,
        a: View,
        b: Packed,
        b_scale: View,
        b_zero: View | None = None,
        bias: View | None = None,
        /,
    ) -> View:
        codes, scale, zero = quantize_dynamically(plan, a)
        return self._multiply(plan, Codes(codes, zero, scale), b, b_zero, b_scale, bias)


@shape_rule("shape/quantized_matmul")
def infer_quantized_matmul(node: Node) -> None:
    output = typed(node, 7)
    output.shape = matrix_product(dims(node), dims(node, 3))


@op("QLinearMatMul", since=10, shape=infer_quantized_matmul)
def qlinear_matmul(
    a: Tensor,
    a_scale: Tensor,
    a_zero_point: Tensor,
    b: Tensor,
    b_scale: Tensor,
    b_zero_point: Tensor,
    y_scale: Tensor,
    y_zero_point: Tensor,
    /,
) -> Tensor:
    if a.dtype.kind in "iu" and b.dtype.kind in "iu":
        sums = matmul_integer(a, b, a_zero_point, b_zero_point)
    else:  # float8
        sums = centre(a, _per_row(a_zero_point)) @ centre(b, b_zero_point)
    return requantize(sums, _per_row(widen(a_scale)) * widen(b_scale) / widen(y_scale), y_zero_point)


@lowers(
    "QLinearMatMul-10",
    id="native/lowers/RequantizedProduct",
    takes="byte float32 byte byte float32 byte float32 byte",
    needs=["c/byte_gemm", "c/byte_pack", "c/copy"],
)
class QLinearMatMulLowering(ByteProduct):
    def __call__(
        self,
        plan: Plan,
        a: View,
        a_scale: View,
        a_zero: View,
        b: Packed,
        b_scale: View,
        b_zero: View,
        y_scale: View,
        y_zero: View,
        /,
    ) -> View:
        require(a.shape[-1:] == b.shape[-2:-1], "the inner sizes differ")
        left, right = Codes(a, a_zero, a_scale), Codes(b.view, b_zero, b_scale)
        return multiply_bytes(plan, left, right, b.shape[-1], grid=(y_scale, y_zero))


@shape_rule("shape/quantized_gemm")
def infer_quantized_gemm(node: Node) -> None:
    output = typed(node, 8 if len(node.inputs) > 8 and node.inputs[7] else "float32")
    output.shape = (None, None)
    a, b = dims(node, min_rank=2), dims(node, 3, min_rank=2)
    output.shape = a[bool(node.attributes.get("transA"))], b[not node.attributes.get("transB")]


@op("com.microsoft.QGemm", since=1, shape=infer_quantized_gemm)
def qgemm(
    a: Tensor,
    a_scale: Tensor,
    a_zero_point: Tensor,
    b: Tensor,
    b_scale: Tensor,
    b_zero_point: Tensor,
    c: Tensor | None = None,
    y_scale: Tensor | None = None,
    y_zero_point: Tensor | None = None,
    /,
    *,
    alpha: float = 1.0,
    transA: int = 0,
    transB: int = 0,
) -> Tensor:
    """The result is float32 unless it has a scale and a zero point of its own."""
    sums = matmul_integer(a.T if transA else a, b.T if transB else b, a_zero_point, b_zero_point)
    if c is not None:
        sums += c
    factor = np.float32(alpha) * a_scale * b_scale
    if y_scale is None or y_zero_point is None:
        return sums.astype(np.float32) * factor
    return requantize(sums, factor / y_scale, y_zero_point)


@lowers(
    "com.microsoft.QGemm-1",
    id="native/lowers/QuantizedGemm",
    takes="byte float32 byte byte float32 byte int32 float32 byte",
    needs=["c/byte_gemm", "c/byte_pack", "c/copy", "c/formula"],
)
class QGemmLowering(ByteProduct):
    def __init__(self, *, alpha: float = 1.0, transA: int = 0, transB: int = 0, node: Node) -> None:
        super().__init__(node=node)
        self._transposes_a, self._transposes_b = transA, transB
        self._times_alpha = Formula(lambda scale: scale * alpha, 1) if alpha != 1 else None

    def __call__(
        self,
        plan: Plan,
        a: View,
        a_scale: View,
        a_zero: View,
        b: Packed,
        b_scale: View,
        b_zero: View,
        c: View | None = None,
        y_scale: View | None = None,
        y_zero: View | None = None,
        /,
    ) -> View:
        require(a.rank == len(b.shape) == 2, "a matrix must have two axes")
        a = a.permuted([1, 0]) if self._transposes_a else a
        depth, columns = b.shape[:: -1 if self._transposes_b else 1]
        require(a.shape[1] == depth, "the inner sizes differ")
        left = Codes(a, a_zero, self._times_alpha(plan, a_scale) if self._times_alpha else a_scale)
        bias = c and c.broadcast((1, columns)).at(0)
        grid = (y_scale, y_zero) if y_scale and y_zero else None
        return multiply_bytes(plan, left, Codes(b.view, b_zero, b_scale), columns, bias, grid)
