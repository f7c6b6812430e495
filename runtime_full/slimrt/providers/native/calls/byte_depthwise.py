"""Calls of the depthwise convolution of 8-bit codes, and the packing of its filters."""

from __future__ import annotations

from operator import mul

from ....engine.geometry import ceil_div
from ....errors import require
from ..views import interleaved
from .abi import BYTE_DEPTHWISE_TILE, BYTE_MAX_TAPS
from .byte_products import call_product, new_product, padded_image
from .loops import TASK_ELEMENTS, dense, reshape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....engine.geometry import Sliding
    from ..plan import Plan
    from ..views import Ints, View
    from .byte_products import Codes, Grid


class DepthwiseByteFilters:
    """The packing of a filter for each channel, as (taps..., channels)."""

    def pack(self, plan: Plan, w: View) -> View:
        require(w.rank in (3, 4) and w.shape[1] == 1, "the filters are not depthwise")
        return dense(plan, w.permuted([*range(1, w.rank), 0]).at(0))

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        return reshape(plan, packed.permuted([-1, *range(packed.rank - 1)]), shape)


def convolve_channels(
    plan: Plan, x: Codes, w: Codes, window: Sliding, bias: View | None, grid: Grid | None
) -> View:
    """For an image (N, W, C) or (N, H, W, C)."""
    (images, *_, channels), width = x.view.shape, window.counts[-1]
    y = new_product(plan, x, w.scale, (images, *window.counts, channels), bias, grid)
    require(
        w.view.shape[-1] == channels and w.view.size <= BYTE_MAX_TAPS * channels, "the filters do not fit"
    )
    if not y.size:
        return y
    # The kernel reads whole tiles of places, and whole vectors of channels.
    extra = -width % BYTE_DEPTHWISE_TILE * window.strides[-1] + ceil_div(
        -channels % plan.library.lanes, channels
    )
    image = dense(plan, padded_image(plan, x, window, (*window.padded[:-1], window.padded[-1] + extra)))

    def down_and_across(counts: Ints, gaps: Ints) -> Ints:
        return (1, 0, *interleaved(counts, map(mul, gaps, image.strides[1:])))[-4:]

    task_rows = ceil_div(2 * TASK_ELEMENTS, width * channels)
    numbers = {
        "batch": (1, 0, 0, 0, 0),
        "rows": (images, image.strides[0], *down_and_across(window.counts, window.strides)),
        "taps": down_and_across(window.kernel, window.dilations),
        "run": 1,
        "columns": channels,
        "task_rows": task_rows,
        "task_panels": 0,
    }
    tasks = ceil_div(y.size // (width * channels), task_rows)
    call_product(plan, "byte_depthwise", tasks, y, x.viewed(image), w, bias, grid, None, **numbers)
    plan.offer_epilogue(y, channels)
    return y
