"""ONNX's own softmax attention ops."""

from __future__ import annotations

from math import inf

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..dtypes import DTYPES
from ..errors import require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls.attention import (
    default_scale,
    extended,
    grouped_attention,
    heads_of,
    joined_heads,
)
from ..providers.native.calls.loops import reshape
from ..providers.native.calls.typed import cast, compute, where
from ..providers.native.views import known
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
from .inference import dims, typed
from .precision import narrow, widen
from .shape_rules import same_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine.executor import Body
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


def _apply_mask(scores: Tensor, mask: Tensor) -> None:
    """A mask may stop short of the last key, which hides the rest."""
    covered = mask.shape[-1] if mask.ndim else scores.shape[3]
    scores[..., covered:] = -np.inf
    if mask.dtype == bool:
        hide(scores[..., :covered], ~mask)
    else:
        scores[..., :covered] += widen(mask)


@shape_rule("shape/attention")
def infer_attention(node: Node) -> None:
    output = typed(node)
    for scores in node.outputs[3:]:
        scores.dtype = output.dtype
    for cache, source in zip(node.outputs[1:3], node.inputs[1:3]):
        cache.dtype = source.dtype if source else output.dtype
    output.shape = (*dims(node)[:-1], None)


@op("Attention", since=23, shape=infer_attention)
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
    key = after(past_key, split_heads(k, kv_num_heads))
    value = after(past_value, split_heads(v, kv_num_heads))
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


@lowers(
    "Attention-23",
    id="native/lowers/StandardAttention",
    takes="float32 float32 float32 bool|float32 float32 float32 int64",
    needs=["c/attention", "c/attention/few_queries", "c/attention/softcap", "c/copy", "c/typed", "c/where"],
)
class AttentionLowering:
    def __init__(
        self,
        *,
        is_causal: int = 0,
        kv_num_heads: int = 0,
        left_window_size: int = -1,
        q_num_heads: int = 0,
        qk_matmul_output_mode: int = 0,
        right_window_size: int = -1,
        scale: float | None = None,
        softcap: float = 0.0,
        softmax_precision: int = 0,
        node: Node,
    ) -> None:
        require(not any(scores.users for scores in node.outputs[3:]), "it keeps its scores")
        require(0 <= qk_matmul_output_mode <= 3, "its qk_matmul_output_mode is unknown")
        require(
            DTYPES[softmax_precision - 1 : softmax_precision] != ("float64",), "its softmax is in float64"
        )
        self._heads, self._kv_heads, self._scale, self._softcap = q_num_heads, kv_num_heads, scale, softcap
        self._reach = left_window_size, 0 if is_causal else right_window_size

    def __call__(
        self,
        plan: Plan,
        q: View,
        k: View,
        v: View,
        mask: View | None = None,
        past_key: View | None = None,
        past_value: View | None = None,
        lengths: View | None = None,
        /,
    ) -> tuple[View, ...]:
        require((past_key is None) == (past_value is None), "only one of its caches is given")
        require(not (past_key and lengths), "it has both a cache and nonpad_kv_seqlen")
        queries = heads_of(q, self._heads)
        keys = present_key = extended(plan, past_key, heads_of(k, self._kv_heads))
        values = present_value = extended(plan, past_value, heads_of(v, self._kv_heads))
        if mask and mask.rank:  # it may stop short of the last key, which hides the rest
            require(mask.shape[-1] <= keys.shape[2] == values.shape[2], "the mask is longer than the keys")
            keys, values = keys.sliced(2, 0, mask.shape[-1]), values.sliced(2, 0, mask.shape[-1])
        if mask and mask.dtype == "bool":
            mask = where(plan, mask, known("float32", [0], ()), known("float32", [-inf], ()))
        start, last_keys = past_key.shape[2] if past_key else 0, None
        if lengths:
            last_keys = cast(plan, compute(plan, "Sub", lengths, known("int64", [1], ())), "int32")
            start, last_keys = -queries.shape[2], reshape(plan, last_keys, (lengths.size, 1, 1, 1))
        y = grouped_attention(
            plan,
            queries,
            keys,
            values,
            mask,
            scale=default_scale(queries) if self._scale is None else self._scale,
            softcap=self._softcap,
            start=start,
            reach=self._reach,
            last_keys=last_keys,
        )
        return y if q.rank == 4 else joined_heads(plan, y), present_key, present_value


@op("ai.onnx.preview.FlexAttention", since=1, shape=same_dtype)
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
