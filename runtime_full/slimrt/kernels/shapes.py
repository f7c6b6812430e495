"""Ops that read a shape, or rearrange elements without looking at them."""

from __future__ import annotations

from itertools import accumulate
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Tensor
from ..markers import op

if TYPE_CHECKING:
    from collections.abc import Sequence


def axis_index(axis: int, rank: int) -> int:
    """The axis counted from the front."""
    if not -rank <= axis < rank:
        raise ValueError(f"axis {axis} is out of range for rank {rank}")
    return axis % rank


def along(axis: int, rank: int, index: int | slice | Tensor) -> tuple[int | slice | Tensor, ...]:
    """A subscript that applies `index` to one axis."""
    return (slice(None),) * axis_index(axis, rank) + (index,)


@op("Shape", since=1)
def shape_of(x: Tensor, /, *, start: int = 0, end: int | None = None) -> Tensor:
    return np.array(x.shape[start:end], np.int64)


@op("Size", since=1)
def size_of(x: Tensor, /) -> Tensor:
    return np.array(x.size, np.int64)


@op("Reshape", since=5)
def reshape(x: Tensor, shape: Tensor, /, *, allowzero: int = 0) -> Tensor:
    sizes = shape.tolist()
    # numpy would read any negative size as -1.
    if (sizes and min(sizes) < -1) or (not allowzero and 0 in sizes[x.ndim :]):
        raise ValueError(f"cannot reshape {list(x.shape)} to {sizes}")
    if 0 in sizes and not allowzero:
        sizes = [size or x.shape[axis] for axis, size in enumerate(sizes)]
    return x.reshape(sizes)


@op("Flatten", since=1)
def flatten(x: Tensor, /, *, axis: int = 1) -> Tensor:
    if axis != x.ndim:
        axis = axis_index(axis, x.ndim)
    return x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:]))


@op("Squeeze", since=13)
def squeeze(x: Tensor, axes: Tensor | None = None, /) -> Tensor:
    return squeeze_fixed(x, axes=() if axes is None else axes.ravel().tolist())


@op("Squeeze", since=1)
def squeeze_fixed(x: Tensor, /, *, axes: Sequence[int] = ()) -> Tensor:
    return x.squeeze(tuple({axis_index(axis, x.ndim) for axis in axes}) or None)


@op("Unsqueeze", since=13)
def unsqueeze(x: Tensor, axes: Tensor, /) -> Tensor:
    return unsqueeze_fixed(x, axes=axes.ravel().tolist())


@op("Unsqueeze", since=1)
def unsqueeze_fixed(x: Tensor, /, *, axes: Sequence[int]) -> Tensor:
    rank = x.ndim + len(axes)
    subscript: list[slice | None] = [slice(None)] * rank
    for axis in axes:
        subscript[axis_index(axis, rank)] = None
    if subscript.count(None) < len(axes):
        raise ValueError(f"axes {list(axes)} name an axis twice")
    return x[tuple(subscript)]


@op("Transpose", since=1)
def transpose(x: Tensor, /, *, perm: tuple[int, ...] | None = None) -> Tensor:
    return x.transpose(perm)


@op("Concat", since=4)
def concat(first: Tensor, /, *others: Tensor, axis: int) -> Tensor:
    parts = [first, *others]
    try:
        return np.concatenate(parts, axis)
    except ValueError:
        # Exported caches start as empty tensors of any shape, which onnxruntime passes over.
        return np.concatenate([part for part in parts if part.size] or parts, axis)


def split_into(x: Tensor, axis: int, sizes: Sequence[int]) -> tuple[Tensor, ...]:
    length = x.shape[axis_index(axis, x.ndim)]
    if sum(sizes) != length or min(sizes, default=0) < 0:
        raise ValueError(f"cannot split an axis of length {length} into {list(sizes)}")
    return tuple(
        x[along(axis, x.ndim, slice(end - size, end))] for size, end in zip(sizes, accumulate(sizes))
    )


@op("Split", since=13)
def split_by_input(
    x: Tensor, split: Tensor | None = None, /, *, axis: int = 0, num_outputs: int | None = None, outputs: int
) -> tuple[Tensor, ...]:
    sizes = [] if split is None else split.tolist()
    if num_outputs is not None and not sizes:
        # Only this form may split unevenly: the last part is the short one.
        length = x.shape[axis_index(axis, x.ndim)]
        size = -(-length // num_outputs)
        sizes = [min(size, max(length - size * part, 0)) for part in range(num_outputs)]
    return split_fixed(x, axis=axis, split=sizes, outputs=outputs)


@op("Split", since=2)
@op("slimrt.Split", since=1)  # one form at every opset, for passes to make
def split_fixed(
    x: Tensor, /, *, axis: int = 0, split: Sequence[int] = (), outputs: int
) -> tuple[Tensor, ...]:
    sizes = split or [x.shape[axis_index(axis, x.ndim)] // outputs] * outputs
    if len(sizes) != outputs:
        raise ValueError(f"{len(sizes)} parts cannot fill {outputs} outputs")
    return split_into(x, axis, sizes)


@op("Expand", since=8)
def expand(x: Tensor, shape: Tensor, /) -> Tensor:
    """Broadcasts both ways: a 1 in `shape` keeps the size that x has."""
    return np.broadcast_to(x, np.broadcast_shapes(x.shape, shape.ravel().tolist()))


@op("Tile", since=6)
def tile(x: Tensor, repeats: Tensor, /) -> Tensor:
    if repeats.shape != (x.ndim,):
        raise ValueError(f"repeats {repeats.tolist()} must have one entry for each of {x.ndim} axes")
    return np.tile(x, repeats.tolist())


def _is_depth_first(mode: str) -> bool:
    if mode not in ("DCR", "CRD"):
        raise ValueError(f"mode must be DCR or CRD, not {mode!r}")
    return mode == "DCR"


@op("DepthToSpace", since=1)
def depth_to_space(x: Tensor, /, *, blocksize: int, mode: str = "DCR") -> Tensor:
    batch, depth, height, width = x.shape
    channels = depth // blocksize**2
    if _is_depth_first(mode):
        blocks = x.reshape(batch, blocksize, blocksize, channels, height, width).transpose(0, 3, 4, 1, 5, 2)
    else:
        blocks = x.reshape(batch, channels, blocksize, blocksize, height, width).transpose(0, 1, 4, 2, 5, 3)
    return blocks.reshape(batch, channels, height * blocksize, width * blocksize)


@op("SpaceToDepth", since=1)
def space_to_depth(x: Tensor, /, *, blocksize: int, mode: str = "DCR") -> Tensor:
    batch, channels, height, width = x.shape
    rows, columns = height // blocksize, width // blocksize
    blocks = x.reshape(batch, channels, rows, blocksize, columns, blocksize)
    order = (0, 3, 5, 1, 2, 4) if _is_depth_first(mode) else (0, 1, 3, 5, 2, 4)
    return blocks.transpose(order).reshape(batch, channels * blocksize**2, rows, columns)
