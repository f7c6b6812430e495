"""Matrix products of quantised tensors. numpy has no BLAS route for integers, so they run in float32."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .linear_algebra import matmul
from .precision import narrow, widen
from .quantization import centre, dynamic_quantize, requantize

# float32 holds every integer up to 2**24, and centred 8-bit codes are within 255 of zero. So a sum of
# this many products is exact, in whatever order BLAS adds them.
EXACT_TERMS = 256


def _per_row(parameter: Tensor) -> Tensor:
    return parameter[:, None] if parameter.ndim == 1 and parameter.size > 1 else parameter


@op("MatMulInteger", since=10)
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


@op("com.microsoft.MatMulIntegerToFloat", since=1)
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


@op("com.microsoft.DynamicQuantizeMatMul", since=1)
def dynamic_quantize_matmul(
    a: Tensor, b: Tensor, b_scale: Tensor, b_zero_point: Tensor | None = None, bias: Tensor | None = None, /
) -> Tensor:
    codes, scale, zero_point = dynamic_quantize(a)
    return matmul_integer_to_float(codes, b, scale, b_scale, zero_point, b_zero_point, bias)


@op("QLinearMatMul", since=10)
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


@op("com.microsoft.QGemm", since=1)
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
