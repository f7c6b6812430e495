"""Ops that move, pick or place elements."""

from __future__ import annotations

from math import prod

from ...dtypes import from_code
from ...engine.geometry import normalize_axes, normalize_axis
from ...errors import require
from ...markers import last_resort, plain
from ...plain_values import element_type, items_of, shape_of, tensor_of
from ...providers.native.calls.abi import MERGER
from ...providers.native.calls.doubles import compute_doubles
from ...providers.native.calls.halves import cast_with_halves
from ...providers.native.calls.indexing import element_offsets, gather, scatter
from ...providers.native.calls.integers import as_int64, from_int64, scatter_merging
from ...providers.native.calls.loops import copy, pad, reshape
from ...providers.native.calls.reductions import progression
from ...providers.native.calls.typed import cast, compute, where
from ...providers.native.views import filled, known, listed, only_item
from ..creation import one_hot_depth, range_length
from ..gather import tuple_offsets
from ..scatter import ScatterLowering
from .generic import (
    checked_indices,
    combine,
    compare,
    flipped,
    in_doubles,
    is_negative,
    on_axis,
    scalar_like,
    with_axis,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ...graph import Node
    from ...plain_values import Plain
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View


def merge(plan: Plan, x: View, offsets: View, updates: View, pieces: Ints, reduction: str) -> View:
    """A copy of x, as float64 or int64, with the updates combined into the pieces that the offsets name."""
    is_real = "float" in x.dtype
    x, updates = [
        cast_with_halves(plan, view, "float64") if is_real else as_int64(plan, view) for view in (x, updates)
    ]
    y = copy(plan, plan.new(x.dtype, x.shape), x)
    scatter_merging(plan, y, offsets, updates, pieces, reduction)
    return y


@last_resort(
    "Scatter-9", "ScatterElements-11", "ScatterND-11", id="native/last_resort/scatter", takes="any index any",
    needs=["c/locate", "c/scatter", "c/merge", "c/doubles", "c/halves"],
)  # fmt: skip
def lower_scatter(
    plan: Plan,
    x: View,
    indices: View,
    updates: View,
    /,
    *,
    axis: int = 0,
    reduction: str = "none",
    node: Node,
) -> View:
    if reduction == "none":
        return ScatterLowering(axis=axis, node=node)(plan, x, indices, updates)
    require(reduction in (*MERGER, "mean"), "its reduction is unknown")
    if node.op == "ScatterND":
        offsets, pieces = tuple_offsets(plan, x.shape, indices)
    else:
        offsets, pieces = element_offsets(plan, x.shape, indices, axis), (x.size,)
    require(
        updates.shape == offsets.shape + pieces[1:] and updates.dtype == x.dtype, "the updates do not fit"
    )
    if x.dtype == "uint64" and reduction in ("max", "min"):
        return flipped(
            plan, merge(plan, flipped(plan, x), offsets, flipped(plan, updates), pieces, reduction)
        )
    if reduction == "mean":
        y = _scatter_means(plan, x, offsets, updates, pieces)
    else:
        y = merge(plan, x, offsets, updates, pieces, reduction)
    return cast_with_halves(plan, y, x.dtype) if "float" in x.dtype else from_int64(plan, y, x.dtype)


def _scatter_means(plan: Plan, x: View, offsets: View, updates: View, pieces: Ints) -> View:
    """As float64, or rounded down as int64."""
    counts = merge(
        plan, filled("int64", 1, x.shape), offsets, filled("int64", 1, updates.shape), pieces, "add"
    )
    if "float" in x.dtype:
        sums = merge(plan, x, offsets, updates, pieces, "add")
        return in_doubles(plan, lambda sums, counts: sums / counts, sums, counts)

    def halves(view: View) -> tuple[View, View]:
        """The high and the low 32 bits. Their sums cannot overflow, as the whole numbers' could."""
        view = flipped(plan, view) if view.dtype == "uint64" else cast(plan, view, "int64")
        return _floor_divided(plan, view, scalar_like(view, 2**32))

    high, low = [
        merge(plan, old, offsets, new, pieces, "add") for old, new in zip(halves(x), halves(updates))
    ]
    high, rest = _floor_divided(plan, high, counts)
    low = compute(plan, "Div", compute(plan, "Add", combine(plan, "Mul", rest, 2**32), low), counts)
    y = compute(plan, "Add", combine(plan, "Mul", high, 2**32), low)
    return as_int64(plan, flipped(plan, y)) if x.dtype == "uint64" else y


def _floor_divided(plan: Plan, x: View, divisor: View) -> tuple[View, View]:
    """The quotient and the rest, for a positive divisor."""
    is_short = cast(plan, is_negative(plan, compute(plan, "Remainder", x, divisor)), "int64")
    return compute(plan, "Sub", compute(plan, "Div", x, divisor), is_short), compute(plan, "Mod", x, divisor)


@last_resort(
    "TensorScatter-24", id="native/last_resort/tensor_scatter", takes="any any int64",
    needs=["c/locate", "c/scatter", "c/accumulate", "c/where"],
)  # fmt: skip
def lower_tensor_scatter(
    plan: Plan,
    cache: View,
    update: View,
    starts: View | None = None,
    /,
    *,
    axis: int = -2,
    mode: str = "linear",
) -> View:
    axis = normalize_axis(axis, cache.rank)
    require(
        axis and mode in ("linear", "circular"),
        "it needs mode linear or circular, and an axis after the batch",
    )
    require(update.rank == cache.rank and update.dtype == cache.dtype, "the update does not fit")
    capacity, length = cache.shape[axis], update.shape[axis]
    require(
        length <= capacity and update.shape == cache.sliced(axis, 0, length).shape, "the update does not fit"
    )
    positions = progression(plan, 0, length)
    if starts:
        positions = compute(plan, "Add", positions, reshape(plan, starts, (cache.shape[0], *[1] * axis)))
    if mode == "circular":
        positions = combine(plan, "Mod", positions, capacity)
    positions = checked_indices(plan, positions, capacity).broadcast(update.shape[: axis + 1])
    offsets = element_offsets(plan, cache.shape[: axis + 1], positions, axis)
    y, pieces = plan.new(cache.dtype, cache.shape), (prod(cache.shape[: axis + 1]), *cache.shape[axis + 1 :])
    scatter(plan, copy(plan, y, cache), offsets, update, pieces, adds=False)
    return y


@last_resort(
    "ReverseSequence-10", id="native/last_resort/reverse_sequence", takes="any int64",
    needs=["c/locate", "c/gather", "c/accumulate", "c/where"],
)  # fmt: skip
def lower_reverse_sequence(
    plan: Plan, x: View, lengths: View, /, *, batch_axis: int = 1, time_axis: int = 0
) -> View:
    require({batch_axis, time_axis} == {0, 1} and x.rank > 1, "batch_axis and time_axis must be 0 and 1")
    require(lengths.shape == (x.shape[batch_axis],), "it needs one length for each sequence")
    steps = x.shape[time_axis]
    time = on_axis(progression(plan, 0, steps), time_axis, 2)
    lengths = on_axis(checked_indices(plan, lengths, steps + 1), batch_axis, 2)
    mirrored = compute(plan, "Sub", combine(plan, "Sub", lengths, 1), time)
    sources = where(plan, compare(plan, "Less", time, lengths), mirrored, time)
    pieces = reshape(plan, x, (x.shape[0] * x.shape[1], *x.shape[2:]))
    return gather(plan, pieces, element_offsets(plan, x.shape[:2], sources, time_axis))


@last_resort(
    "OneHot-9", id="native/last_resort/one_hot", takes="any", reads=[1], needs=["c/accumulate", "c/where"]
)
def lower_one_hot(plan: Plan, indices: View, depth: View, values: View, /, *, axis: int = -1) -> View:
    classes, axis = one_hot_depth(only_item(depth)), normalize_axis(axis, indices.rank + 1)
    require(values.shape == (2,), "it needs two values")
    chosen = with_axis(as_int64(plan, indices), axis)
    chosen = where(plan, is_negative(plan, chosen), combine(plan, "Add", chosen, classes), chosen)
    is_on = compare(plan, "Equal", chosen, on_axis(progression(plan, 0, classes), axis, chosen.rank))
    return where(plan, is_on, values.at(1), values.at(0))


@last_resort("EyeLike-9", id="native/last_resort/eye_like", takes="any", needs=["c/accumulate", "c/where"])
def lower_eye_like(plan: Plan, x: View, /, *, dtype: int | None = None, k: int = 0) -> View:
    require(x.rank == 2, "the input must be a matrix")
    (rows, columns), values = x.shape, known(from_code(dtype) if dtype else x.dtype, [0, 1])
    diagonal = on_axis(progression(plan, max(-rows, min(k, columns)), rows), 0, 2)
    return where(
        plan, compare(plan, "Equal", diagonal, progression(plan, 0, columns)), values.at(1), values.at(0)
    )


@last_resort("DepthToSpace-1", "SpaceToDepth-1", id="native/last_resort/move_blocks", takes="any")
def lower_block_move(plan: Plan, x: View, /, *, blocksize: int, mode: str = "DCR", node: Node) -> View:
    require(x.rank == 4 and blocksize > 0 and mode in ("DCR", "CRD"), "it needs an image, a block and a mode")
    (batch, depth, height, width), side = x.shape, blocksize
    if node.op == "SpaceToDepth":
        rows, columns = height // side, width // side
        blocks = reshape(plan, x, (batch, depth, rows, side, columns, side))
        blocks = blocks.permuted((0, 3, 5, 1, 2, 4) if mode == "DCR" else (0, 1, 3, 5, 2, 4))
        return reshape(plan, blocks, (batch, depth * side * side, rows, columns))
    channels = depth // (side * side)
    if mode == "DCR":
        blocks = reshape(plan, x, (batch, side, side, channels, height, width)).permuted((0, 3, 4, 1, 5, 2))
    else:
        blocks = reshape(plan, x, (batch, channels, side, side, height, width)).permuted((0, 1, 4, 2, 5, 3))
    return reshape(plan, blocks, (batch, channels, height * side, width * side))


@last_resort("CenterCropPad-18", id="native/last_resort/center_crop_pad", takes="any index", reads=[1])
def lower_center_crop_pad(plan: Plan, x: View, shape: View, /, *, axes: Sequence[int] | None = None) -> View:
    axes, sizes = normalize_axes(range(x.rank) if axes is None else axes, x.rank), listed(shape)
    require(len(sizes) == len(axes) and min(sizes, default=0) >= 0, "it needs a size for each axis")
    starts, whole = [0] * x.rank, [*x.shape]
    for axis, size in zip(axes, sizes):
        excess, whole[axis] = x.shape[axis] - size, size
        x, starts[axis] = (x.sliced(axis, excess // 2, size), 0) if excess > 0 else (x, -excess // 2)
    return pad(plan, x, starts, whole)


@last_resort(
    "Range-11", id="native/last_resort/range", takes="int16|float16|float64", reads=[0, 1, 2],
    needs=["c/accumulate", "c/doubles", "c/halves"],
)  # fmt: skip
def lower_any_range(plan: Plan, start: View, limit: View, delta: View, /, *, stash_type: int = 1) -> View:
    first, step = only_item(start), only_item(delta)
    counted = progression(plan, 0, range_length(first, only_item(limit), step))
    y = compute_doubles(plan, lambda index: index * step + first, cast(plan, counted, "float64"))
    return cast_with_halves(plan, y, start.dtype)


@plain("Unique-11", id="plain/unique")
def plain_unique(x: Plain, /, *, axis: int | None = None, sorted: int = 1) -> tuple[Plain, ...]:
    items, shape = items_of(x), shape_of(x)
    shape, axis = ((len(items),), 0) if axis is None else (shape, normalize_axis(axis, len(shape)))
    size, inner = shape[axis], prod(shape[axis + 1 :])
    blocks = range(0, len(items), size * inner or 1)

    def piece(block: int, index: int) -> Sequence[Any]:
        return items[block + index * inner : block + (index + 1) * inner]

    # Each NaN is an object of its own, and so equals no other.
    slices = [tuple([item for block in blocks for item in piece(block, index)]) for index in range(size)]
    places: dict[tuple[Any, ...], list[int]] = {}
    for index, key in enumerate(slices):
        places.setdefault(key, []).append(index)
    keys = [*places]
    if sorted:
        keys.sort(key=lambda key: [(True, 0) if item != item else (False, item) for item in key])
    ranks, firsts = {key: rank for rank, key in enumerate(keys)}, [places[key][0] for key in keys]
    picked = [item for block in blocks for index in firsts for item in piece(block, index)]
    y = tensor_of(element_type(x), picked, (*shape[:axis], len(keys), *shape[axis + 1 :]))
    vectors = firsts, [ranks[key] for key in slices], [len(places[key]) for key in keys]
    return y, *[tensor_of("int64", vector, (len(vector),)) for vector in vectors]
