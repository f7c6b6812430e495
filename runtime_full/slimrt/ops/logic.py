"""Comparisons, logic on booleans and on bits, and selection."""

from __future__ import annotations

import operator

import numpy as np

from ..arrays import Tensor
from ..markers import folds, lowers, op
from ..providers.native.calls import typed
from ..providers.native.calls.typed import compute
from ..providers.native.views import known
from .folding import fold_elements
from .shape_rules import infer_comparison, infer_elementwise, same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


@op("Equal", since=7, shape=infer_comparison)
def equal(a: Tensor, b: Tensor, /) -> Tensor:
    return np.equal(a, b)


@op("Less", since=7, shape=infer_comparison)
def less(a: Tensor, b: Tensor, /) -> Tensor:
    return a < b


@op("LessOrEqual", since=12, shape=infer_comparison)
def less_or_equal(a: Tensor, b: Tensor, /) -> Tensor:
    return a <= b


@op("Greater", since=7, shape=infer_comparison)
def greater(a: Tensor, b: Tensor, /) -> Tensor:
    return a > b


@op("GreaterOrEqual", since=12, shape=infer_comparison)
def greater_or_equal(a: Tensor, b: Tensor, /) -> Tensor:
    return a >= b


@lowers(
    "Equal-7", "Less-7", "LessOrEqual-12", "Greater-7", "GreaterOrEqual-12",
    id="native/lowers/compare",
    takes="plain",
    needs=["c/typed"],
)  # fmt: skip
def lower_comparison(plan: Plan, a: View, b: View, /, *, node: Node) -> View:
    operands = (b, a) if "Greater" in node.op else (a, b)
    return compute(plan, node.op.replace("Greater", "Less"), *operands, dtype="bool")


@folds(
    "Equal-7", "Less-7", "LessOrEqual-12", "Greater-7", "GreaterOrEqual-12",
    id="native/folds/fold_comparison",
)  # fmt: skip
def fold_comparison(plan: Plan, a: View, b: View, /, *, node: Node) -> View:
    names = {"Equal": "eq", "Less": "lt", "LessOrEqual": "le", "Greater": "gt", "GreaterOrEqual": "ge"}
    return fold_elements(getattr(operator, names[node.op]), "bool", a, b)


@op("And", since=7, shape=infer_elementwise)
@op("BitwiseAnd", since=18, shape=infer_elementwise)
def and_(a: Tensor, b: Tensor, /) -> Tensor:
    return a & b


@op("Or", since=7, shape=infer_elementwise)
@op("BitwiseOr", since=18, shape=infer_elementwise)
def or_(a: Tensor, b: Tensor, /) -> Tensor:
    return a | b


@op("Xor", since=7, shape=infer_elementwise)
@op("BitwiseXor", since=18, shape=infer_elementwise)
def xor(a: Tensor, b: Tensor, /) -> Tensor:
    return a ^ b


@lowers("And-7", "Or-7", "Xor-7", id="native/lowers/logic", takes="bool", needs=["c/typed"])
def lower_logic(plan: Plan, a: View, b: View, /, *, node: Node) -> View:
    return compute(plan, node.op, a, b)


@lowers(
    "BitwiseAnd-18", "BitwiseOr-18", "BitwiseXor-18",
    id="native/lowers/bitwise_logic",
    takes="integer",
    needs=["c/typed"],
)  # fmt: skip
def lower_bitwise_logic(plan: Plan, a: View, b: View, /, *, node: Node) -> View:
    return compute(plan, node.op.removeprefix("Bitwise"), a, b)


@op("Not", since=1, shape=same_shape)
@op("BitwiseNot", since=18, shape=same_shape)
def not_(x: Tensor, /) -> Tensor:
    return ~x


@lowers("Not-1", id="native/lowers/invert", takes="bool", needs=["c/typed"])
def lower_not(plan: Plan, x: View, /) -> View:
    return compute(plan, "Xor", x, known("bool", [True], ()))


@folds("Not-1", "And-7", "Or-7", "Xor-7", id="native/folds/fold_logic", takes="bool")
def fold_logic(plan: Plan, /, *operands: View, node: Node) -> View:
    return fold_elements(getattr(operator, f"__{node.op.lower()}__"), "bool", *operands)


@op("BitShift", since=11, shape=infer_elementwise)
def bit_shift(x: Tensor, places: Tensor, /, *, direction: str) -> Tensor:
    """Like ONNX, numpy shifts every bit out for a count that is negative or past the width."""
    if direction not in ("LEFT", "RIGHT"):
        raise ValueError(f"direction must be LEFT or RIGHT, not {direction!r}")
    return x << places if direction == "LEFT" else x >> places


@op("IsNaN", since=9, shape=infer_comparison)
def is_nan(x: Tensor, /) -> Tensor:
    return np.isnan(x)


@lowers("IsNaN-9", id="native/lowers/is_nan", takes="float32|float64", needs=["c/typed"])
def lower_is_nan(plan: Plan, x: View, /) -> View:
    return lower_not(plan, compute(plan, "Equal", x, x, dtype="bool"))


@op("IsInf", since=10, shape=infer_comparison)
def is_inf(x: Tensor, /, *, detect_negative: int = 1, detect_positive: int = 1) -> Tensor:
    return np.isinf(x) & np.where(np.signbit(x), bool(detect_negative), bool(detect_positive))


@op("Where", since=9, shape=infer_elementwise)
def where(condition: Tensor, if_true: Tensor, if_false: Tensor, /) -> Tensor:
    return np.where(condition, if_true, if_false)


@lowers("Where-9", id="native/lowers/where", takes="bool any", needs=["c/where"])
def lower_where(plan: Plan, condition: View, a: View, b: View, /) -> View:
    return typed.where(plan, condition, a, b)


@folds("Where-9", id="native/folds/fold_where", takes="bool any")
def fold_where(plan: Plan, condition: View, a: View, b: View, /) -> View:
    return fold_elements(lambda holds, yes, no: yes if holds else no, a.dtype, condition, a, b)
