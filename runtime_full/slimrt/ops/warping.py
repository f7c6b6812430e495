"""Ops that read an image at computed, fractional coordinates."""

from __future__ import annotations

from itertools import product
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import Ints
from ..markers import op
from .convolution import check_shapes
from .precision import narrow, widen
from .resize import cubic_weights
from .shape_rules import same_dtype, same_rank
from .windows import cached_window

if TYPE_CHECKING:
    from collections.abc import Sequence

    # Along one axis: the cells that a sample draws on, each with its weight.
    Taps = list[tuple[Tensor, Tensor]]


def _neighbours(places: Tensor, mode: str) -> Taps:
    if mode == "nearest":
        return [(np.rint(places), np.ones_like(places))]
    floor = np.floor(places)
    fraction = places - floor
    if mode == "linear":
        return [(floor, 1 - fraction), (floor + 1, fraction)]
    return [(floor + offset, cubic_weights(abs(offset - fraction), -0.75)) for offset in (-1, 0, 1, 2)]


def _sample(images: Tensor, taps: Sequence[Taps]) -> Tensor:
    """Weighted sums, as (N, P, C), from images (N, C, ...) by taps (N, P). Cells outside count as 0."""
    # With channels last, one index fetches a whole pixel. The extra row is the 0 outside.
    count, channels, *sizes = images.shape
    pixels = np.zeros((count * prod(sizes) + 1, channels), images.dtype)
    pixels[:-1].reshape(count, *sizes, channels)[...] = np.moveaxis(images, 1, -1)
    total = np.zeros((*taps[0][0][0].shape, channels), images.dtype)
    for corner in product(*taps):
        index, inside = np.arange(count)[:, None], np.array(True)
        for (cells, _), size in zip(corner, sizes):
            inside = inside & (cells >= 0) & (cells < size)
            index = index * size + cells.astype(np.intp)
        weight = np.where(inside, prod(weight for _, weight in corner), 0)
        total += pixels.take(np.where(inside, index, -1), 0) * weight[..., None]
    return total


def _reflect(places: Tensor, size: int, align_corners: int) -> Tensor:
    """Fold coordinates back at the image's edges: its outer cells' centres, or else their rims."""
    edge, span = (0, size - 1) if align_corners else (-0.5, size)
    return edge + span - abs((places - edge) % (2 * span) - span) if span else np.zeros_like(places)


@op("GridSample", since=20, shape=same_rank)
def grid_sample(
    x: Tensor, grid: Tensor, /, *, align_corners: int = 0, mode: str = "linear", padding_mode: str = "zeros"
) -> Tensor:
    if mode not in ("nearest", "linear", "cubic") or padding_mode not in ("zeros", "border", "reflection"):
        raise ValueError(f"unknown mode {mode!r} or padding_mode {padding_mode!r}")
    if (grid.ndim, len(grid), grid.shape[-1]) != (x.ndim, len(x), x.ndim - 2):
        raise ValueError(f"a grid of shape {grid.shape} does not fit input {x.shape}")
    counts = grid.shape[1:-1]
    # A point lists its coordinates from the last axis to the first.
    points = widen(grid).reshape(len(x), prod(counts), x.ndim - 2).transpose(2, 0, 1)[::-1]
    taps = []
    for size, unit in zip(x.shape[2:], points):
        places = (unit + 1) / 2 * (size - 1) if align_corners else ((unit + 1) * size - 1) / 2
        if padding_mode == "border" and mode != "cubic":
            places = places.clip(0, size - 1)  # keeps infinite coordinates from becoming NaN weights
        along = _neighbours(places, mode)
        if padding_mode == "reflection":
            along = [(_reflect(cells, size, align_corners), weight) for cells, weight in along]
        if padding_mode != "zeros":
            along = [(cells.clip(0, size - 1), weight) for cells, weight in along]
        taps.append(along)
    y = _sample(x.astype(float) if x.dtype.kind in "biu" else widen(x), taps)
    return narrow(y.swapaxes(1, 2).reshape(x.shape[:2] + counts), x)


@op("GridSample", since=16, shape=same_rank)
def grid_sample_planar(
    x: Tensor, grid: Tensor, /, *, align_corners: int = 0, mode: str = "bilinear", padding_mode: str = "zeros"
) -> Tensor:
    """Before opset 20 the modes were called bilinear and bicubic."""
    mode = mode.removeprefix("bi")
    return grid_sample(x, grid, align_corners=align_corners, mode=mode, padding_mode=padding_mode)


@op("AffineGrid", since=20, shape=same_dtype)
def affine_grid(theta: Tensor, size: Tensor, /, *, align_corners: int = 0) -> Tensor:
    batch, _, *sizes = size.tolist()
    rank = len(sizes)
    if theta.shape != (batch, rank, rank + 1):
        raise ValueError(f"theta of shape {theta.shape} does not fit size {size.tolist()}")
    axes = [
        np.linspace(-1, 1, count) if align_corners else (2 * np.arange(count) + 1) / count - 1
        for count in sizes
    ]
    points = np.stack([*np.meshgrid(*axes, indexing="ij")[::-1], np.ones(sizes)], -1)
    grid = points.reshape(-1, rank + 1) @ widen(theta).swapaxes(1, 2)
    return narrow(grid.reshape(batch, *sizes, rank), theta)


@op("DeformConv", since=19, shape=same_rank)
def deform_conv(
    x: Tensor,
    w: Tensor,
    offset: Tensor,
    b: Tensor | None = None,
    mask: Tensor | None = None,
    /,
    *,
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    offset_group: int = 1,
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    window = cached_window(x.shape[2:], w.shape[2:], strides, dilations, pads)
    check_shapes(x.shape[1] == w.shape[1] * group, x.shape, w.shape, group, kernel_shape)
    batch, rank, taps, cells = len(x), x.ndim - 2, prod(window.kernel), prod(window.counts)
    if offset.shape != (batch, offset_group * taps * rank, *window.counts) or x.shape[1] % offset_group:
        raise ValueError(f"offsets {offset.shape} do not fit input {x.shape} with {offset_group=}")
    # Each offset group is sampled as an image of its own.
    images = widen(x).reshape(batch * offset_group, x.shape[1] // offset_group, *window.sizes)
    shifts = widen(offset).reshape(len(images), taps, rank, cells)
    resting = np.indices(window.kernel).reshape(rank, taps).T * window.dilations - window.before
    origins = np.indices(window.counts).reshape(rank, cells) * np.array(window.strides)[:, None]
    filters = widen(w).reshape(group, len(w) // group, -1)
    y = np.empty((batch, *filters.shape[:2], cells), images.dtype)
    step = max(cells // taps, 256)  # a tile's columns take about as much room as the image
    for start in range(0, cells if batch else 0, step):
        tile = slice(start, start + step)
        places = shifts[..., tile] + narrow(resting[..., None] + origins[:, tile], shifts)
        along = [_neighbours(places[:, :, axis].reshape(len(images), -1), "linear") for axis in range(rank)]
        columns = _sample(images, along).reshape(len(images), taps, -1, images.shape[1])
        if mask is not None:
            columns *= widen(mask).reshape(len(images), taps, cells, 1)[:, :, tile]
        y[..., tile] = filters @ columns.transpose(0, 3, 1, 2).reshape(batch, group, filters.shape[2], -1)
    if b is not None:
        y += widen(b).reshape(*filters.shape[:2], 1)
    return narrow(y.reshape(batch, len(w), *window.counts), x)
