"""Ops that copy a tensor with some of its elements updated."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .gather import element_coordinates, tuple_coordinates
from .precision import narrow, widen
from .shapes import axis_index


def _check_updates(updates: Tensor, shape: tuple[int, ...]) -> None:
    """numpy would broadcast them."""
    if updates.shape != shape:
        raise ValueError(f"the updates have shape {list(updates.shape)}, but must have {list(shape)}")


def _scatter(x: Tensor, where: tuple[Tensor, ...], updates: Tensor, reduction: str) -> Tensor:
    if reduction == "none":
        y = x.copy()
        y[where] = updates
        return y
    if reduction == "mean":
        # Wide enough that a sum cannot overflow where its mean fits: Python's own ints for integers.
        wide = object if x.dtype.kind in "iu" else np.float64
        totals = _scatter(x.astype(wide), where, updates.astype(wide), "add")
        counts = _scatter(np.ones(x.shape, wide), where, np.ones(updates.shape, wide), "add")
        return narrow(totals // counts if wide is object else totals / counts, x)
    ufuncs: dict[str, np.ufunc] = {"add": np.add, "mul": np.multiply, "max": np.maximum, "min": np.minimum}
    if reduction not in ufuncs:
        raise ValueError(f"reduction must be none, add, mul, max, min or mean, not {reduction!r}")
    y = widen(x).copy()
    # `at` is several times faster with one flat index.
    positions = np.arange(x.size).reshape(x.shape)[where]
    ufuncs[reduction].at(y.reshape(-1), positions.ravel(), widen(updates).ravel())
    return narrow(y, x)


@op("ScatterElements", since=11)
def scatter_elements(
    x: Tensor, indices: Tensor, updates: Tensor, /, *, axis: int = 0, reduction: str = "none"
) -> Tensor:
    _check_updates(updates, indices.shape)
    return _scatter(x, element_coordinates(x, indices, axis), updates, reduction)


@op("Scatter", since=9, until=10)
def scatter(x: Tensor, indices: Tensor, updates: Tensor, /, *, axis: int = 0) -> Tensor:
    return scatter_elements(x, indices, updates, axis=axis)


@op("ScatterND", since=11)
def scatter_nd(x: Tensor, indices: Tensor, updates: Tensor, /, *, reduction: str = "none") -> Tensor:
    where = tuple_coordinates(x, indices)
    _check_updates(updates, indices.shape[:-1] + x.shape[len(where) :])
    if where:
        return _scatter(x, where, updates, reduction)
    # Tuples of no coordinates each stand for the whole of x.
    return _scatter(x[None], (np.zeros(indices.shape[:-1], np.intp),), updates, reduction)[0]


@op("TensorScatter", since=24)
def tensor_scatter(
    cache: Tensor, update: Tensor, starts: Tensor | None = None, /, *, axis: int = -2, mode: str = "linear"
) -> Tensor:
    """Write `update` into each batch row of a cache, from that row's start along `axis`."""
    axis = axis_index(axis, cache.ndim)
    if axis == 0 or mode not in ("linear", "circular"):
        raise ValueError(
            f"needs mode linear or circular and an axis after the batch, not {mode!r} and {axis}"
        )
    batch, capacity, length = len(cache), cache.shape[axis], update.shape[axis]
    _check_updates(update, (*cache.shape[:axis], min(length, capacity), *cache.shape[axis + 1 :]))
    positions = np.arange(length) + (0 if starts is None else starts.reshape(batch, 1))
    if mode == "circular":
        positions %= capacity
    elif ((positions < 0) | (positions >= capacity)).any():
        raise IndexError(f"the update does not fit in a cache of length {capacity}")
    present = cache.copy()
    present.swapaxes(1, axis)[np.arange(batch)[:, None], positions] = update.swapaxes(1, axis)
    return present
