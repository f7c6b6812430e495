"""The error function, which numpy lacks, and the activations built on it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .activations import gated, over_one_plus_exp
from .precision import narrow, widen

if TYPE_CHECKING:
    from collections.abc import Sequence

# erf(x) = tanh(p(x)) to within 6e-8, for the odd polynomial p with these coefficients of x, x**3, ...
# They are a minimax fit on [0, 4.2]. Beyond that p keeps growing, so x needs no clamp.
_ERF = (1.12837971, 0.102765482, -1.84384974e-4, -6.25718203e-4, 8.97119453e-5, -5.98555898e-6, 1.5895064e-7)
_BLOCK = 1 << 15


def _odd_polynomial(x: Tensor, coefficients: Sequence[float]) -> Tensor:
    """Horner's rule takes two passes for each term, so it runs on blocks that stay in the cache."""
    flat = x.ravel()
    result = np.empty_like(flat)
    for start in range(0, flat.size, _BLOCK):
        block, y = flat[start : start + _BLOCK], result[start : start + _BLOCK]
        square = block * block
        np.multiply(square, coefficients[-1], out=y)
        for coefficient in coefficients[-2:0:-1]:
            y += coefficient
            y *= square
        y += coefficients[0]
        y *= block
    return result.reshape(x.shape)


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
    wide = widen(x)
    if wide.dtype != np.float32:
        return narrow(_erf_double(wide.astype(np.float64)), x)
    y = _odd_polynomial(wide, _ERF)
    return narrow(np.tanh(y, out=y), x)


@op("Gelu", since=20)
def gelu(x: Tensor, /, *, approximate: str = "none") -> Tensor:
    """Both forms are x * (1 + tanh(p(x))) / 2, which is x / (1 + e**(-2 * p(x)))."""
    wide = widen(x)
    if approximate == "tanh":
        exponent = [-((8 / math.pi) ** 0.5) * coefficient for coefficient in (1, 0.044715)]
    elif approximate != "none":
        raise ValueError(f"approximate must be none or tanh, not {approximate!r}")
    elif x.dtype == np.float64:
        return x / 2 * (1 + _erf_double(x * 0.5**0.5))
    else:
        exponent = [-2 * coefficient * 0.5 ** (term + 0.5) for term, coefficient in enumerate(_ERF)]
    return narrow(over_one_plus_exp(wide, _odd_polynomial(wide, exponent)), x)


@op("GeGLU", since=29)
def geglu(gate: Tensor, value: Tensor, /, *, approximate: str = "none") -> Tensor:
    return gated(gelu(widen(gate), approximate=approximate), value)
