"""Ways to convolve float32 by constant filters."""

from __future__ import annotations

from math import prod
from operator import mul
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Tensor
from ...markers import variant
from ...ops.contrib.fused import activate, fused_conv
from ...ops.convolution import channels_first, conv, finish_pixels
from ...ops.windows import Index, Window, cached_window, overlapping_view, tiles
from .base import Candidate

if TYPE_CHECKING:
    from ...engine.geometry import Ints
    from ...graph import Node

MIN_CHANNELS = 16


def filter_shape(node: Node) -> Ints:
    """Return the shape of constant, ungrouped float32 filters that fit the node's attributes, or else ()."""
    w = node.constant(1)
    if (
        not w
        or w.dtype != "float32"
        or len(w.shape) < 3
        or not w.size
        or node.attributes.get("group", 1) != 1
    ):
        return ()
    return w.shape if node.attributes.get("kernel_shape", ()) in ((), w.shape[2:]) else ()


def is_ungrouped(node: Node) -> bool:
    return bool(filter_shape(node))


def slides_by_one(node: Node) -> bool:
    """Ungrouped, with several taps and no stride, and with enough channels for a product at each tap."""
    if not is_ungrouped(node):
        return False
    _, channels, *kernel = filter_shape(node)
    return channels >= MIN_CHANNELS and prod(kernel) > 1 and {*node.attributes.get("strides", ())} <= {1}


class Convolution(Candidate):
    """Conv and FusedConv, around a subclass's algorithm."""

    def convolve(self, x: Tensor, w: Tensor, bias: Tensor | None, window: Window) -> Tensor:
        """A new, dense array. The shapes fit, and nothing is empty."""
        raise NotImplementedError

    def __call__(self, x: Tensor, w: Tensor, b: Tensor | None = None, /, *addend: Tensor) -> Tensor:
        get = self.attributes.get
        layout = get("strides", ()), get("dilations", ()), get("pads", ()), get("auto_pad", "NOTSET")
        window = cached_window(x.shape[2:], w.shape[2:], *layout)
        if x.shape[1] != w.shape[1] or not (x.size and all(window.counts)):
            return self.general(x, w, b, *addend)
        y = self.convolve(x, w, None if b is None else b.reshape(len(w)), window)
        for term in addend:
            y += term
        if activation := get("activation"):
            activate(y.ravel("K"), activation, get("activation_params", ()))
        return y


def padded_pixels(x: Tensor, window: Window, sizes: Ints) -> Tensor:
    """The image as a contiguous (N, *sizes, C), where `sizes` are at least the window's padded ones."""
    if sizes == x.shape[2:]:
        return np.ascontiguousarray(x.transpose(0, *range(2, x.ndim), 1))
    pixels = np.zeros((len(x), *sizes, x.shape[1]), x.dtype)
    channels_first(pixels)[window.image] = x
    return pixels


def taps_first(w: Tensor) -> Tensor:
    """Filters as a contiguous (taps, C, M)."""
    return np.ascontiguousarray(w.reshape(*w.shape[:2], -1).T)


@variant(conv, id="PatchRows", when=is_ungrouped, tuned=True, priority=3)
@variant(fused_conv, id="PatchRows", when=is_ungrouped, tuned=True, priority=3)
class PatchRows(Convolution):
    """Patches with channels last, each a row of the product. They are copied in runs of whole pixels."""

    def convolve(self, x: Tensor, w: Tensor, bias: Tensor | None, window: Window) -> Tensor:
        filters = self.once(taps_first, w).reshape(-1, len(w))
        pixels = padded_pixels(x, window, window.padded)
        image, *steps, channel = pixels.strides
        places = (len(x), *window.counts)
        patches = overlapping_view(
            pixels,
            (*places, *window.kernel, x.shape[1]),
            (image, *map(mul, window.strides + window.dilations, steps * 2), channel),
        )
        y = np.empty((*places, len(w)), x.dtype)
        for _, *tile in tiles(places, len(filters), self.setting("tile", (1 << 18, 1 << 16))):
            rows = np.ascontiguousarray(patches[(*tile,)]).reshape(-1, len(filters))
            np.matmul(rows, filters, out=y[(*tile,)].reshape(-1, len(w)))
        return finish_pixels(y, bias)


@variant(conv, id="ProductPerTap", when=slides_by_one, tuned=True, priority=2)
@variant(fused_conv, id="ProductPerTap", when=slides_by_one, tuned=True, priority=2)
class ProductPerTap(Convolution):
    """No patches: in the flattened image a tap is a shift. What lands in the padding is cropped."""

    def convolve(self, x: Tensor, w: Tensor, bias: Tensor | None, window: Window) -> Tensor:
        filters = self.once(taps_first, w).swapaxes(1, 2)
        padded = window.pad(x)
        steps = [*map(mul, window.dilations, padded.strides[2:])]
        shifts = [sum(map(mul, tap, steps)) // x.itemsize for tap in np.ndindex(window.kernel)]
        flat = padded.reshape(*x.shape[:2], -1)
        y = np.empty((len(x), len(w), flat.shape[2]), x.dtype)
        length = flat.shape[2] - shifts[-1]
        step = max(256, self.setting("tile", (1 << 17, 1 << 19)) // len(w))
        for start in range(0, length, step):
            end = min(start + step, length)
            total = filters[0] @ flat[..., start:end]
            for tap, shift in zip(filters[1:], shifts[1:]):
                total += tap @ flat[..., start + shift : end + shift]
            np.add(total, 0 if bias is None else bias[:, None], out=y[..., start:end])
        kept: Index = (..., *map(slice, window.counts))
        return np.ascontiguousarray(y.reshape(len(x), len(w), *window.padded)[kept])
