"""Images with their channels last, and calls of the kernels that are built on window.h."""

from __future__ import annotations

from .loops import TASK_ELEMENTS, with_contiguous_rows
from .views import parts, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...geometry import Sliding
    from .plan import Plan
    from .views import View

_LONGEST = 1 << 24  # of a stride, a dilation or a padding, so that the kernels' products cannot overflow
# The elements that a kernel writes before its epilogue reads them, and that should stay in the cache.
_SPANS = (1 << 13, 1 << 11, 1 << 16)


def channels_last(x: View) -> View:
    """From (N, C, ...) to (N, ..., C)."""
    return x.permuted([0, *range(2, x.rank), 1])


def channels_first(y: View) -> View:
    return y.permuted([0, y.rank - 1, *range(1, y.rank - 1)])


def slide(
    plan: Plan,
    kernel: str,
    image: View,
    window: Sliding,
    mode: int = 0,
    weights: View | None = None,
    bias: View | None = None,
) -> View:
    """The result of a kernel for each window of `image`, which is (N, W, C) or (N, H, W, C)."""
    image = with_contiguous_rows(plan, image)
    images, *sizes, channels = image.shape
    require(tuple(sizes) == window.sizes and len(sizes) < 3, "only one or two axes can slide")
    require(
        max(*window.strides, *window.dilations, *window.before, *window.after) < _LONGEST, "too long a window"
    )
    y = plan.new("float32", (images, *window.counts, channels))
    if 0 in y.shape:
        return y
    numbers = [mode, images, image.strides[0], channels]
    if len(sizes) == 1:
        numbers += (1, 0, 1, 1, 1, 1, 0, 0)
    geometry = window.counts, window.kernel, window.strides, window.dilations, window.before, window.after
    for axis in zip(sizes, image.strides[1:], *geometry):
        numbers += axis
    width = window.counts[-1]
    rows, span = y.size // (width * channels), plan.setting("span", _SPANS)
    task_columns = min(width, 8 * parts(span, 8 * channels))
    task_rows = parts(TASK_ELEMENTS, 2 * width * channels)
    numbers += (task_rows, task_columns)
    plan.call(kernel, parts(rows, task_rows) * parts(width, task_columns), [y, image, weights, bias], numbers)
    plan.offer_epilogue(y, channels)
    return y
