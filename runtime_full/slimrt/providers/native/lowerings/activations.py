"""Activation functions, as terms of formulas."""

from __future__ import annotations

from ....markers import formula
from ..formulas import Term
from ..views import Unplannable, require
from .arithmetic import INFINITY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..formulas import Operand


@formula("Relu")
def relu(x: Term, /) -> Term:
    return Term("clip", x, p=0, q=INFINITY)


@formula("LeakyRelu")
def leaky_relu(x: Term, /, *, alpha: float = 0.01) -> Term:
    return Term("leaky_relu", x, p=alpha)


@formula("PRelu")
def prelu(x: Operand, slope: Operand, /) -> Term:
    return Term("prelu", x, slope)


@formula("Elu")
def elu(x: Term, /, *, alpha: float = 1.0) -> Term:
    return relu(x) + Term("expm1", Term("clip", x, p=-INFINITY, q=0)) * alpha


@formula("HardSigmoid")
def hard_sigmoid(x: Term, /, *, alpha: float = 0.2, beta: float = 0.5) -> Term:
    return Term("clip", x * alpha + beta, p=0, q=1)


@formula("HardSwish")
def hard_swish(x: Term, /) -> Term:
    return Term("hard_swish", x)


@formula("Swish")
def swish(x: Term, /, *, alpha: float = 1.0) -> Term:
    return Term("swish", x, p=alpha)


@formula("com.microsoft.QuickGelu")
def quick_gelu(x: Term, /, *, alpha: float = 1.702) -> Term:
    return swish(x, alpha=alpha)


@formula("Gelu", "com.microsoft.Gelu", "com.microsoft.BiasGelu")
def gelu(x: Term, bias: Operand | None = None, /, *, approximate: str = "none") -> Term:
    require(approximate in ("none", "tanh"), "unknown approximation")
    return Term("gelu" if approximate == "none" else "fast_gelu", x if bias is None else x + bias)


@formula("com.microsoft.FastGelu")
def fast_gelu(x: Term, bias: Operand | None = None, /) -> Term:
    return gelu(x, bias, approximate="tanh")


def fused_activation(name: str, parameters: Sequence[float]) -> Callable[[Term], Term]:
    """The activation that a FusedConv or a FusedGemm names."""
    match name, parameters:
        case "", []:
            return lambda x: x
        case "Relu", []:
            return relu
        case "HardSwish", []:
            return hard_swish
        case "Sigmoid" | "Tanh", []:
            return lambda x: Term(name.lower(), x)
        case "LeakyRelu", [alpha]:
            return lambda x: leaky_relu(x, alpha=alpha)
        case "HardSigmoid", [alpha, beta]:
            return lambda x: hard_sigmoid(x, alpha=alpha, beta=beta)
        case "Clip", [low, high]:
            return lambda x: Term("clip", x, p=low, q=high)
    raise Unplannable(f"the activation {name} with {len(parameters)} parameters is not supported")
