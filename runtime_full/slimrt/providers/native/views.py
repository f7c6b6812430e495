"""Tensors as the planner sees them: strided views of storage that need not exist yet."""

from __future__ import annotations

import struct
from math import prod

from ...dtypes import FORMATS
from ...engine.geometry import normalize_axis
from ...errors import Declined, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, TypeAlias, TypeVar

    F = TypeVar("F", bound=Callable[..., Any])
    Ints: TypeAlias = tuple[int, ...]

ITEM_SIZES = {dtype: struct.calcsize(code) for dtype, code in FORMATS.items() if dtype != "string"}
MAX_FOLDED = 1024  # that the planner chooses to compute itself, where C could
MAX_PLANNED = 1 << 24  # that it reads or computes at all
# What a storage's offset counts from. The run's inputs follow, and then its outputs.
FIXED, ARENA, FIRST_INPUT = 0, 1, 2


class Storage:
    """`size` bytes. `data` holds them where they are known while planning; with symbols, as a tuple."""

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
        for axis in reversed(range(len(shape)) if order is None else [*order]):
            if strides[axis] != expected and shape[axis] != 1:
                return False
            expected *= shape[axis]
        return True

    def fills_storage(self) -> bool:
        return self.storage.size == self.size * ITEM_SIZES[self.dtype] and self.is_dense()

    def strided(self, shape: Ints, strides: Ints, shift: int = 0) -> View:
        return View(self.dtype, shape, strides, self.storage, self.offset + shift)

    def permuted(self, order: Sequence[int]) -> View:
        shape, strides = map(self.shape.__getitem__, order), map(self.strides.__getitem__, order)
        return View(self.dtype, tuple(shape), tuple(strides), self.storage, self.offset)

    def sliced(self, axis: int, start: int, count: int, step: int = 1) -> View:
        shape, strides = [*self.shape], [*self.strides]
        shape[axis], strides[axis] = count, strides[axis] * step if count > 1 else strides[axis]
        return self.strided(tuple(shape), tuple(strides), start * self.strides[axis])

    def at(self, index: int) -> View:
        """One entry of the first axis."""
        return self.strided(self.shape[1:], self.strides[1:], index * self.strides[0])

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
        if data is None or count > MAX_PLANNED:
            raise Declined("a value that decides a shape is not known in time, or is too large")
        code, size = FORMATS[self.dtype], ITEM_SIZES[self.dtype]
        is_packed = type(data) is not tuple
        if is_packed and (count < 2 or self.is_dense()):
            return struct.unpack_from(f"{count}{code}", data, self.offset * size if count else 0)
        offsets = [self.offset]
        for length, stride in zip(self.shape, self.strides):
            offsets = [offset + index * stride for offset in offsets for index in range(length)]
        return tuple(
            [struct.unpack_from(code, data, at * size)[0] if is_packed else data[at] for at in offsets]
        )


def known(dtype: str, items: Sequence[Any], shape: Ints | None = None) -> View:
    """A view of Python values; with no `shape` they make a vector."""
    require(dtype in ITEM_SIZES, "its dtype is not supported")
    storage = Storage(len(items) * ITEM_SIZES[dtype], FIXED)
    try:
        if dtype in ("int32", "int64") and (tape := _tape_of(items)):
            storage.data = tape.integers(items, ITEM_SIZES[dtype])
        else:
            storage.data = struct.pack(f"{len(items)}{FORMATS[dtype]}", *items)
    except (struct.error, OverflowError):
        raise Declined(f"a value does not fit {dtype}") from None
    if shape is None:
        return View(dtype, (len(items),), (1,), storage)
    return View(dtype, shape, dense_strides(shape), storage)


def _tape_of(numbers: Iterable[Any]) -> Any:
    """Sizes are symbols while a template is made: see symbols.py."""
    for number in numbers:
        if tape := _tape_of(number) if type(number) is tuple else getattr(number, "tape", None):
            return tape
    return None


def opaque(function: F) -> F:
    """For a pure function that chooses a tiling, and gives an int, or always as many in a tuple.

    A template calls it again for new sizes, and so holds whichever way its comparisons go.
    """

    def call(*arguments: Any) -> Any:
        tape = _tape_of(arguments)
        return tape.call(function, arguments) if tape else function(*arguments)

    return call  # type: ignore[return-value]


def filled(dtype: str, item: float, shape: Ints) -> View:
    """One number, seen at every place of `shape`."""
    return known(dtype, [item], ()).broadcast(shape)


def dense_strides(shape: Ints, order: Sequence[int] | None = None) -> Ints:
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


def rows_and_taps(x: View, lead: int, split: int) -> dict[str, Any] | None:
    """A product's fields for walking its left side, or None if that must be made contiguous first.

    The axes from `lead` to `split` make up three levels of rows, and the rest two of taps and a dense run.
    """
    rows = merge_axes(x.shape[lead:split], [x.strides[lead:split]])
    taps = merge_axes(x.shape[split:], [x.strides[split:]])
    if len(rows) > 3 or len(taps) > 3 or (taps and taps[-1][1] != 1):
        return None
    levels = [(1, 0)] * (3 - len(rows)) + rows + [(1, 0)] * (3 - len(taps)) + taps
    numbers = [number for level in levels for number in level]
    return {"rows": numbers[:6], "taps": numbers[6:10], "run": numbers[10]}


def swapped_with_last(x: View, axis: int) -> View:
    axis, order = normalize_axis(axis, x.rank), [*range(x.rank)]
    order[axis], order[-1] = order[-1], axis
    return x.permuted(order)


def listed(view: View | None, attribute: Sequence[int] = ()) -> Sequence[int]:
    """The numbers in a vector input, or in the attribute that held them in older opsets."""
    if view is None:
        return attribute
    require(len(view.shape) == 1, "a list of numbers must be a vector")
    return view.items()


def parts_to_join(inputs: Sequence[View]) -> Sequence[View]:
    """Concat passes over empty inputs of any shape, unless all are empty."""
    return [x for x in inputs if 0 not in x.shape] or inputs


def only_item(view: View) -> Any:
    """The one number in an input of any rank."""
    require(view.size == 1, "one number is needed")
    return view.items()[0]


def checked_shape(sizes: Sequence[int]) -> Ints:
    """A shape that came from data. A broadcast view takes no memory, so nothing else would bound it."""
    is_valid = all(size >= 0 for size in sizes) and prod(filter(None, sizes)) < 2**60
    require(is_valid, "no tensor can have this shape")
    return tuple(sizes)


def interleaved(firsts: Iterable[int], seconds: Iterable[int]) -> Ints:
    return tuple([number for pair in zip(firsts, seconds) for number in pair])


def reversed_rows(x: View) -> View:
    return x.sliced(-1, x.shape[-1] - 1, x.shape[-1], -1)
