"""Tensors as the planner sees them: strided views of storage that need not exist yet."""

from __future__ import annotations

import struct
from functools import lru_cache
from math import prod

from ...dtypes import FORMATS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, TypeAlias

    Ints: TypeAlias = tuple[int, ...]

ITEM_SIZES = {dtype: struct.calcsize(code) for dtype, code in FORMATS.items() if dtype != "string"}
MOST_ITEMS = 1024  # that the planner will read or compute itself
# What a storage's offset counts from. The run's inputs follow, and then its outputs.
FIXED, ARENA, FIRST_INPUT = 0, 1, 2


class Unplannable(ValueError):
    """This is left to numpy, which gives the answer or the proper error."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Unplannable(reason)


class Storage:
    """`size` bytes. `data` holds them where they are known while planning."""

    __slots__ = ("base", "data", "offset", "readers", "size")

    def __init__(self, size: int, base: int, data: Any = None) -> None:
        self.size = size
        self.base = base
        self.data = data
        self.offset = 0
        self.readers = 0  # the steps that have yet to read it, the current one included


class View:
    """Strides and the offset count elements. No view is trusted: `Plan.call` checks each one's reach."""

    __slots__ = ("dtype", "offset", "shape", "storage", "strides")

    def __init__(self, dtype: str, shape: Ints, strides: Ints, storage: Storage, offset: int = 0) -> None:
        self.dtype = dtype
        self.shape = shape
        self.strides = strides
        self.storage = storage
        self.offset = offset

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def order(self) -> list[int]:
        """The axes as they lie in memory, the slowest first."""
        return sorted(range(len(self.shape)), key=self.strides.__getitem__, reverse=True)

    def is_dense(self, order: Iterable[int] | None = None) -> bool:
        """Whether its elements lie side by side, with the axes in this order or else in their own."""
        expected, shape, strides = 1, self.shape, self.strides
        if order is None and strides == _dense_strides(shape, None):
            return True
        for axis in reversed(range(len(shape)) if order is None else [*order]):
            if strides[axis] != expected and shape[axis] != 1:
                return False
            expected *= shape[axis]
        return True

    def strided(self, shape: Ints, strides: Ints, shift: int = 0) -> View:
        return View(self.dtype, shape, strides, self.storage, self.offset + shift)

    def permuted(self, order: Sequence[int]) -> View:
        shape, strides = map(self.shape.__getitem__, order), map(self.strides.__getitem__, order)
        return View(self.dtype, tuple(shape), tuple(strides), self.storage, self.offset)

    def sliced(self, axis: int, start: int, count: int, step: int = 1) -> View:
        shape, strides = [*self.shape], [*self.strides]
        shape[axis], strides[axis] = count, strides[axis] * step if count > 1 else strides[axis]
        return self.strided(tuple(shape), tuple(strides), start * self.strides[axis])

    def broadcast(self, shape: Ints) -> View:
        if shape == self.shape:
            return self
        new = len(shape) - len(self.shape)
        require(new >= 0, "broadcasting cannot drop axes")
        strides = [0] * new
        for size, stride, wanted in zip(self.shape, self.strides, shape[new:]):
            require(size == wanted or size == 1, "the shapes do not broadcast")
            strides.append(stride if size == wanted else 0)
        return self.strided(shape, tuple(strides))

    def reshaped(self, shape: Ints) -> View | None:
        """The same elements in the same order, or None where that takes a copy."""
        require(prod(shape) == prod(self.shape), "a reshape must keep the number of elements")
        if self.is_dense() or 0 in shape:
            return self.strided(shape, dense_strides(shape))
        runs = merge_axes(self.shape, [self.strides])
        strides, left, stride = [], 1, 1
        for size in reversed(shape):
            if left == 1 and size > 1:
                left, stride = runs.pop()
            if left % size:
                return None
            strides.append(stride)
            left, stride = left // size, stride * size
        return self.strided(shape, tuple(reversed(strides)))

    def items(self) -> tuple[Any, ...]:
        """The elements, flat, of a view that is known while planning."""
        data, count = self.storage.data, prod(self.shape)
        if data is None or count > MOST_ITEMS:
            raise Unplannable("a value that decides a shape is not known in time, or is too large")
        code, size = FORMATS[self.dtype], ITEM_SIZES[self.dtype]
        if count < 2 or self.is_dense():
            return struct.unpack_from(f"{count}{code}", data, self.offset * size if count else 0)
        offsets = [self.offset]
        for length, stride in zip(self.shape, self.strides):
            offsets = [offset + index * stride for offset in offsets for index in range(length)]
        return tuple([struct.unpack_from(code, data, offset * size)[0] for offset in offsets])


def known(dtype: str, items: Sequence[Any], shape: Ints | None = None) -> View:
    """A view of Python values; with no `shape` they make a vector."""
    data = struct.pack(f"{len(items)}{FORMATS[dtype]}", *items)
    storage = Storage(len(data), FIXED, data)
    if shape is None:
        return View(dtype, (len(items),), (1,), storage)
    return View(dtype, shape, dense_strides(shape), storage)


def dense_strides(shape: Ints, order: Sequence[int] | None = None) -> Ints:
    return _dense_strides(shape, None if order is None else tuple(order))


@lru_cache(256)
def _dense_strides(shape: Ints, order: Ints | None) -> Ints:
    strides, stride = [0] * len(shape), 1
    for axis in reversed(range(len(shape)) if order is None else order):
        strides[axis] = stride
        stride *= shape[axis]
    return tuple(strides)


def broadcast_shape(shapes: Iterable[Ints]) -> Ints:
    """The shape that these broadcast to, if they do: `View.broadcast` checks that."""
    result: Ints = ()
    for shape in shapes:
        if len(shape) > len(result):
            result, shape = shape, result
        if shape and shape != result:
            new = len(result) - len(shape)
            result = (*result[:new], *[b if a == 1 else a for a, b in zip(result[new:], shape)])
    return result


def merge_axes(shape: Sequence[int], strides: Sequence[Sequence[int]]) -> list[Ints]:
    """The fewest axes that visit the same elements in the same order: a size, then each operand's stride."""
    axes: list[Ints] = []
    for axis in zip(shape, *strides):
        size = axis[0]
        if size == 1:
            continue
        if axes and [*axes[-1][1:]] == [stride * size for stride in axis[1:]]:
            axes[-1] = (axes[-1][0] * size, *axis[1:])
        else:
            axes.append(axis)
    return axes


def fixed_axes(count: int, shape: Sequence[int], *strides: Sequence[int]) -> list[int]:
    """Exactly `count` merged axes, flat, for a kernel's array of structs."""
    axes = merge_axes(shape, strides)
    require(len(axes) <= count, "too many axes")
    numbers = [1, *[0] * len(strides)] * (count - len(axes))
    for axis in axes:
        numbers += axis
    return numbers


def checked_axis(axis: int, rank: int) -> int:
    """The axis counted from the front."""
    require(-rank <= axis < rank, "an axis is out of range")
    return axis % rank


def checked_axes(axes: Sequence[int], rank: int) -> list[int]:
    indices = [checked_axis(axis, rank) for axis in axes]
    require(len(set(indices)) == len(indices), "an axis is named twice")
    return indices


def parts(size: int, part: int) -> int:
    """How many parts it takes to cover `size`."""
    return -(-size // part)
