"""Calls on float64. They are not vectorised, and serve only where there is no numpy."""

from __future__ import annotations

from ..views import broadcast_shape, known
from .abi import DOUBLE_OP, DOUBLE_SCAN
from .formulas import Term, as_term
from .loops import loop, loop_rows, new_like, with_contiguous_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..plan import Plan
    from ..views import View
    from .formulas import Operand


def compute_doubles(plan: Plan, function: Callable[..., Operand], *operands: View) -> View:
    """A formula on float64, with a call for each operation. It may use any of `DOUBLE_OP`."""
    views = {Term("input"): view for view in operands}
    y = _view_of(plan, as_term(function(*views)), views)
    return y.broadcast(broadcast_shape([view.shape for view in operands]))


def _view_of(plan: Plan, term: Term, views: dict[Term, View]) -> View:
    if term.operation == "fill":
        return known("float64", [term.p], ())
    if term not in views:
        sources = [_view_of(plan, operand, views) for operand in term.operands]
        y = views[term] = new_like(plan, "float64", broadcast_shape([x.shape for x in sources]), sources)
        constants = known("float64", [term.p, term.q])
        loop(plan, "doubles", [y, sources[0], sources[-1]], DOUBLE_OP.index(term.operation), constants)
    return views[term]


def accumulate_doubles(plan: Plan, x: View, operation: str) -> View:
    """Running totals along the last axis."""
    y = plan.new("float64", x.shape)
    loop_rows(
        plan, "accumulate_doubles", [y, with_contiguous_rows(plan, x)], DOUBLE_SCAN.index(operation), None
    )
    return y
