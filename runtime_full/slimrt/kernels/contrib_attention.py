"""onnxruntime's fused attention for BERT- and GPT-2-like models. A scale of 0 means the default."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .attention_core import (
    after,
    beyond,
    dot_scores,
    hide_outside,
    merge_heads,
    probabilities,
    shared_product,
    split_heads,
)
from .inputs import required
from .integer_matmul import matmul_integer_to_float
from .precision import narrow, widen


def _padding(mask: Tensor, batch: int, queries: int, keys: int) -> Tensor:
    """Which keys are padding, from any of the forms that a mask takes."""
    if mask.ndim == 4:  # made for the longest sequence
        return mask[:, :, keys - queries : keys, :keys] <= 0
    if mask.ndim > 1:
        return mask.reshape(len(mask), 1, -1, mask.shape[-1]) <= 0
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


@op("com.microsoft.Attention", since=1)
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
        batch, tokens, width = x.shape
        qkv = widen(x).reshape(batch * tokens, width) @ widen(weights)
        if bias is not None:
            qkv += bias
        qkv = qkv.reshape(batch, tokens, weights.shape[1])
        results = self.attend(qkv, mask_index, past, attention_bias, past_sequence_length)
        return tuple(narrow(result, x) for result in results)


@op("com.microsoft.QAttention", since=1)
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


@op("com.microsoft.MultiHeadAttention", since=1)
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
