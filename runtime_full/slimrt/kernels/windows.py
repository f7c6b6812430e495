"""The geometry that convolutions and pools share: a window that slides over the axes after N and C."""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from math import prod
from operator import mul
from typing import Any

import numpy as np

from ..arrays import Tensor

Ints = tuple[int, ...]
Index = tuple[Any, ...]

_TILE = 1 << 18  # elements of scratch space: about what a core's cache holds
_LEAST_PLACES = 512  # fewer columns would not repay BLAS for packing the filters again


def per_axis(name: str, values: Ints, count: int, default: int) -> Ints:
    """An attribute with one value for each axis. Its default is also the least that a value may be."""
    if values and (len(values) != count or min(values) < default):
        raise ValueError(f"{name} must be {count} numbers of at least {default}, not {list(values)}")
    return values or (default,) * count


def split_padding(total: int, auto_pad: str) -> tuple[int, int]:
    """The padding before and after an axis. An odd cell goes last only under SAME_UPPER."""
    before = (total + (auto_pad != "SAME_UPPER")) // 2
    return before, total - before


def pads_to_same(auto_pad: str) -> bool:
    if auto_pad not in ("", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"):
        raise ValueError(f"unknown auto_pad {auto_pad!r}")
    return auto_pad.startswith("SAME")


class Window:
    """Where a kernel lands on an image of `sizes`.

    `counts` is the number of positions along each axis, and so the output's size. `before` and `after`
    are the declared padding; `padded` also has room for a last window that `ceil_mode` lets overhang.
    """

    def __init__(
        self,
        sizes: Ints,
        kernel: Ints,
        strides: Ints,
        dilations: Ints,
        pads: Ints,
        auto_pad: str = "NOTSET",
        ceil_mode: int = 0,
    ) -> None:
        rank = len(sizes)
        if not rank or len(kernel) != rank or min(kernel) < 1:
            raise ValueError(f"a kernel of {list(kernel)} cannot slide over spatial sizes {list(sizes)}")
        self.sizes, self.kernel = sizes, kernel
        self.strides = per_axis("strides", strides, rank, 1)
        self.dilations = per_axis("dilations", dilations, rank, 1)
        pads = per_axis("pads", () if auto_pad == "VALID" else pads, 2 * rank, 0)
        axes = []
        for size, taps, stride, dilation, before, after in zip(
            sizes, kernel, self.strides, self.dilations, pads, pads[rank:]
        ):
            span = (taps - 1) * dilation + 1
            if pads_to_same(auto_pad):
                before, after = split_padding(max(0, span - 1 - (size - 1) % stride), auto_pad)
            slack = before + size + after - span
            # Rounding towards zero, as onnxruntime does, allows a window too long by less than a stride.
            count = int(slack / stride) + 1
            # The extra window must start inside the image or its leading padding.
            if ceil_mode and (count - 1) * stride < slack and count * stride < before + size:
                count += 1
            if count < 0:
                raise ValueError(f"a kernel of {list(kernel)} is too large for spatial sizes {list(sizes)}")
            axes.append((before, after, count, max(before + size, (count - 1) * stride + span)))
        self.before, self.after, self.counts, self.padded = zip(*axes)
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
def tiles(places: Ints, depth: int) -> list[Index]:
    """Indices that cut the last axes, of shape `places`, into consecutive tiles that fit in the cache.

    Each place needs `depth` elements of scratch space.
    """
    limit = max(_TILE // max(depth, 1), _LEAST_PLACES)
    cuts = []
    for axis, size in enumerate(places):
        most = max(1, limit // max(1, prod(places[axis + 1 :])))
        parts = -(-size // most)
        cuts.append([slice(size * part // parts, size * (part + 1) // parts) for part in range(parts)])
    return [*product([...], *cuts)]
