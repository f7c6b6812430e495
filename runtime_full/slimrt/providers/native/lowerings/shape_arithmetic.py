"""The small computations on shapes that exporters write out. Done while planning, they cost a run nothing."""

from __future__ import annotations

import operator
from math import ceil, floor, prod

from ....dtypes import from_code
from ....markers import folds, lowers
from ..views import ITEM_SIZES, MOST_ITEMS, broadcast_shape, checked_axis, known, require
from .layout import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ....graph import Constant, Node
    from ..plan import Plan
    from ..views import View


@folds("Shape", reads=[])
def shape_of(plan: Plan, x: View, /, *, start: int = 0, end: int | None = None) -> View:
    return known("int64", x.shape[start:end])


@folds("Size", reads=[])
def size_of(plan: Plan, x: View, /) -> View:
    return known("int64", [x.size], ())


@folds("Gather", takes="any index")
def fold_gather(plan: Plan, x: View, indices: View, /, *, axis: int = 0) -> View:
    axis, items, chosen = checked_axis(axis, len(x.shape)), x.items(), indices.items()
    if len(x.shape) == 1:
        return known(x.dtype, [items[index] for index in chosen], indices.shape)
    size, inner = x.shape[axis], prod(x.shape[axis + 1 :])
    starts = [
        (outer * size + range(size)[it]) * inner for outer in range(prod(x.shape[:axis])) for it in chosen
    ]
    shape = (*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :])
    require(prod(shape) <= MOST_ITEMS, "the result is too large")
    return known(x.dtype, [item for start in starts for item in items[start : start + inner]], shape)


@folds("Concat")
def fold_concat(plan: Plan, first: View, /, *others: View, axis: int) -> View:
    require(
        axis in (0, -len(first.shape)) and first.shape, "only the first axis can be joined while planning"
    )
    items, length = first.items(), first.shape[0]
    for x in others:
        require(x.dtype == first.dtype and x.shape[1:] == first.shape[1:], "the parts do not fit")
        items, length = items + x.items(), length + x.shape[0]
    return known(first.dtype, items, (length, *first.shape[1:]))


@folds("Cast")
class FoldCast:
    def __init__(self, *, to: int, saturate: int = 1, round_mode: str = "up") -> None:
        self._dtype = from_code(to)
        require(self._dtype in ITEM_SIZES, f"it casts to {self._dtype}")
        self._convert = bool if self._dtype == "bool" else float if "float" in self._dtype else int

    def __call__(self, plan: Plan, x: View, /) -> View:
        return known(self._dtype, [*map(self._convert, x.items())], x.shape)


def _each(function: Callable[..., Any], dtype: str, *operands: View) -> View:
    """A result that does not fit the dtype raises an error, which leaves wrapping around to numpy."""
    shape = broadcast_shape([it.shape for it in operands])
    return known(dtype, [*map(function, *[it.broadcast(shape).items() for it in operands])], shape)


def _divide(a: float, b: float) -> float:
    if isinstance(a, float):
        return a / b
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


@folds("Add", "Sub", "Mul", "Div", "Neg", "Abs", takes="int32|int64|float32")
def fold_arithmetic(plan: Plan, /, *operands: View, node: Node) -> View:
    function = _divide if node.op == "Div" else getattr(operator, node.op.lower())
    return _each(function, operands[0].dtype, *operands)


@folds("Min", "Max", takes="index")
def fold_extreme(plan: Plan, /, *operands: View, node: Node) -> View:
    pick = min if node.op == "Min" else max
    return _each(lambda *items: pick(items), operands[0].dtype, *operands)


@folds("Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual")
def fold_comparison(plan: Plan, a: View, b: View, /, *, node: Node) -> View:
    names = {"Equal": "eq", "Less": "lt", "LessOrEqual": "le", "Greater": "gt", "GreaterOrEqual": "ge"}
    return _each(getattr(operator, names[node.op]), "bool", a, b)


@folds("Not", "And", "Or", "Xor", takes="bool")
def fold_logic(plan: Plan, /, *operands: View, node: Node) -> View:
    return _each(getattr(operator, f"__{node.op.lower()}__"), "bool", *operands)


@folds("Mod", takes="index")
def fold_modulo(plan: Plan, a: View, b: View, /, *, fmod: int = 0) -> View:
    return _each((lambda a, b: a - b * _divide(a, b)) if fmod else operator.mod, a.dtype, a, b)


@folds("Floor", "Ceil", takes="float32")
def fold_rounding(plan: Plan, x: View, /, *, node: Node) -> View:
    return _each(floor if node.op == "Floor" else ceil, x.dtype, x)


@folds("ReduceProd", takes="index")
class FoldProduct:
    """The size of some axes together."""

    def __init__(self, *, axes: tuple[int, ...] = (), keepdims: int = 1, node: Node) -> None:
        (x, *chosen), self._shape = node.inputs, (1,) if keepdims else ()
        require(
            x and len(x.shape or ()) == 1 and not chosen and axes in ((), (0,), (-1,)), "it is not a vector's"
        )

    def __call__(self, plan: Plan, x: View, /) -> View:
        require(x.rank == 1, "it is not a vector's")
        return known(x.dtype, [prod(x.items())], self._shape)


@folds("Where", takes="bool any")
def fold_where(plan: Plan, condition: View, a: View, b: View, /) -> View:
    return _each(lambda holds, yes, no: yes if holds else no, a.dtype, condition, a, b)


@folds("ConstantOfShape", takes="int64")
@lowers("ConstantOfShape", takes="int64", reads=[0])
class ConstantOfShape:
    def __init__(self, *, value: Constant | None = None) -> None:
        require(
            not value or (value.dtype in ITEM_SIZES and value.size == 1), "its value is not one plain number"
        )
        self._value = known(value.dtype, value.items(), ()) if value else known("float32", [0], ())

    def __call__(self, plan: Plan, shape: View, /) -> View:
        sizes = tuple(listed(shape))
        require(min(sizes, default=0) >= 0, "a size is negative")
        return self._value.broadcast(sizes)
