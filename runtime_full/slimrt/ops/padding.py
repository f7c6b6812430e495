"""Ops that put a border around a tensor. Negative pads crop, and do so before any border is added."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import normalize_axes
from ..errors import Declined, require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls import loops
from ..providers.native.calls.indexing import gather
from ..providers.native.views import MAX_FOLDED, MAX_PLANNED, checked_shape, known, listed
from .inference import dims, integers, resized, typed
from .layout import along
from .shape_rules import same_rank

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


def pad_amounts(pads: Sequence[int], axes: Sequence[int], rank: int) -> list[tuple[int, int, int]]:
    """Each axis that Pad names, with what it adds before and after."""
    if len(pads) != 2 * len(axes):
        raise Declined(f"{len(axes)} axes need {2 * len(axes)} pads, not {list(pads)}")
    return list(zip(normalize_axes(axes, rank), pads, pads[len(axes) :]))


def _cropped(before: int, after: int) -> slice:
    """What these pads leave of an axis."""
    return slice(max(-before, 0), after if after < 0 else None)


def _copies_border(mode: str) -> bool:
    """Whether the border is made of the tensor's own elements."""
    if mode not in ("constant", "reflect", "edge", "wrap"):
        raise Declined(f"mode must be constant, reflect, edge or wrap, not {mode!r}")
    return mode != "constant"


@shape_rule("shape/pad")
def infer_pad(node: Node) -> None:
    output, shape = typed(node), dims(node)
    output.shape = (None,) * len(shape)
    pads, axes = integers(node, 1, "pads"), integers(node, 3, default=range(len(shape)))
    sizes = [
        dim + before + after if isinstance(dim := shape[axis], int) else None if before + after else dim
        for axis, before, after in pad_amounts(pads, axes, len(shape))
    ]
    output.shape = resized(shape, axes, sizes)


def _extend(x: Tensor, axis: int, before: int, after: int, mode: str) -> Tensor:
    """Lengthen one axis with copies of its own elements."""
    last = x.shape[axis] - 1
    if last < 0:
        raise ValueError(f"axis {axis} is empty, so mode {mode} has nothing to copy")
    positions = np.arange(-before, last + 1 + after)
    if mode == "reflect" and last:
        positions = abs((positions + last) % (2 * last) - last)
    return x.take(positions, axis, mode="wrap" if mode == "wrap" else "clip")


def _pad(x: Tensor, pads: Sequence[int], axes: Sequence[int], mode: str, fill: Any) -> Tensor:
    copies, shape, interior = _copies_border(mode), list(x.shape), [slice(None)] * x.ndim
    for axis, before, after in pad_amounts(pads, axes, x.ndim):
        shape[axis] += before + after
        if before < 0 or after < 0:
            x = x[along(axis, x.ndim, _cropped(before, after))]
            before, after = max(before, 0), max(after, 0)
        if copies and before + after:
            x = _extend(x, axis, before, after, mode)
        interior[axis] = slice(before, before + x.shape[axis])
    if x.shape == tuple(shape):
        return x
    padded = np.full(shape, fill, x.dtype)
    padded[tuple(interior)] = x
    return padded


def blank(x: Tensor) -> Any:
    """The element that stands for nothing."""
    return "" if x.dtype.kind == "O" else 0


@op("Pad", since=11, shape=infer_pad)
def pad(
    x: Tensor,
    pads: Tensor,
    value: Tensor | None = None,
    axes: Tensor | None = None,
    /,
    *,
    mode: str = "constant",
) -> Tensor:
    fill = blank(x) if value is None or not value.size else value.reshape(())
    return _pad(x, pads.ravel().tolist(), range(x.ndim) if axes is None else axes.tolist(), mode, fill)


@op("Pad", since=2, shape=infer_pad)
def pad_fixed(x: Tensor, /, *, pads: Sequence[int], mode: str = "constant", value: float = 0.0) -> Tensor:
    return _pad(x, pads, range(x.ndim), mode, value)


def _border_sources(start: int, stop: int, size: int, mode: str) -> list[int]:
    """The element of an axis that each place from `start` to `stop` copies."""
    require(size and stop - start <= MAX_PLANNED, "the axis is empty or too long")
    places, last = range(start, stop), size - 1
    if mode == "wrap":
        return [place % size for place in places]
    if mode == "reflect" and last:
        return [abs((place + last) % (2 * last) - last) for place in places]
    return [min(max(place, 0), last) for place in places]


def _plan_extension(plan: Plan, x: View, axis: int, before: int, end: int, mode: str) -> View:
    """Lengthen one axis with copies of its own elements, to run from `-before` to `end`."""
    size = x.shape[axis]

    def cells(start: int, stop: int) -> View:
        return gather(plan, x, known("int64", _border_sources(start, stop, size, mode)), axis)

    if size <= MAX_FOLDED:
        return cells(-before, end)
    return loops.concat(plan, [cells(-before, 0), x, cells(size, end)], axis)  # only the borders need a table


@lowers(
    "Pad-2", "Pad-11",
    id="native/lowers/pad_axes", takes="any int64 any index", reads=[1, 3], needs=["c/gather", "c/copy"],
)  # fmt: skip
def lower_pad(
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
    require(not fill or fill.size < 2, "it has more than one value to fill with")
    copies, shape, starts = _copies_border(mode), [*x.shape], [0] * x.rank
    pads = amounts.items() if amounts else pads  # onnxruntime takes a matrix of one row too
    for axis, before, after in pad_amounts(pads, listed(chosen, range(x.rank)), x.rank):
        first = min(max(-before, 0), shape[axis])
        kept = max(shape[axis] - first + min(after, 0), 0)
        shape[axis] += before + after
        x, starts[axis] = x.sliced(axis, first, kept), max(before, 0)
        if copies and shape[axis] > kept:
            x = _plan_extension(plan, x, axis, starts[axis], shape[axis] - starts[axis], mode)
    if x.shape == tuple(shape):
        return x
    fill = fill.strided((), ()) if fill and fill.size else known(x.dtype, [value or 0], ())
    if not x.size:
        return fill.broadcast(checked_shape(shape))
    return loops.pad(plan, x, starts, shape, fill, x.order if 0 not in x.strides else None)


@op("CenterCropPad", since=18, shape=same_rank)
def center_crop_pad(x: Tensor, shape: Tensor, /, *, axes: Sequence[int] | None = None) -> Tensor:
    """An odd element is added to the end, or taken from it."""
    axes = normalize_axes(range(x.ndim) if axes is None else axes, x.ndim)
    if shape.shape != (len(axes),):
        raise ValueError(f"shape {shape.tolist()} must have one size for each of {len(axes)} axes")
    growth = [size - x.shape[axis] for axis, size in zip(axes, shape.tolist())]
    before = [int(change / 2) for change in growth]
    after = [change - front for change, front in zip(growth, before)]
    return _pad(x, before + after, axes, "constant", blank(x))
