"""Ops that rank elements."""

from __future__ import annotations

from ....markers import lowers
from ..loops import TASK_ELEMENTS, dense
from ..views import known, parts, require
from .cumulative import swapped_with_last
from .indexing import gather_elements
from .typed import cast, compute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..plan import Plan
    from ..views import View


def _best_places(plan: Plan, x: View, k: int, largest: int, nan_wins: bool) -> View:
    """Along the last axis."""
    columns, is_float = x.shape[-1], x.dtype == "float32"
    require(0 <= k <= columns, "there are too few elements")
    places = plan.new("int64", (*x.shape[:-1], k))
    if places.size:
        rows, task_rows = places.size // k, parts(TASK_ELEMENTS, columns)
        x = dense(plan, x if is_float else cast(plan, x, "int64"))
        numbers = (rows, task_rows, columns, k, is_float, largest, nan_wins)
        plan.call("rank", parts(rows, task_rows), [places, x], numbers)
    return places


@lowers("ArgMax", "ArgMin", takes="float32|int32|int64", kernels=["rank", "typed", "copy"])
def place_of_extreme(
    plan: Plan, x: View, /, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0, node: Node
) -> View:
    rows = swapped_with_last(x, axis)
    last = rows.shape[-1] - 1
    rows = rows.sliced(-1, last, last + 1, -1) if select_last_index else rows
    places = swapped_with_last(_best_places(plan, rows, 1, node.op == "ArgMax", nan_wins=True), axis)
    places = compute(plan, "Sub", known("int64", [last], ()), places) if select_last_index else places
    return places if keepdims else places.permuted([it for it in range(x.rank) if it != axis % x.rank])


@lowers(
    "TopK",
    takes="float32|int32|int64 int64",
    reads=[1],
    kernels=["rank", "locate", "gather", "typed", "copy"],
)
def top_k(
    plan: Plan,
    x: View,
    count: View | None = None,
    /,
    *,
    axis: int = -1,
    k: int = 0,
    largest: int = 1,
    sorted: int = 1,
) -> tuple[View, View]:
    (k,) = count.items() if count else (k,)
    rows = swapped_with_last(x, axis)
    places = _best_places(plan, rows, k, largest, nan_wins=False)
    values = gather_elements(plan, rows, places, axis=-1)
    return swapped_with_last(values, axis), swapped_with_last(places, axis)
