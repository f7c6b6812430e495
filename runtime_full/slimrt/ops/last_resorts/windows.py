"""Sliding windows as views of an image (N, C, ...), for any dtype and any number of spatial axes."""

from __future__ import annotations

from math import prod
from operator import mul

from ...providers.native.calls.indexing import scatter
from ...providers.native.calls.integers import scatter_merging
from ...providers.native.calls.loops import copy, dense, pad, reshape
from ...providers.native.calls.reductions import progression
from ...providers.native.calls.windows import channels_first, channels_last
from .generic import scalar_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...engine.geometry import Sliding
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View


def padded(plan: Plan, x: View, window: Sliding, fill: float = 0) -> View:
    if window.padded == window.sizes:
        return x
    shape, order = (*x.shape[:2], *window.padded), None if 0 in x.strides else x.order
    return pad(plan, x, (0, 0, *window.before), shape, scalar_like(x, fill), order)


def patches(image: View, window: Sliding) -> View:
    """A padded image as (N, C, *counts, *kernel)."""
    steps = image.strides[2:]
    return image.strided(
        (*image.shape[:2], *window.counts, *window.kernel),
        (*image.strides[:2], *map(mul, steps, window.strides), *map(mul, steps, window.dilations)),
    )


def flat_indices(plan: Plan, shape: Ints) -> View:
    """Each element's own place in a dense tensor of this shape."""
    return reshape(plan, progression(plan, 0, prod(shape)), shape)


def fold(plan: Plan, columns: View, window: Sliding, sizes: Ints) -> View:
    """The adjoint of `patches`: adds them back into an image of zeros that has these spatial sizes.

    They are float32, float64 or int64.
    """
    images, channels = columns.shape[:2]
    y = copy(plan, plan.new(columns.dtype, (images, *sizes, channels)), scalar_like(columns, 0))
    if columns.size:
        offsets = dense(plan, patches(flat_indices(plan, (images, 1, *sizes)), window))
        pixels = images * prod(sizes), channels
        if columns.dtype == "float32":
            scatter(plan, y, offsets, channels_last(columns), pixels, adds=True)
        else:
            scatter_merging(plan, y, offsets, channels_last(columns), pixels, "add")
    return channels_first(y)
