"""The adjoints of convolution and of unfolding: patches are added back into an image."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .convolution import TILE, add_bias, misfit
from .precision import narrow, widen
from .windows import Ints, Window, cached_window, pads_to_same, per_axis, split_padding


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
    if x.ndim != w.ndim or x.shape[1] != len(w) or len(w) % group or kernel_shape not in ((), kernel):
        raise misfit(x, w, group, kernel_shape)
    strides = per_axis("strides", strides, rank, 1)
    dilations = per_axis("dilations", dilations, rank, 1)
    output_padding = per_axis("output_padding", output_padding, rank, 0)
    output_shape = per_axis("output_shape", output_shape[-rank:], rank, 0)
    pads = per_axis("pads", () if auto_pad == "VALID" else pads, 2 * rank, 0)
    reach = tuple((n - 1) * s + (k - 1) * d + 1 for n, s, k, d in zip(sizes, strides, kernel, dilations))
    room, kept = [], []
    for axis, size in enumerate(reach):
        full, before, after = size + output_padding[axis], pads[axis], pads[rank + axis]
        if output_shape[axis] or pads_to_same(auto_pad):
            wanted = output_shape[axis] or min(full, sizes[axis] * strides[axis])
            full = max(full, wanted)
            before, after = split_padding(full - wanted, auto_pad)
        if before + after >= full:
            raise ValueError(f"pads {list(pads)} leave nothing of the output")
        room.append(full)
        kept.append(slice(before, full - after))
    y = np.zeros((len(x), w.shape[1] * group, *room), widen(w[:0]).dtype)
    if x.size:
        _spread(widen(x), widen(w), cached_window(reach, kernel, strides, dilations, ()).patches(y), group)
    return narrow(add_bias(np.ascontiguousarray(y[(..., *kept)]), b), x)


def _spread(x: Tensor, w: Tensor, patches: Tensor, group: int) -> None:
    """Add each input cell's multiple of the filters to its patch of the output, some rows at a time."""
    kernel, depth = w.shape[2:], len(w) // group
    filters = w.reshape(group, depth, -1).swapaxes(1, 2)
    rows = max(1, max(TILE * depth // w.size, 256) // prod(x.shape[3:]))
    for image, target in zip(x, patches):
        for top in range(0, x.shape[2], rows):
            strip = image[:, top : top + rows]
            columns = filters @ strip.reshape(group, depth, -1)
            columns = columns.reshape(-1, *kernel, *strip.shape[1:])
            for tap in np.ndindex(kernel):
                cells = target[(slice(None), *tap, slice(top, top + rows))]
                cells += columns[(slice(None), *tap)]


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
    patches = window.patches(image)
    wide = wide.reshape(patches.shape)
    for tap in np.ndindex(window.kernel):
        index = (slice(None), slice(None), *tap)
        patches[index] += wide[index]
    return narrow(image[window.image], columns)
