"""Ops that rank elements."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import widen
from .shapes import axis_index

# Below this many elements, sorting all of them beats the extra calls that selecting first takes.
_FEW = 256


@op("ArgMax", since=1)
def arg_max(x: Tensor, /, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0) -> Tensor:
    if select_last_index:
        return x.shape[axis] - np.int64(1) - arg_max(np.flip(x, axis), axis=axis, keepdims=keepdims)
    return x.argmax(axis, keepdims=bool(keepdims)).astype(np.int64, copy=False)


def _reversed_order(x: Tensor) -> Tensor:
    """Keys that sort the other way. Negation would not do for unsigned integers or for the lowest signed."""
    return ~x if x.dtype.kind in "iu" else -widen(x)


@op("ArgMin", since=1)
def arg_min(x: Tensor, /, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0) -> Tensor:
    return arg_max(_reversed_order(x), axis=axis, keepdims=keepdims, select_last_index=select_last_index)


def _lowest(keys: Tensor, k: int) -> Tensor:
    """Where the k lowest keys of each row are, lowest first. Of equal keys, the earlier one wins."""
    if keys.size < _FEW or not 0 < 2 * k < keys.shape[-1] or np.isnan(keys).any():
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


@op("TopK", since=10)
def top_k(
    x: Tensor, k: Tensor, /, *, axis: int = -1, largest: int = 1, sorted: int = 1
) -> tuple[Tensor, Tensor]:
    """The result is always sorted, which is one of the orders that `sorted=0` allows."""
    count, rows = k.item(), x.swapaxes(axis, -1)
    if not 0 <= count <= rows.shape[-1]:
        raise ValueError(f"k is {count}, but the axis has {rows.shape[-1]} elements")
    indices = _lowest(_reversed_order(rows) if largest else widen(rows), count).swapaxes(axis, -1)
    return np.take_along_axis(x, indices, axis), indices.astype(np.int64, copy=False)


@op("TopK", since=1)
def top_k_fixed(x: Tensor, /, *, k: int, axis: int = -1) -> tuple[Tensor, Tensor]:
    return top_k(x, np.array(k), axis=axis)


@op("Unique", since=11)
def unique(x: Tensor, /, *, axis: int | None = None, sorted: int = 1) -> tuple[Tensor, ...]:
    """The distinct elements or slices, where each is first, which each one of x is, and their counts."""
    if axis is None:
        x, axis = x.ravel(), 0
    slices = np.moveaxis(widen(x), axis_index(axis, x.ndim), 0)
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
