"""Elementwise calls on any dtype: casts, comparisons, logic, integer arithmetic and selection."""

from __future__ import annotations

from ....errors import require
from ..views import ITEM_SIZES, broadcast_shape, known
from .abi import DTYPE, RECIPE, TYPED_OP
from .loops import loop, new_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import View


def compute(plan: Plan, operation: str, *operands: View, dtype: str = "") -> View:
    """One operation of typed.c. The result has the operands' dtype unless another is given."""
    source = operands[0].dtype
    require(source == operands[-1].dtype, "the dtypes differ")
    require(source in DTYPE and (dtype or source) in DTYPE, "its dtype is not supported")
    y = new_like(plan, dtype or source, broadcast_shape([view.shape for view in operands]), operands)
    recipe = RECIPE.pack(
        operation=TYPED_OP.index(operation), result=DTYPE.index(y.dtype), operands=DTYPE.index(source)
    )
    loop(plan, "typed", [y, *operands], table=known("uint8", recipe))
    return y


def cast(plan: Plan, x: View, dtype: str) -> View:
    return x if x.dtype == dtype else compute(plan, "Cast", x, dtype=dtype)


def where(plan: Plan, condition: View, a: View, b: View) -> View:
    require(a.dtype == b.dtype, "the dtypes differ")
    y = new_like(plan, a.dtype, broadcast_shape([condition.shape, a.shape, b.shape]), [a, b, condition])
    loop(plan, "where", [y, condition, a, b], ITEM_SIZES[y.dtype])
    return y
