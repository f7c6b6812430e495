"""Activation functions.

The common ones allocate their result once and then work in place. `np.asarray` around the first
step keeps that possible at rank 0, where numpy's arithmetic gives a scalar.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen


@op("Relu", since=6)
def relu(x: Tensor, /) -> Tensor:
    # Against a scalar, clip's loop is several times faster than maximum's, but it is slower to start.
    if x.size > 4096 and x.dtype == np.float32:
        return x.clip(0, np.inf)
    return np.maximum(x, x.dtype.type(0))


@op("LeakyRelu", since=6)
def leaky_relu(x: Tensor, /, *, alpha: float = 0.01) -> Tensor:
    wide = widen(x)
    y = np.asarray(wide * alpha)
    # The answer is always the larger or always the smaller of the two, which spares a slow np.where.
    return narrow((np.fmax if alpha <= 1 else np.fmin)(wide, y, out=y), x)


@op("PRelu", since=7)
def prelu(x: Tensor, slope: Tensor, /) -> Tensor:
    y = np.minimum(x, x.dtype.type(0)) * slope
    y += relu(x)
    return y


@op("ThresholdedRelu", since=10)
def thresholded_relu(x: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    return np.where(widen(x) > alpha, x, x.dtype.type(0))


@op("Shrink", since=9)
def shrink(x: Tensor, /, *, bias: float = 0.0, lambd: float = 0.5) -> Tensor:
    wide = widen(x)
    return narrow(np.where(wide < -lambd, wide + bias, np.where(wide > lambd, wide - bias, 0)), x)


@op("Elu", since=6)
def elu(x: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    wide = widen(x)
    y = np.expm1(np.minimum(wide, 0))
    y *= alpha
    y += relu(wide)
    return narrow(y, x)


@op("Selu", since=6)
def selu(x: Tensor, /, *, alpha: float = 1.6732631921768188, gamma: float = 1.0507010221481323) -> Tensor:
    return narrow(gamma * elu(widen(x), alpha=alpha), x)


@op("Celu", since=12)
def celu(x: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    wide = widen(x)
    return narrow(relu(wide) + np.minimum(alpha * np.expm1(wide / alpha), 0), x)


@op("Tanh", since=6)
def tanh(x: Tensor, /) -> Tensor:
    return narrow(np.tanh(widen(x)), x)


def over_one_plus_exp(numerator: Tensor | float, exponent: Tensor) -> Tensor:
    """numerator / (1 + e**exponent), written over `exponent`. An overflow gives the right limit, 0."""
    y = np.asarray(exponent)
    np.exp(y, out=y)
    y += 1
    return np.divide(numerator, y, out=y)


def logistic(x: Tensor) -> Tensor:
    return over_one_plus_exp(1, -x)


@op("Sigmoid", since=6)
def sigmoid(x: Tensor, /) -> Tensor:
    return narrow(logistic(widen(x)), x)


@op("Swish", since=24)
def swish(x: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    wide = widen(x)
    return narrow(over_one_plus_exp(wide, wide * -alpha), x)


def gated(gate: Tensor, value: Tensor) -> Tensor:
    """The last step of a gated linear unit, whose two inputs do not broadcast."""
    if gate.shape != value.shape:
        raise ValueError(f"the gate has shape {list(gate.shape)}, but the value has {list(value.shape)}")
    return narrow(gate * widen(value), value)


@op("SwiGLU", since=28)
def swiglu(gate: Tensor, value: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    return gated(swish(widen(gate), alpha=alpha), value)


@op("HardSigmoid", since=6)
def hard_sigmoid(x: Tensor, /, *, alpha: float = 0.2, beta: float = 0.5) -> Tensor:
    y = np.asarray(widen(x) * alpha)
    y += beta
    return narrow(y.clip(0, 1, out=y), x)


@op("HardSwish", since=14)
def hard_swish(x: Tensor, /) -> Tensor:
    wide = widen(x)
    y = hard_sigmoid(wide, alpha=1 / 6)
    y *= wide
    return narrow(y, x)


@op("Softplus", since=1)
def softplus(x: Tensor, /) -> Tensor:
    """max(x, 0) + log(1 + e**-|x|), which cannot overflow. np.logaddexp is the same, but not vectorised."""
    wide = widen(x)
    y = np.log1p(np.exp(-np.abs(wide)))
    y += relu(wide)
    return narrow(y, x)


@op("Mish", since=18)
def mish(x: Tensor, /) -> Tensor:
    """With e = exp(x), tanh(log(1 + e)) is n / (n + 2) for n = e * (e + 2). Past x = 20 that is 1."""
    wide = widen(x)
    n = np.exp(wide.clip(-np.inf, 20))
    n *= n + 2
    n /= n + 2
    n *= wide
    return narrow(n, x)


@op("Softsign", since=1)
def softsign(x: Tensor, /) -> Tensor:
    wide = widen(x)
    return narrow(wide / (1 + np.abs(wide)), x)
