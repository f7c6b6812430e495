"""Calls that make 8-bit codes of floats or of other codes, and floats of codes. Parameters are broadcast."""

from __future__ import annotations

from ....errors import require
from ..views import broadcast_shape, known, merge_axes, only_item
from .abi import BYTE_COMBINATION, CALIBRATION
from .byte_panels import flip_of
from .loops import dense, loop, new_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import View
    from .byte_products import Codes


def quantize(plan: Plan, x: View, scale: View, zero: View) -> View:
    y = new_like(plan, zero.dtype, x.shape, [x])
    loop(plan, "quantize", [y, x, scale, zero], flip_of(y))
    return y


def dequantize(plan: Plan, x: View, scale: View, zero: View) -> View:
    y = new_like(plan, "float32", x.shape, [x])
    loop(plan, "dequantize", [y, x, scale, zero], flip_of(x))
    return y


def quantize_dynamically(plan: Plan, x: View) -> tuple[View, View, View]:
    """The codes, and the scale and zero point that span the range of `x`."""
    x, scale, zero = dense(plan, x, x.order), plan.new("float32", ()), plan.new("uint8", ())
    views = CALIBRATION.pointers(scale=scale, zero=zero, x=x if x.size else None)
    plan.call("calibrate", 1, views, CALIBRATION.numbers(count=x.size))
    return quantize(plan, x, scale, zero), scale, zero


def look_up(plan: Plan, x: View, table: View) -> View:
    """`table` has an entry for each byte, in their unsigned order."""
    require(table.shape == (256,), "a table must have 256 entries")
    order, y = x.order, plan.new(table.dtype, x.shape, x.order)
    loop(plan, "byte_lookup", [y, dense(plan, x, order)], table=dense(plan, table))
    return y


def combine(plan: Plan, a: Codes, b: Codes, scale: View, zero: View | None, is_product: bool) -> View:
    """Codes for the sum or the product of two tensors. Scales and zero points are read while planning."""
    require(a.view.dtype == b.view.dtype == (zero or a.view).dtype, "the codes differ in sign")
    assert a.scale and b.scale
    shape, flip = broadcast_shape([a.view.shape, b.view.shape]), flip_of(a.view)
    y = new_like(plan, a.view.dtype, shape, [a.view, b.view])
    a_zero, b_zero, y_zero = [flip + (only_item(view) if view else 0) for view in (a.zero, b.zero, zero)]
    record = BYTE_COMBINATION.pack(
        a_scale=only_item(a.scale),
        b_scale=only_item(b.scale),
        y_scale=only_item(scale),
        a_zero=a_zero,
        b_zero=b_zero,
        y_zero=y_zero,
        flip=flip,
    )
    sides = [_along_rows(plan, side.view.broadcast(shape), y.order) for side in (a, b)]
    loop(plan, "byte_combine", [y, *sides], is_product, known("uint8", record))
    return y


def _along_rows(plan: Plan, x: View, order: list[int]) -> View:
    """`x` with a step of 0 or 1 along the innermost axis of that order."""
    ordered = x.permuted(order)
    axes = merge_axes(ordered.shape, [ordered.strides])
    return x if not axes or axes[-1][1] in (0, 1) else dense(plan, x, order)
