"""A transformer's encoder layer, a block of tokens at a time. Its numpy kernel describes the inputs."""

from __future__ import annotations

from ....geometry import token_blocks
from ....markers import lowers
from ..formulas import Formula
from ..loops import copy, dense, loop_rows, reshape, with_contiguous_rows
from ..views import known, require
from .activations import fast_gelu, gelu, quick_gelu, relu
from .attention import attention
from .matmul import Panels, batched_product

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..formulas import Term
    from ..plan import Plan
    from ..views import View
    from ..weights import Packed


def _part(x: View, axis: int, span: slice) -> View:
    return x.sliced(axis, span.start, span.stop - span.start)


def _linear(plan: Plan, x: View, weights: Packed, bias: View) -> View:
    return batched_product(plan, x, weights.view, weights.shape[1], dense(plan, bias))


@lowers("slimrt.EncoderLayer", kernels=["gemm", "pack", "softmax", "normalize", "formula", "copy"])
class EncoderLayer:
    def __init__(
        self, *, activation: str, epsilons: tuple[float, float], heads: int, norm_first: int, scale: float
    ) -> None:
        self.packings = dict.fromkeys([2, 4, 6, 8], Panels())
        activations: dict[str, Callable[[Term], Term]]
        activations = {"Gelu": gelu, "FastGelu": fast_gelu, "QuickGelu": quick_gelu, "Relu": relu}
        self._activate, self._add = Formula(activations[activation], 1), Formula(lambda a, b: a + b, 2)
        self._epsilons = [known("float32", [it]) for it in epsilons]
        self._heads, self._norm_first, self._scale = heads, norm_first, scale

    def __call__(self, plan: Plan, x: View, mask: View | None = None, /, *weights: Any) -> View:
        projections, joining, expansion, contraction, *norms = zip(weights[::2], weights[1::2])

        def norm(tokens: View, index: int, *, first: bool) -> View:
            if first != self._norm_first:
                return tokens
            normal = plan.new("float32", tokens.shape)
            loop_rows(plan, "normalize", [normal, tokens, *norms[index]], True, self._epsilons[index])
            return normal

        require(x.rank == 3, "it takes a batch of sequences")
        batch, length, _ = x.shape
        x, y = with_contiguous_rows(plan, x), plan.new("float32", x.shape)
        mask = mask and mask.broadcast((batch, self._heads, length, length))
        for sequences, blocks in token_blocks(batch, length):
            group = _part(x, 0, sequences)
            projected = _linear(plan, norm(group, 0, first=True), *projections)
            for block in blocks:
                joined = self._attend(plan, projected, block, mask and _part(mask, 0, sequences))
                tokens = self._add(plan, _linear(plan, joined, *joining), _part(group, 1, block))
                tokens = norm(tokens, 0, first=False)
                hidden = self._activate(plan, _linear(plan, norm(tokens, 1, first=True), *expansion))
                tokens = self._add(plan, _linear(plan, hidden, *contraction), tokens)
                copy(plan, _part(_part(y, 0, sequences), 1, block), norm(tokens, 1, first=False))
        return y

    def _attend(self, plan: Plan, projected: View, block: slice, mask: View | None) -> View:
        """For the queries in the block. The result has its heads joined."""
        batch, length, columns = projected.shape
        heads, width = self._heads, columns // 3
        parts = reshape(plan, projected, (batch, length, 3 * heads, width // heads)).permuted([0, 2, 1, 3])
        queries, keys, values = (parts.sliced(1, start, heads) for start in range(0, 3 * heads, heads))
        queries, keys, mask = (
            _part(queries, 2, block),
            keys.permuted([0, 1, 3, 2]),
            mask and _part(mask, 2, block),
        )
        y = attention(plan, queries, keys, values, mask, scale=self._scale)
        return reshape(plan, y.permuted([0, 2, 1, 3]), (batch, y.shape[2], width))
