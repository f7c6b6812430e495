"""Layers that carry a state of fixed size from token to token, in place of a cache that grows."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op, shape_rule
from .attention_core import merge_heads, shared_product, split_heads
from .inference import typed
from .precision import narrow, widen
from .shape_rules import same_dtypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node


@shape_rule("shape/linear_attention")
def infer_linear_attention(node: Node) -> None:
    """The states keep the dtype of the past one, if there is one."""
    same_dtypes(node, 3 if any(node.inputs[3:4]) else 0)
    typed(node)


@op("LinearAttention", since=27, shape=infer_linear_attention)
def linear_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    past_state: Tensor | None = None,
    decay: Tensor | None = None,
    beta: Tensor | None = None,
    /,
    *,
    kv_num_heads: int,
    q_num_heads: int,
    chunk_size: int = 64,
    scale: float = 0.0,
    update_rule: str = "gated_delta",
    v_num_heads: int = 0,
    outputs: int = 2,
) -> tuple[Tensor, ...]:
    """`chunk_size` is a hint that changes no result."""
    given = ("linear", "gated", "delta", "gated_delta")[(decay is not None) + 2 * (beta is not None)]
    if update_rule != given:
        raise ValueError(f"update_rule is {update_rule!r}, but the inputs decay and beta make it {given!r}")
    q, k = split_heads(widen(query), q_num_heads), split_heads(widen(key), kv_num_heads)
    if v_num_heads:
        if v_num_heads % kv_num_heads or q_num_heads != kv_num_heads:
            raise ValueError("v_num_heads must be a multiple of kv_num_heads, and q_num_heads equal to that")
        q, k = (x.repeat(v_num_heads // kv_num_heads, 1) for x in (q, k))
    batch, heads, tokens, width = k.shape
    v = split_heads(widen(value), heads)
    kept = None if decay is None else np.exp(split_heads(widen(decay), heads))
    rate = None if beta is None else split_heads(widen(beta), beta.shape[2])

    state = np.zeros((batch, heads, width, v.shape[3]), np.float32)
    if past_state is not None:
        state += widen(past_state)
    like = query if past_state is None else past_state
    y = np.empty((*q.shape[:3], v.shape[3]), np.float32)
    states = np.empty((batch, tokens if outputs > 2 else 0, *state.shape[1:]), like.dtype)
    for token in range(tokens):
        row, column = np.s_[:, :, token, None], np.s_[:, :, token, :, None]
        if kept is not None:
            state *= kept[column]
        state += k[column] * (v[row] if rate is None else rate[row] * (v[row] - k[row] @ state))
        y[row] = shared_product(q[row], state)
        if outputs > 2:
            states[:, token] = state
    y *= scale if scale else width**-0.5
    return narrow(merge_heads(y), query), narrow(state, like), states


@op("CausalConvWithState", since=27, shape=same_dtypes)
def causal_conv_with_state(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    past_state: Tensor | None = None,
    /,
    *,
    activation: str = "none",
    dilation: int = 1,
) -> tuple[Tensor, Tensor]:
    if activation not in ("none", "silu", "swish"):
        raise ValueError(f"activation is {activation!r}, but must be 'none', 'silu' or 'swish'")
    batch, channels, length = x.shape
    taps = weight.shape[2]
    history = (batch, channels, (taps - 1) * dilation)
    if past_state is None:
        past_state = np.zeros(history, x.dtype)
    if past_state.shape != history or dilation < 1:
        raise ValueError(
            f"past_state has shape {past_state.shape}, which does not fit the kernel's {history}"
        )
    samples, weight = widen(np.concatenate((past_state, x), 2)), widen(weight)
    y = np.zeros(x.shape, samples.dtype)
    for tap in range(taps):
        y += samples[..., tap * dilation :][..., :length] * weight[:, :, tap]
    if bias is not None:
        y += widen(bias)[:, None]
    if activation != "none":
        y /= 1 + np.exp(-y)
    return narrow(y, x), narrow(samples[..., length:], x)
