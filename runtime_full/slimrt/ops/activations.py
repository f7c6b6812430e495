"""Activation functions.

The common ones allocate their result once and then work in place. `np.asarray` around the first
step keeps that possible at rank 0, where numpy's arithmetic gives a scalar.
"""

from __future__ import annotations

from math import inf

import numpy as np

from ..arrays import Tensor
from ..errors import Declined
from ..markers import formula, op, shape_rule
from ..providers.native.calls.formulas import Term
from .inference import dims, typed
from .precision import narrow, widen
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..graph import Node
    from ..providers.native.calls.formulas import Operand

_SELU_ALPHA, _SELU_GAMMA = 1.6732631921768188, 1.0507010221481323


@op("Relu", since=6, shape=same_shape)
def relu(x: Tensor, /) -> Tensor:
    # Against a scalar, clip's loop is several times faster than maximum's, but it is slower to start.
    if x.size > 4096 and x.dtype == np.float32:
        return x.clip(0, inf)
    return np.maximum(x.dtype.type(0), x)


@formula("Relu-6", id="native/formula/relu")
def relu_formula(x: Term, /) -> Term:
    return Term("clip", x, p=0, q=inf)


@op("LeakyRelu", since=6, shape=same_shape)
def leaky_relu(x: Tensor, /, *, alpha: float = 0.01) -> Tensor:
    wide = widen(x)
    y = np.asarray(wide * alpha)
    if alpha <= 0:
        return narrow(np.where(wide < 0, y, wide), x)
    # The answer is always the larger or always the smaller of the two, which spares a slow np.where.
    return narrow((np.fmax if alpha <= 1 else np.fmin)(wide, y, out=y), x)


@formula("LeakyRelu-6", id="native/formula/leaky_relu")
def leaky_relu_formula(x: Term, /, *, alpha: float = 0.01) -> Term:
    return Term("leaky_relu", x, p=alpha)


@op("PRelu", since=7, shape=same_shape)
def prelu(x: Tensor, slope: Tensor, /) -> Tensor:
    is_negative = x < 0
    if not (slope.all() and np.isfinite(slope).all()):
        return np.where(is_negative, x * slope, x)
    y = is_negative * slope  # a factor for each element is quicker than np.where
    y += ~is_negative
    y *= x
    return y


@formula("PRelu-7", id="native/formula/prelu")
def prelu_formula(x: Operand, slope: Operand, /) -> Term:
    return Term("prelu", x, slope)


@op("ThresholdedRelu", since=10, shape=same_shape)
def thresholded_relu(x: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    return np.where(widen(x) > alpha, x, x.dtype.type(0))


@op("Shrink", since=9, shape=same_shape)
def shrink(x: Tensor, /, *, bias: float = 0.0, lambd: float = 0.5) -> Tensor:
    wide = widen(x)
    return narrow(np.where(wide < -lambd, wide + bias, np.where(wide > lambd, wide - bias, 0)), x)


@op("Elu", since=6, shape=same_shape)
def elu(x: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    wide = widen(x)
    y = np.expm1(np.minimum(0, wide))
    y *= alpha
    y += relu(wide)
    return narrow(y, x)


@formula("Elu-6", id="native/formula/elu")
def elu_formula(x: Term, /, *, alpha: float = 1.0) -> Term:
    return relu_formula(x) + Term("expm1", Term("clip", x, p=-inf, q=0)) * alpha


@op("Selu", since=6, shape=same_shape)
def selu(x: Tensor, /, *, alpha: float = _SELU_ALPHA, gamma: float = _SELU_GAMMA) -> Tensor:
    return narrow(gamma * elu(widen(x), alpha=alpha) + 0, x)  # unlike Elu, it has no negative zero


@formula("Selu-6", id="native/formula/selu")
def selu_formula(x: Term, /, *, alpha: float = _SELU_ALPHA, gamma: float = _SELU_GAMMA) -> Term:
    return elu_formula(x, alpha=alpha) * gamma + 0.0  # unlike Elu, it has no negative zero


@op("Celu", since=12, shape=same_shape)
def celu(x: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    wide = widen(x)
    return narrow(relu(wide) + np.minimum(alpha * np.expm1(wide / alpha), 0), x)


@op("Tanh", since=6, shape=same_shape)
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


@op("Sigmoid", since=6, shape=same_shape)
def sigmoid(x: Tensor, /) -> Tensor:
    return narrow(logistic(widen(x)), x)


@op("Swish", since=24, shape=same_shape)
def swish(x: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    wide = widen(x)
    return narrow(over_one_plus_exp(wide, wide * -alpha), x)


@formula("Swish-24", id="native/formula/swish")
def swish_formula(x: Term, /, *, alpha: float = 1.0) -> Term:
    return Term("swish", x, p=alpha)


@formula("com.microsoft.QuickGelu-1", id="native/formula/quick_gelu")
def quick_gelu_formula(x: Term, /, *, alpha: float = 1.702) -> Term:
    return swish_formula(x, alpha=alpha)


def gated(gate: Tensor, value: Tensor) -> Tensor:
    """The last step of a gated linear unit, whose two inputs do not broadcast."""
    if gate.shape != value.shape:
        raise ValueError(f"the gate has shape {list(gate.shape)}, but the value has {list(value.shape)}")
    return narrow(gate * widen(value), value)


@shape_rule("shape/gated")
def infer_gated(node: Node) -> None:
    output = typed(node, 1)
    output.shape = dims(node, 1)


@op("SwiGLU", since=28, shape=infer_gated)
def swiglu(gate: Tensor, value: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    return gated(swish(widen(gate), alpha=alpha), value)


@op("HardSigmoid", since=6, shape=same_shape)
def hard_sigmoid(x: Tensor, /, *, alpha: float = 0.2, beta: float = 0.5) -> Tensor:
    y = np.asarray(widen(x) * alpha)
    y += beta
    return narrow(y.clip(0, 1, out=y), x)


@formula("HardSigmoid-6", id="native/formula/hard_sigmoid")
def hard_sigmoid_formula(x: Term, /, *, alpha: float = 0.2, beta: float = 0.5) -> Term:
    return Term("clip", x * alpha + beta, p=0, q=1)


@op("HardSwish", since=14, shape=same_shape)
def hard_swish(x: Tensor, /) -> Tensor:
    wide = widen(x)
    y = hard_sigmoid(wide, alpha=1 / 6)
    y *= wide
    return narrow(y, x)


@formula("HardSwish-14", id="native/formula/hard_swish")
def hard_swish_formula(x: Term, /) -> Term:
    return Term("hard_swish", x)


@op("Softplus", since=1, shape=same_shape)
def softplus(x: Tensor, /) -> Tensor:
    """max(x, 0) + log(1 + e**-|x|), which cannot overflow. np.logaddexp is the same, but not vectorised."""
    wide = widen(x)
    y = np.log1p(np.exp(-np.abs(wide)))
    y += relu(wide)
    return narrow(y, x)


@formula("Softplus-1", id="native/formula/softplus")
def softplus_formula(x: Term, /) -> Term:
    return relu_formula(x) + Term("log1p", Term("exp", Term("abs", x) * -1))


@op("Mish", since=18, shape=same_shape)
def mish(x: Tensor, /) -> Tensor:
    """With e = exp(x), tanh(log(1 + e)) is n / (n + 2) for n = e * (e + 2). Past x = 20 that is 1."""
    wide = widen(x)
    n = np.exp(wide.clip(-inf, 20))
    n *= n + 2
    n /= n + 2
    n *= wide
    return narrow(n, x)


@formula("Mish-18", id="native/formula/mish")
def mish_formula(x: Term, /) -> Term:
    return x * Term("tanh", softplus_formula(x))


@op("Softsign", since=1, shape=same_shape)
def softsign(x: Tensor, /) -> Tensor:
    wide = widen(x)
    return narrow(wide / (1 + np.abs(wide)), x)


@formula("Softsign-1", id="native/formula/softsign")
def softsign_formula(x: Term, /) -> Term:
    return x / (Term("abs", x) + 1)


def fused_activation(name: str, parameters: Sequence[float]) -> Callable[[Term], Term]:
    """The formula of the activation that a FusedConv or a FusedGemm names."""
    match name, parameters:
        case "", []:
            return lambda x: x
        case "Relu", []:
            return relu_formula
        case "HardSwish", []:
            return hard_swish_formula
        case "Sigmoid" | "Tanh", []:
            return lambda x: Term(name.lower(), x)
        case "LeakyRelu", [alpha]:
            return lambda x: leaky_relu_formula(x, alpha=alpha)
        case "HardSigmoid", [alpha, beta]:
            return lambda x: hard_sigmoid_formula(x, alpha=alpha, beta=beta)
        case "Clip", [low, high]:
            return lambda x: Term("clip", x, p=low, q=high)
    raise Declined(f"the activation {name} with {len(parameters)} parameters is not supported")
