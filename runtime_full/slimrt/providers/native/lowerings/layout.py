"""Ops that rearrange elements. Most only make another view, so they fold small known values just as well."""

from __future__ import annotations

from itertools import accumulate
from math import prod

from ....markers import folds, lowers
from ..loops import copy, reshape
from ..views import MOST_ITEMS, broadcast_shape, checked_axes, checked_axis, known, parts, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..plan import Plan
    from ..views import View

_TO_THE_END = (2**31 - 1, 2**63 - 1)


def listed(view: View | None, attribute: Sequence[int] = ()) -> Sequence[int]:
    """The numbers in a vector input, or in the attribute that held them in older opsets."""
    if view is None:
        return attribute
    require(len(view.shape) == 1, "a list of numbers must be a vector")
    return view.items()


def _reshape(plan: Plan, x: View, shape: tuple[int, ...]) -> View:
    if x.storage.data is not None and x.size <= MOST_ITEMS:
        return x.reshaped(shape) or known(x.dtype, x.items(), shape)
    return reshape(plan, x, shape)


@folds("Identity")
@lowers("Identity", takes="any")
def identity(plan: Plan, x: View, /) -> View:
    return x


@folds("Reshape")
@lowers("Reshape", takes="any int64", reads=[1], kernels=["copy"])
def reshape_to(plan: Plan, x: View, shape: View, /, *, allowzero: int = 0) -> View:
    sizes = [*listed(shape)]
    if 0 in sizes and not allowzero:
        sizes = [size or x.shape[axis] for axis, size in enumerate(sizes)]
    if -1 in sizes:
        sizes[sizes.index(-1)] = x.size // -prod(sizes)
    require(min(sizes, default=0) >= 0, "a size is negative")
    return _reshape(plan, x, tuple(sizes))


@lowers("Flatten", takes="any", kernels=["copy"])
def flatten(plan: Plan, x: View, /, *, axis: int = 1) -> View:
    axis = axis if axis == x.rank else checked_axis(axis, x.rank)
    return reshape(plan, x, (prod(x.shape[:axis]), prod(x.shape[axis:])))


@folds("Squeeze")
@lowers("Squeeze", takes="any int64", reads=[1])
def squeeze(plan: Plan, x: View, chosen: View | None = None, /, *, axes: Sequence[int] = ()) -> View:
    dropped = checked_axes(chosen.items() if chosen else axes, x.rank)
    require(all(x.shape[axis] == 1 for axis in dropped), "only an axis of size 1 can be squeezed")
    return x.permuted([it for it in range(x.rank) if (it not in dropped if dropped else x.shape[it] != 1)])


@folds("Unsqueeze")
@lowers("Unsqueeze", takes="any int64", reads=[1])
def unsqueeze(plan: Plan, x: View, chosen: View | None = None, /, *, axes: Sequence[int] = ()) -> View:
    axes = chosen.items() if chosen else axes
    shape, strides = [*x.shape], [*x.strides]
    for axis in sorted(checked_axes(axes, len(shape) + len(axes))):
        shape.insert(axis, 1)
        strides.insert(axis, 1)
    return x.strided(tuple(shape), tuple(strides))


@folds("Transpose")
@lowers("Transpose", takes="any")
def transpose(plan: Plan, x: View, /, *, perm: Sequence[int] | None = None) -> View:
    order = range(x.rank)[::-1] if perm is None else perm
    require(sorted(order) == [*range(x.rank)], "perm is no permutation of the axes")
    return x.permuted(order)


@folds("Expand")
@lowers("Expand", takes="any int64", reads=[1])
def expand(plan: Plan, x: View, shape: View, /) -> View:
    sizes = shape.items()
    result = broadcast_shape([x.shape, sizes])
    require(
        min(sizes, default=0) >= 0 and broadcast_shape([sizes, result]) == result, "they do not broadcast"
    )
    return x.broadcast(result)


@folds("Slice")
@lowers("Slice", takes="any index", reads=[1, 2, 3, 4])
def slice_(
    plan: Plan,
    x: View,
    first: View | None = None,
    last: View | None = None,
    chosen: View | None = None,
    strides: View | None = None,
    /,
    *,
    starts: Sequence[int] = (),
    ends: Sequence[int] = (),
    axes: Sequence[int] = (),
) -> View:
    starts, ends = listed(first, starts), listed(last, ends)
    axes = checked_axes(listed(chosen, axes) or range(len(starts)), x.rank)
    for axis, start, end, step in zip(axes, starts, ends, listed(strides) or [1] * len(starts), strict=True):
        size = x.shape[axis]
        if step < 0:  # the numpy kernel gives the reasons
            kept = range(size)[max(start, -size) : None if end in _TO_THE_END else end : step]
        else:
            kept = range(size)[start:end:step]
        x = x.sliced(axis, kept.start, len(kept), step)
    return x


@lowers("Split", "slimrt.Split", takes="any int64", reads=[1])
def split_(
    plan: Plan,
    x: View,
    lengths: View | None = None,
    /,
    *,
    axis: int = 0,
    split: Sequence[int] = (),
    num_outputs: int | None = None,
    outputs: int,
) -> tuple[View, ...]:
    size = x.shape[checked_axis(axis, x.rank)]
    sizes = listed(lengths, split)
    if not sizes:
        part = parts(size, num_outputs) if num_outputs else size // outputs
        sizes = [min(part, max(size - part * index, 0)) for index in range(outputs)]
    require(
        len(sizes) == outputs and sum(sizes) == size and min(sizes) >= 0, "the parts do not make the whole"
    )
    require(num_outputs in (None, outputs), "num_outputs is not the number of outputs")
    return tuple(x.sliced(axis, end - count, count) for count, end in zip(sizes, accumulate(sizes)))


@lowers("Concat", takes="any", kernels=["copy"])
def concat(plan: Plan, /, *inputs: View, axis: int) -> View:
    largest = max(inputs, key=lambda it: it.size)
    axis, shape = checked_axis(axis, largest.rank), [*largest.shape]
    shape[axis] = sum([it.shape[axis] for it in inputs])
    y, start = plan.new(largest.dtype, tuple(shape), largest.order if 0 not in largest.strides else None), 0
    for x in inputs:
        part = y.sliced(axis, start, x.shape[axis])
        require(part.shape == x.shape, "the shapes differ in another axis")
        copy(plan, part, x)
        start += x.shape[axis]
    return y
