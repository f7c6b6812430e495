"""Linear quantisation: real = (code - zero point) * scale, for a tensor, an axis or blocks along an axis."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Tensor, numpy_dtype, to_array
from ..dtypes import bit_width
from ..graph import Constant
from ..markers import op, variant
from .precision import narrow, widen

if TYPE_CHECKING:
    from ..graph import Node


def spread(parameter: Tensor, x: Tensor, axis: int, block_size: int = 0) -> Tensor:
    """A scale or zero point as float32, in a shape that broadcasts against `x`."""
    parameter = parameter.astype(np.float32, copy=False)
    if parameter.size == 1:
        return parameter.reshape(())
    size = x.shape[axis]
    axis %= x.ndim
    needed = (*x.shape[:axis], -(-size // block_size), *x.shape[axis + 1 :]) if block_size else (size,)
    if parameter.shape != needed:
        raise ValueError(f"a scale or zero point has shape {parameter.shape}, but the tensor needs {needed}")
    if block_size:
        return parameter.take(np.arange(size) // block_size, axis)
    return parameter.reshape((size,) + (1,) * (x.ndim - 1 - axis))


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
    return steps.clip(low, low + count - 1, out=steps).astype(dtype)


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


@op("QuantizeLinear", since=10)
@op("com.microsoft.QuantizeLinear", since=1)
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


@op("DequantizeLinear", since=10)
@op("com.microsoft.DequantizeLinear", since=1)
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


@variant(quantize, when=has_one_known_scale)
class QuantizePerTensor(_PerTensor):
    def __call__(self, x: Tensor, scale: Tensor, zero_point: Tensor, /) -> Tensor:
        steps = np.asarray(x.astype(np.float32, copy=False) / scale)
        np.rint(steps, out=steps)
        if self.zero_point is not None:
            steps += self.zero_point
        return steps.clip(*self.limits, out=steps).astype(zero_point.dtype)


@variant(dequantize, when=has_one_known_scale)
class DequantizePerTensor(_PerTensor):
    def __call__(self, x: Tensor, scale: Tensor, zero_point: Tensor, /) -> Tensor:
        values = x.astype(np.float32)
        if self.zero_point is not None:
            values -= self.zero_point
        values *= scale
        return values


@op("DynamicQuantizeLinear", since=11)
def dynamic_quantize(x: Tensor, /) -> tuple[Tensor, Tensor, Tensor]:
    """The range always includes zero, so that zero has an exact code."""
    low, high = x.min(initial=0), x.max(initial=0)
    scale = np.asarray((high - low) / np.float32(255) if high > low else 1, np.float32)
    zero_point = np.asarray(np.rint(-low / scale)).astype(np.uint8)
    return to_codes(x / scale, zero_point, zero_point.dtype), scale, zero_point
