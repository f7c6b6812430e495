"""Pools. Maxima and sums over a box are separable, so each axis is reduced in turn."""

from __future__ import annotations

from functools import lru_cache
from math import nan, prod

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import Ints, Sliding, ceil_div, per_axis, transposed_reach
from ..errors import require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls.loops import reshape
from ..providers.native.calls.reductions import reduce
from ..providers.native.calls.windows import channels_first, channels_last, pool
from ..providers.native.views import filled, known
from .inference import dims, typed
from .precision import narrow, widen
from .shape_rules import same_rank
from .windows import Index, Window, cached_window, window_counts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View

_FEW_CHANNELS = 2  # as in heat maps
_MAX_TAPS_AT_ONCE = 16  # a larger window is pooled natively one axis at a time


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


@shape_rule("shape/pool")
def infer_pool(node: Node) -> None:
    output, shape = typed(node), dims(node)
    output.shape = shape[:2] + window_counts(node, shape[2:], node.attributes["kernel_shape"])
    for indices in node.outputs[1:]:
        indices.dtype, indices.shape = "int64", output.shape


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


@op("MaxPool", since=1, shape=infer_pool)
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
    wide, lowest = widen(x), np.iinfo(x.dtype).min if x.dtype.kind in "iu" else -np.inf
    y = _pool(np.maximum, wide, window, lowest)
    return narrow(y, x) if outputs == 1 else (narrow(y, x), _locate(y, wide, window, storage_order))


@lru_cache(32)
def _cells_counted(window: Window, include_pad: int) -> Tensor:
    """Each window's divisor. What `ceil_mode` lets hang over the padding never counts."""
    counted = np.zeros((1, 1, *window.padded), np.float32)
    declared: Index = (..., *map(slice, map(sum, zip(window.before, window.sizes, window.after))))
    counted[declared if include_pad else window.image] = 1
    whole = Window(window.padded, window.kernel, window.strides, window.dilations, ())
    return _pool(np.add, counted, whole).clip(1)


@op("AveragePool", since=1, shape=infer_pool)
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


@lowers("MaxPool-1", "AveragePool-1", id="native/lowers/Pool", needs=["c/pool", "c/copy"])
class PoolLowering:
    def __init__(
        self,
        *,
        kernel_shape: Ints,
        auto_pad: str = "NOTSET",
        ceil_mode: int = 0,
        count_include_pad: int = 0,
        dilations: Ints = (),
        pads: Ints = (),
        storage_order: int = 0,
        strides: Ints = (),
        node: Node,
    ) -> None:
        require(len(kernel_shape) < 3, "it has over two spatial axes")
        require(not any(indices.users for indices in node.outputs[1:]), "it gives indices")
        self._mode = "max" if node.op == "MaxPool" else "padded_mean" if count_include_pad else "mean"
        self._geometry = kernel_shape, strides, dilations, pads, auto_pad, ceil_mode

    def __call__(self, plan: Plan, x: View, /) -> View:
        window, image = Sliding(x.shape[2:], *self._geometry), channels_last(x)
        if self._mode == "max" and len(window.kernel) == 2 and x.shape[1] <= _FEW_CHANNELS:
            for axis in 0, 1:
                image = self._max_down(plan, image, axis, window).permuted([0, 2, 1, 3])
            return channels_first(image)
        if len(window.kernel) == 1 or window.kernel[0] * window.kernel[1] <= _MAX_TAPS_AT_ONCE:
            return channels_first(pool(plan, image, window, self._mode))
        # Maxima and sums are separable. A mean is divided once, at the end, since a mean of means is inexact.
        is_max = self._mode == "max"
        image = pool(plan, image, self._along(0, window, image.shape[1:3]), "max" if is_max else "sum")
        across, heights = self._along(1, window, image.shape[1:3]), None if is_max else self._heights(window)
        return channels_first(pool(plan, image, across, self._mode, heights))

    def _max_down(self, plan: Plan, image: View, axis: int, window: Sliding) -> View:
        """Down the columns, with the window's `axis`. Each row is one long pixel, which fills vectors."""
        images, height, width, channels = image.shape
        rows = reshape(plan, image, (images, *[1] * axis, height, *[1] * (1 - axis), width * channels))
        y = pool(plan, rows, self._along(axis, window, rows.shape[1:3]), "max")
        return reshape(plan, y, (images, window.counts[axis], width, channels))

    def _heights(self, window: Sliding) -> View:
        """For each row of the result, how many rows count towards its means."""
        low, high = window.before[0], window.before[0] + window.sizes[0]
        if self._mode == "padded_mean":
            low, high = 0, high + window.after[0]
        taps, stride, dilation = window.kernel[0], window.strides[0], window.dilations[0]
        heights = [
            max(1, min(taps, ceil_div(high - start, dilation)) - max(0, ceil_div(low - start, dilation)))
            for start in range(0, window.counts[0] * stride, stride)
        ]
        return known("float32", heights)

    def _along(self, axis: int, window: Sliding, sizes: Ints) -> Sliding:
        """The window's extent along one axis, and a single cell along the other."""

        def only(values: Ints, other: int) -> Ints:
            return (other, values[1]) if axis else (values[0], other)

        steps = only(window.kernel, 1), only(window.strides, 1), only(window.dilations, 1)
        return Sliding(
            sizes, *steps, only(window.before, 0) + only(window.after, 0), ceil_mode=self._geometry[-1]
        )


@op("LpPool", since=2, shape=infer_pool)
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


@shape_rule("shape/global_pool")
def infer_global_pool(node: Node) -> None:
    output, shape = typed(node), dims(node)
    output.shape = shape[:2] + (1,) * len(shape[2:])


@op("GlobalAveragePool", since=1, shape=infer_global_pool)
def global_average_pool(x: Tensor, /) -> Tensor:
    # A product with ones is quick whether the channels come first in memory or last; `sum` is not.
    area = prod(x.shape[2:])
    planes = widen(x).reshape(*x.shape[:2], area)
    means = planes @ np.ones(area, planes.dtype) / area
    return narrow(means.reshape(x.shape[:2] + (1,) * (x.ndim - 2)), x)


@op("GlobalMaxPool", since=1, shape=infer_global_pool)
def global_max_pool(x: Tensor, /) -> Tensor:
    return narrow(widen(x).max(_spatial_axes(x), keepdims=True), x)


@lowers(
    "GlobalAveragePool-1", "GlobalMaxPool-1", id="native/lowers/global_pool", needs=["c/reduce", "c/copy"]
)
def lower_global_pool(plan: Plan, x: View, /, *, node: Node) -> View:
    require(x.rank > 2, "it has no spatial axes")
    is_mean = node.op == "GlobalAveragePool"
    if 0 in x.shape[2:]:
        require(is_mean or 0 in x.shape[:2], "an empty image has no maximum")
        return filled("float32", nan, x.shape[:2] + (1,) * (x.rank - 2))
    return reduce(plan, x, range(2, x.rank), "Sum" if is_mean else "Max", is_mean)


@op("GlobalLpPool", since=2, shape=infer_global_pool)
def global_lp_pool(x: Tensor, /, *, p: int = 2) -> Tensor:
    return narrow((abs(widen(x)) ** p).sum(_spatial_axes(x), keepdims=True) ** (1 / p), x)


def unpooled_shape(x: Ints, indices: Ints, kernel: Ints, pads: Ints, strides: Ints) -> Ints:
    """MaxUnpool's output shape, where no input gives it."""
    rank = len(x) - 2
    require(indices == x and len(kernel) == rank, "the indices or the kernel do not fit the input")
    pads = per_axis("pads", pads, 2 * rank, 0)
    reach = transposed_reach(x[2:], kernel, per_axis("strides", strides, rank, 1), (1,) * rank)
    return *x[:2], *[size - before - after for size, before, after in zip(reach, pads, pads[rank:])]


@op("MaxUnpool", since=9, shape=same_rank)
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
    shape = unpooled_shape(x.shape, indices.shape, kernel_shape, pads, strides)
    y = np.zeros(shape if output_shape is None else output_shape.tolist(), x.dtype)
    if indices.size and not 0 <= indices.min() <= indices.max() < y.size:
        raise IndexError(f"indices must lie between 0 and {y.size - 1}")
    y.put(indices.astype(np.intp), x)
    return y
