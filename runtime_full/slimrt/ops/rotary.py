"""Rotary position embeddings: pairs of features turn by angles that depend on the token's position."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..errors import require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls.attention import heads_of, joined_heads
from ..providers.native.calls.rotary import rotate_heads
from ..providers.native.views import broadcast_shape
from .attention_core import merge_heads, split_heads
from .inference import broadcast, dims, typed
from .precision import narrow, widen
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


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


@op("RotaryEmbedding", since=23, shape=same_shape)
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


@lowers(
    "RotaryEmbedding-23",
    id="native/lowers/rotary_embedding",
    takes="float32 float32 float32 int64",
    needs=["c/rotary", "c/copy"],
)
def lower_rotary_embedding(
    plan: Plan,
    x: View,
    cos: View,
    sin: View,
    position_ids: View | None = None,
    /,
    *,
    interleaved: int = 0,
    num_heads: int = 0,
    rotary_embedding_dim: int = 0,
) -> View:
    heads = heads_of(x, num_heads)
    pairs, odd = divmod(rotary_embedding_dim or heads.shape[3], 2)
    require(not odd and cos.shape[-1:] == (pairs,), "the rotated features do not match the cache")
    if not position_ids:
        require(cos.rank == sin.rank == 3, "the angles must be given for each token")
        cos, sin = [
            view.strided((view.shape[0], 1, *view.shape[1:]), (view.strides[0], 0, *view.strides[1:]))
            for view in (cos, sin)
        ]
    y = rotate_heads(plan, heads, cos, sin, pairs, position_ids, interleaved=interleaved)
    return y if x.rank == 4 else joined_heads(plan, y)


@op("com.microsoft.RotaryEmbedding", since=1, shape=same_shape)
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


@lowers(
    "com.microsoft.RotaryEmbedding-1",
    id="native/lowers/contrib_rotary_embedding",
    takes="float32 int64 float32",
    needs=["c/rotary", "c/copy"],
)
def lower_contrib_rotary_embedding(
    plan: Plan,
    x: View,
    position_ids: View,
    cos: View,
    sin: View,
    /,
    *,
    interleaved: int = 0,
    is_packed_batching: int = 0,
    num_heads: int = 0,
    rotary_embedding_dim: int = 0,
    scale: float = 1.0,
) -> View:
    require(x.rank and cos.rank == 2 and cos.shape[1], "the cache must be a matrix")
    require(position_ids.rank > 1 or position_ids.size == 1, "only the first token may stand for the others")
    pairs = rotary_embedding_dim // 2 if rotary_embedding_dim else cos.shape[1]
    heads = heads_of(x, num_heads if rotary_embedding_dim else x.shape[-1] // (2 * pairs))
    numbering = "each" if position_ids.rank > 1 else "first"
    y = rotate_heads(plan, heads, cos, sin, pairs, position_ids, numbering=numbering, interleaved=interleaved)
    return y if x.rank == 4 else joined_heads(plan, y)


@shape_rule("shape/rotary")
def infer_rotary(node: Node) -> None:
    output = typed(node)
    output.shape = broadcast(dims(node), dims(node, 1), dims(node, 2))


@op("slimrt.Rotary", since=1, shape=infer_rotary)
def rotary(x: Tensor, cos: Tensor, sin: Tensor, /) -> Tensor:
    """As transformers' models spell it: the angles are as wide as a head, and all three broadcast."""
    first, second = np.split(x, 2, -1)
    return x * cos + np.concatenate((-second, first), -1) * sin


@lowers("slimrt.Rotary-1", id="native/lowers/rotary", needs=["c/rotary", "c/copy"])
def lower_rotary(plan: Plan, x: View, cos: View, sin: View, /) -> View:
    require(x.rank == 4 and not x.shape[3] % 2, "it has no heads of two halves")
    angles = broadcast_shape([cos.shape, sin.shape, x.shape[3:]])
    require(len(angles) <= 4, "the angles have too many axes")
    x, pairs = x.broadcast(broadcast_shape([x.shape, angles])), x.shape[3] // 2
    return rotate_heads(plan, x, cos.broadcast(angles), sin.broadcast(angles), pairs, second_angle=pairs)
