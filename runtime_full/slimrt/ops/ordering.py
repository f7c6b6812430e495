"""Ops that rank elements."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import normalize_axis
from ..errors import require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls.indexing import gather_elements
from ..providers.native.calls.reductions import best_places
from ..providers.native.calls.typed import compute
from ..providers.native.views import known, only_item, reversed_rows, swapped_with_last
from .inference import dims, integers, resized, typed
from .precision import widen
from .reductions import inferred_reduction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View

# Below this many elements, sorting all of them beats the extra calls that selecting first takes.
_MIN_ELEMENTS_TO_SELECT = 256


@shape_rule("shape/arg_reduction")
def infer_arg_reduction(node: Node) -> None:
    output = typed(node, "int64")
    output.shape = inferred_reduction(node, (node.attributes.get("axis", 0),))


@op("ArgMax", since=1, shape=infer_arg_reduction)
def arg_max(x: Tensor, /, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0) -> Tensor:
    if select_last_index:
        return x.shape[axis] - np.int64(1) - arg_max(np.flip(x, axis), axis=axis, keepdims=keepdims)
    return x.argmax(axis, keepdims=bool(keepdims)).astype(np.int64, copy=False)


def _reversed_order(x: Tensor) -> Tensor:
    """Keys that sort the other way. Negation would not do for unsigned integers or for the lowest signed."""
    return ~x if x.dtype.kind in "iu" else -widen(x)


@op("ArgMin", since=1, shape=infer_arg_reduction)
def arg_min(x: Tensor, /, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0) -> Tensor:
    return arg_max(_reversed_order(x), axis=axis, keepdims=keepdims, select_last_index=select_last_index)


@lowers(
    "ArgMax-1", "ArgMin-1", id="native/lowers/place_of_extreme", takes="float32|int32|int64",
    needs=["c/rank", "c/typed", "c/copy"],
)  # fmt: skip
def lower_arg_reduction(
    plan: Plan, x: View, /, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0, node: Node
) -> View:
    axis, rows = normalize_axis(axis, x.rank), swapped_with_last(x, axis)
    rows = reversed_rows(rows) if select_last_index else rows
    places = swapped_with_last(best_places(plan, rows, 1, node.op == "ArgMax", nan_wins=True), axis)
    if select_last_index:
        places = compute(plan, "Sub", known("int64", [x.shape[axis] - 1], ()), places)
    return places if keepdims else places.permuted([other for other in range(x.rank) if other != axis])


def _lowest(keys: Tensor, k: int) -> Tensor:
    """Where the k lowest keys of each row are, lowest first. Of equal keys, the earlier one wins."""
    if keys.size < _MIN_ELEMENTS_TO_SELECT or not 0 < 2 * k < keys.shape[-1]:
        return keys.argsort(kind="stable")[..., :k]
    # argpartition breaks ties at random, so take only its threshold from the partition.
    threshold = np.partition(keys, k - 1)[..., k - 1 : k]
    chosen = keys <= threshold
    if np.count_nonzero(chosen) > k * threshold.size:
        tied = keys == threshold
        places_left = k - (keys < threshold).sum(-1, keepdims=True)
        chosen &= ~tied | (tied.cumsum(-1) <= places_left)
    positions = (np.flatnonzero(chosen) % keys.shape[-1]).reshape(*keys.shape[:-1], k)
    return np.take_along_axis(positions, np.take_along_axis(keys, positions, -1).argsort(kind="stable"), -1)


@shape_rule("shape/top_k")
def infer_top_k(node: Node) -> None:
    values = typed(node)
    require(len(node.outputs) == 2, "it has two outputs")
    indices = node.outputs[1]
    indices.dtype = "int64"
    count = integers(node, 1) if node.constant(1) else [node.attributes.get("k")]
    values.shape = indices.shape = resized(dims(node), [node.attributes.get("axis", -1)], count)


@op("TopK", since=10, shape=infer_top_k)
def top_k(
    x: Tensor, k: Tensor, /, *, axis: int = -1, largest: int = 1, sorted: int = 1
) -> tuple[Tensor, Tensor]:
    """The result is always sorted, which is one of the orders that `sorted=0` allows."""
    count, rows = k.item(), x.swapaxes(axis, -1)
    if not 0 <= count <= rows.shape[-1]:
        raise ValueError(f"k is {count}, but the axis has {rows.shape[-1]} elements")
    keys = _reversed_order(rows) if largest else widen(rows)
    if not (is_nan := np.isnan(keys)).any():
        indices = _lowest(keys, count)
    else:  # a NaN is the largest
        indices = np.lexsort((keys, ~is_nan if largest else is_nan))[..., :count]
    indices = indices.swapaxes(axis, -1)
    return np.take_along_axis(x, indices, axis), indices.astype(np.int64, copy=False)


@op("TopK", since=1, shape=infer_top_k)
def top_k_fixed(x: Tensor, /, *, k: int, axis: int = -1) -> tuple[Tensor, Tensor]:
    return top_k(x, np.array(k), axis=axis)


@lowers(
    "TopK-1", "TopK-10", id="native/lowers/top_k", takes="float32|int32|int64 int64", reads=[1],
    needs=["c/rank", "c/locate", "c/gather", "c/typed", "c/copy"],
)  # fmt: skip
def lower_top_k(
    plan: Plan,
    x: View,
    count: View | None = None,
    /,
    *,
    axis: int = -1,
    k: int = 0,
    largest: int = 1,
    sorted: int = 1,
) -> tuple[View, View]:
    rows = swapped_with_last(x, axis)
    places = best_places(plan, rows, only_item(count) if count else k, largest, nan_wins=False)
    values = gather_elements(plan, rows, places, axis=-1)
    return swapped_with_last(values, axis), swapped_with_last(places, axis)


@shape_rule("shape/unique")
def infer_unique(node: Node) -> None:
    for vector in node.outputs[1:]:
        vector.dtype, vector.shape = "int64", (None,)
    output = typed(node)
    output.shape = (None,) * (len(dims(node)) if "axis" in node.attributes else 1)


@op("Unique", since=11, shape=infer_unique)
def unique(x: Tensor, /, *, axis: int | None = None, sorted: int = 1) -> tuple[Tensor, ...]:
    """The distinct elements or slices, where each is first, which each one of x is, and their counts."""
    if axis is None:
        x, axis = x.ravel(), 0
    slices = np.moveaxis(widen(x), normalize_axis(axis, x.ndim), 0)
    rows = slices.reshape(len(slices), -1 if x.size else 0)
    # np.unique is not used: it refuses an axis for strings, and imports numpy.ma on its first call.
    order = np.lexsort(rows.T[::-1]) if x.size else np.arange(len(rows))
    ranked = rows[order]
    is_new = np.ones(len(rows), bool)
    is_new[1:] = (ranked[1:] != ranked[:-1]).any(1)
    firsts, counts = order[is_new], np.diff(np.flatnonzero(is_new), append=len(rows))
    inverse = np.empty_like(order)
    inverse[order] = is_new.cumsum() - 1
    if not sorted:
        by_appearance = firsts.argsort()
        firsts, counts = firsts[by_appearance], counts[by_appearance]
        inverse = by_appearance.argsort()[inverse]
    return x.take(firsts, axis), *(part.astype(np.int64) for part in (firsts, inverse, counts))
