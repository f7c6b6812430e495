"""What convolutions and pools share: a window that slides over the axes after N and C."""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from math import prod
from operator import mul

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import Ints, Sliding, ceil_div
from ..errors import require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..graph import Node, Shape
    from ..providers.native.views import View

Index = tuple["Any", ...]

TILE = 1 << 18  # elements of scratch space: about what a core's cache holds
_MIN_PLACES = 512  # fewer columns would not repay BLAS for packing the filters again


def window_counts(node: Node, image: Shape, kernel: Shape) -> Shape:
    """How many places the node's window takes along each spatial axis, as far as is known at load."""
    require(len(image) == len(kernel), "the window does not fit the input's rank")
    known = [isinstance(size, int) and isinstance(taps, int) for size, taps in zip(image, kernel)]

    def filled(shape: Shape) -> Any:
        """Axes are independent, so any size that fits can stand in for an open one."""
        return tuple(dim if is_known else 1 for dim, is_known in zip(shape, known))

    option = node.attributes.get
    layout = option("strides", ()), option("dilations", ()), option("pads", ())
    sliding = Sliding(filled(image), filled(kernel), *layout, option("auto_pad", ""), option("ceil_mode", 0))
    return tuple(count if is_known else None for count, is_known in zip(sliding.counts, known))


def patch_strides(image: View, window: Sliding) -> Ints:
    """The strides that view a padded (N, ..., C) as (N, *counts, *kernel, C)."""
    image_step, *steps, _ = image.strides
    return image_step, *map(mul, steps, window.strides), *map(mul, steps, window.dilations), 1


class Window(Sliding):
    """The geometry, with numpy's views of an image. `image` is where that lies within its padding."""

    def __init__(self, sizes: Ints, *layout: Any) -> None:
        super().__init__(sizes, *layout)
        self.pointwise = self.counts == self.padded == sizes and max(self.strides) == 1
        self.image: Index = (..., *(slice(start, start + size) for start, size in zip(self.before, sizes)))

    def pad(self, x: Tensor, fill: float = 0) -> Tensor:
        """`x` with its padding, contiguous."""
        if self.padded == self.sizes:
            return np.ascontiguousarray(x)
        padded = np.empty(x.shape[:2] + self.padded, x.dtype)
        padded.fill(fill)
        padded[self.image] = x
        return padded

    def patches(self, padded: Tensor) -> Tensor:
        """A view of a contiguous, padded image with the axes (C, *kernel, N, *counts)."""
        image, channel, *steps = padded.strides
        return overlapping_view(
            padded,
            (padded.shape[1], *self.kernel, len(padded), *self.counts),
            (channel, *map(mul, self.dilations, steps), image, *map(mul, self.strides, steps)),
        )

    def taps(self) -> list[Index]:
        """For each cell of the kernel, the index that picks its (C, N, *counts) out of the patches."""
        return [*product([slice(None)], *map(range, self.kernel))]


# A node meets the same few sizes again and again.
cached_window = lru_cache(1024)(Window)


def overlapping_view(x: Tensor, shape: Ints, strides: Ints) -> Tensor:
    """numpy's `as_strided` for a contiguous array, but checked against its bounds, and cheaper to call."""
    return np.ndarray(shape, x.dtype, x, 0, strides) if all(shape) and x.size else np.zeros(shape, x.dtype)


@lru_cache(256)
def tiles(places: Ints, depth: int, elements: int = TILE) -> list[Index]:
    """Indices that cut the last axes, of shape `places`, into consecutive tiles that fit in the cache.

    Each place needs `depth` of the `elements` of scratch space.
    """
    limit = max(elements // max(depth, 1), _MIN_PLACES)
    cuts = []
    for axis, size in enumerate(places):
        parts = ceil_div(size, max(1, limit // max(1, prod(places[axis + 1 :]))))
        cuts.append([slice(size * part // parts, size * (part + 1) // parts) for part in range(parts)])
    return [*product([...], *cuts)]
