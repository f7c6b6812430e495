"""The error function, which numpy lacks, and the activations built on it."""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .activations import gated, over_one_plus_exp
from .precision import narrow, widen

# erf(x) is x * P(x**2) / Q(x**2) to a relative 6e-7 in float32. The coefficients, highest power first, are
# a minimax fit on [0, 3.9]; Q's leading 1 is left out. The quotient first rounds to 1 at the limit.
_NUMERATOR = (17.091677, 478.03607, 3809.8464, 17673.201, 64230.812)
_DENOMINATOR = (120.444496, 1388.051, 9231.877, 34636.363, 56923.09)
_LIMIT = 3.6200695
_BLOCK = 1 << 15


def _erf_single(x: Tensor) -> Tensor:
    """Twenty passes of plain arithmetic, on blocks that stay in the cache, beat fewer that end in np.tanh."""
    result = np.empty_like(x, np.float32)
    x.clip(-_LIMIT, _LIMIT, out=result)
    flat = result.ravel("K")  # a view, in whatever order x lies in memory
    for start in range(0, flat.size, _BLOCK):
        block = flat[start : start + _BLOCK]
        square = block * block
        block *= _horner(square * _NUMERATOR[0], square, _NUMERATOR[1:])
        block /= _horner((square + _DENOMINATOR[0]) * square, square, _DENOMINATOR[1:])
    return result


def _horner(y: Tensor, x: Tensor, coefficients: tuple[float, ...]) -> Tensor:
    """Carry on Horner's rule in place, from a `y` that has just been multiplied by x."""
    for coefficient in coefficients[:-1]:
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


@op("Erf", since=9)
def erf(x: Tensor, /) -> Tensor:
    return _erf_double(x) if x.dtype == np.float64 else narrow(_erf_single(widen(x)), x)


@op("Gelu", since=20)
def gelu(x: Tensor, /, *, approximate: str = "none") -> Tensor:
    wide = widen(x)
    if approximate == "none":
        y = erf(narrow(wide * 0.5**0.5, wide))
        y += 1
        y *= 0.5
        y *= wide
    elif approximate == "tanh":
        # (1 + tanh(p)) / 2 is 1 / (1 + e**(-2 * p)), and numpy's exp is the quicker.
        scale = -((8 / math.pi) ** 0.5)
        y = wide * wide
        y *= scale * 0.044715
        y += scale
        y *= wide
        y = over_one_plus_exp(wide, y)
    else:
        raise ValueError(f"approximate must be none or tanh, not {approximate!r}")
    return narrow(y, x)


@op("GeGLU", since=29)
def geglu(gate: Tensor, value: Tensor, /, *, approximate: str = "none") -> Tensor:
    return gated(gelu(widen(gate), approximate=approximate), value)
