"""The error function, which numpy lacks, and the activations built on it."""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Tensor
from ..errors import Declined
from ..markers import formula, op
from ..providers.native.calls.formulas import Term
from .activations import gated, infer_gated, over_one_plus_exp
from .precision import narrow, widen
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..providers.native.calls.formulas import Operand

# Coefficients are minimax fits, highest power first.
# erf(x) is x * P(x**2) / Q(x**2) to a relative 7e-7. In float32 that first reaches 1 at the limit.
_ERF_P = (17.091677, 478.03607, 3809.8464, 17673.201, 64230.812)
_ERF_Q = (1, 120.444496, 1388.051, 9231.877, 34636.363, 56923.09)
_ERF_LIMIT = 3.6200695
# Both forms of Gelu are x / (1 + e**(x * P(x**2))), which unlike 1 + erf does not cancel in the left tail.
# The first is within 3e-8 * x of the exact form; the second is the tanh form rearranged.
_GELU_P = (-3.5123462e-09, 2.6452685e-07, -7.9294905e-06, 0.0001106124, 6.518993e-05, -0.07266617, -1.5957699)
_GELU_TANH_P = (-0.07135481627260025, -1.5957691216057308)
_BLOCK = 1 << 15


def _blocks(fresh: Tensor) -> Iterator[Tensor]:
    """Views that cover a new array, each small enough to stay in the cache for a polynomial's many passes."""
    flat = fresh.ravel("K")
    return (flat[start : start + _BLOCK] for start in range(0, flat.size, _BLOCK))


def _polynomial(x: Tensor, coefficients: Sequence[float]) -> Tensor:
    y = x * coefficients[0]
    for coefficient in coefficients[1:-1]:
        y += coefficient
        y *= x
    y += coefficients[-1]
    return y


def _erf_double(x: Tensor) -> Tensor:
    """math.erf at the nearest 32nd, plus a three-point Gauss-Legendre integral from there to x."""
    x = x.clip(-6, 6)
    knots = np.rint(x * 32)
    table = np.array([math.erf(knot / 32) for knot in range(-192, 193)])
    half = (x - knots / 32) / 2
    rule = (5, 1 - 0.6**0.5), (8, 1), (5, 1 + 0.6**0.5)
    area = half * sum(weight * np.exp(-np.square(x - half * point)) for weight, point in rule)
    return table.take(knots.astype(np.intp) + 192, mode="clip") + area * (2 / 9 / math.pi**0.5)


@op("Erf", since=9, shape=same_shape)
def erf(x: Tensor, /) -> Tensor:
    if x.dtype == np.float64:
        return _erf_double(x)
    y = np.empty_like(x, np.float32)
    widen(x).clip(-_ERF_LIMIT, _ERF_LIMIT, out=y)
    for block in _blocks(y):
        square = block * block
        block *= _polynomial(square, _ERF_P)
        block /= _polynomial(square, _ERF_Q)
    return narrow(y, x)


def _is_exact(approximate: str) -> bool:
    if approximate not in ("none", "tanh"):
        raise Declined(f"approximate must be none or tanh, not {approximate!r}")
    return approximate == "none"


@op("Gelu", since=20, shape=same_shape)
def gelu(x: Tensor, /, *, approximate: str = "none") -> Tensor:
    is_exact = _is_exact(approximate)
    if is_exact and x.dtype == np.float64:
        return narrow(x / 2 * (1 + _erf_double(x * 0.5**0.5)), x)
    y = x.astype(np.float64 if x.dtype == np.float64 else np.float32)
    for block in _blocks(y):
        exponent = _polynomial(block * block, _GELU_P if is_exact else _GELU_TANH_P)
        exponent *= block
        block[:] = over_one_plus_exp(block, exponent)
    return narrow(y, x)


@formula("Gelu-20", "com.microsoft.Gelu-1", "com.microsoft.BiasGelu-1", id="native/formula/gelu")
def gelu_formula(x: Term, bias: Operand | None = None, /, *, approximate: str = "none") -> Term:
    return Term("gelu" if _is_exact(approximate) else "fast_gelu", x if bias is None else x + bias)


@formula("com.microsoft.FastGelu-1", id="native/formula/fast_gelu")
def fast_gelu_formula(x: Term, bias: Operand | None = None, /) -> Term:
    return gelu_formula(x, bias, approximate="tanh")


@op("GeGLU", since=29, shape=infer_gated)
def geglu(gate: Tensor, value: Tensor, /, *, approximate: str = "none") -> Tensor:
    return gated(gelu(widen(gate), approximate=approximate), value)
