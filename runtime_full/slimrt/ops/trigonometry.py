"""Circular and hyperbolic functions. Tanh is with the activations."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import formula, op
from ..providers.native.calls.formulas import Term
from .shape_rules import same_shape


@op("Sin", since=7, shape=same_shape)
def sin(x: Tensor, /) -> Tensor:
    return np.sin(x)


@formula("Sin-7", id="native/formula/sine")
def sin_formula(x: Term, /) -> Term:
    return Term("sine", x)


@op("Cos", since=7, shape=same_shape)
def cos(x: Tensor, /) -> Tensor:
    return np.cos(x)


@formula("Cos-7", id="native/formula/cosine")
def cos_formula(x: Term, /) -> Term:
    return Term("sine", x, p=-0.5)


@op("Tan", since=7, shape=same_shape)
def tan(x: Tensor, /) -> Tensor:
    return np.tan(x)


@op("Asin", since=7, shape=same_shape)
def asin(x: Tensor, /) -> Tensor:
    return np.arcsin(x)


@op("Acos", since=7, shape=same_shape)
def acos(x: Tensor, /) -> Tensor:
    return np.arccos(x)


@op("Atan", since=7, shape=same_shape)
def atan(x: Tensor, /) -> Tensor:
    return np.arctan(x)


@op("Sinh", since=9, shape=same_shape)
def sinh(x: Tensor, /) -> Tensor:
    return np.sinh(x)


@op("Cosh", since=9, shape=same_shape)
def cosh(x: Tensor, /) -> Tensor:
    return np.cosh(x)


@op("Asinh", since=9, shape=same_shape)
def asinh(x: Tensor, /) -> Tensor:
    return np.arcsinh(x)


@op("Acosh", since=9, shape=same_shape)
def acosh(x: Tensor, /) -> Tensor:
    return np.arccosh(x)


@op("Atanh", since=9, shape=same_shape)
def atanh(x: Tensor, /) -> Tensor:
    return np.arctanh(x)
