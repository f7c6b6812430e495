"""ONNX's own softmax attention ops."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..markers import op
from .attention_core import (
    after,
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
from .precision import narrow, widen

if TYPE_CHECKING:
    from ..executor import Body


def _apply_mask(scores: Tensor, mask: Tensor) -> None:
    """A mask may stop short of the last key, which hides the rest."""
    covered = mask.shape[-1] if mask.ndim else scores.shape[3]
    scores[..., covered:] = -np.inf
    if mask.dtype == bool:
        hide(scores[..., :covered], ~mask)
    else:
        scores[..., :covered] += widen(mask)


@op("Attention", since=23)
def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    attn_mask: Tensor | None = None,
    past_key: Tensor | None = None,
    past_value: Tensor | None = None,
    nonpad_kv_seqlen: Tensor | None = None,
    /,
    *,
    is_causal: int = 0,
    kv_num_heads: int | None = None,
    left_window_size: int = -1,
    q_num_heads: int | None = None,
    qk_matmul_output_mode: int = 0,
    right_window_size: int = -1,
    scale: float | None = None,
    softcap: float = 0.0,
    softmax_precision: int | None = None,
    outputs: int = 1,
) -> tuple[Tensor | None, ...]:
    if (past_key is None) != (past_value is None):
        raise ValueError("past_key and past_value must be given together")
    if not 0 <= qk_matmul_output_mode <= 3:
        raise ValueError(f"qk_matmul_output_mode is {qk_matmul_output_mode}, but must be from 0 to 3")
    key, value = (
        after(past_key, split_heads(k, kv_num_heads)),
        after(past_value, split_heads(v, kv_num_heads)),
    )
    stages: list[Tensor | None] = []

    def stage(scores: Tensor) -> Tensor:
        """Keep the one stage that the fourth output asks for, since later ones overwrite it."""
        stages.append(
            scores.astype(q.dtype) if outputs > 3 and len(stages) == qk_matmul_output_mode else None
        )
        return scores

    scores = stage(cap(stage(dot_scores(split_heads(q, q_num_heads), key, scale)), softcap))
    if attn_mask is not None:
        _apply_mask(scores, attn_mask)
    offset: Tensor | int = 0 if past_key is None else past_key.shape[2]
    if nonpad_kv_seqlen is not None:
        hide(scores, beyond(nonpad_kv_seqlen, key.shape[2]))
        if past_key is None:
            offset = nonpad_kv_seqlen - scores.shape[2]
    if is_causal or left_window_size >= 0 or right_window_size >= 0:
        hide_outside(scores, offset, left_window_size, 0 if is_causal else right_window_size)
    stage(scores)
    if softmax_precision and numpy_dtype(softmax_precision) == np.float64:  # narrower ones get float32
        scores = scores.astype(np.float64)
    y = shared_product(stage(probabilities(scores)), value)
    return narrow(y if q.ndim == 4 else merge_heads(y), q), key, value, stages[qk_matmul_output_mode]


@op("ai.onnx.preview.FlexAttention", since=1)
def flex_attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    /,
    *,
    prob_mod: Body | None = None,
    scale: float | None = None,
    score_mod: Body | None = None,
    softmax_precision: int | None = None,
) -> Tensor:
    def modified(x: Tensor, modifier: Body | None) -> Tensor:
        if softmax_precision:
            x = x.astype(numpy_dtype(softmax_precision), copy=False)
        # A copy, since a subgraph may return a weight.
        return widen(x if modifier is None else modifier(x)[0].copy())

    weights = probabilities(modified(dot_scores(q, k, scale), score_mod))
    return narrow(shared_product(modified(weights, prob_mod), v), q)
