"""The masks and caches that onnxruntime's fused attention ops share. A scale of 0 means the default."""

from __future__ import annotations

import numpy as np

from ...arrays import Tensor
from ...errors import require
from ...providers.native.calls.attention import default_scale, extended, grouped_attention, joined_heads
from ...providers.native.calls.formulas import Formula
from ...providers.native.calls.loops import copy, reshape
from ...providers.native.calls.reductions import progression
from ...providers.native.calls.typed import cast, compute, where
from ...providers.native.views import known, only_item
from ..attention_core import after, beyond, dot_scores, hide_outside
from ..precision import widen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


def _padding(mask: Tensor, batch: int, queries: int, keys: int) -> Tensor:
    """Which keys are padding, from any of the forms that a mask takes."""
    if mask.ndim == 4:  # made for the longest sequence
        return mask[:, :, keys - queries : keys, :keys] <= 0
    if mask.ndim > 1:
        return (mask[:, None] if mask.ndim == 3 else mask[:, None, None]) <= 0
    if mask.size not in (batch, 2 * batch, 3 * batch + 2):
        raise ValueError(f"a mask of {mask.size} positions does not fit a batch of {batch}")
    past_end = beyond(mask[:batch], keys)
    return past_end | ~beyond(mask[batch:], keys) if mask.size == 2 * batch else past_end


def masked_scores(
    query: Tensor,
    key: Tensor,
    mask: Tensor | None,
    bias: Tensor | None,
    scale: float,
    mask_filter_value: float,
    unidirectional: int,
    seen: int,
) -> Tensor:
    scores = dot_scores(query, key, scale if scale else None)
    if bias is not None:
        scores += widen(bias)
    if mask is not None and (padding := _padding(mask, len(query), *scores.shape[2:])).any():
        scores += padding * np.float32(mask_filter_value)
    if unidirectional and query.shape[2] > 1:
        hide_outside(scores, seen, -1, 0)
    return scores


def extend_cache(past: Tensor | None, new: Tensor, filled: Tensor | None) -> tuple[Tensor, Tensor]:
    """The next cache and its used part. With `filled`, the cache is a buffer that holds that many tokens."""
    if past is None or filled is None:
        present = after(past, new)
        return present, present
    start, present = filled.item(), past.copy()
    end = start + new.shape[2]
    if start < 0 or end > past.shape[2]:
        raise ValueError(f"a cache of {past.shape[2]} tokens has no room for tokens {start} to {end}")
    present[:, :, start:end] = new
    return present, present[:, :, :end]


def extend_cache_view(plan: Plan, past: View | None, new: View, filled: View | None) -> tuple[View, View]:
    """As `extend_cache`, along the last axis but one."""
    if not (past and filled):
        present = extended(plan, past, new)
        return present, present
    start, tokens = only_item(filled), new.shape[-2]
    require(past.rank == new.rank and 0 <= start <= past.shape[-2] - tokens, "the cache has no room")
    present = copy(plan, plan.new("float32", past.shape), past)
    require(present.sliced(-2, start, tokens).shape == new.shape, "the cache does not fit")
    copy(plan, present.sliced(-2, start, tokens), new)
    return present, present.sliced(-2, 0, start + tokens)


def _kept_keys(plan: Plan, mask: View, batch: int, queries: int, keys: int) -> View:
    """The opposite of `_padding`."""
    if mask.rank == 1:
        require(mask.size in (batch, 2 * batch, 3 * batch + 2), "the mask does not fit the batch")
        places, bounds = (
            progression(plan, 0, keys),
            reshape(plan, cast(plan, mask, "int64"), (mask.size, 1, 1, 1)),
        )
        kept = compute(plan, "Less", places, bounds.sliced(0, 0, batch), dtype="bool")
        if mask.size != 2 * batch:
            return kept
        return compute(
            plan,
            "And",
            kept,
            compute(plan, "LessOrEqual", bounds.sliced(0, batch, batch), places, dtype="bool"),
        )
    require(1 < mask.rank <= 4, "the mask has too many axes, or none")
    if mask.rank == 4:
        require(queries <= keys <= min(mask.shape[2:]), "the mask is too short")
        mask = mask.sliced(2, keys - queries, queries).sliced(3, 0, keys)
    mask = reshape(plan, mask, (mask.shape[0], *[1] * (4 - mask.rank), *mask.shape[1:]))
    return compute(plan, "Less", known("int32", [0], ()), mask, dtype="bool")


class MaskedAttentionLowering:
    """What `masked_scores` and the steps after it do."""

    def __init__(self, heads: int, mask_filter_value: float, scale: float, unidirectional: int) -> None:
        self.heads, self._scale, self._unidirectional = heads, scale, unidirectional
        self._addends = known("float32", [0], ()), known("float32", [mask_filter_value], ())
        self.add = Formula(lambda a, b: a + b, 2)

    def attend(
        self, plan: Plan, query: View, key: View, value: View, mask: View | None, bias: View | None, seen: int
    ) -> View:
        batch, _, tokens, _ = query.shape
        if mask:
            mask = where(plan, _kept_keys(plan, mask, batch, tokens, key.shape[2]), *self._addends)
            bias = self.add(plan, mask, bias) if bias else mask
        reach = -1, 0 if self._unidirectional and tokens > 1 else -1
        scale = self._scale or default_scale(query)
        return joined_heads(
            plan, grouped_attention(plan, query, key, value, bias, scale=scale, start=seen, reach=reach)
        )
