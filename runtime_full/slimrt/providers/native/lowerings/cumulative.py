"""Running totals, and the ops that are made from them: reductions of integers, Range and Trilu."""

from __future__ import annotations

from math import ceil, prod

from ....markers import lowers
from ..formulas import Formula
from ..loops import loop_rows, pad, reshape, with_contiguous_rows
from ..views import MOST_ITEMS, checked_axes, checked_axis, known, parts, require
from .typed import cast, compute, where

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ....graph import Node
    from ..plan import Plan
    from ..views import View

_OPERATIONS = ("float Sum", "float Prod", "Sum", "Prod", "Max", "Min")  # as in accumulate.c


def accumulate(plan: Plan, x: View, operation: str) -> View:
    """Along the last axis. Integers come back as int64."""
    if x.dtype == "float32":
        operation = f"float {operation}"
    else:
        x = cast(plan, x, "int64")
    y = plan.new(x.dtype, x.shape)
    loop_rows(plan, "accumulate", [y, with_contiguous_rows(plan, x)], _OPERATIONS.index(operation), None)
    return y


def swapped_with_last(x: View, axis: int) -> View:
    order = [*range(x.rank)]
    order[checked_axis(axis, x.rank)], order[-1] = order[-1], order[axis]
    return x.permuted(order)


@lowers("CumSum", takes="float32|int32|int64 index", reads=[1], kernels=["accumulate", "typed", "copy"])
def running_sum(plan: Plan, x: View, chosen: View, /, *, exclusive: int = 0, reverse: int = 0) -> View:
    (axis,) = chosen.items()
    rows = swapped_with_last(x, axis)
    size = rows.shape[-1]
    rows = rows.sliced(-1, size - 1, size, -1) if reverse else rows
    if exclusive and size:
        rows = pad(plan, rows.sliced(-1, 0, size - 1), [0] * (x.rank - 1) + [1], rows.shape)
    sums = cast(plan, accumulate(plan, rows, "Sum"), x.dtype)
    return swapped_with_last(sums.sliced(-1, size - 1, size, -1) if reverse else sums, axis)


@lowers(
    "ReduceProd",
    "ReduceSum",
    "ReduceMax",
    "ReduceMin",
    takes="float32|int32|int64 int64",
    reads=[1],
    kernels=["accumulate", "typed", "copy"],
)
class LastRunningTotal:
    def __init__(
        self, *, axes: Sequence[int] = (), keepdims: int = 1, noop_with_empty_axes: int = 0, node: Node
    ) -> None:
        self._operation = node.op.removeprefix("Reduce")
        is_float = node.inputs[0] and node.inputs[0].dtype == "float32"
        require(self._operation == "Prod" or not is_float, "floats have a quicker kernel")
        self._axes, self._keeps_axes, self._none_means_all = axes, keepdims, not noop_with_empty_axes

    def __call__(self, plan: Plan, x: View, chosen: View | None = None, /) -> View:
        axes, every = checked_axes(chosen.items() if chosen else self._axes, x.rank), range(x.rank)
        if not axes and self._none_means_all:
            axes = [*every]
        kept, count = [it for it in every if it not in axes], prod([x.shape[it] for it in axes])
        require(count, "it reduces nothing")
        shape = tuple([x.shape[it] if it in kept else 1 for it in (every if self._keeps_axes else kept)])
        rows = reshape(plan, x.permuted([*kept, *axes]), (prod(shape), count))
        totals = accumulate(plan, rows, self._operation).sliced(1, count - 1, 1)
        return reshape(plan, cast(plan, totals, x.dtype), shape)


def progression(plan: Plan, start: int, count: int, step: int = 1) -> View:
    """A vector of int64."""
    if count <= MOST_ITEMS:
        return known("int64", range(start, start + count * step, step))
    steps = pad(plan, known("int64", [start]), [0], [count], known("int64", [step], ()))
    return accumulate(plan, steps, "Sum")


@lowers(
    "Range", takes="float32|int32|int64", reads=[0, 1, 2], kernels=["accumulate", "typed", "copy", "formula"]
)
def range_(plan: Plan, start: View, limit: View, delta: View, /) -> View:
    (first,), (last,), (step,) = start.items(), limit.items(), delta.items()
    require(step, "delta is 0")
    if start.dtype != "float32":
        return cast(plan, progression(plan, first, max(parts(last - first, step), 0), step), start.dtype)
    counted = cast(plan, progression(plan, 0, max(ceil((last - first) / step), 0)), "float32")
    return Formula(lambda x: x * step + first, 1)(plan, counted)


@lowers("Trilu", takes="any int64", reads=[1], kernels=["accumulate", "typed", "copy", "where"])
def triangle(plan: Plan, x: View, k: View | None = None, /, *, upper: int = 1) -> View:
    (rows, columns), (shift,) = x.shape[-2:], k.items() if k else (0,)
    across = progression(plan, 0, columns)
    diagonal = progression(plan, max(-rows, min(shift, columns)), rows).strided((rows, 1), (1, 1))
    is_kept = compute(plan, "LessOrEqual", *(diagonal, across) if upper else (across, diagonal), dtype="bool")
    return where(plan, is_kept, x, known(x.dtype, [0], ()))
