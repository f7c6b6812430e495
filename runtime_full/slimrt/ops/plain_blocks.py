"""Cuts and joins the tensors of a build without numpy, a contiguous block at a time."""

from __future__ import annotations

from itertools import accumulate, chain
from math import prod

from ..buffers import shaped
from ..engine.geometry import normalize_axis
from ..plain_values import Strings, element_type, shape_of, tensor_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..plain_values import Plain


def _flat(x: Plain) -> Any:
    """Its strings, or its bytes."""
    return x if isinstance(x, Strings) else x.cast("B") if x.nbytes else b""


def _assembled(dtype: str, blocks: Sequence[Any], shape: Sequence[int]) -> Plain:
    if dtype == "string":
        return tensor_of(dtype, chain.from_iterable(blocks), shape)
    return shaped(blocks[0] if len(blocks) == 1 else bytearray().join(blocks), dtype, shape)


def broadcast_strings(x: Strings, shape: Sequence[int]) -> list[str]:
    """The elements, flat, of x as it is seen in a shape of no lower rank."""
    items, block = [*x], 1
    for own, size in zip([*reversed(x.shape), *[1] * len(shape)], reversed(shape)):
        if own not in (1, size):
            raise ValueError(f"the shape {[*x.shape]} does not broadcast to {[*shape]}")
        if own != size:
            items = [
                text for at in range(0, len(items), block or 1) for text in items[at : at + block] * size
            ]
        block *= size
    return items


def split(x: Plain, axis: int, sizes: Sequence[int], keeps_axis: bool = True) -> list[Plain]:
    """The first parts along an axis, of these sizes. Without the axis, each must be of size 1."""
    shape, dtype, flat = shape_of(x), element_type(x), _flat(x)
    axis = normalize_axis(axis, len(shape))
    before, after = shape[:axis], shape[axis + 1 :]
    row = len(flat) // (prod(before) or 1)
    unit, starts = row // (shape[axis] or 1), range(0, len(flat), row or 1)
    return [
        _assembled(
            dtype,
            [flat[start + (end - size) * unit : start + end * unit] for start in starts],
            (*before, size, *after) if keeps_axis else (*before, *after),
        )
        for size, end in zip(sizes, accumulate(sizes))
    ]


def unstack(x: Plain, axis: int) -> list[Plain]:
    shape = shape_of(x)
    return split(x, axis, [1] * shape[normalize_axis(axis, len(shape))], keeps_axis=False)


def join(parts: Sequence[Plain], axis: int, new_axis: bool = False) -> Plain:
    """Along one of their axes, or along a new one."""
    if not parts:
        raise ValueError("there is nothing to join")
    shapes, dtype = [*map(shape_of, parts)], element_type(parts[0])
    axis = normalize_axis(axis, len(shapes[0]) + new_axis)
    if new_axis:
        shapes = [(*shape[:axis], 1, *shape[axis:]) for shape in shapes]
    before, after = shapes[0][:axis], shapes[0][axis + 1 :]
    if any(
        (len(shape), shape[:axis], shape[axis + 1 :]) != (len(shapes[0]), before, after) for shape in shapes
    ):
        raise ValueError("the tensors differ in another axis")
    if {*map(element_type, parts)} != {dtype}:
        raise ValueError("the tensors differ in type")
    rows = prod(before)
    flats = [(flat, len(flat) // rows) for flat in map(_flat, parts) if len(flat)]
    blocks = [
        flat[row * size : (row + 1) * size] for row in range(rows if flats else 0) for flat, size in flats
    ]
    return _assembled(dtype, blocks, (*before, sum([shape[axis] for shape in shapes]), *after))
