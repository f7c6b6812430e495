"""Convolution, as matrix products over tiles that fit in the cache."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen
from .windows import Ints, Window, cached_window

TILE = 1 << 18  # elements of scratch space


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
    """Picks the algorithm by shape. The result is always a new array, so a caller may finish it in place."""
    window = cached_window(x.shape[2:], w.shape[2:], strides, dilations, pads, auto_pad)
    if x.shape[1] != w.shape[1] * group or len(w) % group or kernel_shape not in ((), window.kernel):
        raise misfit(x, w, group, kernel_shape)
    y = _unfolded(widen(x), widen(w), window, group)
    return narrow(add_bias(y, b), x)


def misfit(x: Tensor, w: Tensor, group: int, kernel_shape: Ints) -> ValueError:
    return ValueError(f"weights {w.shape} do not fit input {x.shape} with {group=} and {kernel_shape=}")


def add_bias(y: Tensor, bias: Tensor | None) -> Tensor:
    """Add one number to each channel, in place."""
    if bias is not None:
        y += widen(bias).reshape(y.shape[1:2] + (1,) * (y.ndim - 2))
    return y


def _unfolded(x: Tensor, w: Tensor, window: Window, group: int) -> Tensor:
    """Copy each patch into a column, a tile at a time, and multiply the filters by those columns."""
    patches = window.patches(window.pad(x))
    rank, depth = x.ndim - 2, prod(w.shape[1:])
    filters = w.reshape(group, len(w) // group, depth)
    y = np.empty((len(x), len(w), *window.counts), x.dtype)
    if not y.size:
        return y
    height, width = window.counts[0], prod(window.counts[1:])
    flat = y.reshape(len(x), group, -1, height * width)
    rows = max(1, max(TILE // max(1, group * depth), 256) // width)
    for image, out in zip(patches, flat):
        for top in range(0, height, rows):
            tile = out[..., top * width : (top + rows) * width]
            columns = np.ascontiguousarray(image[(slice(None),) * (rank + 1) + (slice(top, top + rows),)])
            np.matmul(filters, columns.reshape(group, depth, tile.shape[2]), out=tile)
    return y
