"""The formulas of the activations that recurrent and fused ops name."""

from __future__ import annotations

from functools import partial
from math import inf

from ...errors import Declined
from ...providers.native.calls.formulas import Term
from ..activations import (
    elu_formula,
    hard_sigmoid_formula,
    leaky_relu_formula,
    relu_formula,
    softplus_formula,
    softsign_formula,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    Activation = Callable[[Term], Term]


def thresholded(x: Term, alpha: float) -> Term:
    """x where it is over `alpha`, and else 0."""
    is_over = Term("clip", Term("sign", x - alpha), p=0, q=1)
    return Term("replace_nan", Term("clip", x, p=alpha, q=inf) * is_over + 0.0)


def named_activation(name: str, alphas: Iterator[float], betas: Iterator[float]) -> Activation:
    """The named function. It takes as many parameters from the two lists as it has."""
    match name := name.lower():
        case "sigmoid" | "tanh":
            return partial(Term, name)
        case "relu":
            return relu_formula
        case "softsign":
            return softsign_formula
        case "softplus":
            return softplus_formula
        case "leakyrelu":
            return partial(leaky_relu_formula, alpha=next(alphas, 0.01))
        case "thresholdedrelu":
            return partial(thresholded, alpha=next(alphas, 1.0))
        case "elu":
            return partial(elu_formula, alpha=next(alphas, 1.0))
        case "hardsigmoid":
            return partial(hard_sigmoid_formula, alpha=next(alphas, 0.2), beta=next(betas, 0.5))
        case "affine":
            alpha, beta = next(alphas, 1.0), next(betas, 0.0)
            return lambda x: x * alpha + beta
        case "scaledtanh":
            alpha, beta = next(alphas, 1.0), next(betas, 1.0)
            return lambda x: Term("tanh", x * beta) * alpha
        case "parametricsoftplus":
            alpha, beta = next(alphas, 1.0), next(betas, 1.0)
            return lambda x: softplus_formula(x * beta) * alpha
    raise Declined(f"unknown activation {name!r}")
