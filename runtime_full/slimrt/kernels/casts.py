"""Conversions between element types.

Each version of Cast adds target types to the one before, so an older model ships without their code.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..dtypes import bit_width
from ..markers import op
from .precision import widen

# The largest finite value of each float8 type that has a sign.
_FLOAT8_LIMITS = {
    "float8_e4m3fn": 448,
    "float8_e4m3fnuz": 240,
    "float8_e5m2": 57344,
    "float8_e5m2fnuz": 57344,
}


def _from_text(texts: Tensor, dtype: np.dtype[Any]) -> Tensor:
    """Parse into a wide type. Whole numbers avoid float64, which would round those past 2**53."""
    try:
        return texts.astype(dtype if dtype.kind in "iu" and dtype.itemsize == 8 else np.float64)
    except ValueError:
        return texts.astype(np.float64)


def _to_text(x: Tensor) -> Tensor:
    """Spelled as onnxruntime does: eight significant digits, INF and NaN, and booleans as 0 and 1."""
    form = "%d" if x.dtype.kind in "biu" else "%.8g"
    texts = [(form % item).replace("inf", "INF").replace("nan", "NaN") for item in widen(x).ravel().tolist()]
    return np.array(texts, object).reshape(x.shape)


def _convert(x: Tensor, dtype: np.dtype[Any]) -> Tensor:
    if x.dtype == dtype:
        return x
    if dtype.kind == "O":
        return _to_text(x)
    return (_from_text(x, dtype) if x.dtype.kind == "O" else x).astype(dtype)


def _convert_narrow(x: Tensor, dtype: np.dtype[Any], saturate: int) -> Tensor:
    """As `_convert`, with the types of 8 bits and fewer that ml_dtypes adds to numpy."""
    if dtype.isbuiltin == 1 or x.dtype == dtype:
        return _convert(x, dtype)
    # ml_dtypes cannot cast between every pair of its own types.
    x = _from_text(x, dtype) if x.dtype.kind == "O" else widen(x)
    if saturate and (limit := _FLOAT8_LIMITS.get(dtype.name)):
        x = x.astype(np.result_type(x.dtype, np.float32)).clip(-limit, limit)
    return x.astype(dtype)


def _to_power_of_two(x: Tensor, dtype: np.dtype[Any], saturate: int, round_mode: str) -> Tensor:
    """float8e8m0 is a bare exponent: the byte b stands for 2**(b - 127), and 255 for NaN."""
    # frexp's fractions are in [0.5, 1). These are the smallest that round to the power above.
    thresholds = {"up": np.nextafter(0.5, 1), "nearest": 0.75, "down": 1}
    if round_mode not in thresholds:
        raise ValueError(f"round_mode must be up, down or nearest, not {round_mode!r}")
    size = np.abs(x.astype(np.float64))
    clamped = size.clip(2.0**-127, 2.0**127)
    fraction, exponent = np.frexp(clamped)
    is_nan = np.isnan(size) if saturate else clamped != size
    return (
        np.where(is_nan, 255, exponent + 126 + (fraction >= thresholds[round_mode])).astype("u1").view(dtype)
    )


def _convert_any(x: Tensor, dtype: np.dtype[Any], saturate: int, round_mode: str) -> Tensor:
    if dtype.isbuiltin != 1 and dtype.name == "float8_e8m0fnu":
        return _to_power_of_two(x, dtype, saturate, round_mode)
    return _convert_narrow(x, dtype, saturate)


@op("Cast", since=6)
def cast(x: Tensor, /, *, to: int) -> Tensor:
    return _convert(x, numpy_dtype(to))


@op("Cast", since=19)
def cast_saturating(x: Tensor, /, *, to: int, saturate: int = 1) -> Tensor:
    return _convert_narrow(x, numpy_dtype(to), saturate)


@op("Cast", since=24)
def cast_rounding(x: Tensor, /, *, to: int, saturate: int = 1, round_mode: str = "up") -> Tensor:
    return _convert_any(x, numpy_dtype(to), saturate, round_mode)


@op("CastLike", since=15)
def cast_like(x: Tensor, like: Tensor, /) -> Tensor:
    return _convert(x, like.dtype)


@op("CastLike", since=19)
def cast_like_saturating(x: Tensor, like: Tensor, /, *, saturate: int = 1) -> Tensor:
    return _convert_narrow(x, like.dtype, saturate)


@op("CastLike", since=24)
def cast_like_rounding(x: Tensor, like: Tensor, /, *, saturate: int = 1, round_mode: str = "up") -> Tensor:
    return _convert_any(x, like.dtype, saturate, round_mode)


@op("BitCast", since=26)
def bit_cast(x: Tensor, /, *, to: int) -> Tensor:
    dtype = numpy_dtype(to)
    if "O" in (x.dtype.kind, dtype.kind) or bit_width(x.dtype.name) != bit_width(dtype.name):
        raise ValueError(f"{x.dtype} and {dtype} are not numbers of the same width")
    return x.view(dtype)
