"""Pools. Maxima and sums over a box are separable, so each axis is reduced in turn."""

from __future__ import annotations

from functools import lru_cache
from math import prod

import numpy as np

from ..arrays import Tensor
from ..geometry import Ints, per_axis
from ..markers import op
from .precision import narrow, widen
from .windows import Index, Window, cached_window


def _pool(combine: np.ufunc, x: Tensor, window: Window, fill: float = 0) -> Tensor:
    if window.padded != window.sizes:
        x = window.pad(x, fill)
    for axis, (taps, stride, dilation, count) in enumerate(
        zip(window.kernel, window.strides, window.dilations, window.counts), 2
    ):
        leading = (slice(None),) * axis
        if taps > 8 and taps > count > 0:  # few long windows: one reduction beats a pass for each tap
            spans = np.lib.stride_tricks.sliding_window_view(x, (taps - 1) * dilation + 1, axis)
            x = combine.reduce(spans[(*leading, slice(0, count * stride, stride))][..., ::dilation], -1)
            continue
        x, *others = (
            x[(*leading, slice(start, start + count * stride, stride))]
            for start in range(0, taps * dilation, dilation)
        )
        for index, other in enumerate(others):
            # The first result is a new array, which later taps can then overwrite.
            x = combine(x, other, out=x if index else None)
    return x


def _lowest(x: Tensor) -> float:
    return np.iinfo(x.dtype).min if x.dtype.kind in "iu" else -np.inf


@op("MaxPool", since=1)
def max_pool(
    x: Tensor,
    /,
    *,
    kernel_shape: Ints,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    dilations: Ints = (),
    pads: Ints = (),
    storage_order: int = 0,
    strides: Ints = (),
    outputs: int = 1,
) -> Tensor | tuple[Tensor, Tensor]:
    window = cached_window(x.shape[2:], kernel_shape, strides, dilations, pads, auto_pad, ceil_mode)
    wide = widen(x)
    y = _pool(np.maximum, wide, window, _lowest(x))
    return narrow(y, x) if outputs == 1 else (narrow(y, x), _locate(y, wide, window, storage_order))


def _locate(maxima: Tensor, x: Tensor, window: Window, storage_order: int) -> Tensor:
    """The flat index in `x` of the first cell in each window that holds the maximum."""
    area = prod(window.sizes)
    cells = np.arange(area).reshape((1, 1, *window.sizes), order="F" if storage_order else "C")
    values, places = window.patches(window.pad(x)), window.patches(window.pad(cells, -1))
    found = np.zeros(maxima.shape, np.int64)
    for tap in reversed(window.taps()):
        hits = (values[tap] == maxima.swapaxes(0, 1)) | (values[tap] != values[tap])
        np.copyto(found.swapaxes(0, 1), places[tap], where=hits & (places[tap] >= 0))
    return found + area * np.arange(prod(x.shape[:2])).reshape(x.shape[:2] + (1,) * (x.ndim - 2))


@op("AveragePool", since=1)
def average_pool(
    x: Tensor,
    /,
    *,
    kernel_shape: Ints,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    count_include_pad: int = 0,
    dilations: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    window = cached_window(x.shape[2:], kernel_shape, strides, dilations, pads, auto_pad, ceil_mode)
    return narrow(_pool(np.add, widen(x), window) / _cells_counted(window, count_include_pad), x)


@lru_cache(32)
def _cells_counted(window: Window, include_pad: int) -> Tensor:
    """Each window's divisor. What `ceil_mode` lets hang over the padding never counts."""
    counted = np.zeros((1, 1, *window.padded), np.float32)
    declared: Index = (..., *map(slice, map(sum, zip(window.before, window.sizes, window.after))))
    counted[declared if include_pad else window.image] = 1
    whole = Window(window.padded, window.kernel, window.strides, window.dilations, ())
    return _pool(np.add, counted, whole).clip(1)


@op("LpPool", since=2)
def lp_pool(
    x: Tensor,
    /,
    *,
    kernel_shape: Ints,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    dilations: Ints = (),
    p: int = 2,
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    window = cached_window(x.shape[2:], kernel_shape, strides, dilations, pads, auto_pad, ceil_mode)
    return narrow(_pool(np.add, abs(widen(x)) ** p, window) ** (1 / p), x)


def _spatial_axes(x: Tensor) -> Ints:
    return tuple(range(2, x.ndim))


@op("GlobalAveragePool", since=1)
def global_average_pool(x: Tensor, /) -> Tensor:
    # A product with ones is quick whether the channels come first in memory or last; `sum` is not.
    area = prod(x.shape[2:])
    planes = widen(x).reshape(*x.shape[:2], area)
    means = planes @ np.ones(area, planes.dtype) / area
    return narrow(means.reshape(x.shape[:2] + (1,) * (x.ndim - 2)), x)


@op("GlobalMaxPool", since=1)
def global_max_pool(x: Tensor, /) -> Tensor:
    return narrow(widen(x).max(_spatial_axes(x), keepdims=True), x)


@op("GlobalLpPool", since=2)
def global_lp_pool(x: Tensor, /, *, p: int = 2) -> Tensor:
    return narrow((abs(widen(x)) ** p).sum(_spatial_axes(x), keepdims=True) ** (1 / p), x)


@op("MaxUnpool", since=9)
def max_unpool(
    x: Tensor,
    indices: Tensor,
    output_shape: Tensor | None = None,
    /,
    *,
    kernel_shape: Ints,
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    rank = x.ndim - 2
    if indices.shape != x.shape or len(kernel_shape) != rank:
        raise ValueError(f"indices {indices.shape} and kernel {kernel_shape} do not fit input {x.shape}")
    if output_shape is None:
        pads = per_axis("pads", pads, 2 * rank, 0)
        axes = zip(x.shape[2:], per_axis("strides", strides, rank, 1), kernel_shape, pads, pads[rank:])
        shape = [*x.shape[:2], *((n - 1) * s + k - before - after for n, s, k, before, after in axes)]
    else:
        shape = output_shape.tolist()
    y = np.zeros(shape, x.dtype)
    if indices.size and not 0 <= indices.min() <= indices.max() < y.size:
        raise IndexError(f"indices must lie between 0 and {y.size - 1}")
    y.put(indices.astype(np.intp), x)
    return y
