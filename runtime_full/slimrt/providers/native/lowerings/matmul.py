"""MatMul and Gemm."""

from __future__ import annotations

from math import prod

from ....markers import lowers
from ..formulas import Formula
from ..loops import dense
from ..products import multiply, pack_panels, unpack_panels
from ..views import broadcast_shape, require
from .activations import fused_activation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..formulas import Term
    from ..plan import Plan
    from ..views import Ints, View
    from ..weights import Packed


class Panels:
    """The packing of a product's right side. A vector is one column."""

    def __init__(self, transposed: bool = False) -> None:
        self.transposed = transposed

    def pack(self, plan: Plan, w: View) -> View:
        if w.rank == 1:
            w = w.strided((*w.shape, 1), (*w.strides, 1))
        return pack_panels(plan, w.permuted([1, 0]) if self.transposed else w)

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        if self.transposed:
            return unpack_panels(plan, packed, shape[0]).permuted([1, 0])
        return unpack_panels(plan, packed, shape[-1] if len(shape) > 1 else 1)


def batched_product(plan: Plan, x: View, w: View, columns: int, bias: View | None = None) -> View:
    """x (..., rows, depth) times the packed w, with their batches broadcast."""
    if w.rank == 3:
        y = plan.new("float32", (*x.shape[:-1], columns))
        multiply(plan, y.strided((prod(x.shape[:-1]), columns), (columns, 1)), x, w, bias)
    else:
        batch = broadcast_shape([x.shape[:-2], w.shape[:-3]])
        y = plan.new("float32", (*batch, x.shape[-2], columns))
        multiply(plan, y, x.broadcast((*batch, *x.shape[-2:])), w, bias)
    return y


@lowers("MatMul", "slimrt.Linear", kernels=["gemm", "pack", "copy"])
class MatMul:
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
        return y.permuted([*range(y.rank - 2), *[-2] * (a.rank > 1), *[-1] * (len(b.shape) > 1)])


@lowers("Gemm", "com.microsoft.FusedGemm", kernels=["gemm", "pack", "copy", "formula"])
class Gemm:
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
        activate = fused_activation(
            activation, [it for it in (activation_alpha, activation_beta) if it is not None]
        )

        def finish(y: Term, c: Term | None = None) -> Term:
            return activate(y * alpha + c * beta if c else y * alpha)

        self._with_addend = Formula(finish, 2)
        self._without_addend = Formula(finish, 1) if activation or alpha != 1 else None

    def __call__(self, plan: Plan, a: View, b: Packed, c: View | None = None, /) -> View:
        require(a.rank == len(b.shape) == 2, "the operands must be matrices")
        a = a.permuted([1, 0]) if self._transposed else a
        require(a.shape[1] == b.view.shape[-2], "the inner sizes differ")
        columns = b.shape[0 if self.packings[1].transposed else 1]
        y, bias = plan.new("float32", (a.shape[0], columns)), None
        if c and self._is_plain and c.shape in ((columns,), (1, columns)):
            bias, c = dense(plan, c.permuted([-1])), None
        multiply(plan, y, a, b.view, bias)
        if c and self._has_addend:
            return self._with_addend(plan, y, c.broadcast(y.shape))
        return self._without_addend(plan, y) if self._without_addend else y
