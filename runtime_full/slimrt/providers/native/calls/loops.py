"""Elementwise calls over any strides, for the kernels built on loops.h, and the copies among them."""

from __future__ import annotations

from math import prod
from operator import mul

from ....engine.geometry import ceil_div, normalize_axis
from ....errors import require
from ..views import ITEM_SIZES, dense_strides, known, merge_axes, opaque, parts_to_join
from .abi import MAX_OPERANDS, NEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..plan import Plan
    from ..views import Ints, View

TASK_ELEMENTS = 1 << 14
_TRANSPOSED_COLUMNS = 256  # of a task, which then has rows enough to use whole cache lines of its source


def loop(plan: Plan, kernel: str, views: Sequence[View], mode: int = 0, table: View | None = None) -> None:
    """Call a kernel for each element of the first view, in its memory's order. The others are broadcast."""
    tasks, numbers = plan.memoize(_element_nest, views, mode)
    plan.call(kernel, tasks, _pointers(views, table), numbers)


def loop_rows(plan: Plan, kernel: str, views: Sequence[View], mode: int, table: View | None) -> None:
    """As `loop`, but a task gets whole rows, the last axis, and they must be contiguous in every view."""
    tasks, numbers = plan.memoize(_row_nest, views, mode)
    plan.call(kernel, tasks, _pointers(views, table), numbers)


def fuse_loop(plan: Plan, kernel: str, views: Sequence[View], mode: int, table: View) -> bool:
    """Make the loop an epilogue of the last call, whose result is the first view, if their rows can agree."""
    assert plan.unfinished
    if numbers := plan.memoize(_epilogue_nest, views, mode, plan.unfinished[1]):
        plan.fuse(kernel, _pointers(views, table), numbers)
    return bool(numbers)


def _element_nest(views: Sequence[View], mode: int) -> tuple[int, list[int]]:
    axes = _merged(views)
    axes = [(1, *[0] * len(views))] * (2 - len(axes)) + axes
    transposes = any(down == 1 < across for down, across in zip(axes[-2][1:], axes[-1][1:]))
    return _nest(views, axes, mode, _TRANSPOSED_COLUMNS if transposes else TASK_ELEMENTS)


def _row_nest(views: Sequence[View], mode: int) -> tuple[int, list[int]]:
    require(views[0].shape, "a scalar has no rows")
    *outer, columns = shape = views[0].shape
    strides = [view.broadcast(shape).strides for view in views]
    require(columns == 1 or 0 in shape or all(steps[-1] == 1 for steps in strides), "a row is not contiguous")
    axes = merge_axes(outer, strides) or [(1, *[0] * len(views))]
    return _nest(views, [*axes, (columns, *[1] * len(views))], mode, columns)


def _epilogue_nest(views: Sequence[View], mode: int, columns: int) -> list[int]:
    axes = _merged(views)
    if not axes or axes[-1][0] % columns:
        return []
    size, *strides = axes.pop()
    if size > columns or not axes:
        axes.append((size // columns, *[stride * columns for stride in strides]))
    return _nest(views, [*axes, (columns, *strides)], mode)[1]


def _merged(views: Sequence[View]) -> list[Ints]:
    shape = views[0].shape
    axes = [*zip(shape, *[view.broadcast(shape).strides for view in views])]
    sizes, *strides = zip(*[axes[axis] for axis in views[0].order]) if axes else [()]
    return merge_axes(sizes, strides)


def _pointers(views: Sequence[View], table: View | None) -> list[View | None]:
    return NEST.pointers(data=[*views, *[None] * (MAX_OPERANDS - len(views))], table=table)


def _nest(
    views: Sequence[View], axes: list[Ints], mode: int, widest: int = TASK_ELEMENTS
) -> tuple[int, list[int]]:
    """The count of tasks, and the numbers of a `nest`."""
    rows, columns = prod([axis[0] for axis in axes[:-1]]), axes[-1][0]
    require(len(views) <= MAX_OPERANDS, "too many operands")
    if not columns:
        return 0, []
    tasks, task_rows, task_columns = _tasks(rows, columns, widest)
    steps: list[int] = []
    items, unused = [1, *[ITEM_SIZES[view.dtype] for view in views]], [0] * (MAX_OPERANDS - len(views))
    for axis in axes:
        steps += map(mul, axis, items)
        steps += unused
    numbers = NEST.numbers(
        mode=mode,
        operands=len(views),
        rows=rows,
        task_rows=task_rows,
        task_columns=task_columns,
        rank=len(axes),
        axes=steps,
    )
    return tasks, numbers


@opaque
def _tasks(rows: int, columns: int, widest: int) -> tuple[int, int, int]:
    """How many there are, and the rows and columns of each."""
    task_rows, task_columns = max(1, TASK_ELEMENTS // min(columns, widest)), min(columns, widest)
    return ceil_div(rows, task_rows) * ceil_div(columns, task_columns), task_rows, task_columns


def new_like(plan: Plan, dtype: str, shape: Ints, operands: Sequence[View]) -> View:
    """Room for an elementwise result, laid out like the first operand that is as large."""
    for view in operands:
        if view.shape == shape and 0 not in view.strides:
            return plan.new(dtype, shape, view.order)
    return plan.new(dtype, shape)


def copy(plan: Plan, to: View, source: View) -> View:
    require(to.dtype == source.dtype, "the dtypes differ")
    loop(plan, "copy", [to, source], ITEM_SIZES[to.dtype])
    return to


def dense(plan: Plan, x: View, order: Sequence[int] | None = None) -> View:
    """`x` with its elements side by side and its axes in memory in this order: a copy only if need be."""
    if x.is_dense(order):
        return x.strided(x.shape, dense_strides(x.shape, order))
    return copy(plan, plan.new(x.dtype, x.shape, order), x)


def reshape(plan: Plan, x: View, shape: Ints) -> View:
    return x.reshaped(shape) or dense(plan, x).strided(shape, dense_strides(shape))


def with_contiguous_rows(plan: Plan, x: View) -> View:
    """`x` with the elements of its last axis side by side."""
    require(x.shape, "a scalar has no rows")
    return x if x.strides[-1] == 1 or x.shape[-1] == 1 else copy(plan, plan.new(x.dtype, x.shape), x)


def pad(
    plan: Plan,
    x: View,
    before: Sequence[int],
    shape: Sequence[int],
    fill: View | None = None,
    order: Sequence[int] | None = None,
) -> View:
    """A new tensor of this shape, which holds `x` from `before` on, and elsewhere `fill` or zeros."""
    require(len(before) == len(shape) == x.rank, "the padding does not fit")
    y = inside = plan.new(x.dtype, tuple(shape), order)
    fill = fill or known(x.dtype, [0], ())
    for axis, (start, size, whole) in enumerate(zip(before, x.shape, shape)):
        require(0 <= start <= whole - size, "the padding is negative")
        for first, count in (0, start), (start + size, whole - start - size):
            if count:
                copy(plan, inside.sliced(axis, first, count), fill)
        inside = inside.sliced(axis, start, size)
    copy(plan, inside, x)
    return y


def concat(plan: Plan, given: Sequence[View], axis: int) -> View:
    inputs = parts_to_join(given)
    require(len({x.rank for x in inputs}) == 1, "the ranks differ")
    largest = max(inputs, key=lambda x: x.size)
    axis, shape = normalize_axis(axis, largest.rank), [*largest.shape]
    shape[axis] = sum([x.shape[axis] for x in inputs])
    y, start = plan.new(largest.dtype, tuple(shape), largest.order if 0 not in largest.strides else None), 0
    for x in inputs:
        part = y.sliced(axis, start, x.shape[axis])
        require(part.shape == x.shape, "the shapes differ in another axis")
        copy(plan, part, x)
        start += x.shape[axis]
    return y
