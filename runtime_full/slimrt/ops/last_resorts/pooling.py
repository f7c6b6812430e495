"""Pools of any dtype and rank, the places of their maxima, and the rarer kinds of pool."""

from __future__ import annotations

from math import inf, nan, prod

from ...engine.geometry import Sliding
from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.formulas import Term
from ...providers.native.calls.indexing import gather, scatter
from ...providers.native.calls.loops import copy, dense, pad, reshape
from ...providers.native.calls.typed import cast, compute, where
from ...providers.native.views import checked_shape, filled, listed
from ..pooling import unpooled_shape
from .generic import (
    checked_indices,
    combine,
    compare,
    integer_limits,
    mean,
    on_floats,
    raised,
    scalar_like,
    total,
)
from .windows import flat_indices, padded, patches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View


def _pooled(plan: Plan, image: View, window: Sliding, operation: str) -> View:
    """The Sum or Max of each window of a padded image. Both are separable, so the axes go one by one."""
    for axis, (taps, stride, dilation, count) in enumerate(
        zip(window.kernel, window.strides, window.dilations, window.counts), 2
    ):
        starts = image.sliced(axis, 0, count, stride)
        cells = starts.strided((taps, *starts.shape), (image.strides[axis] * dilation, *starts.strides))
        image = total(plan, cells, [0], operation).at(0)
    return image


def _places_of(plan: Plan, maxima: View, image: View, window: Sliding, storage_order: int) -> View:
    """The flat index, without the padding, of the first cell in each window that holds its maximum."""
    area, rank = prod(window.sizes), len(window.sizes)
    cells, places = patches(image, window), flat_indices(plan, (1, 1, *window.sizes))
    peaks = maxima.strided(maxima.shape + (1,) * rank, maxima.strides + (0,) * rank)
    is_number = compare(plan, "Equal", cells, cells)
    is_peak = compare(plan, "LessOrEqual", is_number, compare(plan, "Equal", cells, peaks))  # or it is a NaN
    candidates = where(
        plan, is_peak, patches(padded(plan, places, window, area), window), scalar_like(places, area)
    )
    first = total(plan, candidates, range(maxima.rank, cells.rank), "Min").permuted(range(maxima.rank))
    first = combine(plan, "Mod", first, area or 1)  # 0 for a window over padding alone
    if storage_order:
        by_columns = flat_indices(plan, window.sizes[::-1]).permuted(range(rank)[::-1])
        first = gather(plan, reshape(plan, by_columns, (area,)), first)
    planes = flat_indices(plan, image.shape[:2] + (1,) * rank)
    return compute(plan, "Add", first, combine(plan, "Mul", planes, area))


@last_resort(
    "MaxPool-1", id="native/last_resort/max_pool", takes="float32|float64|uint8|int8",
    needs=["c/reduce", "c/accumulate", "c/accumulate_doubles", "c/where", "c/gather"],
)  # fmt: skip
def lower_any_max_pool(
    plan: Plan,
    x: View,
    /,
    *,
    kernel_shape: Ints,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    dilations: Ints = (),
    pads: Ints = (),
    storage_order: int = 0,
    strides: Ints = (),
    outputs: int,
) -> tuple[View, ...]:
    window = Sliding(x.shape[2:], kernel_shape, strides, dilations, pads, auto_pad, ceil_mode)
    if "float" in x.dtype:
        image = padded(plan, x, window, -inf)
    else:
        image = padded(plan, cast(plan, x, "float32"), window, integer_limits(x.dtype)[0])
    y = _pooled(plan, image, window, "Max")
    if outputs == 1:
        return (cast(plan, y, x.dtype),)
    return cast(plan, y, x.dtype), _places_of(plan, y, image, window, storage_order)


@last_resort(
    "AveragePool-1", "LpPool-2", id="native/last_resort/summing_pool", takes="float32|float64",
    needs=["c/formula/sqrt", "c/formula/power", "c/reduce", "c/accumulate_doubles", "c/doubles"],
)  # fmt: skip
def lower_summing_pool(
    plan: Plan,
    x: View,
    /,
    *,
    kernel_shape: Ints,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    count_include_pad: int = 0,
    dilations: Ints = (),
    p: int = 2,
    pads: Ints = (),
    strides: Ints = (),
    node: Node,
) -> View:
    window = Sliding(x.shape[2:], kernel_shape, strides, dilations, pads, auto_pad, ceil_mode)
    if node.op == "LpPool":
        require(p, "p must not be 0")
        return raised(plan, _pooled(plan, padded(plan, raised(plan, x, p), window), window, "Sum"), 1 / p)
    counted = padded(plan, filled(x.dtype, 1, (1, 1, *window.sizes)), window)
    if count_include_pad:  # but never what `ceil_mode` lets hang over that
        declared = map(min, window.padded, map(sum, zip(window.before, window.sizes, window.after)))
        counted = pad(plan, filled(x.dtype, 1, (1, 1, *declared)), [0] * x.rank, counted.shape)
    sums, counts = [_pooled(plan, image, window, "Sum") for image in (padded(plan, x, window), counted)]
    return on_floats(plan, lambda sums, counts: sums / Term("clip", counts, p=1, q=inf), sums, counts)


@last_resort(
    "GlobalAveragePool-1", "GlobalMaxPool-1", "GlobalLpPool-2", id="native/last_resort/global_pool",
    takes="float32|float64",
    needs=["c/formula/sqrt", "c/formula/power", "c/reduce", "c/accumulate_doubles", "c/doubles"],
)  # fmt: skip
def lower_any_global_pool(plan: Plan, x: View, /, *, p: int = 2, node: Node) -> View:
    axes, is_empty = range(2, x.rank), 0 in x.shape[2:]
    if node.op == "GlobalLpPool":
        require(p, "p must not be 0")
        return raised(plan, total(plan, raised(plan, x, p), axes), 1 / p)
    if node.op == "GlobalMaxPool":
        require(not is_empty or 0 in x.shape[:2], "an empty image has no maximum")
        return total(plan, x, axes, "Max")
    y = mean(plan, x, axes)
    return filled(x.dtype, nan, y.shape) if is_empty else y


@last_resort(
    "MaxUnpool-9", id="native/last_resort/max_unpool", takes="any int64", reads=[2],
    needs=["c/scatter", "c/locate", "c/where"],
)  # fmt: skip
def lower_max_unpool(
    plan: Plan,
    x: View,
    indices: View,
    output_shape: View | None = None,
    /,
    *,
    kernel_shape: Ints,
    pads: Ints = (),
    strides: Ints = (),
) -> View:
    shape = unpooled_shape(x.shape, indices.shape, kernel_shape, pads, strides)
    y = copy(plan, plan.new(x.dtype, checked_shape(listed(output_shape, shape))), scalar_like(x, 0))
    scatter(plan, y, dense(plan, checked_indices(plan, indices, y.size)), x, (y.size,), adds=False)
    return y
