"""The steps that all attention ops share, on tensors laid out as (batch, heads, tokens, width)."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from .precision import widen


def split_heads(x: Tensor, heads: int | None) -> Tensor:
    """From (batch, tokens, heads * width). A tensor that is already split is returned as it is."""
    if x.ndim == 4:
        return x
    batch, tokens, hidden = x.shape
    if not heads or hidden % heads:
        raise ValueError(f"cannot split {hidden} features into {heads or 'an unstated number of'} heads")
    return x.reshape(batch, tokens, heads, hidden // heads).swapaxes(1, 2)


def merge_heads(x: Tensor) -> Tensor:
    batch, heads, tokens, width = x.shape
    return x.swapaxes(1, 2).reshape(batch, tokens, heads * width)


def after(past: Tensor | None, new: Tensor) -> Tensor:
    return new if past is None else np.concatenate((past, new), 2)


def shared_product(x: Tensor, shared: Tensor) -> Tensor:
    """Adjacent heads of `x` share a head of `shared`. Stacking their rows saves repeating it."""
    batch, heads, tokens, width = x.shape
    groups = shared.shape[1]
    if heads % groups:
        raise ValueError(f"{heads} query heads cannot share {groups} key and value heads")
    product = x.reshape(batch, groups, heads // groups * tokens, width) @ widen(shared)
    return product.reshape(batch, heads, tokens, shared.shape[3])


def dot_scores(query: Tensor, key: Tensor, scale: float | None) -> Tensor:
    """A new array of (batch, heads, queries, keys), in float32 at least."""
    scale = query.shape[3] ** -0.5 if scale is None else scale
    return shared_product(widen(query) * scale, key.swapaxes(2, 3))


def cap(scores: Tensor, softcap: float) -> Tensor:
    return np.tanh(scores / softcap) * softcap if softcap > 0 else scores


def hide_outside(scores: Tensor, offset: Tensor | int, left: int, right: int) -> None:
    """Hide the keys more than `left` before or `right` after each query; a negative bound is no bound.

    `offset` is the position of the first query: one number, or one for each entry of the batch.
    """
    queries, keys = scores.shape[2:]
    ahead = np.arange(keys) - np.arange(queries)[:, None] - np.reshape(offset, (-1, 1, 1, 1))
    if left >= 0:
        hide(scores, ahead < -left)
    if right >= 0:
        hide(scores, ahead > right)


def hide(scores: Tensor, hidden: Tensor) -> None:
    np.copyto(scores, -np.inf, where=hidden)


def beyond(lengths: Tensor, keys: int) -> Tensor:
    """Which keys lie past the length of their entry of the batch, in a shape that fits the scores."""
    return np.arange(keys) >= lengths.reshape(-1, 1, 1, 1)


def probabilities(scores: Tensor, sink: Tensor | None = None) -> Tensor:
    """Softmax over the keys, in place. A query that sees no key gets zeros.

    `sink` is the score of one more key, which takes its share and has no value.
    """
    peak = scores.max(-1, keepdims=True, initial=np.finfo(scores.dtype).min)
    scores -= peak
    total = np.exp(scores, out=scores).sum(-1, keepdims=True)
    if sink is not None:
        total += np.exp(sink - peak)
    # The peak alone adds one, so only an empty row has less.
    scores /= np.maximum(total, 1)
    return scores
