"""A transformer's encoder layer, a block of tokens at a time, so that what lies between stays in cache."""

from __future__ import annotations

import numpy as np

from ...arrays import Tensor
from ...engine.geometry import token_blocks
from ...errors import require
from ...markers import lowers, op, shape_rule
from ...ops.activations import quick_gelu_formula, relu, relu_formula
from ...ops.contrib.fused import bias_gelu, fast_gelu, quick_gelu
from ...ops.gelu import fast_gelu_formula, gelu_formula
from ...ops.inference import broadcast, dims, typed
from ...ops.internal import attention_core, linear
from ...ops.normalization import layer_normalization
from ...providers.native.calls.attention import attention
from ...providers.native.calls.formulas import Formula
from ...providers.native.calls.loops import copy, dense, reshape, with_contiguous_rows
from ...providers.native.calls.normalization import normalize_rows
from ...providers.native.calls.products import Panels, batched_product
from ...providers.native.views import broadcast_shape, known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ...graph import Node
    from ...providers.native.calls.formulas import Term
    from ...providers.native.plan import Plan
    from ...providers.native.views import View
    from ...providers.native.weights import Packed


@shape_rule("shape/encoder_layer")
def infer_encoder_layer(node: Node) -> None:
    output, shape = typed(node), dims(node)
    require(len(shape) == 3, "its input must have three axes")
    if any(node.inputs[1:2]):  # the mask may broadcast the batch and the tokens
        require(len(dims(node, 1)) <= 4, "its mask must have at most four axes")
        batch, _, tokens, _ = broadcast((shape[0], 1, shape[1], 1), dims(node, 1))
        shape = (batch, tokens, shape[2])
    output.shape = shape


@op("slimrt.EncoderLayer", since=1, shape=infer_encoder_layer)
class EncoderLayer:
    """x is (batch, tokens, width), and the mask is added to scores of (batch, heads, tokens, tokens).

    The weights are six pairs, each with a bias: the merged projections to queries, keys and values; the
    dense layer after the heads; the two of the feed-forward network; and the two norms.
    """

    def __init__(
        self, *, activation: str, epsilons: tuple[float, float], heads: int, norm_first: int, scale: float
    ) -> None:
        activations: dict[str, Callable[[Tensor], Tensor]]
        activations = {"Gelu": bias_gelu, "FastGelu": fast_gelu, "QuickGelu": quick_gelu, "Relu": relu}
        self._activate = activations[activation]
        self._epsilons, self._heads, self._norm_first, self._scale = epsilons, heads, norm_first, scale

    def __call__(self, x: Tensor, mask: Tensor | None = None, /, *weights: Tensor) -> Tensor:
        projections, joining, expansion, contraction, *norms = zip(weights[::2], weights[1::2])

        def norm(tokens: Tensor, index: int, *, first: bool) -> Any:
            if first != self._norm_first:
                return tokens
            return layer_normalization(tokens, *norms[index], epsilon=self._epsilons[index])

        if mask is not None:  # it may broadcast the batch and the queries, but not the keys
            batch, _, length, _ = np.broadcast_shapes(mask.shape, (len(x), self._heads, x.shape[1], 1))
            mask = np.broadcast_to(mask, (batch, self._heads, length, x.shape[1]))
            x = np.broadcast_to(x, (batch, length, x.shape[2]))
        y = np.empty(x.shape, x.dtype)
        for sequences, blocks in token_blocks(*x.shape[:2]):
            projected = linear(norm(x[sequences], 0, first=True), *projections)
            parts = projected.reshape(*projected.shape[:2], 3, self._heads, -1)
            queries, keys, values = parts.transpose(2, 0, 3, 1, 4)
            for block in blocks:
                masks = None if mask is None else mask[sequences, :, block]
                tokens = linear(self._attend(queries[:, :, block], keys, values, masks), *joining)
                tokens += x[sequences, block]
                tokens = norm(tokens, 0, first=False)
                change = linear(self._activate(linear(norm(tokens, 1, first=True), *expansion)), *contraction)
                change += tokens
                y[sequences, block] = norm(change, 1, first=False)
        return y

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor, masks: Tensor | None) -> Tensor:
        """A sequence at a time, since scores are the largest of all. The result has its heads joined."""
        joined = np.empty(queries.swapaxes(1, 2).shape, queries.dtype)
        for index, heads in enumerate(joined.swapaxes(1, 2)):
            mask = None if masks is None else masks[index]
            heads[...] = attention_core(
                queries[index], keys[index].swapaxes(1, 2), values[index], mask, scale=self._scale
            )
        return joined.reshape(*joined.shape[:2], -1)


def _part(x: View, axis: int, span: slice) -> View:
    return x.sliced(axis, span.start, span.stop - span.start)


def _linear(plan: Plan, x: View, weights: Packed, bias: View) -> View:
    return batched_product(plan, x, weights.view, weights.shape[1], dense(plan, bias))


@lowers(
    "slimrt.EncoderLayer-1",
    id="native/lowers/EncoderLayer",
    needs=["c/gemm", "c/pack", "c/attention", "c/normalize", "c/formula", "c/copy"],
)
class EncoderLayerLowering:
    def __init__(
        self, *, activation: str, epsilons: tuple[float, float], heads: int, norm_first: int, scale: float
    ) -> None:
        self.packings = dict.fromkeys([2, 4, 6, 8], Panels())
        activations: dict[str, Callable[[Term], Term]]
        activations = {
            "Gelu": gelu_formula,
            "FastGelu": fast_gelu_formula,
            "QuickGelu": quick_gelu_formula,
            "Relu": relu_formula,
        }
        require(activation in activations and heads > 0, "its activation is unknown, or it has no heads")
        self._activate, self._add = Formula(activations[activation], 1), Formula(lambda a, b: a + b, 2)
        self._epsilons = [known("float32", [epsilon]) for epsilon in epsilons]
        self._heads, self._norm_first, self._scale = heads, norm_first, scale

    def __call__(self, plan: Plan, x: View, mask: View | None = None, /, *weights: Any) -> View:
        projections, joining, expansion, contraction, *norms = zip(weights[::2], weights[1::2])

        def norm(tokens: View, index: int, *, first: bool) -> View:
            if first != self._norm_first:
                return tokens
            return normalize_rows(plan, tokens, *norms[index], centres=True, epsilon=self._epsilons[index])

        require(x.rank == 3 and (not mask or mask.rank <= 4), "its input or its mask has the wrong rank")
        batch, length, width = x.shape
        if mask:  # it may broadcast the batch and the tokens
            batch, _, length, _ = broadcast_shape([(batch, 1, length, 1), mask.shape])
            x = x.broadcast((batch, length, width))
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
        queries, mask = _part(queries, 2, block), mask and _part(mask, 2, block)
        y = attention(plan, queries, keys.permuted([0, 1, 3, 2]), values, mask, scale=self._scale)
        return reshape(plan, y.permuted([0, 2, 1, 3]), (batch, y.shape[2], width))
