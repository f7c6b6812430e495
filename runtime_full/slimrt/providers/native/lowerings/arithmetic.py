"""Arithmetic on float32, as terms of formulas. A constant of one element comes as a float."""

from __future__ import annotations

from functools import reduce

from ....markers import formula
from ..formulas import Term, as_term
from ..views import Unplannable, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..formulas import Operand

INFINITY = float("inf")


@formula("Add", "Sum")
def add(first: Operand, /, *others: Operand) -> Operand:
    return reduce(lambda a, b: a + b, others, first)


@formula("Sub")
def subtract(a: Operand, b: Operand, /) -> Operand:
    return a - b


@formula("Mul")
def multiply(a: Operand, b: Operand, /) -> Operand:
    return a * b


@formula("Div")
def divide(a: Operand, b: Operand, /) -> Operand:
    return a / b


@formula("Neg")
def negate(x: Term, /) -> Term:
    return x * -1


@formula("Reciprocal")
def reciprocal(x: Term, /) -> Term:
    return 1 / x


@formula("Abs", "Erf", "Exp", "Log", "Sigmoid", "Sqrt", "Tanh")
def function_of_one(x: Term, /, *, node: Node) -> Term:
    return Term(node.op.lower(), x)


@formula("Max")
def maximum(first: Operand, /, *others: Operand) -> Term:
    return reduce(lambda a, b: Term("maximum", a, b), others, as_term(first))


@formula("Min")
def minimum(first: Operand, /, *others: Operand) -> Term:
    return reduce(lambda a, b: Term("minimum", a, b), others, as_term(first))


@formula("Clip")
def clip(
    x: Operand,
    low: Operand | None = None,
    high: Operand | None = None,
    /,
    *,
    min: float = -INFINITY,
    max: float = INFINITY,
) -> Term:
    low, high = min if low is None else low, max if high is None else high
    if isinstance(low, Term) or isinstance(high, Term):
        raise Unplannable("its bounds are not constants")
    return Term("clip", x, p=low, q=high)


@formula("Pow")
def power(base: Term, exponent: Operand, /) -> Term:
    require(exponent in (1, 2, 3, 4), "its exponent is not a small whole constant")
    square = base * base
    return {1: base, 2: square, 3: square * base, 4: square * square}[exponent]  # type: ignore[index]
