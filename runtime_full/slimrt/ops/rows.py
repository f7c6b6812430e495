"""The axes of a tensor from one axis on as a single row, which is what softmax and the layer norms take."""

from __future__ import annotations

from math import prod

from ..engine.geometry import normalize_axis
from ..providers.native.calls.loops import reshape, with_contiguous_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..providers.native.plan import Plan
    from ..providers.native.views import Ints, View


def rows_shape(shape: Ints, axis: int) -> Ints:
    """The shape with the axes from `axis` on merged into one."""
    axis = normalize_axis(axis, len(shape))
    return *shape[:axis], prod(shape[axis:])


def as_rows(plan: Plan, x: View, axis: int) -> View:
    """`x` with its axes from `axis` on, counted from the front, as one contiguous axis."""
    if axis < x.rank - 1:
        x = reshape(plan, x, rows_shape(x.shape, axis))
    return with_contiguous_rows(plan, x)
