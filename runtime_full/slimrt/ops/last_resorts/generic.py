"""What last resorts are made of: operations on views of any dtype, none of which overwrites an operand."""

from __future__ import annotations

from math import inf, prod

from ...dtypes import bit_width
from ...errors import require
from ...providers.native.calls.doubles import accumulate_doubles, compute_doubles
from ...providers.native.calls.formulas import Formula, Term
from ...providers.native.calls.indexing import locate
from ...providers.native.calls.integers import reinterpreted
from ...providers.native.calls.loops import reshape
from ...providers.native.calls.reductions import accumulate, reduce
from ...providers.native.calls.typed import cast, compute, where
from ...providers.native.views import filled, known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import TypeVar

    from ...providers.native.calls.formulas import Operand
    from ...providers.native.plan import Plan
    from ...providers.native.views import View

    Number = TypeVar("Number", Term, float)


class PureFormula(Formula):
    """A lowering may read an operand again, which the planner's count of its readers does not know."""

    def __call__(self, plan: Plan, *operands: View) -> View:
        for view in operands:
            view.storage.readers += 2
        y = super().__call__(plan, *operands)
        for view in operands:
            view.storage.readers -= 2
        return y


def float_formula(dtype: str, function: Callable[..., Operand], count: int) -> Callable[..., View]:
    """A formula on float32 or on float64, to call any number of times with a plan and its operands."""
    if dtype == "float64":
        return lambda plan, *operands: compute_doubles(plan, function, *operands)
    return PureFormula(function, count)


def on_floats(plan: Plan, function: Callable[..., Operand], *operands: View) -> View:
    """A formula on float32 or on float64. The lowering's `needs` must have its parts of formula.c."""
    require(len({view.dtype for view in operands}) == 1, "the dtypes differ")
    return float_formula(operands[0].dtype, function, len(operands))(plan, *operands)


def in_doubles(plan: Plan, function: Callable[..., Operand], *operands: View) -> View:
    """A formula on any numbers, worked out in float64 and then converted to the first operand's dtype."""
    y = compute_doubles(plan, function, *[cast(plan, view, "float64") for view in operands])
    return cast(plan, y, operands[0].dtype)


def raised(plan: Plan, x: View, power: float) -> View:
    """The power of each element's magnitude."""
    if power in (1, 2):
        return on_floats(plan, lambda x: Term("abs", x) if power == 1 else x * x, x)
    return on_floats(
        plan, lambda x: Term("sqrt", x) if power == 0.5 else Term("power", Term("abs", x), power), x
    )


def near_cubic(distance: Number, a: float) -> Number:
    """Keys's cubic convolution kernel, at a distance from 0 to 1."""
    return (distance * (a + 2) - (a + 3)) * distance * distance + 1


def far_cubic(distance: Number, a: float) -> Number:
    """The same, from 1 to 2."""
    return (distance - 1) * a * (distance - 2) * (distance - 2)


def scalar_like(x: View, number: float) -> View:
    return known(x.dtype, [number], ())


def combine(plan: Plan, operation: str, x: View, number: int) -> View:
    """Integer arithmetic or logic with a number."""
    return compute(plan, operation, x, scalar_like(x, number))


def compare(plan: Plan, operation: str, a: View, b: View) -> View:
    return compute(plan, operation, a, b, dtype="bool")


def is_negative(plan: Plan, x: View) -> View:
    return compare(plan, "Less", x, scalar_like(x, 0))


def on_axis(vector: View, axis: int, rank: int) -> View:
    """A vector that broadcasts along one axis of a tensor of this rank."""
    after = rank - 1 - axis
    return vector.strided((*vector.shape, *[1] * after), (*vector.strides, *[0] * after))


def with_axis(x: View, axis: int) -> View:
    """With a new axis of size 1, counted from the front."""
    return x.strided((*x.shape[:axis], 1, *x.shape[axis:]), (*x.strides[:axis], 0, *x.strides[axis:]))


def checked_indices(plan: Plan, indices: View, size: int) -> View:
    """As int64. The run fails unless all lie from 0 up to `size`."""
    indices = cast(plan, indices, "int64")
    indices = where(plan, is_negative(plan, indices), scalar_like(indices, size), indices)
    return locate(plan, indices, indices.shape, [0] * indices.rank, [(size, 1)])


def as_rows(plan: Plan, x: View, axes: Sequence[int]) -> View:
    """A matrix, each row of which runs over these axes."""
    kept = [axis for axis in range(x.rank) if axis not in axes]
    rows, columns = [prod([x.shape[axis] for axis in side]) for side in (kept, axes)]
    return reshape(plan, x.permuted([*kept, *axes]), (rows, columns))


def running(plan: Plan, x: View, operation: str) -> View:
    """Running totals along the last axis. Integers come back as int64."""
    return (accumulate_doubles if x.dtype == "float64" else accumulate)(plan, x, operation)


def total(plan: Plan, x: View, axes: Sequence[int], operation: str = "Sum") -> View:
    """The Sum, Prod, Max or Min of float32, float64 or int64. The reduced axes stay, with size 1."""
    if x.dtype == "float32" and operation != "Prod":
        return reduce(plan, x, axes, operation)
    shape = tuple([1 if axis in axes else size for axis, size in enumerate(x.shape)])
    if 0 in x.shape:
        low, high = (-(2**63), 2**63 - 1) if x.dtype == "int64" else (-inf, inf)
        return filled(x.dtype, {"Sum": 0, "Prod": 1, "Max": low, "Min": high}[operation], shape)
    rows = as_rows(plan, x, axes)
    return reshape(plan, running(plan, rows, operation).sliced(1, rows.shape[1] - 1, 1), shape)


def mean(plan: Plan, x: View, axes: Sequence[int]) -> View:
    """Of floats. The mean of nothing is 0, as in onnxruntime."""
    count = float(prod([x.shape[axis] for axis in axes]) or 1)
    return on_floats(plan, lambda sums: sums / count, total(plan, x, axes))


def integer_limits(dtype: str) -> tuple[int, int]:
    """The lowest and the highest value."""
    span = 2 if dtype == "bool" else 1 << bit_width(dtype)
    return (-span // 2, span // 2 - 1) if dtype.startswith("int") else (0, span - 1)


def flipped(plan: Plan, x: View) -> View:
    """With the top bit flipped, which maps uint64 to int64 and back, and keeps their order."""
    y = combine(plan, "Xor", reinterpreted(x, "int64"), -(2**63))
    return y if x.dtype == "uint64" else reinterpreted(y, "uint64")
