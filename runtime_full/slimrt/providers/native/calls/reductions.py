"""Calls that reduce an axis, keep running totals along it, or rank its elements."""

from __future__ import annotations

from math import inf, prod

from ....engine.geometry import ceil_div
from ....errors import require
from ..views import filled, fixed_axes, known, merge_axes
from .abi import RANKING, REDUCER, REDUCTION, SCAN
from .loops import TASK_ELEMENTS, dense, loop_rows, pad, with_contiguous_rows
from .typed import cast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..plan import Plan
    from ..views import View

_IDENTITIES = {"Max": -inf, "Min": inf}  # a sum of nothing is 0, and so is a mean, as in onnxruntime
_MIN_TASK_COLUMNS = 128


def reduce(plan: Plan, x: View, axes: Sequence[int], operation: str, mean: bool = False) -> View:
    """The reduced axes stay, with size 1."""
    shape = tuple([1 if axis in axes else size for axis, size in enumerate(x.shape)])
    if 0 in x.shape:
        return filled("float32", _IDENTITIES.get(operation, 0), shape)
    kept = [axis for axis in x.order if axis not in axes]
    reduced = [axis for axis in x.order if axis in axes]
    y = plan.new("float32", shape, [*reduced, *kept])
    outer, inner = _merged(x, kept), _merged(x, reduced)
    has_columns = bool(outer) and outer[-1][1] == 1
    if len(inner) > 1 or len(outer) > 3 or not (has_columns or not inner or inner[0][1] == 1):
        x = dense(plan, x, [*kept, *reduced])
        outer, inner, has_columns = _merged(x, kept), _merged(x, reduced), False
    columns = outer.pop()[0] if has_columns else 1
    count, step = inner[0] if inner else (1, 1)
    task_columns = min(columns, _MIN_TASK_COLUMNS * ceil_div(TASK_ELEMENTS, count * _MIN_TASK_COLUMNS))
    task_outer, sizes = ceil_div(TASK_ELEMENTS, count * task_columns), [size for size, _ in outer]
    numbers = REDUCTION.numbers(
        outer=fixed_axes(3, sizes, [stride for _, stride in outer]),
        reduced=(count, step),
        columns=columns,
        operation=REDUCER.index(operation),
        divisor=count if mean else 1,
        task_outer=task_outer,
        task_columns=task_columns,
    )
    tasks = ceil_div(prod(sizes), task_outer) * ceil_div(columns, task_columns)
    plan.call("reduce", tasks, REDUCTION.pointers(y=y, x=x), numbers)
    return y


def _merged(x: View, axes: list[int]) -> list[tuple[int, ...]]:
    part = x.permuted(axes)
    return merge_axes(part.shape, [part.strides])


def accumulate(plan: Plan, x: View, operation: str) -> View:
    """Along the last axis. Integers come back as int64."""
    if x.dtype == "float32":
        operation = f"Float{operation}"
    else:
        x = cast(plan, x, "int64")
    y = plan.new(x.dtype, x.shape)
    loop_rows(plan, "accumulate", [y, with_contiguous_rows(plan, x)], SCAN.index(operation), None)
    return y


def progression(plan: Plan, start: int, count: int, step: int = 1) -> View:
    """A vector of int64."""
    if count < 2:
        return known("int64", [start] * count)
    steps = pad(plan, known("int64", [start]), [0], [count], known("int64", [step], ()))
    return accumulate(plan, steps, "Sum")


def best_places(plan: Plan, x: View, k: int, largest: int, nan_wins: bool) -> View:
    """The indices of the `k` largest or smallest elements along the last axis."""
    columns, is_float = x.shape[-1], x.dtype == "float32"
    require(0 <= k <= columns, "there are too few elements")
    places = plan.new("int64", (*x.shape[:-1], k))
    if places.size:
        rows, task_rows = places.size // k, ceil_div(TASK_ELEMENTS, columns)
        x = dense(plan, x if is_float else cast(plan, x, "int64"))
        numbers = RANKING.numbers(
            rows=rows,
            task_rows=task_rows,
            columns=columns,
            k=k,
            is_float=is_float,
            largest=largest,
            nan_wins=nan_wins,
        )
        plan.call("rank", ceil_div(rows, task_rows), RANKING.pointers(places=places, x=x), numbers)
    return places
