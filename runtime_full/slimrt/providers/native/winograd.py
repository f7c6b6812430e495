"""3x3 convolution by Winograd's F(4x4, 3x3), which takes a quarter of the multiplications.

The filters are transformed in each run. That costs as much as a few tiles do, where keeping them would
take four times the weights' memory.
"""

from __future__ import annotations

from .loops import TASK_ELEMENTS, with_contiguous_rows
from .products import tile_rows
from .views import parts, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...geometry import Sliding
    from .plan import Plan
    from .views import View

_SIDE, _POINTS = 4, 36  # of a tile of results, and of its transform
_MOST_FILTER_PAIRS = 1 << 18  # of channels and filters: the transformed filters take 144 bytes for each


def prefers_winograd(plan: Plan, window: Sliding, images: int, channels: int, filters: int) -> bool:
    is_possible = window.kernel == (3, 3) and window.strides == window.dilations == (1, 1)
    if not is_possible or not 0 < channels * filters <= _MOST_FILTER_PAIRS:
        return False
    guess = is_worth_transforming(window, images, channels, filters)
    return bool(plan.setting("winograd", (1, 0) if guess else (0, 1)))


def is_worth_transforming(window: Sliding, images: int, channels: int, filters: int) -> bool:
    """Compares costs, counted in a product's multiplications."""
    height, width = window.counts
    tiles, pairs = images * parts(height, _SIDE) * parts(width, _SIDE), channels * filters
    transformed = _POINTS * (tiles * (pairs + 12 * (channels + filters)) + 8 * pairs)
    return min(channels, filters) >= 8 and transformed < 7 * images * height * width * pairs


def convolve_by_winograd(
    plan: Plan, image: View, window: Sliding, packed: View, filters: int, bias: View | None
) -> View:
    """`image` and the result are (N, H, W, C), and `packed` is what a plain product would take."""
    image = with_contiguous_rows(plan, image)
    (images, *sizes, channels), (_, panels, depth, width) = image.shape, packed.shape
    require(
        depth == 9 * channels and panels == parts(filters, width) and packed.is_dense(),
        "the weights do not fit",
    )
    y = plan.new("float32", (images, *window.counts, filters))
    if 0 in y.shape:
        return y
    weights = plan.new("float32", (_POINTS, panels, channels, width))
    task_panels = parts(TASK_ELEMENTS, _POINTS * channels * width)
    plan.call(
        "winograd_filters",
        parts(panels, task_panels),
        [weights, packed],
        (panels, channels, width, task_panels),
    )

    tiles, tile = (
        images * parts(window.counts[0], _SIDE) * parts(window.counts[1], _SIDE),
        tile_rows(plan.library, width),
    )
    tasks = plan.threads * parts(tiles, plan.threads * plan.setting("tiles", (24, 8, 48, 96)))
    task_tiles = parts(parts(tiles, tasks), tile) * tile
    # Whole vectors for each point, and one more, so that the points do not all fall in the same cache sets.
    lanes = plan.library.lanes
    x_step, y_step = (parts(channels, lanes) + 1) * lanes, panels * width + lanes
    scratch = plan.new("float32", (plan.threads, task_tiles, _POINTS, x_step + y_step))
    numbers = [images, image.strides[0], channels, filters]
    for axis in zip(sizes, image.strides[1:], window.counts, window.before):
        numbers += axis
    numbers += (panels, width, x_step, y_step, task_tiles)
    plan.call("winograd", parts(tiles, task_tiles), [y, image, weights, bias, scratch], numbers)
    plan.offer_epilogue(y, filters)
    return y
