"""Ops that copy a tensor with some of its elements updated."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import normalize_axis
from ..errors import Declined, require
from ..markers import lowers, op
from ..providers.native.calls import indexing
from ..providers.native.calls.loops import copy
from .gather import element_coordinates, tuple_coordinates, tuple_offsets
from .precision import narrow, widen
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import Ints, View


def _check_updates(shape: Ints, expected: Ints) -> None:
    """Updates are never broadcast."""
    if shape != expected:
        raise Declined(f"the updates have shape {list(shape)}, but must have {list(expected)}")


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


@op("ScatterElements", since=11, shape=same_shape)
def scatter_elements(
    x: Tensor, indices: Tensor, updates: Tensor, /, *, axis: int = 0, reduction: str = "none"
) -> Tensor:
    _check_updates(updates.shape, indices.shape)
    return _scatter(x, element_coordinates(x, indices, axis), updates, reduction)


@op("Scatter", since=9, until=10, shape=same_shape)
def scatter(x: Tensor, indices: Tensor, updates: Tensor, /, *, axis: int = 0) -> Tensor:
    return scatter_elements(x, indices, updates, axis=axis)


@op("ScatterND", since=11, shape=same_shape)
def scatter_nd(x: Tensor, indices: Tensor, updates: Tensor, /, *, reduction: str = "none") -> Tensor:
    where = tuple_coordinates(x, indices)
    _check_updates(updates.shape, indices.shape[:-1] + x.shape[len(where) :])
    if where:
        return _scatter(x, where, updates, reduction)
    # Tuples of no coordinates each stand for the whole of x.
    return _scatter(x[None], (np.zeros(indices.shape[:-1], np.intp),), updates, reduction)[0]


@lowers(
    "ScatterElements-11", "ScatterND-11", id="native/lowers/Scatter", takes="any index any",
    needs=["c/locate", "c/scatter", "c/typed", "c/copy"],
)  # fmt: skip
class ScatterLowering:
    def __init__(self, *, axis: int = 0, reduction: str = "none", node: Node) -> None:
        self._axis, self._by_tuples, self._adds = axis, node.op == "ScatterND", reduction == "add"
        is_float = node.inputs[0] and node.inputs[0].dtype == "float32"
        require(reduction == "none" or (self._adds and is_float), f"its reduction is {reduction}")

    def __call__(self, plan: Plan, x: View, indices: View, updates: View, /) -> View:
        if self._by_tuples:
            offsets, pieces = tuple_offsets(plan, x.shape, indices)
        else:
            offsets, pieces = indexing.element_offsets(plan, x.shape, indices, self._axis), (x.size,)
        _check_updates(updates.shape, offsets.shape + pieces[1:])
        require(updates.dtype == x.dtype, "the dtypes differ")
        y = copy(plan, plan.new(x.dtype, x.shape), x)
        indexing.scatter(plan, y, offsets, updates, pieces, adds=self._adds)
        return y


@op("TensorScatter", since=24, shape=same_shape)
def tensor_scatter(
    cache: Tensor, update: Tensor, starts: Tensor | None = None, /, *, axis: int = -2, mode: str = "linear"
) -> Tensor:
    """Write `update` into each batch row of a cache, from that row's start along `axis`."""
    axis = normalize_axis(axis, cache.ndim)
    if axis == 0 or mode not in ("linear", "circular"):
        raise ValueError(
            f"needs mode linear or circular and an axis after the batch, not {mode!r} and {axis}"
        )
    batch, capacity, length = len(cache), cache.shape[axis], update.shape[axis]
    _check_updates(update.shape, (*cache.shape[:axis], min(length, capacity), *cache.shape[axis + 1 :]))
    positions = np.arange(length) + (0 if starts is None else starts.reshape(batch, 1))
    if mode == "circular":
        positions %= capacity
    elif ((positions < 0) | (positions >= capacity)).any():
        raise IndexError(f"the update does not fit in a cache of length {capacity}")
    present = cache.copy()
    present.swapaxes(1, axis)[np.arange(batch)[:, None], positions] = update.swapaxes(1, axis)
    return present
