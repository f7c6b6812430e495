"""The call that pools bilinear samples over regions of an image."""

from __future__ import annotations

from ....errors import require
from .abi import ALIGNMENT
from .loops import dense

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import Ints, View

_LONGEST = 1 << 20  # the kernel counts cells, bins and samples in an int, and places them with a float


def align_regions(
    plan: Plan,
    x: View,
    corners: View,
    indices: View,
    bins: Ints,
    samples: int,
    *,
    min_length: bool,
    takes_peak: bool,
) -> View:
    """`ALIGNMENT` has the shapes. With no count of `samples`, a bin has one for each of its cells."""
    (images, height, width, channels), (rows, columns) = x.shape, bins
    require(0 <= samples < _LONGEST, "sampling_ratio is negative or too large")
    require(max(height, width, rows, columns) < _LONGEST, "an axis is too long")
    y = plan.new("float32", (indices.size, rows, columns, channels))
    if y.size:
        views = ALIGNMENT.pointers(
            y=y, x=dense(plan, x), corners=dense(plan, corners), indices=dense(plan, indices)
        )
        numbers = ALIGNMENT.numbers(
            images=images,
            height=height,
            width=width,
            channels=channels,
            rows=rows,
            columns=columns,
            samples=samples,
            min_length=min_length,
            takes_peak=takes_peak,
        )
        plan.call("align_regions", indices.size * rows, views, numbers)
    return y
