"""onnxruntime's fused attention for BERT- and GPT-2-like models. A scale of 0 means the default."""

from __future__ import annotations

import numpy as np

from ...arrays import Tensor
from ...errors import Declined, require
from ...markers import lowers, op, shape_rule
from ...providers.native.calls.attention import (
    default_scale,
    extended,
    grouped_attention,
    heads_of,
    joined_heads,
)
from ...providers.native.calls.formulas import Formula
from ...providers.native.calls.loops import copy, dense, reshape
from ...providers.native.calls.products import Panels, batched_product
from ...providers.native.calls.reductions import progression
from ...providers.native.calls.typed import cast, compute, where
from ...providers.native.views import known, only_item
from ..attention import infer_attention
from ..attention_core import (
    after,
    beyond,
    dot_scores,
    hide_outside,
    merge_heads,
    probabilities,
    shared_product,
    split_heads,
)
from ..inference import dims
from ..integer_matmul import matmul_integer_to_float
from ..precision import narrow, widen
from ..shape_rules import same_dtypes
from .inputs import required, required_view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View
    from ...providers.native.weights import Packed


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


def _masked_scores(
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


def _extend(past: Tensor | None, new: Tensor, filled: Tensor | None) -> tuple[Tensor, Tensor]:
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


class _ProjectedAttention:
    """Self-attention on queries, keys and values that lie side by side in one tensor."""

    def __init__(
        self,
        *,
        num_heads: int,
        do_rotary: int = 0,
        mask_filter_value: float = -10000.0,
        past_present_share_buffer: int = 0,
        qkv_hidden_sizes: tuple[int, ...] = (),
        rotary_embedding_dim: int = 0,
        scale: float = 0.0,
        unidirectional: int = 0,
        outputs: int = 1,
    ) -> None:
        if do_rotary:
            raise ValueError("do_rotary is not supported: only onnxruntime's GPU kernels define it")
        self.heads, self.sizes, self.shares_buffer = num_heads, qkv_hidden_sizes, past_present_share_buffer
        self.masking = scale, mask_filter_value, unidirectional
        self.outputs = outputs

    def attend(
        self,
        qkv: Tensor,
        mask: Tensor | None,
        past: Tensor | None,
        bias: Tensor | None = None,
        filled: Tensor | None = None,
    ) -> list[Tensor]:
        sizes = self.sizes if self.sizes else (qkv.shape[2] // 3,) * 3
        if sum(sizes) != qkv.shape[2]:
            raise ValueError(f"weights of {qkv.shape[2]} columns do not split into {sizes}")
        parts = np.split(qkv, (sizes[0], sizes[0] + sizes[1]), 2)
        query, key, value = (split_heads(part, self.heads) for part in parts)
        past_key, past_value = (None, None) if past is None else widen(past)
        filled = required(filled, "past_sequence_length") if self.shares_buffer else None
        present_key, key = _extend(past_key, key, filled)
        present_value, value = _extend(past_value, value, filled)
        scores = _masked_scores(query, key, mask, bias, *self.masking, key.shape[2] - query.shape[2])
        y = merge_heads(shared_product(probabilities(scores), value))
        return [y, np.stack((present_key, present_value))] if self.outputs > 1 else [y]


def _check_projection(x: Ints, weights: Ints) -> None:
    if len(x) != 3 or x[2:] != weights[:-1]:
        raise Declined(f"weights {weights} do not fit input {x}")


@op("com.microsoft.Attention", since=1, shape=infer_attention)
class Attention(_ProjectedAttention):
    def __call__(
        self,
        x: Tensor,
        weights: Tensor,
        bias: Tensor | None = None,
        mask_index: Tensor | None = None,
        past: Tensor | None = None,
        attention_bias: Tensor | None = None,
        past_sequence_length: Tensor | None = None,
        /,
    ) -> tuple[Tensor, ...]:
        _check_projection(x.shape, weights.shape)
        batch, tokens, width = x.shape
        qkv = widen(x).reshape(batch * tokens, width) @ widen(weights)
        if bias is not None:
            qkv += bias
        qkv = qkv.reshape(batch, tokens, weights.shape[1])
        results = self.attend(qkv, mask_index, past, attention_bias, past_sequence_length)
        return tuple(narrow(result, x) for result in results)


def _present_view(plan: Plan, past: View | None, new: View, filled: View | None) -> tuple[View, View]:
    """As `_extend`, along the last axis but one."""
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


class _MaskedAttentionLowering:
    """What `_masked_scores` and the steps after it do."""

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


@lowers(
    "com.microsoft.Attention-1",
    id="native/lowers/SelfAttention",
    takes="float32 float32 float32 int32 float32 float32 int32",
    reads=[6],
    needs=[
        "c/attention",
        "c/attention/few_queries",
        "c/gemm",
        "c/pack",
        "c/copy",
        "c/formula",
        "c/typed",
        "c/where",
        "c/accumulate",
    ],
)
class SelfAttentionLowering(_MaskedAttentionLowering):
    def __init__(
        self,
        *,
        num_heads: int,
        do_rotary: int = 0,
        mask_filter_value: float = -10000.0,
        past_present_share_buffer: int = 0,
        qkv_hidden_sizes: tuple[int, ...] = (),
        rotary_embedding_dim: int = 0,
        scale: float = 0.0,
        unidirectional: int = 0,
        node: Node,
    ) -> None:
        require(not do_rotary, "do_rotary is not supported")
        super().__init__(num_heads, mask_filter_value, scale, unidirectional)
        self.packings = {1: Panels()}
        self._sizes, self._shares_buffer = qkv_hidden_sizes, past_present_share_buffer
        self._keeps_cache = any(present.users for present in node.outputs[1:])

    def __call__(
        self,
        plan: Plan,
        x: View,
        w: Packed,
        bias: View | None = None,
        mask: View | None = None,
        past: View | None = None,
        attention_bias: View | None = None,
        filled: View | None = None,
        /,
    ) -> tuple[View, ...]:
        _check_projection(x.shape, w.shape)
        columns = w.shape[1]
        sizes = self._sizes or (columns // 3,) * 3
        require(
            len(sizes) == 3 and min(sizes) > 0 and sum(sizes) == columns, "the weights do not split in three"
        )
        require(not bias or bias.shape == (columns,), "the bias does not fit")
        projected = batched_product(plan, x, w.view, columns, bias and dense(plan, bias))
        query, key, value = [
            heads_of(projected.sliced(2, sum(sizes[:part]), sizes[part]), self.heads) for part in range(3)
        ]
        caches = []
        if past or self._keeps_cache:
            require(sizes[1] == sizes[2], "keys and values of different widths cannot share a cache")
            both = key.strided((2, *key.shape), (sizes[1], *key.strides))
            present, used = _present_view(
                plan, past, both, required_view(filled) if self._shares_buffer else None
            )
            key, value, caches = used.at(0), used.at(1), [present]
        return self.attend(
            plan, query, key, value, mask, attention_bias, key.shape[2] - query.shape[2]
        ), *caches


@shape_rule("shape/quantized_attention")
def infer_quantized_attention(node: Node) -> None:
    same_dtypes(node, 2)
    node.output.shape = (*dims(node)[:2], None)


@op("com.microsoft.QAttention", since=1, shape=infer_quantized_attention)
class QuantizedAttention(_ProjectedAttention):
    def __call__(
        self,
        x: Tensor,
        weight: Tensor,
        bias: Tensor,
        input_scale: Tensor,
        weight_scale: Tensor,
        mask_index: Tensor | None = None,
        input_zero_point: Tensor | None = None,
        weight_zero_point: Tensor | None = None,
        past: Tensor | None = None,
        /,
    ) -> tuple[Tensor, ...]:
        qkv = matmul_integer_to_float(
            x, weight, widen(input_scale), weight_scale, input_zero_point, weight_zero_point, bias
        )
        return tuple(narrow(result, bias) for result in self.attend(qkv, mask_index, past))


def _unpack_heads(
    query: Tensor, key: Tensor | None, value: Tensor | None, bias: Tensor | None, heads: int
) -> list[Tensor]:
    """Queries, keys and values from any of MultiHeadAttention's layouts, each with its part of the bias."""
    if query.ndim == 5:
        parts = list(query.transpose(3, 0, 2, 1, 4))
    elif (key := required(key, "key")).ndim == 5:
        parts = [split_heads(query, heads), *key.transpose(3, 0, 2, 1, 4)]
    else:
        parts = [split_heads(part, heads) for part in (query, key, required(value, "value"))]
    if bias is not None:
        # Keys and values that come already split are a cache, which has had its bias.
        biased = 1 if key is not None and key.ndim == 4 else 3
        start = 0
        for index, part in enumerate(parts[:biased]):
            end = start + heads * part.shape[3]
            parts[index], start = part + bias[start:end].reshape(heads, 1, -1), end
    return parts


@shape_rule("shape/multi_head_attention")
def infer_multi_head_attention(node: Node) -> None:
    same_dtypes(node)
    node.output.shape = (*dims(node)[:2], None)


@op("com.microsoft.MultiHeadAttention", since=1, shape=infer_multi_head_attention)
def multi_head_attention(
    query: Tensor,
    key: Tensor | None = None,
    value: Tensor | None = None,
    bias: Tensor | None = None,
    key_padding_mask: Tensor | None = None,
    attention_bias: Tensor | None = None,
    past_key: Tensor | None = None,
    past_value: Tensor | None = None,
    past_sequence_length: Tensor | None = None,
    cache_indirection: Tensor | None = None,
    /,
    *,
    num_heads: int,
    mask_filter_value: float = -10000.0,
    scale: float = 0.0,
    unidirectional: int = 0,
    outputs: int = 1,
) -> tuple[Tensor | None, ...]:
    if cache_indirection is not None and cache_indirection.shape[1] > 1:
        raise ValueError("cache_indirection is not supported for more than one beam")
    query, key, value = _unpack_heads(query, key, value, bias, num_heads)
    new = key.shape[2]
    present_key, key = _extend(past_key, key, past_sequence_length)
    present_value, value = _extend(past_value, value, past_sequence_length)
    masking = scale, mask_filter_value, unidirectional, key.shape[2] - new
    scores = _masked_scores(query, key, key_padding_mask, attention_bias, *masking)
    qk = scores.astype(query.dtype) if outputs > 3 else None
    y = merge_heads(shared_product(probabilities(scores), value))
    return narrow(y, query), present_key, present_value, qk


@lowers(
    "com.microsoft.MultiHeadAttention-1",
    id="native/lowers/MultiHeadAttention",
    takes="float32 float32 float32 float32 int32 float32 float32 float32 int32",
    reads=[8],
    needs=[
        "c/attention",
        "c/attention/few_queries",
        "c/copy",
        "c/formula",
        "c/typed",
        "c/where",
        "c/accumulate",
    ],
)
class MultiHeadAttentionLowering(_MaskedAttentionLowering):
    def __init__(
        self,
        *,
        num_heads: int,
        mask_filter_value: float = -10000.0,
        scale: float = 0.0,
        unidirectional: int = 0,
        node: Node,
    ) -> None:
        require(not any(scores.users for scores in node.outputs[3:]), "it keeps its scores")
        super().__init__(num_heads, mask_filter_value, scale, unidirectional)

    def __call__(
        self,
        plan: Plan,
        query: View,
        key: View | None = None,
        value: View | None = None,
        bias: View | None = None,
        mask: View | None = None,
        attention_bias: View | None = None,
        past_key: View | None = None,
        past_value: View | None = None,
        filled: View | None = None,
        cache_indirection: View | None = None,
        /,
    ) -> tuple[View, ...]:
        require(not cache_indirection or cache_indirection.shape[1:2] == (1,), "it has more than one beam")
        query, key, value = self._unpack_heads(plan, query, key, value, bias)
        new = key.shape[2]
        present_key, key = _present_view(plan, past_key, key, filled)
        present_value, value = _present_view(plan, past_value, value, filled)
        return (
            self.attend(plan, query, key, value, mask, attention_bias, key.shape[2] - new),
            present_key,
            present_value,
        )

    def _unpack_heads(
        self, plan: Plan, query: View, key: View | None, value: View | None, bias: View | None
    ) -> list[View]:
        parts = []
        for given in (
            [query]
            if query.rank == 5
            else [query, key]
            if required_view(key).rank == 5
            else [query, key, value]
        ):
            view = required_view(given)
            if view.rank == 5:
                parts += [view.permuted([3, 0, 2, 1, 4]).at(part) for part in range(min(view.shape[3], 4))]
            else:
                parts.append(heads_of(view, self.heads))
        require(len(parts) == 3, "its inputs do not make queries, keys and values")
        if bias:
            start = 0
            for index, part in enumerate(parts[: 1 if key and key.rank == 4 else 3]):
                _, heads, _, width = part.shape
                require(bias.rank == 1 and start + heads * width <= bias.size, "the bias is too short")
                parts[index] = self.add(
                    plan, part, reshape(plan, bias.sliced(0, start, heads * width), (heads, 1, width))
                )
                start += heads * width
        return parts
