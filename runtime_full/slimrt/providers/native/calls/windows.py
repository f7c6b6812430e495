"""Images with their channels last, and calls of the kernels that are built on window.h."""

from __future__ import annotations

from .... import components, itt
from ....engine.geometry import ceil_div
from ....errors import require
from ....markers import component
from ..views import opaque
from .abi import POOLING, WINDOW, WINDOW_AXIS
from .loops import TASK_ELEMENTS, reshape, with_contiguous_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....engine.geometry import Sliding
    from ....graph import Node
    from ..plan import Plan
    from ..views import View

_LONGEST = 1 << 24  # of a stride, a dilation or a padding, so that the kernels' products cannot overflow
# The elements that a kernel writes before its epilogue reads them, and that should stay in the cache.
_SPANS = (1 << 13, 1 << 11, 1 << 16)
_ONE_ROW = WINDOW_AXIS.numbers(size=1, step=0, count=1, taps=1, stride=1, dilation=1, before=0, after=0)


def channels_last(x: View) -> View:
    """From (N, C, ...) to (N, ..., C)."""
    require(x.rank > 2, "it has no spatial axes")
    return x.permuted([0, *range(2, x.rank), 1])


def channels_first(y: View) -> View:
    return y.permuted([0, y.rank - 1, *range(1, y.rank - 1)])


def pool(plan: Plan, image: View, window: Sliding, pooling: str, heights: View | None = None) -> View:
    """`heights` has, for each row of the result, how many rows were summed to make the image's."""
    return _slide(plan, "pool", image, window, POOLING.index(pooling), heights, None)


def pool_codes(plan: Plan, image: View, window: Sliding, flip: int) -> View:
    """The greatest 8-bit code in each window."""
    return _slide(plan, "byte_pool", image, window, flip, None, None)


@component("native/conv/depthwise", needs=["c/depthwise"], part_of="native/lowers/Convolution")
def depthwise(plan: Plan, image: View, window: Sliding, weights: View, bias: View | None) -> View:
    *places, channels = image.shape
    if (filters := weights.shape[-1]) != channels:  # each gets a copy of its channel
        copies = image.strided((*image.shape, filters // channels), (*image.strides, 0))
        image = reshape(plan, copies, (*places, filters))
    return _slide(plan, "depthwise", image, window, 0, weights, bias)


def see_tiles(taps: int | None, stride: int) -> None:
    """Trace depthwise.c's quick loops for rows of this many taps, or of any. Without them it is slower."""
    for count in [taps] if taps else range(8):
        if components.find(part := f"c/depthwise/taps_{count}_stride_{stride}"):
            itt.see(part)


def _slide(
    plan: Plan, kernel: str, image: View, window: Sliding, mode: int, weights: View | None, bias: View | None
) -> View:
    """The result of a kernel for each window of `image`, which is (N, W, C) or (N, H, W, C)."""
    image = with_contiguous_rows(plan, image)
    images, *sizes, channels = image.shape
    require(tuple(sizes) == window.sizes and len(sizes) < 3, "only one or two axes can slide")
    require(
        max(*window.strides, *window.dilations, *window.before, *window.after) < _LONGEST, "too long a window"
    )
    y = plan.new(image.dtype, (images, *window.counts, channels))
    if 0 in y.shape:
        return y
    geometry = WINDOW_AXIS.numbers(
        size=sizes,
        step=image.strides[1:],
        count=window.counts,
        taps=window.kernel,
        stride=window.strides,
        dilation=window.dilations,
        before=window.before,
        after=window.after,
    )
    down, across = [_ONE_ROW, *zip(*geometry)][-2:]
    width = window.counts[-1]
    rows, span = y.size // (width * channels), plan.setting("span", _SPANS)
    task_columns = opaque(min)(width, 8 * ceil_div(span, 8 * channels))
    task_rows = ceil_div(TASK_ELEMENTS, 2 * width * channels)
    numbers = WINDOW.numbers(
        mode=mode,
        images=images,
        image_step=image.strides[0],
        channels=channels,
        down=down,
        across=across,
        task_rows=task_rows,
        task_columns=task_columns,
    )
    # Windows over padding alone read no cell.
    views = WINDOW.pointers(y=y, x=image if image.size else None, weights=weights, bias=bias)
    plan.call(kernel, ceil_div(rows, task_rows) * ceil_div(width, task_columns), views, numbers)
    plan.offer_epilogue(y, channels)
    return y


def require_few_axes(node: Node) -> None:
    """Refuse volumes at load where that can be told, so that the rest of their model still runs natively."""
    ranks = [len(value.shape) for value in node.inputs[:2] if value and value.shape]
    require(
        max([*ranks, len(node.attributes.get("kernel_shape", ())) + 2]) < 5, "it has over two spatial axes"
    )
