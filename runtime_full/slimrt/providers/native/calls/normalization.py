"""Calls that normalise each row of a tensor. The rows must be contiguous."""

from __future__ import annotations

from ..views import known
from .loops import loop_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import View


def softmax_rows(plan: Plan, y: View, x: View, *masks: View, scale: float = 1, log: bool = False) -> None:
    """y = softmax(x * scale + mask), with one mask at most. `y` may be `x`."""
    loop_rows(plan, "softmax", [y, x, *masks], log, known("float32", [scale]))


def normalize_rows(plan: Plan, x: View, *weights: View, centres: bool, epsilon: View) -> View:
    """Layer normalisation, or RMS normalisation unless it `centres`. `weights` are a scale and any shift."""
    y = plan.new("float32", x.shape)
    loop_rows(plan, "normalize", [y, x, *weights], centres, epsilon)
    return y
