"""The call that steps an RNN, a GRU or an LSTM through its sequences."""

from __future__ import annotations

from ....engine.geometry import ceil_div
from .abi import CELL, RECUR_TILE_ROWS, RECURRENCE
from .loops import dense

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..plan import Plan
    from ..views import View

_MAX_TASK_ROWS = 24


def recur(
    plan: Plan,
    cell: str,
    y: View,
    states: Sequence[View],
    projected: View,
    r: View,
    bias: View | None,
    lengths: View | None,
    *,
    reverse: bool,
) -> None:
    """Fill `y` and update the states, h and for an LSTM c. `RECURRENCE` has the operands' shapes."""
    (steps, directions, batch, size), (_, gates, panels, _, width) = y.shape, r.shape
    if not batch * size:
        return
    tiles = ceil_div(batch, RECUR_TILE_ROWS * ceil_div(plan.threads, directions))
    task_rows = min(batch, _MAX_TASK_ROWS, tiles * RECUR_TILE_ROWS)
    views = RECURRENCE.pointers(
        h=states[0],
        c=states[1] if cell == "lstm" else None,
        y=y if steps else None,  # with no steps, the kernel only checks the lengths
        scratch=plan.new("float32", (plan.threads, gates, task_rows, panels * width)),
        projected=projected if steps else None,
        r=r,
        bias=bias,
        lengths=lengths and dense(plan, lengths),
    )
    numbers = RECURRENCE.numbers(
        cell=CELL.index(cell),
        gates=gates,
        steps=steps,
        directions=directions,
        batch=batch,
        size=size,
        reversed=reverse,
        task_rows=task_rows,
    )
    plan.call("recur", directions * ceil_div(batch, task_rows), views, numbers)
