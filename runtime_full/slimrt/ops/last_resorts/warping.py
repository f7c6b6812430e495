"""Ops that read an image at computed, fractional coordinates."""

from __future__ import annotations

from itertools import product
from math import prod

from ...engine.geometry import Sliding
from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.formulas import Term
from ...providers.native.calls.indexing import gather
from ...providers.native.calls.loops import concat, pad, reshape
from ...providers.native.calls.typed import cast, compute
from ...providers.native.calls.windows import channels_first, channels_last
from ...providers.native.views import MAX_PLANNED, checked_shape, dense_strides, filled, known, listed
from ..convolution import check_shapes
from .convolutions import filter_patches
from .generic import combine, far_cubic, near_cubic, on_axis, on_floats, with_axis
from .products import matrix_product
from .windows import flat_indices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...providers.native.calls.formulas import Operand
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View

    # Along one axis: the cells that a sample draws on, as floats from -1 to the size, each with its weight.
    Taps = list[tuple[View, View]]

_CUBIC_A = -0.75


def _filter(mode: str) -> dict[int, Callable[[Term], Operand]]:
    """For each cell from the one at or below a place, its weight by how far above that one the place is."""
    if mode == "nearest":
        return {0: lambda fraction: 1.0}
    if mode == "linear":
        return {0: lambda fraction: 1 - fraction, 1: lambda fraction: fraction}
    return {
        -1: lambda fraction: far_cubic(fraction + 1, _CUBIC_A),
        0: lambda fraction: near_cubic(fraction, _CUBIC_A),
        1: lambda fraction: near_cubic(1 - fraction, _CUBIC_A),
        2: lambda fraction: far_cubic(2 - fraction, _CUBIC_A),
    }


def _reflected(cell: Term, size: int, align_corners: int) -> Term:
    """Folded back at the image's edges: its outer cells' centres, or else their rims."""
    edge, span = (0, size - 1) if align_corners else (-0.5, size)
    if not span:
        return cell
    distance = cell - edge
    return edge + span - Term("abs", distance - Term("floor", distance / (2 * span)) * (2 * span) - span)


def _taps(
    plan: Plan, places: View, size: int, mode: str, padding: str = "zeros", align_corners: int = 0
) -> Taps:
    lows = on_floats(plan, lambda place: Term("round" if mode == "nearest" else "floor", place), places)
    first, last = (-1, size) if padding == "zeros" else (0, size - 1)

    def tap(offset: int, weigh: Callable[[Term], Operand]) -> tuple[View, View]:
        def cell(low: Term) -> Term:
            moved = _reflected(low + offset, size, align_corners) if padding == "reflection" else low + offset
            return Term("replace_nan", Term("clip", moved, p=first, q=last), p=-1)

        weights = on_floats(plan, lambda place, low: Term("replace_nan", weigh(place - low)), places, lows)
        return on_floats(plan, cell, lows), weights

    return [tap(*entry) for entry in _filter(mode).items()]


def _sampled(plan: Plan, images: View, taps: Sequence[Taps]) -> View:
    """Weighted sums, as (N, ..., C), from images (N, C, ...) by taps (N, ...). Cells outside count as 0."""
    count, channels, *sizes = images.shape
    # With channels last, one index fetches a whole pixel. A border of zeros stands for all that is outside.
    bordered = count, *[size + 2 for size in sizes]
    pixels = pad(plan, channels_last(images), (0, *[1] * len(sizes), 0), (*bordered, channels))
    pixels, (image_step, *steps) = reshape(plan, pixels, (prod(bordered), channels)), dense_strides(bordered)
    starts = combine(plan, "Mul", flat_indices(plan, (count, *[1] * (taps[0][0][0].rank - 1))), image_step)
    starts = combine(plan, "Add", starts, sum(steps))
    axes = [
        [
            (combine(plan, "Mul", cast(plan, cells, "int64"), step), cast(plan, share, images.dtype))
            for cells, share in along
        ]
        for along, step in zip(taps, steps)
    ]
    y = filled(images.dtype, 0, ())
    for corner in product(*axes):
        offsets, weight = starts, filled(images.dtype, 1, ())
        for offset, share in corner:
            offsets = compute(plan, "Add", offsets, offset)
            weight = on_floats(plan, lambda weight, share: weight * share, weight, share)
        operands = y, gather(plan, pixels, offsets), with_axis(weight, weight.rank)
        y = on_floats(plan, lambda y, pixel, weight: y + pixel * weight, *operands)
    return y


@last_resort(
    "GridSample-16", "GridSample-20", id="native/last_resort/grid_sample", takes="float32|float64",
    needs=["c/gather", "c/accumulate", "c/doubles", "c/formula/round", "c/formula/floor",
           "c/formula/replace_nan"],
)  # fmt: skip
def lower_grid_sample(
    plan: Plan,
    x: View,
    grid: View,
    /,
    *,
    align_corners: int = 0,
    mode: str = "linear",
    padding_mode: str = "zeros",
) -> View:
    mode = mode.removeprefix("bi")  # before opset 20 there were bilinear and bicubic
    require(mode in ("nearest", "linear", "cubic"), "its mode is unknown")
    require(padding_mode in ("zeros", "border", "reflection"), "its padding_mode is unknown")
    require(
        2 < grid.rank == x.rank and (grid.shape[0], grid.shape[-1]) == (x.shape[0], x.rank - 2),
        "the grid does not fit the input",
    )
    # A point lists its coordinates from the last axis to the first.
    coordinates = grid.permuted([-1, *range(grid.rank - 1)])

    def taps(axis: int, size: int) -> Taps:
        def place(unit: Term) -> Term:
            place = (unit + 1) / 2 * (size - 1) if align_corners else ((unit + 1) * size - 1) / 2
            return (
                Term("clip", place, p=0, q=size - 1)
                if padding_mode == "border" and mode != "cubic"
                else place
            )

        places = on_floats(plan, place, coordinates.at(x.rank - 1 - axis))
        return _taps(plan, places, size, mode, padding_mode, align_corners)

    return channels_first(_sampled(plan, x, [taps(axis, x.shape[axis]) for axis in range(2, x.rank)]))


@last_resort(
    "AffineGrid-20", id="native/last_resort/affine_grid", takes="float32|float64 int64", reads=[1],
    needs=["c/gemm", "c/pack", "c/wide_product"],
)  # fmt: skip
def lower_affine_grid(plan: Plan, theta: View, size: View, /, *, align_corners: int = 0) -> View:
    shape = checked_shape(listed(size))
    sizes, rank = shape[2:], len(shape) - 2
    require(rank > 0 and theta.shape == (shape[0], rank, rank + 1), "theta does not fit the size")
    require(max(sizes) <= MAX_PLANNED, "an axis is too long")
    coordinates = [filled(theta.dtype, 1, (*sizes, 1))]
    for axis, count in enumerate(sizes):
        shift, span = (0, count - 1 or 1) if align_corners else (1, count)
        units = known(theta.dtype, [(2 * cell + shift) / span - 1 for cell in range(count)])
        coordinates.insert(0, on_axis(units, axis, rank + 1).broadcast((*sizes, 1)))
    points = reshape(plan, concat(plan, coordinates, -1), (prod(sizes), rank + 1))
    return reshape(plan, matrix_product(plan, points, theta.permuted([0, 2, 1])), (shape[0], *sizes, rank))


@last_resort(
    "DeformConv-19", id="native/last_resort/deform_conv", takes="float32|float64",
    needs=["c/gather", "c/accumulate", "c/gemm", "c/pack", "c/wide_product", "c/doubles", "c/formula/floor",
           "c/formula/replace_nan"],
)  # fmt: skip
def lower_deform_conv(
    plan: Plan,
    x: View,
    w: View,
    offset: View,
    b: View | None = None,
    mask: View | None = None,
    /,
    *,
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    offset_group: int = 1,
    pads: Ints = (),
    strides: Ints = (),
) -> View:
    window = Sliding(x.shape[2:], w.shape[2:], strides, dilations, pads)
    check_shapes(x.shape[1] == w.shape[1] * group, x.shape, w.shape, group, kernel_shape)
    (batch, channels), rank, taps = x.shape[:2], x.rank - 2, prod(window.kernel)
    require(offset_group > 0 and not channels % offset_group, "the channels do not make that many groups")
    require(offset.shape == (batch, offset_group * taps * rank, *window.counts), "the offsets do not fit")
    # Each offset group is sampled as an image of its own, at places (N, *kernel, *counts).
    count, depth = batch * offset_group, channels // offset_group
    shifts = reshape(plan, offset, (count, *window.kernel, rank, *window.counts))
    shifts = shifts.permuted([rank + 1, *range(rank + 1), *range(rank + 2, shifts.rank)])
    along = []
    for axis, (stride, dilation, before) in enumerate(zip(window.strides, window.dilations, window.before)):
        resting = known(x.dtype, [tap * dilation - before for tap in range(window.kernel[axis])])
        origins = known(x.dtype, [cell * stride for cell in range(window.counts[axis])])
        operands = shifts.at(axis), on_axis(resting, axis, 2 * rank), on_axis(origins, axis, rank)
        places = on_floats(plan, lambda shift, resting, origin: shift + (resting + origin), *operands)
        along.append(_taps(plan, places, window.sizes[axis], "linear"))
    cells = _sampled(plan, reshape(plan, x, (count, depth, *window.sizes)), along)
    if mask:
        cells = on_floats(
            plan, lambda cell, mask: cell * mask, cells, reshape(plan, mask, (*cells.shape[:-1], 1))
        )
    cells = cells.permuted([0, -1, *range(rank + 1, 2 * rank + 1), *range(1, rank + 1)])
    return filter_patches(plan, reshape(plan, cells, (batch, channels, *cells.shape[2:])), w, b, group)
