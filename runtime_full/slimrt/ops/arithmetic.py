"""Arithmetic, extremes and clipping.

An op here has up to three native forms beside its numpy kernel: a formula for float32, a call of typed.c for
integers, and a fold for the few numbers that decide a shape. The ops share the last two.
"""

from __future__ import annotations

import operator
from functools import reduce
from math import copysign, inf

import numpy as np

from ..arrays import Tensor
from ..errors import Declined, require
from ..markers import folds, formula, lowers, op
from ..providers.native.calls.formulas import Term, as_term
from ..providers.native.calls.typed import compute
from ..providers.native.views import known
from .folding import fold_elements
from .precision import narrow, widen
from .shape_rules import infer_elementwise, same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    from ..graph import Node
    from ..providers.native.calls.formulas import Operand
    from ..providers.native.plan import Plan
    from ..providers.native.views import View

    T = TypeVar("T")

_FLOAT32_MAX = 3.4028234663852886e38
FLOAT_MAX = {
    "float16": 65504.0,
    "bfloat16": 3.3895313892515355e38,
    "float32": _FLOAT32_MAX,
    "float64": 1.7976931348623157e308,
}
_ZERO_DIVISOR = "integer division by zero"


def _given(operands: tuple[T, ...]) -> tuple[T, ...]:
    """A variadic op's inputs, of which the schema checks only the first."""
    require(None not in operands, "an input is omitted")
    return operands


def _check_divisor(divisor: Tensor) -> None:
    require(divisor.dtype.kind not in "iu" or divisor.all(), _ZERO_DIVISOR)


def _divide(a: float, b: float) -> float:
    """Div of Python numbers: integers truncate, and a float over zero is infinite or NaN."""
    if isinstance(a, float):
        return a / b if b else a * copysign(inf, b)
    require(b, _ZERO_DIVISOR)
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


@op("Add", since=7, shape=infer_elementwise)
def add(a: Tensor, b: Tensor, /) -> Tensor:
    return a + b


@op("Sum", since=6, shape=infer_elementwise)
def total(first: Tensor, /, *others: Tensor) -> Tensor:
    return narrow(sum(map(widen, others), widen(first)), first)


@formula("Add-7", "Sum-6", id="native/formula/add")
def add_formula(first: Operand, /, *others: Operand) -> Operand:
    # Python would add two constants in double precision.
    return sum(_given(others), as_term(first) if len(others) > 1 else first)


@op("Sub", since=7, shape=infer_elementwise)
def sub(a: Tensor, b: Tensor, /) -> Tensor:
    return a - b


@formula("Sub-7", id="native/formula/subtract")
def sub_formula(a: Operand, b: Operand, /) -> Operand:
    return a - b


@op("Mul", since=7, shape=infer_elementwise)
def mul(a: Tensor, b: Tensor, /) -> Tensor:
    return a * b


@formula("Mul-7", id="native/formula/multiply")
def mul_formula(a: Operand, b: Operand, /) -> Operand:
    return a * b


@op("Div", since=7, shape=infer_elementwise)
def div(a: Tensor, b: Tensor, /) -> Tensor:
    if a.dtype.kind not in "iu":
        return a / b
    _check_divisor(b)
    # ONNX truncates and numpy floors; they agree once the division is exact.
    return (a - np.fmod(a, b)) // b


@formula("Div-7", id="native/formula/divide")
def div_formula(a: Operand, b: Operand, /) -> Operand:
    return a / b


@lowers(
    "Add-7", "Sub-7", "Mul-7", "Div-7", "Max-6", "Min-6",
    id="native/lowers/integer_arithmetic",
    takes="integer",
    needs=["c/typed"],
)  # fmt: skip
def lower_integer_arithmetic(plan: Plan, /, *operands: View, node: Node) -> View:
    return reduce(lambda a, b: compute(plan, node.op, a, b), _given(operands))


@folds(
    "Add-7", "Sub-7", "Mul-7", "Div-7", "Neg-6", "Abs-6",
    id="native/folds/fold_arithmetic",
    takes="int32|int64|float32",
)  # fmt: skip
def fold_arithmetic(plan: Plan, /, *operands: View, node: Node) -> View:
    function = _divide if node.op == "Div" else getattr(operator, node.op.lower())
    return fold_elements(function, operands[0].dtype, *operands)


@op("Mod", since=10, shape=infer_elementwise)
def mod(a: Tensor, b: Tensor, /, *, fmod: int = 0) -> Tensor:
    _check_divisor(b)
    return np.fmod(a, b) if fmod else a % b


@lowers("Mod-10", id="native/lowers/modulo", takes="integer", needs=["c/typed"])
def lower_mod(plan: Plan, a: View, b: View, /, *, fmod: int = 0) -> View:
    return compute(plan, "Remainder" if fmod else "Mod", a, b)


@folds("Mod-10", id="native/folds/fold_modulo", takes="index")
def fold_mod(plan: Plan, a: View, b: View, /, *, fmod: int = 0) -> View:
    def remainder(a: int, b: int) -> float:
        require(b, _ZERO_DIVISOR)
        return a - b * _divide(a, b) if fmod else a % b

    return fold_elements(remainder, a.dtype, a, b)


@op("Mean", since=6, shape=infer_elementwise)
def mean(first: Tensor, /, *others: Tensor) -> Tensor:
    return narrow(total(widen(first), *others) / (1 + len(others)), first)


@formula("Mean-6", id="native/formula/mean")
def mean_formula(first: Operand, /, *others: Operand) -> Operand:
    return add_formula(first, *others) / (1 + len(others))


@op("Neg", since=6, shape=same_shape)
def neg(x: Tensor, /) -> Tensor:
    return -x


@formula("Neg-6", id="native/formula/negate")
def neg_formula(x: Term, /) -> Term:
    return x * -1


@op("Abs", since=6, shape=same_shape)
def absolute(x: Tensor, /) -> Tensor:
    return np.abs(x)


@lowers("Neg-6", "Abs-6", id="native/lowers/change_sign", takes="int8|int16|int32|int64", needs=["c/typed"])
def lower_neg_or_abs(plan: Plan, x: View, /, *, node: Node) -> View:
    negated = compute(plan, "Sub", known(x.dtype, [0], ()), x)
    return negated if node.op == "Neg" else compute(plan, "Max", x, negated)


def _extreme(opcode: str, first: Operand, others: tuple[Operand, ...]) -> Term:
    """Of two zeros the later one wins, as in numpy and onnxruntime."""
    return reduce(lambda a, b: Term(opcode, b, a), _given(others), as_term(first))


@op("Max", since=6, shape=infer_elementwise)
def maximum(first: Tensor, /, *others: Tensor) -> Tensor:
    return reduce(np.maximum, others, first)


@formula("Max-6", id="native/formula/maximum")
def maximum_formula(first: Operand, /, *others: Operand) -> Term:
    return _extreme("maximum", first, others)


@op("Min", since=6, shape=infer_elementwise)
def minimum(first: Tensor, /, *others: Tensor) -> Tensor:
    return reduce(np.minimum, others, first)


@formula("Min-6", id="native/formula/minimum")
def minimum_formula(first: Operand, /, *others: Operand) -> Term:
    return _extreme("minimum", first, others)


@folds("Min-6", "Max-6", id="native/folds/fold_extreme", takes="index")
def fold_extreme(plan: Plan, /, *operands: View, node: Node) -> View:
    pick = min if node.op == "Min" else max
    return fold_elements(lambda *items: pick(items), operands[0].dtype, *_given(operands))


def _bound(given: Tensor | None, sign: int, x: Tensor) -> Any:
    """An omitted bound is the furthest finite float, and one that is NaN holds nothing back."""
    if given is None:
        return sign * FLOAT_MAX[x.dtype.name] if x.dtype.name in FLOAT_MAX else None
    bound = widen(given).reshape(())
    return bound if bound == bound else sign * inf


@op("Clip", since=11, shape=same_shape)
def clip(x: Tensor, low: Tensor | None = None, high: Tensor | None = None, /) -> Tensor:
    """Where the bounds cross, the upper one wins. Exporters also write bounds of shape [1]."""
    floor, ceiling = _bound(low, -1, x), _bound(high, 1, x)
    return x if floor is None and ceiling is None else narrow(widen(x).clip(floor, ceiling), x)


@op("Clip", since=6, shape=same_shape)
def clip_fixed(x: Tensor, /, *, min: float = -_FLOAT32_MAX, max: float = _FLOAT32_MAX) -> Tensor:
    return narrow(widen(x).clip(min, max), x)


@formula("Clip-6", "Clip-11", id="native/formula/clip")
def clip_formula(
    x: Operand,
    low: Operand | None = None,
    high: Operand | None = None,
    /,
    *,
    min: float = -_FLOAT32_MAX,
    max: float = _FLOAT32_MAX,
) -> Term:
    low, high = min if low is None else low, max if high is None else high
    if isinstance(low, Term) or isinstance(high, Term):
        raise Declined("its bounds are not constants")
    return Term("clip", x, p=low, q=high)


@lowers("Clip-6", "Clip-11", id="native/lowers/clip_integers", takes="integer", needs=["c/typed"])
def lower_integer_clip(plan: Plan, x: View, low: View | None = None, high: View | None = None, /) -> View:
    for operation, bound in ("Max", low), ("Min", high):
        if bound:
            require(bound.size == 1, "a bound must be one number")
            x = compute(plan, operation, x, bound.strided((), ()))
    return x
