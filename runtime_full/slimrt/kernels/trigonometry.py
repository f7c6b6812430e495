"""Circular and hyperbolic functions. Tanh is with the activations."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op


@op("Sin", since=7)
def sin(x: Tensor, /) -> Tensor:
    return np.sin(x)


@op("Cos", since=7)
def cos(x: Tensor, /) -> Tensor:
    return np.cos(x)


@op("Tan", since=7)
def tan(x: Tensor, /) -> Tensor:
    return np.tan(x)


@op("Asin", since=7)
def asin(x: Tensor, /) -> Tensor:
    return np.arcsin(x)


@op("Acos", since=7)
def acos(x: Tensor, /) -> Tensor:
    return np.arccos(x)


@op("Atan", since=7)
def atan(x: Tensor, /) -> Tensor:
    return np.arctan(x)


@op("Sinh", since=9)
def sinh(x: Tensor, /) -> Tensor:
    return np.sinh(x)


@op("Cosh", since=9)
def cosh(x: Tensor, /) -> Tensor:
    return np.cosh(x)


@op("Asinh", since=9)
def asinh(x: Tensor, /) -> Tensor:
    return np.arcsinh(x)


@op("Acosh", since=9)
def acosh(x: Tensor, /) -> Tensor:
    return np.arccosh(x)


@op("Atanh", since=9)
def atanh(x: Tensor, /) -> Tensor:
    return np.arctanh(x)
