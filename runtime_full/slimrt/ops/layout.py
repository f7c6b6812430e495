"""Ops that reorder or repeat elements without looking at them."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import normalize_axes, normalize_axis
from ..errors import Declined, require
from ..markers import folds, lowers, op, shape_rule
from ..providers.native.calls import loops
from ..providers.native.views import broadcast_shape, checked_shape, interleaved, listed
from .inference import broadcast, dims, product, target_shape, typed
from .shape_rules import same_rank

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..graph import Dim, Node, Shape
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


def along(axis: int, rank: int, index: int | slice | Tensor) -> tuple[int | slice | Tensor, ...]:
    """A subscript that applies `index` to one axis."""
    return (slice(None),) * normalize_axis(axis, rank) + (index,)


def permutation(perm: Sequence[int] | None, rank: int) -> Sequence[int]:
    """The input's axis for each axis of Transpose's output."""
    if perm is None:
        return range(rank)[::-1]
    if len(perm) != rank:
        raise Declined(f"perm {list(perm)} does not fit rank {rank}")
    return normalize_axes(perm, rank)


@shape_rule("shape/transpose")
def infer_transpose(node: Node) -> None:
    output, shape = typed(node), dims(node)
    output.shape = tuple(shape[axis] for axis in permutation(node.attributes.get("perm"), len(shape)))


@op("Transpose", since=1, shape=infer_transpose)
def transpose(x: Tensor, /, *, perm: tuple[int, ...] | None = None) -> Tensor:
    return x.transpose(perm)


@folds("Transpose-1", id="native/folds/transpose")
@lowers("Transpose-1", id="native/lowers/transpose", takes="any")
def lower_transpose(plan: Plan, x: View, /, *, perm: Sequence[int] | None = None) -> View:
    return x.permuted(permutation(perm, x.rank))


@shape_rule("shape/expand")
def infer_expand(node: Node) -> None:
    output = typed(node)
    output.shape = broadcast(dims(node), target_shape(node, 1))


@op("Expand", since=8, shape=infer_expand)
def expand(x: Tensor, shape: Tensor, /) -> Tensor:
    """Broadcasts both ways: a 1 in `shape` keeps the size that x has."""
    return np.broadcast_to(x, np.broadcast_shapes(x.shape, shape.ravel().tolist()))


@folds("Expand-8", id="native/folds/expand", takes="any index")
@lowers("Expand-8", id="native/lowers/expand", takes="any int64", reads=[1])
def lower_expand(plan: Plan, x: View, shape: View, /) -> View:
    sizes = shape.items()
    result = checked_shape(broadcast_shape([x.shape, sizes]))
    require(all(size in (1, dim) for size, dim in zip(sizes[::-1], result[::-1])), "they do not broadcast")
    return x.broadcast(result)


def _tiled(shape: Shape, repeats: Sequence[Dim]) -> tuple[Any, ...]:
    if len(repeats) != len(shape):
        raise Declined(f"repeats {list(repeats)} must have one entry for each of {len(shape)} axes")
    return tuple(map(product, zip(shape, repeats)))


@shape_rule("shape/tile")
def infer_tile(node: Node) -> None:
    output = typed(node)
    output.shape = _tiled(dims(node), target_shape(node, 1))


@op("Tile", since=6, shape=infer_tile)
def tile(x: Tensor, repeats: Tensor, /) -> Tensor:
    require(repeats.ndim == 1, "repeats must be a vector")
    counts = repeats.tolist()
    _tiled(x.shape, counts)  # numpy would make up for a wrong length
    return np.tile(x, counts)


@lowers("Tile-6", id="native/lowers/tile", takes="any int64", reads=[1], needs=["c/copy"])
def lower_tile(plan: Plan, x: View, repeats: View, /) -> View:
    counts = listed(repeats)
    shape = _tiled(x.shape, counts)
    copies = x.strided(checked_shape(interleaved(counts, x.shape)), interleaved([0] * x.rank, x.strides))
    return loops.reshape(plan, copies, shape)


def _is_depth_first(mode: str) -> bool:
    if mode not in ("DCR", "CRD"):
        raise ValueError(f"mode must be DCR or CRD, not {mode!r}")
    return mode == "DCR"


@op("DepthToSpace", since=1, shape=same_rank)
def depth_to_space(x: Tensor, /, *, blocksize: int, mode: str = "DCR") -> Tensor:
    batch, depth, height, width = x.shape
    channels = depth // blocksize**2
    if _is_depth_first(mode):
        blocks = x.reshape(batch, blocksize, blocksize, channels, height, width).transpose(0, 3, 4, 1, 5, 2)
    else:
        blocks = x.reshape(batch, channels, blocksize, blocksize, height, width).transpose(0, 1, 4, 2, 5, 3)
    return blocks.reshape(batch, channels, height * blocksize, width * blocksize)


@op("SpaceToDepth", since=1, shape=same_rank)
def space_to_depth(x: Tensor, /, *, blocksize: int, mode: str = "DCR") -> Tensor:
    batch, channels, height, width = x.shape
    rows, columns = height // blocksize, width // blocksize
    blocks = x.reshape(batch, channels, rows, blocksize, columns, blocksize)
    order = (0, 3, 5, 1, 2, 4) if _is_depth_first(mode) else (0, 1, 3, 5, 2, 4)
    return blocks.transpose(order).reshape(batch, channels * blocksize**2, rows, columns)
