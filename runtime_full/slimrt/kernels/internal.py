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
    scores = matmul(queries if scale == 1 else queries * scale, keys)
    if mask is not None:
        fits = np.broadcast(scores, mask).shape == scores.shape
        scores = np.add(scores, mask, out=scores if fits else None)
    if not scores.size:
        return matmul(scores, values)
    scores -= scores.max(-1, keepdims=True)
    np.exp(scores, out=scores)
    y = matmul(scores, values)
    y /= np.einsum("...k->...", scores)[..., None]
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
