"""Powers, roots, exponentials, logarithms, and rounding to whole numbers."""

from __future__ import annotations

import math
from math import copysign, isfinite

import numpy as np

from ..arrays import Tensor
from ..errors import require
from ..markers import folds, formula, op
from ..providers.native.calls.formulas import Term
from .folding import fold_elements
from .precision import narrow, widen
from .shape_rules import infer_elementwise, same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.calls.formulas import Operand
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


def _half_power(x: Tensor) -> Tensor:
    """Unlike the square root, it is positive at minus zero and at minus infinity."""
    y = np.asarray(np.sqrt(x))
    y += 0
    y[x == -np.inf] = np.inf
    return y


@op("Pow", since=7, shape=infer_elementwise)
def power(base: Tensor, exponent: Tensor, /) -> Tensor:
    """The two dtypes may differ, and the result has the base's."""
    x = widen(base)
    # numpy's general power is tens of times slower than these.
    match exponent.item() if exponent.size == 1 and exponent.ndim <= x.ndim else None:
        case 2:
            y = x * x
        case 3:
            y = x * x * x
        case 0.5 if x.dtype.kind == "f":
            y = _half_power(x)
        case _ if x.dtype.kind == "f":
            y = np.power(x, exponent.astype(x.dtype))
            if (is_half := exponent == 0.5).any():  # numpy may have taken square roots
                y = np.where(is_half, _half_power(x), y)
        case _ if exponent.dtype.kind in "iu" and (exponent >= 0).all():
            y = np.power(x, exponent.astype(x.dtype))  # exact past 2**53
        case _:
            y = np.power(x, exponent, dtype=np.float64)
    return narrow(y, base)


@formula("Pow-7", id="native/formula/power", priority=1)
def small_power_formula(base: Term, exponent: Operand, /) -> Term:
    require(exponent in (1, 2, 3, 4), "its exponent is not a small whole constant")
    square = base * base
    return {1: base, 2: square, 3: square * base, 4: square * square}[exponent]  # type: ignore[index]


@formula("Pow-7", id="native/formula/any_power")
def power_formula(base: Operand, exponent: Operand, /) -> Term:
    if exponent == 0.5:
        return Term("half_power", base)
    if exponent == -0.5:
        return 1 / Term("half_power", base)
    return Term("divide", 1, base) if exponent == -1 else Term("power", base, exponent)


@op("Reciprocal", since=6, shape=same_shape)
def reciprocal(x: Tensor, /) -> Tensor:
    return np.reciprocal(x)


@formula("Reciprocal-6", id="native/formula/reciprocal")
def reciprocal_formula(x: Term, /) -> Term:
    return 1 / x


@op("Sqrt", since=6, shape=same_shape)
def sqrt(x: Tensor, /) -> Tensor:
    return np.sqrt(x)


@op("Exp", since=6, shape=same_shape)
def exp(x: Tensor, /) -> Tensor:
    return np.exp(x)


@op("Expm1", since=29, shape=same_shape)
def expm1(x: Tensor, /) -> Tensor:
    return np.expm1(x)


@op("Log", since=6, shape=same_shape)
def log(x: Tensor, /) -> Tensor:
    return np.log(x)


@op("Log1p", since=29, shape=same_shape)
def log1p(x: Tensor, /) -> Tensor:
    return np.log1p(x)


@formula(
    "Abs-6", "Erf-9", "Exp-6", "Log-6", "Sigmoid-6", "Sqrt-6", "Tanh-6",
    id="native/formula/function_of_one",
)  # fmt: skip
def opcode_formula(x: Term, /, *, node: Node) -> Term:
    """Each of these ops is one instruction of formula.c, under its own name."""
    return Term(node.op.lower(), x)


@op("Floor", since=6, shape=same_shape)
def floor(x: Tensor, /) -> Tensor:
    return np.floor(x)


@op("Ceil", since=6, shape=same_shape)
def ceil(x: Tensor, /) -> Tensor:
    return np.ceil(x)


@formula("Ceil-6", id="native/formula/ceiling")
def ceil_formula(x: Term, /) -> Term:
    return Term("floor", x * -1) * -1


@folds("Floor-6", "Ceil-6", id="native/folds/fold_rounding", takes="float32")
def fold_rounding(plan: Plan, x: View, /, *, node: Node) -> View:
    rounded = math.floor if node.op == "Floor" else math.ceil
    return fold_elements(lambda item: copysign(rounded(item), item) if isfinite(item) else item, x.dtype, x)


@op("Round", since=11, shape=same_shape)
def round_to_even(x: Tensor, /) -> Tensor:
    return np.rint(x)


@op("Sign", since=9, shape=same_shape)
def sign(x: Tensor, /) -> Tensor:
    return np.sign(x)


@formula("Floor-6", "Round-11", "Sign-9", id="native/formula/whole_number")
def whole_number_formula(x: Term, /, *, node: Node) -> Term:
    return Term(node.op.lower(), x)
