"""The adjoints of convolution and of unfolding: patches are added back into an image."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor
from ..geometry import Ints, per_axis, transposed_extents
from ..markers import op
from .convolution import check_weights
from .precision import narrow, widen
from .windows import Window, cached_window, tiles


@op("ConvTranspose", since=1)
def conv_transpose(
    x: Tensor,
    w: Tensor,
    b: Tensor | None = None,
    /,
    *,
    auto_pad: str = "NOTSET",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    output_padding: Ints = (),
    output_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    sizes, kernel, rank = x.shape[2:], w.shape[2:], x.ndim - 2
    check_weights(x.ndim == w.ndim and x.shape[1] == len(w), x, w, group, kernel_shape)
    strides = per_axis("strides", strides, rank, 1)
    dilations = per_axis("dilations", dilations, rank, 1)
    extents = transposed_extents(
        sizes, kernel, strides, dilations, pads, auto_pad, output_padding, output_shape
    )
    room = [full for full, _, _ in extents]
    y = np.zeros((len(x), w.shape[1] * group, *room), widen(w[:0]).dtype)
    if x.size:
        reach = tuple((n - 1) * s + (k - 1) * d + 1 for n, s, k, d in zip(sizes, strides, kernel, dilations))
        window = cached_window(reach, kernel, strides, dilations, ())
        _spread(widen(x), widen(w), window, y, group)
    kept = [slice(None)] * 2 + [slice(start, end) for _, start, end in extents]
    y = y[tuple(kept)]
    return narrow(y if b is None else y + widen(b).reshape(y.shape[1:2] + (1,) * rank), x)


def _spread(x: Tensor, w: Tensor, window: Window, y: Tensor, group: int) -> None:
    """Add each input cell's multiple of the filters to its patch of `y`, a tile at a time."""
    depth, patches = len(w) // group, window.patches(y)
    filters = w.reshape(group, depth, -1).swapaxes(1, 2)
    for tile in tiles((len(x), *x.shape[2:]), w.size // depth):
        columns = filters @ x.swapaxes(0, 1)[tile].reshape(group, depth, -1)
        _fold(columns, patches[tile], window)


def _fold(columns: Tensor, patches: Tensor, window: Window) -> None:
    """Patches overlap, but the cells under any one tap do not."""
    columns = columns.reshape(patches.shape)
    for tap in window.taps():
        cells = patches[tap]
        cells += columns[tap]


@op("Col2Im", since=18)
def col2im(
    columns: Tensor,
    image_shape: Tensor,
    block_shape: Tensor,
    /,
    *,
    dilations: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    window = Window(tuple(image_shape.tolist()), tuple(block_shape.tolist()), strides, dilations, pads)
    batch, depth, blocks = columns.shape
    if depth % prod(window.kernel) or blocks != prod(window.counts):
        raise ValueError(f"input {columns.shape} is not {window.counts} blocks of shape {window.kernel}")
    wide = widen(columns)
    image = np.zeros((batch, depth // prod(window.kernel), *window.padded), wide.dtype)
    _fold(wide.swapaxes(0, 1), window.patches(image), window)
    return narrow(image[window.image], columns)
