"""A transformer's encoder layer, a block of tokens at a time, so that what lies between stays in cache."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Tensor
from ...geometry import token_blocks
from ...markers import op
from ..activations import relu
from ..contrib_fused import bias_gelu, fast_gelu, quick_gelu
from ..internal import attention_core, linear
from ..normalization import layer_normalization

if TYPE_CHECKING:
    from collections.abc import Callable


@op("slimrt.EncoderLayer", since=1)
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
        for at, heads in enumerate(joined.swapaxes(1, 2)):
            mask = None if masks is None else masks[at]
            heads[...] = attention_core(
                queries[at], keys[at].swapaxes(1, 2), values[at], mask, scale=self._scale
            )
        return joined.reshape(*joined.shape[:2], -1)
