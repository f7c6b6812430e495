"""Calls on 64-bit integers, for what typed.c lacks: shifts, powers, uint64, products and merging scatters."""

from __future__ import annotations

from math import prod

from ..views import View, broadcast_shape, filled
from .abi import INTEGER_OP, MERGER, MERGING, WIDE_MULTIPLICATION
from .halves import cast_with_halves
from .loops import dense, loop, new_like, reshape
from .typed import cast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import Ints


def reinterpreted(x: View, dtype: str) -> View:
    """The same bits, as another type of that width."""
    return View(dtype, x.shape, x.strides, x.storage, x.offset)


def as_int64(plan: Plan, x: View) -> View:
    """A uint64 keeps its bits."""
    return reinterpreted(x, "int64") if x.dtype == "uint64" else cast(plan, x, "int64")


def from_int64(plan: Plan, x: View, dtype: str) -> View:
    return reinterpreted(x, dtype) if dtype == "uint64" else cast(plan, x, dtype)


def compute_integers(plan: Plan, operation: str, *operands: View, dtype: str = "int64") -> View:
    """One of `INTEGER_OP`, on one or two operands of 64 bits."""
    y = new_like(plan, dtype, broadcast_shape([view.shape for view in operands]), operands)
    loop(plan, "integers", [y, operands[0], operands[-1]], INTEGER_OP.index(operation))
    return y


def convert(plan: Plan, x: View, dtype: str) -> View:
    """A cast that takes float16 and uint64 too."""
    if x.dtype == "uint64" and "float" in dtype:
        x = compute_integers(plan, "unsigned_to_double", x, dtype="float64")
    elif dtype == "uint64" and "float" in x.dtype:
        x = compute_integers(plan, "double_to_unsigned", cast_with_halves(plan, x, "float64"))
    elif x.dtype == "uint64" or dtype == "uint64":
        x = as_int64(plan, x)
    return from_int64(plan, x, dtype) if dtype == "uint64" else cast_with_halves(plan, x, dtype)


def wide_product(plan: Plan, a: View, b: View) -> View:
    """Of stacks of matrices of int64, or of float64, whose batches are broadcast."""
    if b.rank == 2 < a.rank:  # one tall product, with no copy of b for each matrix
        y = wide_product(plan, reshape(plan, a, (prod(a.shape[:-1]), a.shape[-1])), b)
        return reshape(plan, y, (*a.shape[:-1], b.shape[1]))
    batch, (rows, depth), columns = broadcast_shape([a.shape[:-2], b.shape[:-2]]), a.shape[-2:], b.shape[-1]
    a, b = a.broadcast((*batch, rows, depth)), b.broadcast((*batch, depth, columns))
    if not depth:
        return filled(a.dtype, 0, (*batch, rows, columns))
    y = plan.new(a.dtype, (*batch, rows, columns))
    views = WIDE_MULTIPLICATION.pointers(y=y, a=dense(plan, a), b=dense(plan, b))
    numbers = WIDE_MULTIPLICATION.numbers(
        rows=rows, depth=depth, columns=columns, is_real=a.dtype == "float64"
    )
    plan.call("wide_product", prod(batch) * rows, views, numbers)
    return y


def scatter_merging(plan: Plan, y: View, offsets: View, updates: View, pieces: Ints, reduction: str) -> None:
    """As `scatter`, with one of `MERGER`, on int64 or float64."""
    if updates.size:
        numbers = MERGING.numbers(
            size=pieces[0],
            count=offsets.size,
            piece=prod(pieces[1:]),
            operation=MERGER.index(reduction),
            is_real=y.dtype == "float64",
        )
        views = MERGING.pointers(y=y, updates=dense(plan, updates), indices=dense(plan, offsets))
        plan.call("merge", 1, views, numbers)
