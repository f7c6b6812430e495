"""3x3 convolution by Winograd's F(2x2, 3x3), which takes four ninths of the multiplications.

The filters are transformed in each run. That costs as much as a few tiles do, where keeping them would
take nearly twice the weights' memory again.
"""

from __future__ import annotations

from ....engine.geometry import ceil_div
from ....errors import require
from ....markers import component
from .abi import CONVOLUTION, FILTER_TRANSFORM, TILED_AXIS, WINOGRAD_POINTS, WINOGRAD_SIDE
from .loops import TASK_ELEMENTS, with_contiguous_rows
from .products import tile_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....engine.geometry import Sliding
    from ..plan import Plan
    from ..views import Ints, View
    from ..weights import Packed

_MAX_FILTER_PAIRS = 1 << 18  # of channels and filters: the transformed filters take 64 bytes for each


def suits_winograd(weights: Ints) -> bool:
    return weights[2:] == (3, 3) and 0 < weights[0] * weights[1] <= _MAX_FILTER_PAIRS


@component(
    "native/conv/winograd", needs=["c/winograd", "c/winograd_filters"], part_of="native/lowers/Convolution"
)
def try_winograd(plan: Plan, image: View, window: Sliding, w: Packed, bias: View | None) -> View | None:
    """For one group, with no stride or dilation. None leaves the convolution to a plain product."""
    if not suits_winograd(w.shape):
        return None
    filters, channels = w.shape[:2]
    guess = is_worth_transforming(window, image.shape[0], channels, filters)
    is_chosen = plan.setting("winograd", (1, 0) if guess else (0, 1))
    return convolve_by_winograd(plan, image, window, w.view, filters, bias) if is_chosen else None


def is_worth_transforming(window: Sliding, images: int, channels: int, filters: int) -> bool:
    """Compares costs, counted in a product's multiplications."""
    height, width = window.counts
    tiles, pairs = (
        images * ceil_div(height, WINOGRAD_SIDE) * ceil_div(width, WINOGRAD_SIDE),
        channels * filters,
    )
    transformed = WINOGRAD_POINTS * (tiles * (pairs + 16 * (channels + filters)) + 8 * pairs)
    return bool(transformed < 9 * images * height * width * pairs)


def convolve_by_winograd(
    plan: Plan, image: View, window: Sliding, packed: View, filters: int, bias: View | None
) -> View:
    """`image` and the result are (N, H, W, C), and `packed` is what a plain product would take."""
    image = with_contiguous_rows(plan, image)
    (images, *sizes, channels), (_, panels, depth, width) = image.shape, packed.shape
    require(
        depth == 9 * channels and panels == ceil_div(filters, width) and packed.is_dense(),
        "the weights do not fit",
    )
    y = plan.new("float32", (images, *window.counts, filters))
    if 0 in y.shape:
        return y
    weights = plan.new("float32", (WINOGRAD_POINTS, panels, channels, width))
    task_panels = ceil_div(TASK_ELEMENTS, WINOGRAD_POINTS * channels * width)
    numbers = FILTER_TRANSFORM.numbers(panels=panels, channels=channels, width=width, task_panels=task_panels)
    views = FILTER_TRANSFORM.pointers(points=weights, filters=packed)
    plan.call("winograd_filters", ceil_div(panels, task_panels), views, numbers)

    tiles, tile = (
        images * ceil_div(window.counts[0], WINOGRAD_SIDE) * ceil_div(window.counts[1], WINOGRAD_SIDE),
        tile_rows(plan.library, width),
    )
    tasks = plan.threads * ceil_div(tiles, plan.threads * plan.setting("tiles", (24, 8, 48, 96)))
    task_tiles = ceil_div(ceil_div(tiles, tasks), tile) * tile
    # Whole vectors for each point, and one more, so that the points do not all fall in the same cache sets.
    lanes = plan.library.lanes
    x_step, y_step = (ceil_div(channels, lanes) + 1) * lanes, panels * width + lanes
    scratch = plan.new("float32", (plan.threads, task_tiles, WINOGRAD_POINTS, x_step + y_step))
    down, across = zip(
        *TILED_AXIS.numbers(size=sizes, step=image.strides[1:], count=window.counts, before=window.before)
    )
    numbers = CONVOLUTION.numbers(
        images=images,
        image_step=image.strides[0],
        channels=channels,
        filters=filters,
        down=down,
        across=across,
        panels=panels,
        width=width,
        x_step=x_step,
        y_step=y_step,
        task_tiles=task_tiles,
    )
    views = CONVOLUTION.pointers(y=y, x=image, weights=weights, taps=packed, bias=bias, scratch=scratch)
    plan.call("winograd", ceil_div(tiles, task_tiles), views, numbers)
    plan.offer_epilogue(y, filters)
    return y
