"""Linear quantisation: real = (code - zero point) * scale, for a tensor, an axis or blocks along an axis."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor, numpy_dtype, to_array
from ..dtypes import bit_width, from_code
from ..engine.geometry import ceil_div, normalize_axis
from ..errors import Declined, require
from ..graph import Constant
from ..markers import lowers, op, shape_rule, variant
from ..providers.native.calls import quantization
from ..providers.native.calls.formulas import Formula
from ..providers.native.calls.typed import cast
from ..providers.native.views import known
from .inference import dims, typed
from .precision import narrow, widen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import Ints, View

_FLOAT32, _UINT8 = 1, 2  # ONNX's codes


def spread_shape(parameter: Ints, x: Ints, axis: int, block_size: int = 0) -> Ints:
    """The shape that a scale or zero point along `axis` must be given to broadcast against `x`."""
    axis = normalize_axis(axis, len(x))
    needed = (*x[:axis], ceil_div(x[axis], block_size), *x[axis + 1 :]) if block_size else (x[axis],)
    if parameter != needed:
        raise Declined(f"a scale or zero point has shape {parameter}, but the tensor needs {needed}")
    return x if block_size else needed + (1,) * (len(x) - 1 - axis)


def spread(parameter: Tensor, x: Tensor, axis: int, block_size: int = 0) -> Tensor:
    """A scale or zero point as float32, in a shape that broadcasts against `x`."""
    parameter = parameter.astype(np.float32, copy=False)
    if parameter.size == 1:
        return parameter.reshape(())
    shape = spread_shape(parameter.shape, x.shape, axis, block_size)
    if block_size:
        return parameter.take(np.arange(shape[axis]) // block_size, axis)
    return parameter.reshape(shape)


def spread_view(parameter: View, x: View, axis: int) -> View:
    if parameter.size == 1:
        return parameter.strided((), ())
    shape = spread_shape(parameter.shape, x.shape, axis)
    return parameter.strided(shape, parameter.strides + (0,) * (len(shape) - 1))


def centre(codes: Tensor, zero_point: Tensor | None) -> Tensor:
    """`codes - zero_point` in a new float32 array, which is exact for codes of up to 16 bits."""
    values = codes.astype(np.float32)
    if zero_point is not None and np.count_nonzero(zero_point):
        values -= zero_point.astype(np.float32, copy=False)
    return values


def to_codes(steps: Tensor, zero_point: Tensor | None, dtype: np.dtype[Any], saturate: int = 1) -> Tensor:
    """Round multiples of the scale, add the zero point and clamp. This overwrites `steps`."""
    steps = np.asarray(steps)
    # `dtype.name` is slow, so numpy's own integers go without it.
    name = "" if dtype.kind in "iu" else dtype.name
    is_float = name.startswith("float")
    if not is_float:
        np.rint(steps, out=steps)
    if zero_point is not None and np.count_nonzero(zero_point):
        steps += zero_point.astype(np.float32, copy=False)
    if is_float:
        return _to_small_float(steps, dtype, saturate)
    count = 1 << (bit_width(name) if name else 8 * dtype.itemsize)
    low = 0 if (name or dtype.kind)[0] == "u" else -count // 2
    return _clamp(steps, low, low + count - 1).astype(dtype)


def _clamp(steps: Tensor, low: Tensor | int, high: Tensor | int) -> Tensor:
    """In place. Unlike `clip`, it takes NaN to `low`, as onnxruntime does."""
    return np.minimum(np.fmax(steps, low, out=steps), high, out=steps)


def _to_small_float(values: Tensor, dtype: np.dtype[Any], saturate: int) -> Tensor:
    if saturate:
        every = np.arange(1 << bit_width(dtype.name), dtype=np.uint8).view(dtype).astype(np.float32)
        largest = every[np.isfinite(every)].max()
        values = values.clip(-largest, largest)
    return values.astype(dtype)


def requantize(sums: Tensor, factor: Tensor, zero_point: Tensor) -> Tensor:
    """Sums of products as output codes. `factor` is the two input scales over the output's."""
    steps = np.array(sums, np.float32)
    steps *= factor
    return to_codes(steps, zero_point, zero_point.dtype)


def has_one_known_scale(node: Node) -> bool:
    """The form that activations take in QDQ models, where hundreds of nodes each have little to do."""
    match node.constant(1), node.constant(2):
        case Constant("float32", ()), Constant("uint8" | "int8" | "uint16" | "int16", ()):
            return node.attributes.keys() <= {"axis"}
    return False


class _PerTensor:
    def __init__(self, *, axis: int = 1, node: Node) -> None:
        constant = node.constant(2)
        assert constant
        zero_point = to_array(constant)
        self.zero_point = zero_point.astype(np.float32) if zero_point else None
        limits = np.iinfo(zero_point.dtype)
        self.limits = np.array(limits.min, np.float32), np.array(limits.max, np.float32)


@shape_rule("shape/quantize")
def infer_quantize(node: Node) -> None:
    code = node.attributes.get("output_dtype")
    output = typed(node, 2 if len(node.inputs) > 2 else from_code(code) if code else "uint8")
    output.shape = dims(node)


@op("QuantizeLinear", since=10, shape=infer_quantize)
@op("com.microsoft.QuantizeLinear", since=1, shape=infer_quantize)
def quantize(
    x: Tensor,
    scale: Tensor,
    zero_point: Tensor | None = None,
    /,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: int = 0,
    precision: int = 0,
    saturate: int = 1,
) -> Tensor:
    if zero_point is None:
        dtype = numpy_dtype(output_dtype or "uint8")
    else:
        dtype, zero_point = zero_point.dtype, spread(zero_point, x, axis, block_size)
    working = numpy_dtype(precision) if precision else np.float32
    steps = x.astype(working, copy=False) / spread(scale, x, axis, block_size).astype(working, copy=False)
    return to_codes(widen(steps), zero_point, dtype, saturate)


@variant(quantize, id="QuantizePerTensor", when=has_one_known_scale)
class QuantizePerTensor(_PerTensor):
    def __call__(self, x: Tensor, scale: Tensor, zero_point: Tensor, /) -> Tensor:
        steps = np.asarray(x.astype(np.float32, copy=False) / scale)
        np.rint(steps, out=steps)
        if self.zero_point is not None:
            steps += self.zero_point
        return _clamp(steps, *self.limits).astype(zero_point.dtype)


@lowers(
    "QuantizeLinear-10", "com.microsoft.QuantizeLinear-1",
    id="native/lowers/Quantize",
    takes="float32 float32 byte",
    needs=["c/quantize"],
)  # fmt: skip
class QuantizeLowering:
    def __init__(
        self, *, axis: int = 1, block_size: int = 0, output_dtype: int = 0, saturate: int = 1
    ) -> None:
        require(not block_size and output_dtype in (0, _UINT8), "it has blocks, or a dtype of its own")
        self._axis = axis

    def __call__(self, plan: Plan, x: View, scale: View, zero: View | None = None, /) -> View:
        zero = spread_view(zero or known("uint8", [0]), x, self._axis)
        return quantization.quantize(plan, x, spread_view(scale, x, self._axis), zero)


@shape_rule("shape/dequantize")
def infer_dequantize(node: Node) -> None:
    code = node.attributes.get("output_dtype")
    output = typed(node, from_code(code) if code else 1)
    output.shape = dims(node)


@op("DequantizeLinear", since=10, shape=infer_dequantize)
@op("com.microsoft.DequantizeLinear", since=1, shape=infer_dequantize)
def dequantize(
    x: Tensor,
    scale: Tensor,
    zero_point: Tensor | None = None,
    /,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: int = 0,
) -> Tensor:
    values = centre(x, None if zero_point is None else spread(zero_point, x, axis, block_size))
    values *= spread(scale, x, axis, block_size)
    return values.astype(numpy_dtype(output_dtype), copy=False) if output_dtype else narrow(values, scale)


@variant(dequantize, id="DequantizePerTensor", when=has_one_known_scale)
class DequantizePerTensor(_PerTensor):
    def __call__(self, x: Tensor, scale: Tensor, zero_point: Tensor, /) -> Tensor:
        values = x.astype(np.float32)
        if self.zero_point is not None:
            values -= self.zero_point
        values *= scale
        return values


@lowers(
    "DequantizeLinear-10", "com.microsoft.DequantizeLinear-1",
    id="native/lowers/Dequantize",
    takes="uint8|int8|int32 float32 uint8|int8|int32",
    needs=["c/dequantize", "c/typed", "c/formula", "native/dequantized_weights"],
)  # fmt: skip
class DequantizeLowering:
    def __init__(self, *, axis: int = 1, block_size: int = 0, output_dtype: int = 0) -> None:
        require(not block_size and output_dtype in (0, _FLOAT32), "it has blocks, or a dtype of its own")
        self._axis = axis

    def __call__(self, plan: Plan, x: View, scale: View, zero: View | None = None, /) -> View:
        scale, zero = [spread_view(view, x, self._axis) for view in (scale, zero or known(x.dtype, [0]))]
        require(zero.dtype == x.dtype, "the zero point's dtype is not that of the codes")
        if x.dtype == "int32":  # a bias
            scaled = Formula(lambda x, zero, scale: (x - zero) * scale, 3)
            return scaled(plan, cast(plan, x, "float32"), cast(plan, zero, "float32"), scale)
        return quantization.dequantize(plan, x, scale, zero)


@shape_rule("shape/dynamic_quantize")
def infer_dynamic_quantize(node: Node) -> None:
    for output, dtype in zip(node.outputs[1:], ("float32", "uint8")):
        output.dtype, output.shape = dtype, ()
    output = typed(node, "uint8")
    output.shape = dims(node)


@op("DynamicQuantizeLinear", since=11, shape=infer_dynamic_quantize)
def dynamic_quantize(x: Tensor, /) -> tuple[Tensor, Tensor, Tensor]:
    """The range always includes zero, so that zero has an exact code."""
    low, high = x.min(initial=0), x.max(initial=0)
    scale = np.asarray((high - low) / np.float32(255) if high > low else 1, np.float32)
    zero_point = np.asarray(np.rint(-low / scale)).astype(np.uint8)
    return to_codes(x / scale, zero_point, zero_point.dtype), scale, zero_point


@lowers(
    "DynamicQuantizeLinear-11",
    id="native/lowers/quantize_dynamically",
    needs=["c/calibrate", "c/quantize", "c/copy"],
)
def lower_dynamic_quantize(plan: Plan, x: View, /) -> tuple[View, View, View]:
    return quantization.quantize_dynamically(plan, x)
