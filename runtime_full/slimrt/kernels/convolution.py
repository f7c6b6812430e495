"""Convolution.

Shapes are always ONNX's (N, C, ...), but memory is in the order that suits each algorithm. A depthwise
result has its channels last; numpy's elementwise functions keep that order and so does a pointwise
convolution, so a MobileNet-like network is transposed once and not at every layer.
"""

from __future__ import annotations

from math import gcd, prod
from operator import mul

import numpy as np

from ..arrays import Tensor
from ..geometry import Ints
from ..markers import op
from .precision import narrow, widen
from .windows import TILE, Window, cached_window, overlapping_view, tiles

_RUN = 2048  # elements in one of einsum's inner loops: enough to repay its set-up, few enough for the cache


@op("Conv", since=1)
def conv(
    x: Tensor,
    w: Tensor,
    b: Tensor | None = None,
    /,
    *,
    auto_pad: str = "NOTSET",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    """Picks the algorithm by shape. The result is new and dense, so a caller may finish it in place."""
    window = cached_window(x.shape[2:], w.shape[2:], strides, dilations, pads, auto_pad)
    check_weights(x.shape[1] == w.shape[1] * group and all(window.counts), x, w, group, kernel_shape)
    image, filters = widen(x), widen(w)
    if b is not None:
        b = widen(b).reshape(len(w))
    if group == len(w) == x.shape[1] >= 8 and x.size:
        y = depthwise(image, filters, b, window)
    elif window.pointwise and group == 1 and image.strides[1] == image.itemsize:
        y = _pointwise(image, filters, b)
    else:
        y = unfolded(image, filters, b, window, group)
    return narrow(y, x)


def check_weights(fit: bool, x: Tensor, w: Tensor, group: int, kernel_shape: Ints) -> None:
    """`fit` is what the caller's own op demands of the shapes; the rest holds for every convolution."""
    if not fit or len(w) % group or kernel_shape not in ((), w.shape[2:]):
        raise ValueError(f"weights {w.shape} do not fit input {x.shape} with {group=} and {kernel_shape=}")


def channels_first(pixels: Tensor) -> Tensor:
    return pixels.transpose(0, -1, *range(1, pixels.ndim - 1))


def finish_pixels(y: Tensor, bias: Tensor | None) -> Tensor:
    """Add the bias to a contiguous (N, ..., C), many pixels to an inner loop, and view it as (N, C, ...)."""
    if bias is not None and y.size:
        run = gcd(y.size // len(bias), 64)
        rows = y.reshape(-1, run * len(bias))
        rows += bias[None].repeat(run, 0).ravel()
    return channels_first(y)


def _pointwise(x: Tensor, w: Tensor, bias: Tensor | None) -> Tensor:
    """A 1x1 kernel on an image whose channels are last: all its pixels are the rows of one product."""
    pixels = np.ascontiguousarray(x.transpose(0, *range(2, x.ndim), 1))
    leading = pixels.shape[:-1]
    y = pixels.reshape(prod(leading), x.shape[1]) @ w.reshape(w.shape[:2]).T
    return finish_pixels(y.reshape(*leading, len(w)), bias)


def depthwise(x: Tensor, w: Tensor, bias: Tensor | None, window: Window, elements: int = _RUN) -> Tensor:
    """One filter for each channel. BLAS has nothing to reuse here, so einsum reads the image in place.

    With channels last and a stride of 1, a run of neighbouring pixels is one long vector for each tap.
    """
    batch, channels = x.shape[:2]
    *counts, width = window.counts
    *strides, stride = window.strides
    # With few channels, computing every other column in vain beats inner loops of one pixel.
    skip = 2 if stride == 2 and channels <= 64 else 1
    width, stride = (width - 1) * skip + 1, stride // skip
    run = -(-width // (width * channels // elements + 1)) if stride == 1 else 1
    runs = -(-width // run)
    # The last run may overshoot, into extra padding.
    *outer, inner = window.padded
    pixels = np.zeros((batch, *outer, inner + runs * run - width, channels), x.dtype)
    channels_first(pixels)[window.image] = x
    steps = pixels.strides[1:-1] * 2
    patches = overlapping_view(
        pixels,
        (batch, *counts, runs, *window.kernel, run * channels),
        (pixels.strides[0], *map(mul, (*strides, stride * run, *window.dilations), steps), x.itemsize),
    )
    filters = w.reshape(channels, 1, -1).T.repeat(run, 1).reshape(*window.kernel, -1)
    taps = "ijklmnop"[: len(window.kernel)]
    y = np.einsum(f"...{taps}c,{taps}c->...c", patches, filters).reshape(batch, *counts, -1, channels)
    return finish_pixels(np.ascontiguousarray(y[..., :width:skip, :]), bias)


def unfolded(
    x: Tensor, w: Tensor, bias: Tensor | None, window: Window, group: int, elements: int = TILE
) -> Tensor:
    """Copy each patch into a column, a tile at a time, and multiply the filters by those columns.

    The batch lies inside the channels, so that small images share one product.
    """
    places, depth = (len(x), *window.counts), prod(w.shape[1:])
    filters = w.reshape(group, len(w) // group, depth)
    y = np.empty((*filters.shape[:2], prod(places)), x.dtype)
    patches = window.patches(window.pad(x))
    start = 0
    for tile in tiles(places, group * depth, elements):
        columns = patches[tile]
        end = start + prod(columns.shape[x.ndim - 1 :])
        if not window.pointwise:
            columns = np.ascontiguousarray(columns)
        out = np.matmul(filters, columns.reshape(group, depth, end - start), out=y[..., start:end])
        if bias is not None:
            out += bias.reshape(group, -1, 1)
        start = end
    return y.reshape(len(w), *places).swapaxes(0, 1)
