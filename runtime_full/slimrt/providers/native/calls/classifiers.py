"""Calls for the models of tables: categories, distances to support vectors, and their probabilities."""

from __future__ import annotations

from ....engine.geometry import ceil_div
from ....errors import require
from ..views import known
from .abi import COUPLING, DISTANCE_VECTORS, DISTANCING, MARKING, SEARCHING
from .loops import TASK_ELEMENTS, dense
from .typed import cast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..plan import Plan
    from ..views import View

_TASK_ROWS = 64


class Search:
    """Finds integers among keys. Any other is at the position after the last, if that is allowed."""

    def __init__(self, keys: Sequence[int], allows_others: bool = True) -> None:
        require(keys, "it has no keys")
        positions = {key: position for position, key in enumerate(keys)}
        self._keys, self._entries = (known("int64", column) for column in zip(*sorted(positions.items())))
        self._absent = len(keys) if allows_others else -1

    def __call__(self, plan: Plan, x: View) -> View:
        y, x = plan.new("int64", x.shape), dense(plan, cast(plan, x, "int64"))
        pointers = SEARCHING.pointers(y=y, x=x, keys=self._keys, entries=self._entries)
        numbers = SEARCHING.numbers(
            count=y.size, task_count=TASK_ELEMENTS, size=self._keys.size, absent=self._absent
        )
        plan.call("search", ceil_div(y.size, TASK_ELEMENTS), pointers, numbers)
        return y


def one_hot(plan: Plan, positions: View, width: int) -> View:
    """Along a new last axis. A position that is not below the width gives only zeros."""
    y, task_count = plan.new("float32", (*positions.shape, width)), ceil_div(TASK_ELEMENTS, width)
    numbers = MARKING.numbers(count=positions.size, task_count=task_count, width=width)
    pointers = MARKING.pointers(y=y, positions=dense(plan, positions))
    plan.call("one_hot", ceil_div(positions.size, task_count), pointers, numbers)
    return y


def distances(plan: Plan, x: View, w: View, columns: int) -> View:
    """Squared, from each row of x to each column of w, which is packed in panels of DISTANCE_VECTORS."""
    (rows, depth), width = x.shape, DISTANCE_VECTORS * plan.library.lanes
    require(w.shape == (ceil_div(columns, width), depth, width), "the points differ in length")
    y = plan.new("float32", (rows, columns))
    numbers = DISTANCING.numbers(rows=rows, task_rows=_TASK_ROWS, depth=depth, columns=columns)
    plan.call(
        "distances", ceil_div(rows, _TASK_ROWS), DISTANCING.pointers(y=y, x=dense(plan, x), w=w), numbers
    )
    return y


def couple(plan: Plan, wins: View, classes: int) -> View:
    """Probabilities of classes, from those of the first class in each pair."""
    rows, pairs = wins.shape
    require(2 * pairs == classes * (classes - 1) and classes < 1 << 15, "the pairs do not fit the classes")
    y, scratch = (
        plan.new("float32", (rows, classes)),
        plan.new("float32", (plan.threads, classes + 1, classes)),
    )
    pointers = COUPLING.pointers(y=y, scratch=scratch, wins=dense(plan, wins))
    numbers = COUPLING.numbers(rows=rows, task_rows=_TASK_ROWS, classes=classes)
    plan.call("couple", ceil_div(rows, _TASK_ROWS), pointers, numbers)
    return y
