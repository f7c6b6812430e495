"""Elementwise ops that are not on float32 alone: casts, comparisons, logic, Where and integer arithmetic."""

from __future__ import annotations

from functools import reduce

from ....dtypes import from_code
from ....markers import lowers
from ..loops import loop, new_like
from ..views import ITEM_SIZES, broadcast_shape, known, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..plan import Plan
    from ..views import View

# In the order of `dtype` and `operation` in typed.c.
DTYPES = ("bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "int64", "float32", "float64")
_OPERATIONS = (
    "Cast", "Equal", "Less", "LessOrEqual", "Add", "Sub", "Mul", "Div", "Remainder", "Mod", "Max", "Min",
    "And", "Or", "Xor",
)  # fmt: skip


def compute(plan: Plan, operation: str, *operands: View, dtype: str = "") -> View:
    """One operation of typed.c. The result has the operands' dtype unless another is given."""
    source = operands[0].dtype
    require(source == operands[-1].dtype, "the dtypes differ")
    y = new_like(plan, dtype or source, broadcast_shape([it.shape for it in operands]), operands)
    recipe = known("uint8", [_OPERATIONS.index(operation), DTYPES.index(y.dtype), DTYPES.index(source)])
    loop(plan, "typed", [y, *operands], table=recipe)
    return y


def cast(plan: Plan, x: View, dtype: str) -> View:
    return x if x.dtype == dtype else compute(plan, "Cast", x, dtype=dtype)


@lowers("Cast", "CastLike", takes="plain", kernels=["typed"])
class Cast:
    def __init__(self, *, to: int = 0, saturate: int = 1, round_mode: str = "up", node: Node) -> None:
        self._dtype = from_code(to) if node.op == "Cast" else ""
        require(node.op != "Cast" or self._dtype in DTYPES, f"it casts to {self._dtype}")

    def __call__(self, plan: Plan, x: View, like: View | None = None, /) -> View:
        return cast(plan, x, like.dtype if like else self._dtype)


@lowers("Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual", takes="plain", kernels=["typed"])
def compare(plan: Plan, a: View, b: View, /, *, node: Node) -> View:
    operands = (b, a) if "Greater" in node.op else (a, b)
    return compute(plan, node.op.replace("Greater", "Less"), *operands, dtype="bool")


@lowers("Add", "Sub", "Mul", "Div", "Max", "Min", takes="integer", kernels=["typed"])
def integer_arithmetic(plan: Plan, /, *operands: View, node: Node) -> View:
    return reduce(lambda a, b: compute(plan, node.op, a, b), operands)


@lowers("And", "Or", "Xor", takes="bool", kernels=["typed"])
def logic(plan: Plan, a: View, b: View, /, *, node: Node) -> View:
    return compute(plan, node.op, a, b)


@lowers("BitwiseAnd", "BitwiseOr", "BitwiseXor", takes="integer", kernels=["typed"])
def bitwise_logic(plan: Plan, a: View, b: View, /, *, node: Node) -> View:
    return compute(plan, node.op.removeprefix("Bitwise"), a, b)


@lowers("Mod", takes="integer", kernels=["typed"])
def modulo(plan: Plan, a: View, b: View, /, *, fmod: int = 0) -> View:
    return compute(plan, "Remainder" if fmod else "Mod", a, b)


@lowers("Not", takes="bool", kernels=["typed"])
def invert(plan: Plan, x: View, /) -> View:
    return compute(plan, "Xor", x, known("bool", [True], ()))


@lowers("Neg", "Abs", takes="int8|int16|int32|int64", kernels=["typed"])
def change_sign(plan: Plan, x: View, /, *, node: Node) -> View:
    negated = compute(plan, "Sub", known(x.dtype, [0], ()), x)
    return negated if node.op == "Neg" else compute(plan, "Max", x, negated)


@lowers("Clip", takes="integer", kernels=["typed"])
def clip_integers(plan: Plan, x: View, low: View | None = None, high: View | None = None, /) -> View:
    for operation, bound in ("Max", low), ("Min", high):
        if bound:
            require(bound.size == 1, "a bound must be one number")
            x = compute(plan, operation, x, bound.strided((), ()))
    return x


@lowers("IsNaN", takes="float32|float64", kernels=["typed"])
def is_nan(plan: Plan, x: View, /) -> View:
    return invert(plan, compute(plan, "Equal", x, x, dtype="bool"))


@lowers("Where", takes="bool any", kernels=["where"])
def where(plan: Plan, condition: View, a: View, b: View, /) -> View:
    require(a.dtype == b.dtype, "the dtypes differ")
    y = new_like(plan, a.dtype, broadcast_shape([condition.shape, a.shape, b.shape]), [a, b, condition])
    loop(plan, "where", [y, condition, a, b], ITEM_SIZES[y.dtype])
    return y
