"""Element-wise arithmetic and the functions of `math`."""

from __future__ import annotations

from functools import reduce
from typing import Any

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen


@op("Add", since=7)
def add(a: Tensor, b: Tensor, /) -> Tensor:
    return a + b


@op("Sub", since=7)
def sub(a: Tensor, b: Tensor, /) -> Tensor:
    return a - b


@op("Mul", since=7)
def mul(a: Tensor, b: Tensor, /) -> Tensor:
    return a * b


def _check_divisor(divisor: Tensor) -> None:
    if divisor.dtype.kind in "iu" and not divisor.all():
        raise ValueError("integer division by zero")


@op("Div", since=7)
def div(a: Tensor, b: Tensor, /) -> Tensor:
    if a.dtype.kind not in "iu":
        return a / b
    _check_divisor(b)
    # ONNX truncates and numpy floors; they agree once the division is exact.
    return (a - np.fmod(a, b)) // b


@op("Mod", since=10)
def mod(a: Tensor, b: Tensor, /, *, fmod: int = 0) -> Tensor:
    _check_divisor(b)
    return np.fmod(a, b) if fmod else a % b


@op("Pow", since=7)
def power(base: Tensor, exponent: Tensor, /) -> Tensor:
    """The two dtypes may differ, and the result has the base's."""
    x = widen(base)
    # numpy's general power is tens of times slower than these.
    match exponent.item() if exponent.size == 1 and exponent.ndim <= x.ndim else None:
        case 2:
            y = x * x
        case 3:
            y = x * x * x
        case 0.5 if x.dtype.kind == "f":
            y = np.sqrt(x)
        case _ if x.dtype.kind == "f":
            y = np.power(x, exponent.astype(x.dtype))
        case _ if exponent.dtype.kind in "iu" and (exponent >= 0).all():
            y = np.power(x, exponent.astype(x.dtype))  # exact past 2**53
        case _:
            y = np.power(x, exponent, dtype=np.float64)
    return narrow(y, base)


@op("Max", since=6)
def maximum(first: Tensor, /, *others: Tensor) -> Tensor:
    return reduce(np.maximum, others, first)


@op("Min", since=6)
def minimum(first: Tensor, /, *others: Tensor) -> Tensor:
    return reduce(np.minimum, others, first)


@op("Sum", since=6)
def total(first: Tensor, /, *others: Tensor) -> Tensor:
    return narrow(sum(map(widen, others), widen(first)), first)


@op("Mean", since=6)
def mean(first: Tensor, /, *others: Tensor) -> Tensor:
    return narrow(total(widen(first), *others) / (1 + len(others)), first)


@op("Clip", since=11)
def clip(x: Tensor, low: Tensor | None = None, high: Tensor | None = None, /) -> Tensor:
    """Where the bounds cross, the upper one wins. Exporters also write bounds of shape [1]."""
    bounds: list[Any] = [bound if bound is None else widen(bound).reshape(()) for bound in (low, high)]
    return x if low is None and high is None else narrow(widen(x).clip(*bounds), x)


@op("Clip", since=6)
def clip_fixed(
    x: Tensor, /, *, min: float = -3.4028234663852886e38, max: float = 3.4028234663852886e38
) -> Tensor:
    return narrow(widen(x).clip(min, max), x)


@op("Neg", since=6)
def neg(x: Tensor, /) -> Tensor:
    return -x


@op("Abs", since=6)
def absolute(x: Tensor, /) -> Tensor:
    return np.abs(x)


@op("Sign", since=9)
def sign(x: Tensor, /) -> Tensor:
    return np.sign(x)


@op("Reciprocal", since=6)
def reciprocal(x: Tensor, /) -> Tensor:
    return np.reciprocal(x)


@op("Floor", since=6)
def floor(x: Tensor, /) -> Tensor:
    return np.floor(x)


@op("Ceil", since=6)
def ceil(x: Tensor, /) -> Tensor:
    return np.ceil(x)


@op("Round", since=11)
def round_to_even(x: Tensor, /) -> Tensor:
    return np.rint(x)


@op("Sqrt", since=6)
def sqrt(x: Tensor, /) -> Tensor:
    return np.sqrt(x)


@op("Exp", since=6)
def exp(x: Tensor, /) -> Tensor:
    return np.exp(x)


@op("Expm1", since=29)
def expm1(x: Tensor, /) -> Tensor:
    return np.expm1(x)


@op("Log", since=6)
def log(x: Tensor, /) -> Tensor:
    return np.log(x)


@op("Log1p", since=29)
def log1p(x: Tensor, /) -> Tensor:
    return np.log1p(x)
