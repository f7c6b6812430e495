"""Conversions between float32 and 8-bit codes."""

from __future__ import annotations

from ....markers import formula, lowers
from ..byte_products import flip_of
from ..formulas import Formula, Term
from ..loops import dense, loop, new_like
from ..views import checked_axis, known, require
from .typed import cast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import View

_FLOAT32, _UINT8 = 1, 2  # ONNX's codes


def _spread(parameter: View, x: View, axis: int) -> View:
    """A scale or zero point in a shape that broadcasts against `x`."""
    if parameter.size == 1:
        return parameter.strided((), ())
    after = x.rank - 1 - checked_axis(axis, x.rank)
    require(parameter.shape == (x.shape[axis],), "a scale or zero point does not fit")
    return parameter.strided((*parameter.shape, *[1] * after), (*parameter.strides, *[0] * after))


def quantize(plan: Plan, x: View, scale: View, zero: View) -> View:
    y = new_like(plan, zero.dtype, x.shape, [x])
    loop(plan, "quantize", [y, x, scale, zero], flip_of(y))
    return y


@lowers("QuantizeLinear", "com.microsoft.QuantizeLinear", takes="float32 float32 byte", kernels=["quantize"])
class Quantize:
    def __init__(
        self, *, axis: int = 1, block_size: int = 0, output_dtype: int = 0, saturate: int = 1
    ) -> None:
        require(not block_size and output_dtype in (0, _UINT8), "it has blocks, or a dtype of its own")
        self._axis = axis

    def __call__(self, plan: Plan, x: View, scale: View, zero: View | None = None, /) -> View:
        zero = zero or known("uint8", [0], ())
        return quantize(plan, x, _spread(scale, x, self._axis), _spread(zero, x, self._axis))


@lowers(
    "DequantizeLinear",
    "com.microsoft.DequantizeLinear",
    takes="uint8|int8|int32 float32 uint8|int8|int32",
    kernels=["dequantize", "typed", "formula"],
)
class Dequantize:
    def __init__(self, *, axis: int = 1, block_size: int = 0, output_dtype: int = 0) -> None:
        require(not block_size and output_dtype in (0, _FLOAT32), "it has blocks, or a dtype of its own")
        self._axis = axis

    def __call__(self, plan: Plan, x: View, scale: View, zero: View | None = None, /) -> View:
        scale, zero = _spread(scale, x, self._axis), _spread(zero or known(x.dtype, [0]), x, self._axis)
        require(zero.dtype == x.dtype, "the zero point's dtype is not that of the codes")
        if x.dtype == "int32":  # a bias
            scaled = Formula(lambda x, zero, scale: (x - zero) * scale, 3)
            return scaled(plan, cast(plan, x, "float32"), cast(plan, zero, "float32"), scale)
        y = new_like(plan, "float32", x.shape, [x])
        loop(plan, "dequantize", [y, x, scale, zero], flip_of(x))
        return y


@formula("slimrt.RoundToGrid")
def round_to_grid(x: Term, /, *, step: float, low: int, high: int) -> Term:
    return Term("clip", Term("round", x / step), p=low, q=high) * step + 0.0  # a code has no negative zero


@lowers("DynamicQuantizeLinear", kernels=["calibrate", "quantize", "copy"])
def quantize_dynamically(plan: Plan, x: View, /) -> tuple[View, View, View]:
    x, scale, zero = dense(plan, x, x.order), plan.new("float32", ()), plan.new("uint8", ())
    plan.call("calibrate", 1, [scale, zero, x if x.size else None], [x.size])
    return quantize(plan, x, scale, zero), scale, zero
