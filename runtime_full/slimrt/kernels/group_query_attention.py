"""onnxruntime's attention for Llama-like decoders, with a cache whose entries differ in length."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .attention_core import (
    beyond,
    cap,
    dot_scores,
    hide,
    hide_outside,
    merge_heads,
    probabilities,
    shared_product,
    split_heads,
)
from .inputs import required
from .normalization import rms_normalization
from .precision import narrow, widen
from .rotary import angles_at, rotate


def _next_cache(past: Tensor | None, new: Tensor, starts: Tensor, total: int) -> Tensor:
    """Each entry's first `start` past tokens, then its new ones, then zeros."""
    batch, heads, tokens, width = new.shape
    past = new[:, :, :0] if past is None else past
    present = np.zeros((batch, heads, max(total, past.shape[2]), width), new.dtype)
    for entry, start in enumerate(starts.tolist()):
        if not 0 <= start <= min(past.shape[2], present.shape[2] - tokens):
            raise ValueError(f"seqlens_k puts new tokens at {start}, but the cache holds {past.shape[2]}")
        present[entry, :, :start] = past[entry, :, :start]
        present[entry, :, start : start + tokens] = new[entry]
    return present


@op("com.microsoft.GroupQueryAttention", since=1)
class GroupQueryAttention:
    def __init__(
        self,
        *,
        kv_num_heads: int,
        num_heads: int,
        causal: int = 1,
        do_rotary: int = 0,
        k_norm_epsilon: float | None = None,
        k_quant_type: str = "NONE",
        kv_cache_bit_width: int = 0,
        local_window_size: int = -1,
        q_norm_epsilon: float | None = None,
        qk_norm_epsilon: float = 1e-6,
        qk_output: int = 0,
        rotary_interleaved: int = 0,
        scale: float = 0.0,
        sliding_window_cache: int = 0,
        smooth_softmax: int = -1,
        softcap: float = 0.0,
        v_quant_type: str = "NONE",
    ) -> None:
        if sliding_window_cache or kv_cache_bit_width or {k_quant_type, v_quant_type} != {"NONE"}:
            raise ValueError("a quantised or sliding-window cache is not supported")
        self.heads, self.kv_heads = num_heads, kv_num_heads
        self.rotary, self.interleaved = do_rotary, rotary_interleaved
        self.q_epsilon = qk_norm_epsilon if q_norm_epsilon is None else q_norm_epsilon
        self.k_epsilon = qk_norm_epsilon if k_norm_epsilon is None else k_norm_epsilon
        self.scale, self.softcap = scale if scale else None, softcap
        # The window counts the query's own token.
        self.reach = local_window_size - 1, 0 if causal else -1
        self.sink = np.zeros(1, np.float32) if smooth_softmax == 1 else None
        self.qk_output = qk_output

    def __call__(
        self,
        query: Tensor,
        key: Tensor | None = None,
        value: Tensor | None = None,
        past_key: Tensor | None = None,
        past_value: Tensor | None = None,
        seqlens_k: Tensor | None = None,
        total_sequence_length: Tensor | None = None,
        cos_cache: Tensor | None = None,
        sin_cache: Tensor | None = None,
        position_ids: Tensor | None = None,
        attention_bias: Tensor | None = None,
        head_sink: Tensor | None = None,
        k_scale: Tensor | None = None,
        v_scale: Tensor | None = None,
        q_norm_weight: Tensor | None = None,
        k_norm_weight: Tensor | None = None,
        query_seqlens: Tensor | None = None,
        /,
    ) -> tuple[Tensor | None, ...]:
        query, key, value = self._split(query, key, value)
        tokens, total = query.shape[2], required(total_sequence_length, "total_sequence_length").item()
        lengths = required(seqlens_k, "seqlens_k").reshape(len(query)) + 1
        # A prompt that is shorter than the batch's longest is padded on the right.
        starts = lengths - (np.minimum(tokens, lengths) if query_seqlens is None else query_seqlens)
        if q_norm_weight is not None:
            query = rms_normalization(query, q_norm_weight, epsilon=self.q_epsilon)
        if k_norm_weight is not None:
            key = rms_normalization(key, k_norm_weight, epsilon=self.k_epsilon)
        if self.rotary:
            positions = starts[:, None] + np.arange(tokens) if position_ids is None else position_ids
            if position_ids is not None and tokens == total and query_seqlens is None:
                positions = position_ids.flat[0] + np.arange(tokens)[None]  # a prompt reads only the first
            angles = angles_at(positions, required(cos_cache, "cos_cache"), required(sin_cache, "sin_cache"))
            query, key = (rotate(x, *angles, self.interleaved) for x in (query, key))
        if key.shape[2] == 0:  # the layer reads a cache that another one fills
            key, value = required(past_key, "past_key"), required(past_value, "past_value")
        else:
            key, value = (
                _next_cache(past_key, key, starts, total),
                _next_cache(past_value, value, starts, total),
            )

        scores = cap(dot_scores(query, key[:, :, :total], self.scale), self.softcap)
        if attention_bias is not None:
            scores += widen(attention_bias[..., :total])
        hide(scores, beyond(lengths, total))
        hide_outside(scores, starts, *self.reach)
        qk = narrow(np.where(scores > -np.inf, scores, 0), query) if self.qk_output == 1 else None
        weights = probabilities(scores, self.sink if head_sink is None else widen(head_sink)[:, None, None])
        y = merge_heads(shared_product(weights, value[:, :, :total]))
        return narrow(y, query), key, value, narrow(weights, query) if self.qk_output == 2 else qk

    def _split(self, query: Tensor, key: Tensor | None, value: Tensor | None) -> list[Tensor]:
        if key is None:
            packed = split_heads(query, self.heads + 2 * self.kv_heads)
            return np.split(packed, (self.heads, self.heads + self.kv_heads), 1)
        shared = (split_heads(x, self.kv_heads) for x in (key, required(value, "value")))
        return [split_heads(query, self.heads), *shared]
