"""Gather, and Pad, whose copying modes are gathers."""

from __future__ import annotations

from ....markers import lowers
from ..loops import TASK_ELEMENTS, dense, pad
from ..views import ITEM_SIZES, checked_axes, checked_axis, known, parts, require
from .layout import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..plan import Plan
    from ..views import View

LONGEST_TABLE = 1 << 20  # of indices that the planner writes out


@lowers("Gather", takes="any index", kernels=["gather", "copy"])
def gather(plan: Plan, x: View, indices: View, /, *, axis: int = 0) -> View:
    axis = checked_axis(axis, x.rank)
    if not indices.shape and indices.storage.data is not None:
        picked = x.sliced(axis, range(x.shape[axis])[indices.items()[0]], 1)
        return picked.permuted([it for it in range(x.rank) if it != axis])
    # With a vector of indices the result has the axes of x, and so can keep their order in memory.
    order = x.order if indices.rank == 1 and x.is_dense(x.order) else None
    x, indices = dense(plan, x, order), dense(plan, indices)
    y = plan.new(x.dtype, (*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]), order)
    require(y.size or not indices.size, "the indices would go unchecked")
    if y.size:
        piece = x.strides[axis]
        task_pieces = parts(TASK_ELEMENTS, piece)
        numbers = (y.size // (indices.size * piece), x.shape[axis], indices.size, piece * ITEM_SIZES[x.dtype])
        tasks = parts(y.size // piece, task_pieces)
        plan.call("gather", tasks, [y, x, indices], (*numbers, ITEM_SIZES[indices.dtype], task_pieces))
    return y


@lowers("Pad", takes="any int64 any index", reads=[1, 3], kernels=["gather", "copy"])
def pad_axes(
    plan: Plan,
    x: View,
    amounts: View | None = None,
    fill: View | None = None,
    chosen: View | None = None,
    /,
    *,
    mode: str = "constant",
    pads: Sequence[int] = (),
    value: float = 0,
) -> View:
    """Negative pads crop, and do so before any border is added."""
    pads, axes = listed(amounts, pads), checked_axes(listed(chosen, range(x.rank)), x.rank)
    require(
        len(pads) == 2 * len(axes) and mode in ("constant", "edge", "reflect", "wrap"), "bad pads or mode"
    )
    starts, shape = [0] * x.rank, [*x.shape]
    for axis, before, after in zip(axes, pads, pads[len(axes) :]):
        shape[axis] += before + after
        size = x.shape[axis] + min(before, 0) + min(after, 0)
        require(size >= 0, "it crops more than there is")
        x, starts[axis] = x.sliced(axis, max(-before, 0), size), max(before, 0)
        if mode != "constant" and shape[axis] > size:
            places = _border_sources(range(-starts[axis], shape[axis] - starts[axis]), size, mode)
            x = gather(plan, x, known("int64", places), axis=axis)
    if x.shape == tuple(shape):
        return x
    require(not fill or fill.size < 2, "it has more than one value to fill with")
    fill = fill.strided((), ()) if fill and fill.size else known(x.dtype, [value or 0], ())
    return pad(plan, x, starts, shape, fill, x.order if 0 not in x.strides else None)


def _border_sources(places: range, size: int, mode: str) -> list[int]:
    require(size and len(places) <= LONGEST_TABLE, "the axis is empty or too long")
    last = size - 1
    if mode == "wrap":
        return [place % size for place in places]
    if mode == "reflect" and last:
        return [abs((place + last) % (2 * last) - last) for place in places]
    return [min(max(place, 0), last) for place in places]
