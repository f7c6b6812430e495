"""Conversions between element types.

Each version of Cast adds target types to the one before, so an older model ships without their code.
"""

from __future__ import annotations

from math import isfinite

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..dtypes import bit_width, from_code
from ..errors import require
from ..markers import folds, lowers, op, shape_rule
from ..providers.native.calls import typed as typed_calls
from ..providers.native.calls.abi import DTYPE
from ..providers.native.calls.halves import cast_with_halves
from ..providers.native.views import ITEM_SIZES
from .folding import fold_elements
from .inference import dims, typed
from .precision import widen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View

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


def spelled(numbers: Sequence[float], are_whole: bool) -> list[str]:
    """As onnxruntime does: eight significant digits, INF and NaN, and booleans as 0 and 1."""
    form = "%d" if are_whole else "%.8g"
    return [(form % number).replace("inf", "INF").replace("nan", "NaN") for number in numbers]


def _to_text(x: Tensor) -> Tensor:
    return np.array(spelled(widen(x).ravel().tolist(), x.dtype.kind in "biu"), object).reshape(x.shape)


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


@shape_rule("shape/cast")
def infer_cast(node: Node) -> None:
    output = typed(node, from_code(node.attributes["to"]) if "to" in node.attributes else 1)
    output.shape = dims(node)


@op("Cast", since=6, shape=infer_cast)
def cast(x: Tensor, /, *, to: int) -> Tensor:
    return _convert(x, numpy_dtype(to))


@op("Cast", since=19, shape=infer_cast)
def cast_saturating(x: Tensor, /, *, to: int, saturate: int = 1) -> Tensor:
    return _convert_narrow(x, numpy_dtype(to), saturate)


@op("Cast", since=24, shape=infer_cast)
def cast_rounding(x: Tensor, /, *, to: int, saturate: int = 1, round_mode: str = "up") -> Tensor:
    return _convert_any(x, numpy_dtype(to), saturate, round_mode)


@op("CastLike", since=15, shape=infer_cast)
def cast_like(x: Tensor, like: Tensor, /) -> Tensor:
    return _convert(x, like.dtype)


@op("CastLike", since=19, shape=infer_cast)
def cast_like_saturating(x: Tensor, like: Tensor, /, *, saturate: int = 1) -> Tensor:
    return _convert_narrow(x, like.dtype, saturate)


@op("CastLike", since=24, shape=infer_cast)
def cast_like_rounding(x: Tensor, like: Tensor, /, *, saturate: int = 1, round_mode: str = "up") -> Tensor:
    return _convert_any(x, like.dtype, saturate, round_mode)


@lowers(
    "Cast-6", "Cast-19", "Cast-24", "CastLike-15", "CastLike-19", "CastLike-24",
    id="native/lowers/Cast",
    takes="plain",
    needs=["c/typed"],
)  # fmt: skip
class CastLowering:
    def __init__(self, *, to: int = 0, saturate: int = 1, round_mode: str = "up", node: Node) -> None:
        self._dtype = from_code(to) if node.op == "Cast" else ""
        require(node.op != "Cast" or self._dtype in DTYPE, f"it casts to {self._dtype}")

    def __call__(self, plan: Plan, x: View, like: View | None = None, /) -> View:
        return typed_calls.cast(plan, x, like.dtype if like else self._dtype)


@lowers(
    "Cast-6", "Cast-19", "Cast-24", "CastLike-15", "CastLike-19", "CastLike-24",
    id="native/lowers/HalfCast",
    takes="any",
    needs=["c/halves", "c/typed"],
    priority=1,
)  # fmt: skip
class HalfCastLowering:
    def __init__(self, *, to: int = 0, saturate: int = 1, round_mode: str = "up", node: Node) -> None:
        dtypes = [value and value.dtype for value in node.inputs] + ([from_code(to)] if to else [])
        self._dtype = str(dtypes[-1])
        require("float16" in dtypes and {*dtypes} <= {"float16", *DTYPE}, "it is no cast of float16")

    def __call__(self, plan: Plan, x: View, like: View | None = None, /) -> View:
        return cast_with_halves(plan, x, self._dtype)


def _truncate(number: float) -> int:
    if isinstance(number, int):
        return number
    require(isfinite(number), "an integer cannot hold NaN or infinity")
    return int(number)


@folds("Cast-6", "Cast-19", "Cast-24", id="native/folds/FoldCast")
class CastFold:
    def __init__(self, *, to: int, saturate: int = 1, round_mode: str = "up") -> None:
        self._dtype = from_code(to)
        require(self._dtype in ITEM_SIZES, f"it casts to {self._dtype}")
        self._convert = bool if self._dtype == "bool" else float if "float" in self._dtype else _truncate

    def __call__(self, plan: Plan, x: View, /) -> View:
        return fold_elements(self._convert, self._dtype, x)


@op("BitCast", since=26, shape=infer_cast)
def bit_cast(x: Tensor, /, *, to: int) -> Tensor:
    dtype = numpy_dtype(to)
    if "O" in (x.dtype.kind, dtype.kind) or bit_width(x.dtype.name) != bit_width(dtype.name):
        raise ValueError(f"{x.dtype} and {dtype} are not numbers of the same width")
    return x.view(dtype)
