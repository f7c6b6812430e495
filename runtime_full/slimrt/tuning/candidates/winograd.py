"""Winograd's convolution, for kernels of any rank and dilation.

Along an axis, filtering is the transpose of multiplying two polynomials. That takes one product for each
point at which they are evaluated, so n points give n - k + 1 outputs of a kernel of k taps, where the
direct way takes k products for each. The transforms of several axes are Kronecker products.
"""

from __future__ import annotations

from functools import lru_cache, reduce
from math import prod
from operator import mul
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Tensor
from ...markers import variant
from ...ops.contrib.fused import fused_conv
from ...ops.convolution import conv, finish_pixels, unfolded
from ...ops.windows import Window, overlapping_view, tiles
from .convolution import MIN_CHANNELS, Convolution, filter_shape, padded_pixels, slides_by_one, taps_first

if TYPE_CHECKING:
    from ...engine.geometry import Ints
    from ...graph import Node

# Infinity is always one more. Further points would lose too many of float32's digits.
_POINTS = (0, 1, -1, 2, -0.5, 0.5, -2)


def suits_winograd(node: Node) -> bool:
    """With few filters or many taps, the transforms would cost more than they save."""
    if not slides_by_one(node):
        return False
    filters, _, *kernel = filter_shape(node)
    return filters >= MIN_CHANNELS and max(kernel) <= len(_POINTS) and prod(kernel) <= 9


def _evaluation(points: int, terms: int) -> Tensor:
    """From a polynomial's coefficients to its values. The value at infinity is the leading coefficient."""
    return np.vstack([np.vander(_POINTS[: points - 1], terms, increasing=True), np.eye(terms)[-1]])


@lru_cache(64)
def _transforms(kernel: Ints, block: Ints) -> list[Tensor]:
    """The matrices for the image, the filters and the result, which give `block` outputs at a time."""
    axes = []
    for taps, outputs in zip(kernel, block):
        points = taps + outputs - 1
        interpolation = np.linalg.inv(_evaluation(points, points))
        axes.append((interpolation.T, _evaluation(points, taps), _evaluation(points, outputs).T))
    return [np.ascontiguousarray(reduce(np.kron, matrices), np.float32) for matrices in zip(*axes)]


def _transformed_filters(w: Tensor, block: Ints) -> Tensor:
    return np.tensordot(_transforms(w.shape[2:], block)[1], taps_first(w), 1)


def _blocks(pixels: Tensor, cells: Ints, counts: Ints, block: Ints, dilations: Ints) -> Tensor:
    """A view (*cells, N, *counts, *dilations, C). Each phase of a dilation has blocks of its own."""
    image, *steps, channel = pixels.strides
    dilated = [*map(mul, dilations, steps)]
    return overlapping_view(
        pixels,
        (*cells, len(pixels), *counts, *dilations, pixels.shape[-1]),
        (*dilated, image, *map(mul, block, dilated), *steps, channel),
    )


@variant(conv, id="Winograd", when=suits_winograd, tuned=True)
@variant(fused_conv, id="Winograd", when=suits_winograd, tuned=True)
class Winograd(Convolution):
    """Keeps the transformed filters, which for 3x3 and 6 points are four times the size of the others."""

    def convolve(self, x: Tensor, w: Tensor, bias: Tensor | None, window: Window) -> Tensor:
        points = self.setting("points", (6, 4, 8))
        block = tuple(max(2, points - taps + 1) if taps > 1 else 1 for taps in window.kernel)
        cells = tuple(outputs + taps - 1 for outputs, taps in zip(block, window.kernel))
        spans = [*map(mul, block, window.dilations)]
        counts = tuple(-(-count // span) for count, span in zip(window.counts, spans))
        # The last blocks may overshoot, into extra padding.
        covered = [*map(mul, counts, spans)]
        sizes = tuple(
            size + whole - count for size, whole, count in zip(window.padded, covered, window.counts)
        )
        y = np.empty((len(x), *covered, len(w)), x.dtype)
        sources = _blocks(padded_pixels(x, window, sizes), cells, counts, block, window.dilations)
        targets = _blocks(y, block, counts, block, window.dilations)
        forward, _, backward = _transforms(window.kernel, block)
        filters = self.once(_transformed_filters, w, block)
        for tile in tiles((len(x), *counts, *window.dilations), len(filters) * max(w.shape[:2])):
            source, target = sources[(*tile, slice(None))], targets[(*tile, slice(None))]
            values = forward @ np.ascontiguousarray(source).reshape(len(filters), -1)
            products = values.reshape(len(filters), -1, x.shape[1]) @ filters
            target[...] = (backward @ products.reshape(len(filters), -1)).reshape(target.shape)
        if not np.isfinite(y.ravel() @ y.ravel()):  # an infinity or a NaN has spoilt its whole block
            return unfolded(x, w, bias, window, 1)
        return finish_pixels(np.ascontiguousarray(y[(slice(None), *map(slice, window.counts))]), bias)
