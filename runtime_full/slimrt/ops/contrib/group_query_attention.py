"""onnxruntime's attention for Llama-like decoders, with a cache whose entries differ in length."""

from __future__ import annotations

import numpy as np

from ...arrays import Tensor
from ...errors import require
from ...markers import lowers, op
from ...providers.native.calls.attention import default_scale, grouped_attention, heads_of, joined_heads
from ...providers.native.calls.cache import append_to_cache
from ...providers.native.calls.loops import reshape, with_contiguous_rows
from ...providers.native.calls.normalization import normalize_rows
from ...providers.native.calls.rotary import rotate_heads
from ...providers.native.views import known, only_item
from ..attention import infer_attention
from ..attention_core import (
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
from ..normalization import rms_normalization
from ..precision import narrow, widen
from ..rotary import angles_at, rotate
from .inputs import required, required_view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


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


@op("com.microsoft.GroupQueryAttention", since=1, shape=infer_attention)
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


@lowers(
    "com.microsoft.GroupQueryAttention-1",
    id="native/lowers/GroupQueryAttention",
    takes="float32 float32 float32 float32 float32 int32 int32 float32 float32 int64 float32",
    reads=[6],
    needs=[
        "c/attention",
        "c/attention/few_queries",
        "c/attention/softcap",
        "c/cache",
        "c/rotary",
        "c/normalize",
        "c/copy",
        "provider/native_in_place",
    ],
)
class GroupQueryAttentionLowering:
    """The lengths stay data, which the kernels read and check, so one plan serves a buffer as it fills."""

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
        node: Node,
    ) -> None:
        is_quantized = kv_cache_bit_width or {k_quant_type, v_quant_type} != {"NONE"}
        require(not (is_quantized or sliding_window_cache), "its cache is quantised or slides")
        require(len(node.inputs) <= 16, "it has query_seqlens")
        require(not any(scores.users for scores in node.outputs[3:]), "it keeps its scores")
        require(min(num_heads, kv_num_heads) > 0, "it has no heads")
        self._heads, self._kv_heads = num_heads, kv_num_heads
        self._rotary, self._interleaved = do_rotary, rotary_interleaved
        self._epsilons = [
            known("float32", [qk_norm_epsilon if own is None else own])
            for own in (q_norm_epsilon, k_norm_epsilon)
        ]
        self._scale, self._softcap = scale, softcap
        self._reach = local_window_size - 1, 0 if causal else -1
        self._sinks = known("float32", [0], ()) if smooth_softmax == 1 else None

    def __call__(
        self,
        plan: Plan,
        query: View,
        key: View | None = None,
        value: View | None = None,
        past_key: View | None = None,
        past_value: View | None = None,
        seqlens_k: View | None = None,
        total_sequence_length: View | None = None,
        cos_cache: View | None = None,
        sin_cache: View | None = None,
        position_ids: View | None = None,
        attention_bias: View | None = None,
        head_sink: View | None = None,
        k_scale: View | None = None,
        v_scale: View | None = None,
        q_norm_weight: View | None = None,
        k_norm_weight: View | None = None,
        /,
    ) -> tuple[View, ...]:
        query, key, value = self._split(query, key, value)
        (batch, _, tokens, _), total = query.shape, only_item(required_view(total_sequence_length))
        require(total >= 0, "total_sequence_length is negative")
        last_keys = reshape(plan, required_view(seqlens_k), (batch,))
        query = _normalised(plan, query, q_norm_weight, self._epsilons[0])
        key = _normalised(plan, key, k_norm_weight, self._epsilons[1])
        if self._rotary:
            positions, numbering = reshape(plan, last_keys, (batch, 1)), "last_key"
            if position_ids and tokens == total:  # a prompt reads only the first
                positions, numbering = position_ids.strided((), ()), "first"
            elif position_ids:
                positions, numbering = position_ids, "each"
            cos, sin = required_view(cos_cache), required_view(sin_cache)
            require(cos.rank == 2, "a table of angles must be a matrix")
            query, key = [
                rotate_heads(
                    plan,
                    x,
                    cos,
                    sin,
                    cos.shape[1],
                    positions,
                    numbering=numbering,
                    interleaved=self._interleaved,
                )
                for x in (query, key)
            ]
        if key.shape[2]:
            key = append_to_cache(plan, past_key, key, last_keys, total)
            value = append_to_cache(plan, past_value, value, last_keys, total)
        else:  # the layer reads a cache that another one fills
            key, value = required_view(past_key), required_view(past_value)
        require(
            key.rank == value.rank == 4 and total <= min(key.shape[2], value.shape[2]),
            "the cache is too short",
        )
        if attention_bias:
            require(attention_bias.rank and total <= attention_bias.shape[-1], "the bias is too short")
        y = grouped_attention(
            plan,
            query,
            key.sliced(2, 0, total),
            value.sliced(2, 0, total),
            attention_bias and attention_bias.sliced(-1, 0, total),
            scale=self._scale or default_scale(query),
            softcap=self._softcap,
            reach=self._reach,
            last_keys=reshape(plan, last_keys, (batch, 1, 1, 1)),
            sinks=reshape(plan, head_sink, (head_sink.size, 1, 1)) if head_sink else self._sinks,
        )
        return joined_heads(plan, y), key, value

    def _split(self, query: View, key: View | None, value: View | None) -> list[View]:
        heads, shared = self._heads, self._kv_heads
        if key:
            return [heads_of(query, heads), heads_of(key, shared), heads_of(required_view(value), shared)]
        require(query.rank == 3, "packed heads must be side by side")
        packed = heads_of(query, heads + 2 * shared)
        return [packed.sliced(1, *part) for part in ((0, heads), (heads, shared), (heads + shared, shared))]


def _normalised(plan: Plan, x: View, weight: View | None, epsilon: View) -> View:
    if not weight:
        return x
    rows = [with_contiguous_rows(plan, view) for view in (x, weight.broadcast(x.shape[3:]))]
    return normalize_rows(plan, *rows, centres=False, epsilon=epsilon)
