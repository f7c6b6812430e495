"""Ops that pick elements by index or by mask. numpy checks bounds and reads negative indices as ONNX does."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import normalize_axis
from ..errors import Declined, InvalidArgument, require
from ..markers import folds, lowers, op, shape_rule
from ..providers.native.calls import indexing
from ..providers.native.calls.loops import reshape
from ..providers.native.views import MAX_PLANNED, dense_strides, known
from .inference import dims, typed
from .layout import along
from .shape_rules import same_dtype, same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import Ints, View


@shape_rule("shape/gather")
def infer_gather(node: Node) -> None:
    output, shape = typed(node), dims(node)
    axis = normalize_axis(node.attributes.get("axis", 0), len(shape))
    output.shape = shape[:axis] + dims(node, 1) + shape[axis + 1 :]


@op("Gather", since=1, shape=infer_gather)
def gather(x: Tensor, indices: Tensor, /, *, axis: int = 0) -> Tensor:
    if indices.ndim and x.flags.c_contiguous:
        return x.take(indices.astype(np.intp, copy=False), axis)
    # `take` would first copy the whole of a strided x, and one index needs only a view.
    return x[along(axis, x.ndim, indices if indices.ndim else indices.item())]


@lowers("Gather-1", id="native/lowers/gather", takes="any index", needs=["c/gather", "c/copy"])
def lower_gather(plan: Plan, x: View, indices: View, /, *, axis: int = 0) -> View:
    return indexing.gather(plan, x, indices, axis)


@folds("Gather-1", id="native/folds/fold_gather", takes="any index")
def fold_gather(plan: Plan, x: View, indices: View, /, *, axis: int = 0) -> View:
    axis, items, chosen = normalize_axis(axis, x.rank), x.items(), indices.items()
    size = x.shape[axis]
    require(all(-size <= index < size for index in chosen), "an index is out of range", InvalidArgument)
    if x.rank == 1:
        return known(x.dtype, [items[index] for index in chosen], indices.shape)
    shape, inner = (*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]), prod(x.shape[axis + 1 :])
    require(prod(shape) <= MAX_PLANNED, "the result is too large")
    blocks = range(0, len(items), size * inner or 1)
    starts = [block + index % size * inner for block in blocks for index in chosen]
    return known(x.dtype, [item for start in starts for item in items[start : start + inner]], shape)


def element_coordinates(x: Tensor, indices: Tensor, axis: int) -> tuple[Tensor, ...]:
    """Each index's own position, but with its value on `axis`. `indices` may be smaller than x."""
    if indices.ndim != x.ndim:
        raise ValueError(f"the indices have rank {indices.ndim}, but the data has rank {x.ndim}")
    coordinates: list[Tensor] = list(np.indices(indices.shape, np.intp, sparse=True))
    coordinates[normalize_axis(axis, x.ndim)] = indices
    return tuple(coordinates)


@shape_rule("shape/gather_elements")
def infer_gather_elements(node: Node) -> None:
    output = typed(node)
    output.shape = dims(node, 1)


@op("GatherElements", since=11, shape=infer_gather_elements)
def gather_elements(x: Tensor, indices: Tensor, /, *, axis: int = 0) -> Tensor:
    return x[element_coordinates(x, indices, axis)]


@lowers(
    "GatherElements-11", id="native/lowers/gather_elements", takes="any index",
    needs=["c/locate", "c/gather", "c/typed", "c/copy"],
)  # fmt: skip
def lower_gather_elements(plan: Plan, x: View, indices: View, /, *, axis: int = 0) -> View:
    return indexing.gather_elements(plan, x, indices, axis)


def _check_tuples(shape: Ints, tuples: Ints, batch_dims: int) -> None:
    """The indices' last axis holds coordinates, and their first `batch_dims` axes are the data's."""
    if (
        not 0 <= batch_dims < len(tuples)
        or batch_dims + tuples[-1] > len(shape)
        or tuples[:batch_dims] != shape[:batch_dims]
    ):
        raise Declined(f"indices of shape {list(tuples)} do not fit data of shape {list(shape)}")


def tuple_coordinates(x: Tensor, indices: Tensor, batch_dims: int = 0) -> tuple[Tensor, ...]:
    """A subscript that picks what each tuple of indices names."""
    _check_tuples(x.shape, indices.shape, batch_dims)
    batch = np.indices(indices.shape[:-1], np.intp, sparse=True)[:batch_dims]
    return (*batch, *(indices[..., axis] for axis in range(indices.shape[-1])))


@shape_rule("shape/gather_nd")
def infer_gather_nd(node: Node) -> None:
    output, (*outer, depth) = typed(node), dims(node, 1, min_rank=1)
    if isinstance(depth, int):
        output.shape = (*outer, *dims(node)[node.attributes.get("batch_dims", 0) + depth :])


@op("GatherND", since=11, shape=infer_gather_nd)
def gather_nd(x: Tensor, indices: Tensor, /, *, batch_dims: int = 0) -> Tensor:
    picked = x[tuple_coordinates(x, indices, batch_dims)]
    if indices.shape[-1]:
        return picked
    # Tuples of no coordinates each stand for the whole of x.
    return np.broadcast_to(picked, indices.shape[:-1] + x.shape[batch_dims:])


def tuple_offsets(plan: Plan, shape: Ints, indices: View, batch: int = 0) -> tuple[View, Ints]:
    """Offsets that count pieces, and the shape of a tensor as a list of those pieces."""
    _check_tuples(shape, indices.shape, batch)
    places, end = indices.shape[:-1], batch + indices.shape[-1]
    steps = dense_strides(shape[:end])
    indexed = [*zip(shape[batch:end], steps[batch:])]
    offsets = indexing.locate(plan, indices, places, [*steps[:batch], *[0] * (len(places) - batch)], indexed)
    return offsets, (prod(shape[:end]), *shape[end:])


@lowers(
    "GatherND-11", id="native/lowers/gather_tuples", takes="any index",
    needs=["c/locate", "c/gather", "c/typed", "c/copy"],
)  # fmt: skip
def lower_gather_nd(plan: Plan, x: View, indices: View, /, *, batch_dims: int = 0) -> View:
    offsets, pieces = tuple_offsets(plan, x.shape, indices, batch_dims)
    return indexing.gather(plan, reshape(plan, x, pieces), offsets)


@op("Compress", since=9, shape=same_dtype)
def compress(x: Tensor, condition: Tensor, /, *, axis: int | None = None) -> Tensor:
    length = x.size if axis is None else x.shape[normalize_axis(axis, x.ndim)]
    return x.compress(condition[:length], axis)


@shape_rule("shape/non_zero")
def infer_non_zero(node: Node) -> None:
    output = typed(node, "int64")
    output.shape = (len(dims(node)) or None, None)


@op("NonZero", since=9, shape=infer_non_zero)
def non_zero(x: Tensor, /) -> Tensor:
    """A scalar counts as a vector of one element, as in onnxruntime."""
    return np.array(np.atleast_1d(x).nonzero(), np.int64)


@op("ReverseSequence", since=10, shape=same_shape)
def reverse_sequence(x: Tensor, lengths: Tensor, /, *, batch_axis: int = 1, time_axis: int = 0) -> Tensor:
    if {batch_axis, time_axis} != {0, 1}:
        raise ValueError(f"batch_axis and time_axis must be 0 and 1, not {batch_axis} and {time_axis}")
    batch, steps = x.shape[batch_axis], x.shape[time_axis]
    if lengths.shape != (batch,) or ((lengths < 0) | (lengths > steps)).any():
        raise ValueError(f"needs {batch} lengths from 0 to {steps}, not {lengths.tolist()}")
    time = np.arange(steps)[:, None]
    source = np.where(time < lengths, lengths - 1 - time, time)
    return x[source, np.arange(batch)] if batch_axis else x[np.arange(batch)[:, None], source.T]
