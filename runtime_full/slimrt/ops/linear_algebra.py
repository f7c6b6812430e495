"""Matrix products. Only float32 and float64 reach BLAS, so narrow floats are widened first."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor
from ..errors import require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls.formulas import Formula
from ..providers.native.calls.loops import dense
from ..providers.native.calls.products import Panels, batched_product
from .activations import fused_activation
from .inference import broadcast, dims, typed
from .precision import narrow, widen
from .shape_rules import same_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node, Shape
    from ..providers.native.calls.formulas import Term
    from ..providers.native.plan import Plan
    from ..providers.native.views import View
    from ..providers.native.weights import Packed


def matrix_product(left: Shape, right: Shape) -> Shape:
    """A vector has no rows if it is on the left, and no columns if it is on the right."""
    return broadcast(left[:-2], right[:-2]) + left[-2:-1] + right[1:][-1:]


def blas_ready(x: Tensor) -> Tensor:
    """Before version 2.3, numpy falls back from BLAS to a plain loop when neither matrix axis is dense."""
    return x if x.itemsize in x.strides[-2:] and min(x.strides[-2:]) > 0 else x.copy()


@shape_rule("shape/matmul")
def infer_matmul(node: Node) -> None:
    output = typed(node, "int32" if node.op == "MatMulInteger" else 0)
    output.shape = matrix_product(dims(node), dims(node, 1))


@op("MatMul", since=1, shape=infer_matmul)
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


@lowers("MatMul-1", "slimrt.Linear-1", id="native/lowers/MatMul", needs=["c/gemm", "c/pack", "c/copy"])
class MatMulLowering:
    def __init__(self) -> None:
        self.packings = {1: Panels()}

    def __call__(self, plan: Plan, a: View, b: Packed, bias: View | None = None, /) -> View:
        require(a.rank and a.shape[-1] == b.view.shape[-2], "the inner sizes differ")
        rows = a if a.rank > 1 else a.strided((1, *a.shape), (0, *a.strides))
        columns = b.shape[-1] if len(b.shape) > 1 else 1
        bias = bias and dense(plan, bias.broadcast((columns,)))
        y = batched_product(plan, rows, b.view, columns, bias)
        if a.rank > 1 and len(b.shape) > 1:
            return y
        kept = [axis for axis, side in ((-2, a), (-1, b)) if len(side.shape) > 1]  # a vector's axis goes
        return y.permuted([*range(y.rank - 2), *kept])


def _times(x: Tensor, factor: float) -> Tensor:
    """A whole factor keeps large integers exact, which a float would not."""
    return x * (int(factor) if factor % 1 == 0 and x.dtype.kind == "i" else factor)


@shape_rule("shape/gemm")
def infer_gemm(node: Node) -> None:
    output, option = typed(node), node.attributes.get
    columns = dims(node, 1, min_rank=2)[0 if option("transB") else 1]
    left = dims(node)  # opset 29 lets it have any rank, and so does the kernel before that
    output.shape = (*left[:-2], *(left[1:][-1:] if option("transA") else left[-2:-1]), columns)


@op("Gemm", since=7, shape=infer_gemm)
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


@lowers(
    "Gemm-7",
    "com.microsoft.FusedGemm-1",
    id="native/lowers/Gemm",
    needs=["c/gemm", "c/pack", "c/copy", "c/formula"],
)
class GemmLowering:
    def __init__(
        self,
        *,
        activation: str = "",
        activation_alpha: float | None = None,
        activation_beta: float | None = None,
        alpha: float = 1.0,
        beta: float = 1.0,
        transA: int = 0,
        transB: int = 0,
        node: Node,
    ) -> None:
        self.packings = {1: Panels(bool(transB))}
        self._transposed = transA
        self._has_addend = len(node.inputs) > 2 and beta != 0
        self._is_plain = alpha == beta == 1
        parameters = [value for value in (activation_alpha, activation_beta) if value is not None]
        activate = fused_activation(activation, parameters)

        def finish(y: Term, c: Term | None = None) -> Term:
            return activate(y * alpha + c * beta if c else y * alpha)

        self._with_addend = Formula(finish, 2)
        self._without_addend = Formula(finish, 1) if activation or alpha != 1 else None

    def __call__(self, plan: Plan, a: View, b: Packed, c: View | None = None, /) -> View:
        require(a.rank and len(b.shape) == 2, "the right side must be a matrix")
        if self._transposed and a.rank > 1:
            a = a.permuted([*range(a.rank - 2), -1, -2])
        require(a.shape[-1] == b.view.shape[-2], "the inner sizes differ")
        columns = b.shape[0 if self.packings[1].transposed else 1]
        bias = None
        if c and self._is_plain and c.shape in ((columns,), (1, columns)):
            bias, c = dense(plan, c.permuted([-1])), None
        y = batched_product(plan, a, b.view, columns, bias)
        if c and self._has_addend:
            return self._with_addend(plan, y, c.broadcast(y.shape))
        return self._without_addend(plan, y) if self._without_addend else y


@op("Einsum", since=12, shape=same_dtype)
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


@op("Det", since=11, shape=same_dtype)
def det(x: Tensor, /) -> Tensor:
    return narrow(np.linalg.det(widen(x)), x)
