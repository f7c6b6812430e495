"""Rotary position embeddings: pairs of features turn by angles that depend on the token's position."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .attention_core import merge_heads, split_heads
from .precision import narrow, widen


def rotate(x: Tensor, cos: Tensor, sin: Tensor, interleaved: int) -> Tensor:
    """`x` is (batch, heads, tokens, width) and the angles are (batch, tokens, pairs). Other features stay."""
    pairs = cos.shape[-1]
    if 2 * pairs > x.shape[3]:
        raise ValueError(f"heads of {x.shape[3]} features have no room for {pairs} rotated pairs")
    step, partner = (2, 1) if interleaved else (1, pairs)
    first, second = (np.s_[..., start : start + step * pairs : step] for start in (0, partner))
    cos, sin, wide = widen(cos)[:, None], widen(sin)[:, None], widen(x)
    y = wide.copy("K")
    y[first] = wide[first] * cos - wide[second] * sin
    y[second] = wide[first] * sin + wide[second] * cos
    return narrow(y, x)


def angles_at(positions: Tensor, cos_cache: Tensor, sin_cache: Tensor) -> tuple[Tensor, Tensor]:
    if positions.size and not 0 <= positions.min() <= positions.max() < len(cos_cache):
        raise IndexError(f"a position is outside the {len(cos_cache)} that the rotary cache holds")
    positions = positions.astype(np.intp)
    return cos_cache[positions], sin_cache[positions]


@op("RotaryEmbedding", since=23)
def rotary_embedding(
    x: Tensor,
    cos_cache: Tensor,
    sin_cache: Tensor,
    position_ids: Tensor | None = None,
    /,
    *,
    interleaved: int = 0,
    num_heads: int | None = None,
    rotary_embedding_dim: int = 0,
) -> Tensor:
    heads = split_heads(x, num_heads)
    rotated = rotary_embedding_dim if rotary_embedding_dim else heads.shape[3]
    if 2 * cos_cache.shape[-1] != rotated:
        raise ValueError(f"{rotated} rotated features do not match a cache of {cos_cache.shape[-1]} angles")
    if position_ids is not None:
        cos_cache, sin_cache = angles_at(position_ids, cos_cache, sin_cache)
    y = rotate(heads, cos_cache, sin_cache, interleaved)
    return y if x.ndim == 4 else merge_heads(y)


@op("com.microsoft.RotaryEmbedding", since=1)
def contrib_rotary_embedding(
    x: Tensor,
    position_ids: Tensor,
    cos_cache: Tensor,
    sin_cache: Tensor,
    /,
    *,
    interleaved: int = 0,
    is_packed_batching: int = 0,
    num_heads: int = 0,
    rotary_embedding_dim: int = 0,
    scale: float = 1.0,
) -> Tensor:
    """As in onnxruntime, `scale` and `is_packed_batching` do not change the result."""
    if position_ids.ndim < 2:  # the position of the first token
        position_ids = position_ids.reshape(1, 1) + np.arange(x.shape[-2])
    pairs = rotary_embedding_dim // 2 if rotary_embedding_dim else cos_cache.shape[1]
    heads = split_heads(x, num_heads if rotary_embedding_dim else x.shape[-1] // (2 * pairs))
    y = rotate(heads, *angles_at(position_ids, cos_cache[:, :pairs], sin_cache[:, :pairs]), interleaved)
    return y if x.ndim == 4 else merge_heads(y)
