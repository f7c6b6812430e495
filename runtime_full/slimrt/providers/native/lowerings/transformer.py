"""The fused ops that onnxruntime's optimiser writes into transformers, from the lowerings of their parts."""

from __future__ import annotations

from ....markers import lowers
from ..formulas import Formula
from ..loops import dense, loop_rows, reshape, with_contiguous_rows
from ..products import multiply
from ..views import known, require
from .attention import attention
from .cumulative import progression
from .matmul import MatMul, Panels
from .typed import cast, compute, where

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..plan import Plan
    from ..views import View
    from ..weights import Packed


@lowers(
    "com.microsoft.SkipLayerNormalization",
    "com.microsoft.SkipSimplifiedLayerNormalization",
    kernels=["normalize", "formula", "copy"],
)
class SkipNormalization:
    def __init__(self, *, epsilon: float = 1e-12, node: Node) -> None:
        require(not any(it.users for it in node.outputs[1:3]), "it keeps its statistics")
        self._centres = "Simplified" not in node.op
        self._epsilon = known("float32", [epsilon])
        has_bias = len(node.inputs) > 3 + self._centres
        self._add = Formula(lambda x, *others: sum(others, x), 2 + has_bias)

    def __call__(self, plan: Plan, x: View, skip: View, /, *weights: View | None) -> tuple[View, ...]:
        """`weights` are the scale, a shift unless it is simplified, and a bias that joins the sum."""
        count = 1 + self._centres
        scaling = [with_contiguous_rows(plan, it) for it in weights[:count] if it]
        require(weights[0] and all(it.shape == x.shape[-1:] for it in scaling), "the weights do not fit")
        total = self._add(plan, x, skip, *filter(None, weights[count:]))
        y = plan.new("float32", total.shape)
        loop_rows(
            plan, "normalize", [y, with_contiguous_rows(plan, total), *scaling], self._centres, self._epsilon
        )
        unread = known("float32", [])
        return y, unread, unread, total


@lowers("com.microsoft.FusedMatMul", kernels=["gemm", "pack", "copy", "formula"])
class ScaledMatMul:
    def __init__(
        self,
        *,
        alpha: float = 1.0,
        transA: int = 0,
        transB: int = 0,
        transBatchA: int = 0,
        transBatchB: int = 0,
    ) -> None:
        require(not (transA or transB or transBatchA or transBatchB), "it transposes")
        self._multiply = MatMul()
        self.packings = self._multiply.packings
        self._scale = Formula(lambda y: y * alpha, 1)

    def __call__(self, plan: Plan, a: View, b: Packed, /) -> View:
        return self._scale(plan, self._multiply(plan, a, b))


@lowers(
    "com.microsoft.Attention",
    takes="float32 float32 float32 int32",
    kernels=["gemm", "pack", "softmax", "copy", "typed", "where", "accumulate"],
)
class SelfAttention:
    """The form that encoders have: no cache, and a mask of lengths or with a flag for each token."""

    def __init__(
        self,
        *,
        num_heads: int,
        mask_filter_value: float = -10000.0,
        scale: float = 0.0,
        unidirectional: int = 0,
        node: Node,
    ) -> None:
        is_plain = (
            not unidirectional and len(node.inputs) < 5 and not any(it.users for it in node.outputs[1:])
        )
        require(
            is_plain and all(len(it.shape or ()) < 3 for it in node.inputs[3:] if it),
            "it is not an encoder's",
        )
        self.packings = {1: Panels()}
        self._heads, self._scale = num_heads, scale
        self._addends = known("float32", [0], ()), known("float32", [mask_filter_value], ())

    def __call__(
        self, plan: Plan, x: View, w: Packed, bias: View | None = None, mask: View | None = None, /
    ) -> View:
        (batch, tokens, _), (_, columns) = x.shape, w.shape
        size, projected = columns // (3 * self._heads), plan.new("float32", (batch * tokens, columns))
        multiply(plan, projected, x, w.view, bias and dense(plan, bias))
        heads = reshape(plan, projected, (batch, tokens, 3, self._heads, size))
        queries, keys, values = [heads.sliced(2, it, 1).permuted([0, 3, 1, 4]) for it in range(3)]
        mask = mask and reshape(plan, self._addend(plan, mask, batch, tokens), (batch, 1, 1, tokens))
        y = attention(
            plan, queries, keys.permuted([0, 1, 3, 2]), values, mask, scale=self._scale or size**-0.5
        )
        return reshape(plan, y.permuted([0, 2, 1, 3]), (batch, tokens, columns // 3))

    def _addend(self, plan: Plan, mask: View, batch: int, tokens: int) -> View:
        require(mask.shape in ((batch,), (batch, tokens)), "its mask has another form")
        if mask.rank == 1:
            operands = progression(plan, 0, tokens), reshape(plan, cast(plan, mask, "int64"), (batch, 1))
        else:
            operands = known("int32", [0], ()), mask
        return where(plan, compute(plan, "Less", *operands, dtype="bool"), *self._addends)
