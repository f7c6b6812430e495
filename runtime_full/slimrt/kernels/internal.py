"""Ops of the `slimrt` domain. Only the layout passes make them."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .linear_algebra import matmul


@op("slimrt.Linear", since=1)
def linear(x: Tensor, weights: Tensor, bias: Tensor, /) -> Tensor:
    y = matmul(x, weights)
    y += bias
    return y


@op("slimrt.Attention", since=1)
def attention_core(
    queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None = None, /, *, scale: float = 1.0
) -> Tensor:
    """Softmax(queries @ keys * scale + mask) @ values. The scores are large, so all is done in place."""
    scores = matmul(queries, keys)
    if scale != 1:
        scores *= scale
    if mask is not None:
        try:
            scores += mask
        except ValueError:  # the mask broadcasts the scores
            scores = scores + mask
    if not scores.size:
        return matmul(scores, values)
    scores -= scores.max(-1, keepdims=True, initial=-np.inf)
    np.exp(scores, out=scores)
    y = matmul(scores, values)
    y /= scores @ np.ones((scores.shape[-1], 1), scores.dtype)  # twice as quick as `sum` on short rows
    return y


@op("slimrt.RoundToGrid", since=1)
def round_to_grid(x: Tensor, /, *, step: float, low: int, high: int) -> Tensor:
    """The nearest multiple of `step`, from `low` to `high` steps."""
    scale = np.float32(step)
    y = np.asarray(x / scale)
    np.rint(y, out=y).clip(low, high, out=y)
    y += 0  # a code has no negative zero
    y *= scale
    return y
