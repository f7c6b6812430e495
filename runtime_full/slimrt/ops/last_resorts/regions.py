"""Pools over regions of interest."""

from __future__ import annotations

from math import ceil, copysign, floor, isfinite

from ...errors import InvalidArgument, require
from ...markers import last_resort
from ...providers.native.calls.loops import copy
from ...providers.native.calls.regions import align_regions
from ...providers.native.calls.windows import channels_first, channels_last
from ..resize import to_float32
from .generic import on_floats, scalar_like, total

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View


@last_resort(
    "RoiAlign-10", "RoiAlign-16", id="native/last_resort/roi_align", takes="float32 float32 int64",
    needs=["c/align_regions"],
)  # fmt: skip
def lower_roi_align(
    plan: Plan,
    x: View,
    rois: View,
    batch_indices: View,
    /,
    *,
    coordinate_transformation_mode: str = "half_pixel",
    mode: str = "avg",
    output_height: int = 1,
    output_width: int = 1,
    sampling_ratio: int = 0,
    spatial_scale: float = 1.0,
    node: Node,
) -> View:
    require(mode in ("avg", "max"), "its mode is unknown")
    require(
        coordinate_transformation_mode in ("half_pixel", "output_half_pixel"), "its coordinates are unknown"
    )
    require(
        x.rank == 4 and batch_indices.rank == 1 and rois.shape == (batch_indices.size, 4),
        "the regions do not fit",
    )
    is_shifted = node.opset >= 16 and coordinate_transformation_mode == "half_pixel"
    corners = on_floats(plan, lambda corner: corner * spatial_scale - 0.5 * is_shifted, rois)
    y = align_regions(
        plan,
        channels_last(x),
        corners,
        batch_indices,
        (output_height, output_width),
        sampling_ratio,
        min_length=not is_shifted,
        takes_peak=mode == "max",
    )
    return channels_first(y)


def _max_over_bins(plan: Plan, y: View, image: View, axis: int, first: int, last: int) -> View:
    """Fill `y` from cells `first` to `last` of one axis. A bin off the image is 0."""
    bins = y.shape[axis]
    width = to_float32(to_float32(max(last - first + 1, 1)) / (bins or 1))
    for index in range(bins):
        start = max(first + floor(to_float32(index * width)), 0)
        end = min(first + ceil(to_float32((index + 1) * width)), image.shape[axis])
        peaks = total(plan, image.sliced(axis, start, end - start), [axis], "Max") if start < end else None
        copy(plan, y.sliced(axis, index, 1), peaks or scalar_like(y, 0))
    return y


@last_resort("MaxRoiPool-1", id="native/last_resort/max_roi_pool", reads=[1], needs=["c/reduce"])
def lower_max_roi_pool(
    plan: Plan, x: View, rois: View, /, *, pooled_shape: Ints, spatial_scale: float = 1.0
) -> View:
    """The regions decide the calls, so each set of them has a plan of its own."""
    require(x.rank == 4 and rois.shape[1:] == (5,) and len(pooled_shape) == 2, "the regions do not fit")
    y = plan.new(x.dtype, (rois.shape[0], x.shape[1], *pooled_shape))
    for region in range(rois.shape[0]):
        image, *corners = rois.at(region).items()
        corners = [to_float32(corner * spatial_scale) for corner in corners]
        require(all(map(isfinite, corners)), "the regions' corners must be finite")
        require(-1 < image < x.shape[0], "a region names an image outside the batch", InvalidArgument)
        left, top, right, bottom = [int(corner + copysign(0.5, corner)) for corner in corners]
        rows = plan.new(x.dtype, (x.shape[1], pooled_shape[0], x.shape[3]))
        _max_over_bins(
            plan, y.at(region), _max_over_bins(plan, rows, x.at(int(image)), 1, top, bottom), 2, left, right
        )
    return y
