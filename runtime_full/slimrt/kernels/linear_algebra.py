"""Matrix products. Only float32 and float64 reach BLAS, so narrow floats are widened first."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen


@op("MatMul", since=1)
def matmul(a: Tensor, b: Tensor, /) -> Tensor:
    if a.itemsize < 4 and a.dtype.kind not in "iu":
        return narrow(matmul(widen(a), widen(b)), a)
    if a.ndim < 2 or b.ndim != 2:
        return blas_ready(a) @ blas_ready(b)
    # One tall product packs `b` once; numpy would pack it again for every matrix of the batch.
    leading = a.shape[:-1]
    rows, b = blas_ready(a.reshape(prod(leading), a.shape[-1])), blas_ready(b)
    if not 1 < len(rows) <= 32 or b.size < 1 << 16:
        y = rows @ b
    elif len(rows) < 4:
        y = rows[:, None] @ b  # so few rows cannot repay the packing, which vector products do without
    else:
        y = (b.T @ rows.T).T.copy()  # OpenBLAS is up to twice as quick with the large matrix on the left
    return y.reshape(leading + b.shape[1:])


def blas_ready(x: Tensor) -> Tensor:
    """Before version 2.3, numpy falls back from BLAS to a plain loop when neither matrix axis is dense."""
    return x if x.itemsize in x.strides[-2:] and min(x.strides[-2:]) > 0 else x.copy()


@op("Gemm", since=7)
def gemm(
    a: Tensor,
    b: Tensor,
    c: Tensor | None = None,
    /,
    *,
    alpha: float = 1.0,
    beta: float = 1.0,
    transA: int = 0,
    transB: int = 0,
) -> Tensor:
    """Opset 29 lets `a` have any rank, which leaves the meaning for matrices as it was."""
    if b.ndim != 2:
        raise ValueError(f"B must be a matrix, but has shape {b.shape}")
    y = matmul(widen(a.swapaxes(-1, -2) if transA and a.ndim > 1 else a), widen(b.T if transB else b))
    if alpha != 1:
        y = _times(y, alpha)
    if c is not None and beta:
        np.add(y, widen(c) if beta == 1 else _times(widen(c), beta), out=y, casting="unsafe")
    return narrow(y, a)


def _times(x: Tensor, factor: float) -> Tensor:
    """A whole factor keeps large integers exact, which a float would not."""
    return x * (int(factor) if factor % 1 == 0 and x.dtype.kind == "i" else factor)


@op("Einsum", since=12)
def einsum(*operands: Tensor, equation: str) -> Tensor:
    equation = equation.replace(" ", "")
    wide = [widen(operand) for operand in operands]
    terms, arrow, result = equation.partition("->")
    if arrow and "..." in terms and "..." not in result:
        # ONNX sums over an ellipsis that the result leaves out, which numpy refuses to do.
        y = np.einsum(f"{terms}->...{result}", *wide, optimize=len(wide) > 1)
        return narrow(y.sum(tuple(range(y.ndim - len(result)))), operands[0])
    # Planning the contraction is what sends it to BLAS, and costs more than a small one takes.
    large = len(wide) > 1 and prod(operand.size for operand in wide) > 1 << 16
    return narrow(np.einsum(equation, *wide, optimize=large), operands[0])


@op("Det", since=11)
def det(x: Tensor, /) -> Tensor:
    return narrow(np.linalg.det(widen(x)), x)
