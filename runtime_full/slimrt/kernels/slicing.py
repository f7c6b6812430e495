"""Ops that cut a window out of a tensor, or put a border around it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .shapes import along, axis_index

if TYPE_CHECKING:
    from collections.abc import Sequence

_TO_THE_END = (2**31 - 1, 2**63 - 1)


def _distinct_axes(axes: Sequence[int], rank: int) -> list[int]:
    indices = [axis_index(axis, rank) for axis in axes]
    if len(set(indices)) < len(indices):
        raise ValueError(f"axes {list(axes)} name an axis twice")
    return indices


def _slice(
    x: Tensor, starts: Sequence[int], ends: Sequence[int], axes: Sequence[int], steps: Sequence[int]
) -> Tensor:
    axes, steps = axes or range(len(starts)), steps or [1] * len(starts)
    if not len(starts) == len(ends) == len(axes) == len(steps):
        raise ValueError("starts, ends, axes and steps differ in length")
    window = [slice(None)] * x.ndim
    for axis, start, end, step in zip(_distinct_axes(axes, x.ndim), starts, ends, steps):
        if step < 0:
            # Unlike Python, ONNX moves a start before the front to the first element. The largest end
            # would select nothing, but onnxruntime reads it as "all the way" and exporters rely on that.
            window[axis] = slice(max(start, -x.shape[axis]), None if end in _TO_THE_END else end, step)
        else:
            window[axis] = slice(start, end, step)
    return x[tuple(window)]


@op("Slice", since=10)
def slice_(
    x: Tensor, starts: Tensor, ends: Tensor, axes: Tensor | None = None, steps: Tensor | None = None, /
) -> Tensor:
    return _slice(
        x,
        starts.tolist(),
        ends.tolist(),
        () if axes is None else axes.tolist(),
        () if steps is None else steps.tolist(),
    )


@op("Slice", since=1)
def slice_fixed(
    x: Tensor, /, *, starts: Sequence[int], ends: Sequence[int], axes: Sequence[int] = ()
) -> Tensor:
    return _slice(x, starts, ends, axes, ())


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
    """Negative pads crop, and do so before any border is added."""
    if mode not in ("constant", "reflect", "edge", "wrap"):
        raise ValueError(f"mode must be constant, reflect, edge or wrap, not {mode!r}")
    if len(pads) != 2 * len(axes):
        raise ValueError(f"{len(axes)} axes need {2 * len(axes)} pads, not {list(pads)}")
    shape, interior = list(x.shape), [slice(None)] * x.ndim
    for axis, before, after in zip(_distinct_axes(axes, x.ndim), pads, pads[len(axes) :]):
        shape[axis] += before + after
        if before < 0 or after < 0:
            x = x[along(axis, x.ndim, slice(max(-before, 0), after if after < 0 else None))]
            before, after = max(before, 0), max(after, 0)
        if mode != "constant" and before + after:
            x = _extend(x, axis, before, after, mode)
        interior[axis] = slice(before, before + x.shape[axis])
    if x.shape == tuple(shape):
        return x
    padded = np.full(shape, fill, x.dtype)
    padded[tuple(interior)] = x
    return padded


def _blank(x: Tensor) -> Any:
    return "" if x.dtype.kind == "O" else 0


@op("Pad", since=11)
def pad(
    x: Tensor,
    pads: Tensor,
    value: Tensor | None = None,
    axes: Tensor | None = None,
    /,
    *,
    mode: str = "constant",
) -> Tensor:
    fill = _blank(x) if value is None or not value.size else value.reshape(())
    return _pad(x, pads.ravel().tolist(), range(x.ndim) if axes is None else axes.tolist(), mode, fill)


@op("Pad", since=2)
def pad_fixed(x: Tensor, /, *, pads: Sequence[int], mode: str = "constant", value: float = 0.0) -> Tensor:
    return _pad(x, pads, range(x.ndim), mode, value)


@op("CenterCropPad", since=18)
def center_crop_pad(x: Tensor, shape: Tensor, /, *, axes: Sequence[int] | None = None) -> Tensor:
    """An odd element is added to the end, or taken from it."""
    axes = _distinct_axes(range(x.ndim) if axes is None else axes, x.ndim)
    if shape.shape != (len(axes),):
        raise ValueError(f"shape {shape.tolist()} must have one size for each of {len(axes)} axes")
    growth = [size - x.shape[axis] for axis, size in zip(axes, shape.tolist())]
    before = [int(change / 2) for change in growth]
    after = [change - front for change, front in zip(growth, before)]
    return _pad(x, before + after, axes, "constant", _blank(x))


@op("Trilu", since=14)
def trilu(x: Tensor, k: Tensor | None = None, /, *, upper: int = 1) -> Tensor:
    if x.ndim < 2:
        raise ValueError(f"the input must have at least two axes, not shape {list(x.shape)}")
    diagonals = np.arange(x.shape[-1], dtype=np.int64) - np.arange(x.shape[-2])[:, None]
    boundary = 0 if k is None else k.item()
    return np.where(
        diagonals >= boundary if upper else diagonals <= boundary, x, np.array(_blank(x), x.dtype)
    )
