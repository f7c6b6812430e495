"""Comparisons, logic on booleans and on bits, and selection."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op


@op("Equal", since=7)
def equal(a: Tensor, b: Tensor, /) -> Tensor:
    return np.equal(a, b)


@op("Less", since=7)
def less(a: Tensor, b: Tensor, /) -> Tensor:
    return a < b


@op("LessOrEqual", since=12)
def less_or_equal(a: Tensor, b: Tensor, /) -> Tensor:
    return a <= b


@op("Greater", since=7)
def greater(a: Tensor, b: Tensor, /) -> Tensor:
    return a > b


@op("GreaterOrEqual", since=12)
def greater_or_equal(a: Tensor, b: Tensor, /) -> Tensor:
    return a >= b


@op("And", since=7)
@op("BitwiseAnd", since=18)
def and_(a: Tensor, b: Tensor, /) -> Tensor:
    return a & b


@op("Or", since=7)
@op("BitwiseOr", since=18)
def or_(a: Tensor, b: Tensor, /) -> Tensor:
    return a | b


@op("Xor", since=7)
@op("BitwiseXor", since=18)
def xor(a: Tensor, b: Tensor, /) -> Tensor:
    return a ^ b


@op("Not", since=1)
@op("BitwiseNot", since=18)
def not_(x: Tensor, /) -> Tensor:
    return ~x


@op("BitShift", since=11)
def bit_shift(x: Tensor, places: Tensor, /, *, direction: str) -> Tensor:
    """Like ONNX, numpy shifts every bit out for a count that is negative or past the width."""
    if direction not in ("LEFT", "RIGHT"):
        raise ValueError(f"direction must be LEFT or RIGHT, not {direction!r}")
    return x << places if direction == "LEFT" else x >> places


@op("IsNaN", since=9)
def is_nan(x: Tensor, /) -> Tensor:
    return np.isnan(x)


@op("IsInf", since=10)
def is_inf(x: Tensor, /, *, detect_negative: int = 1, detect_positive: int = 1) -> Tensor:
    return np.isinf(x) & np.where(np.signbit(x), bool(detect_negative), bool(detect_positive))


@op("Where", since=9)
def where(condition: Tensor, if_true: Tensor, if_false: Tensor, /) -> Tensor:
    return np.where(condition, if_true, if_false)
