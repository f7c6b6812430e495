"""Calls that normalise each row of a tensor. The rows must be contiguous."""

from __future__ import annotations

from .loops import loop_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import View


def softmax_rows(plan: Plan, y: View, x: View, log: bool = False) -> None:
    """`y` may be `x`. For `log`, the lowering must have selected c/softmax/logarithm."""
    loop_rows(plan, "softmax", [y, x], log, None)


def normalize_rows(plan: Plan, x: View, *weights: View, centres: bool, epsilon: View) -> View:
    """Layer normalisation, or RMS normalisation unless it `centres`. `weights` are a scale and any shift."""
    y = plan.new("float32", x.shape)
    loop_rows(plan, "normalize", [y, x, *weights], centres, epsilon)
    return y
