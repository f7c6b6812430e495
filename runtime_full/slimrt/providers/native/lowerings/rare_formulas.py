"""The less common functions of float32, as terms of formulas."""

from __future__ import annotations

from ....markers import formula
from ..formulas import Term
from .activations import elu, relu

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..formulas import Operand


@formula("Floor", "Round", "Sign")
def whole_number(x: Term, /, *, node: Node) -> Term:
    return Term(node.op.lower(), x)


@formula("Ceil")
def ceiling(x: Term, /) -> Term:
    return Term("floor", x * -1) * -1


@formula("Sin")
def sine(x: Term, /) -> Term:
    return Term("sine", x)


@formula("Cos")
def cosine(x: Term, /) -> Term:
    return Term("sine", x, p=0.5)


@formula("Pow")
def any_power(base: Operand, exponent: Operand, /) -> Term:
    if exponent == 0.5:
        return Term("sqrt", base)
    if exponent == -0.5:
        return 1 / Term("sqrt", base)
    return Term("divide", 1, base) if exponent == -1 else Term("power", base, exponent)


@formula("Mean")
def mean(first: Operand, /, *others: Operand) -> Operand:
    return sum(others, first) / (1 + len(others))


@formula("Softplus")
def softplus(x: Term, /) -> Term:
    return relu(x) + Term("log1p", Term("exp", Term("abs", x) * -1))


@formula("Softsign")
def softsign(x: Term, /) -> Term:
    return x / (Term("abs", x) + 1)


@formula("Mish")
def mish(x: Term, /) -> Term:
    return x * Term("tanh", softplus(x))


@formula("Selu")
def selu(x: Term, /, *, alpha: float = 1.6732631921768188, gamma: float = 1.0507010221481323) -> Term:
    return elu(x, alpha=alpha) * gamma
