"""Sums, means, maxima and minima over any axes."""

from __future__ import annotations

from math import prod

from ....markers import lowers
from ..formulas import Formula, Term
from ..loops import TASK_ELEMENTS, dense
from ..views import checked_axes, fixed_axes, merge_axes, parts, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ....graph import Node
    from ..plan import Plan
    from ..views import View

_OPERATIONS = ("Sum", "SumSquare", "Max", "Min")  # as in reduce.c
_LEAST_TASK_COLUMNS = 128


def reduce(plan: Plan, x: View, axes: Sequence[int], operation: str, mean: bool = False) -> View:
    """The reduced axes stay, with size 1."""
    shape = tuple([1 if axis in axes else size for axis, size in enumerate(x.shape)])
    kept = [axis for axis in x.order if axis not in axes]
    reduced = [axis for axis in x.order if axis in axes]
    y = plan.new("float32", shape, [*reduced, *kept])
    if 0 in shape:
        return y
    outer, inner = _merged(x, kept), _merged(x, reduced)
    has_columns = bool(outer) and outer[-1][1] == 1
    if len(inner) > 1 or len(outer) > 3 or not (has_columns or not inner or inner[0][1] == 1):
        x = dense(plan, x, [*kept, *reduced])
        outer, inner, has_columns = _merged(x, kept), _merged(x, reduced), False
    columns = outer.pop()[0] if has_columns else 1
    count, step = inner[0] if inner else (1, 1)
    require(count, "it reduces nothing")
    task_columns = min(columns, _LEAST_TASK_COLUMNS * parts(TASK_ELEMENTS, count * _LEAST_TASK_COLUMNS))
    task_outer, sizes = parts(TASK_ELEMENTS, count * task_columns), [size for size, _ in outer]
    numbers = fixed_axes(3, sizes, [stride for _, stride in outer])
    numbers += (
        count,
        step,
        columns,
        _OPERATIONS.index(operation),
        count if mean else 1,
        task_outer,
        task_columns,
    )
    plan.call("reduce", parts(prod(sizes), task_outer) * parts(columns, task_columns), [y, x], numbers)
    return y


def _merged(x: View, axes: list[int]) -> list[tuple[int, ...]]:
    part = x.permuted(axes)
    return merge_axes(part.shape, [part.strides])


@lowers(
    "ReduceSum",
    "ReduceSumSquare",
    "ReduceL2",
    "ReduceMean",
    "ReduceMax",
    "ReduceMin",
    takes="float32 int64",
    reads=[1],
    kernels=["reduce", "copy", "formula"],
)
class Reduction:
    def __init__(
        self, *, axes: Sequence[int] = (), keepdims: int = 1, noop_with_empty_axes: int = 0, node: Node
    ) -> None:
        self._axes, self._keeps_axes, self._none_means_all = axes, keepdims, not noop_with_empty_axes
        name = node.op.removeprefix("Reduce")
        self._operation, self._is_mean = {"Mean": "Sum", "L2": "SumSquare"}.get(name, name), name == "Mean"
        self._root = Formula(lambda x: Term("sqrt", x), 1) if name == "L2" else None

    def __call__(self, plan: Plan, x: View, chosen: View | None = None, /) -> View:
        axes = checked_axes(chosen.items() if chosen else self._axes, x.rank)
        if not axes and self._none_means_all:
            axes = [*range(x.rank)]
        y = reduce(plan, x, axes, self._operation, self._is_mean)
        y = self._root(plan, y) if self._root else y
        return y if self._keeps_axes else y.permuted([axis for axis in range(x.rank) if axis not in axes])


@lowers("GlobalAveragePool", "GlobalMaxPool", kernels=["reduce", "copy"])
def global_pool(plan: Plan, x: View, /, *, node: Node) -> View:
    require(x.rank > 2, "it has no spatial axes")
    is_mean = node.op == "GlobalAveragePool"
    return reduce(plan, x, range(2, x.rank), "Sum" if is_mean else "Max", is_mean)
