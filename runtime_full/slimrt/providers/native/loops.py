"""Elementwise calls over any strides, for the kernels built on loops.h, and the copies among them."""

from __future__ import annotations

from math import prod

from .views import ITEM_SIZES, dense_strides, known, merge_axes, parts, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .plan import Plan
    from .views import Ints, View

MOST_OPERANDS = 8  # with the result, as in loops.h
TASK_ELEMENTS = 1 << 14


def loop(plan: Plan, kernel: str, views: Sequence[View], mode: int = 0, table: View | None = None) -> None:
    """Call a kernel for each element of the first view, in its memory's order. The others are broadcast."""
    tasks, numbers = plan.recall(_element_nest, views, mode)
    plan.call(kernel, tasks, _pointers(views, table), numbers)


def loop_rows(plan: Plan, kernel: str, views: Sequence[View], mode: int, table: View | None) -> None:
    """As `loop`, but a task gets whole rows, the last axis, and they must be contiguous in every view."""
    tasks, numbers = plan.recall(_row_nest, views, mode)
    plan.call(kernel, tasks, _pointers(views, table), numbers)


def fuse_loop(plan: Plan, kernel: str, views: Sequence[View], mode: int, table: View) -> bool:
    """Make the loop an epilogue of the last call, whose result is the first view, if their rows can agree."""
    assert plan.unfinished
    if numbers := plan.recall(_epilogue_nest, views, mode, plan.unfinished[1]):
        plan.fuse(kernel, _pointers(views, table), numbers)
    return bool(numbers)


def _element_nest(views: Sequence[View], mode: int) -> tuple[int, list[int]]:
    axes = _merged(views)
    return _nest(views, [(1, *[0] * len(views))] * (2 - len(axes)) + axes, mode)


def _row_nest(views: Sequence[View], mode: int) -> tuple[int, list[int]]:
    *outer, columns = shape = views[0].shape
    strides = [view.broadcast(shape).strides for view in views]
    require(columns == 1 or 0 in shape or all(it[-1] == 1 for it in strides), "a row is not contiguous")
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
    return [*views, *[None] * (MOST_OPERANDS - len(views)), table]


def _nest(
    views: Sequence[View], axes: list[Ints], mode: int, widest: int = TASK_ELEMENTS
) -> tuple[int, list[int]]:
    """The count of tasks, and the numbers of a `nest`."""
    rows, columns = prod([axis[0] for axis in axes[:-1]]), axes[-1][0]
    require(len(views) <= MOST_OPERANDS, "too many operands")
    if not columns:
        return 0, []
    task_rows, task_columns = max(1, TASK_ELEMENTS // columns), min(columns, widest)
    numbers = [mode, len(views), rows, task_rows, task_columns, len(axes)]
    items, unused = [1, *[ITEM_SIZES[view.dtype] for view in views]], [0] * (MOST_OPERANDS - len(views))
    for axis in axes:
        numbers += map(int.__mul__, axis, items)
        numbers += unused
    return parts(rows, task_rows) * parts(columns, task_columns), numbers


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
    y = inside = plan.new(x.dtype, tuple(shape), order)
    fill = fill or known(x.dtype, [0], ())
    for axis, (start, size, whole) in enumerate(zip(before, x.shape, shape, strict=True)):
        require(0 <= start <= whole - size, "the padding is negative")
        for first, count in (0, start), (start + size, whole - start - size):
            if count:
                copy(plan, inside.sliced(axis, first, count), fill)
        inside = inside.sliced(axis, start, size)
    copy(plan, inside, x)
    return y
