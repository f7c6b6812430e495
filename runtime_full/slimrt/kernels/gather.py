"""Ops that pick elements by index or by mask. numpy checks bounds and reads negative indices as ONNX does."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .shapes import along, axis_index


@op("Gather", since=1)
def gather(x: Tensor, indices: Tensor, /, *, axis: int = 0) -> Tensor:
    if indices.ndim and x.flags.c_contiguous:
        return x.take(indices.astype(np.intp, copy=False), axis)
    # `take` would first copy the whole of a strided x, and one index needs only a view.
    return x[along(axis, x.ndim, indices if indices.ndim else indices.item())]


def element_coordinates(x: Tensor, indices: Tensor, axis: int) -> tuple[Tensor, ...]:
    """Each index's own position, but with its value on `axis`. `indices` may be smaller than x."""
    if indices.ndim != x.ndim:
        raise ValueError(f"the indices have rank {indices.ndim}, but the data has rank {x.ndim}")
    coordinates: list[Tensor] = list(np.indices(indices.shape, np.intp, sparse=True))
    coordinates[axis_index(axis, x.ndim)] = indices
    return tuple(coordinates)


@op("GatherElements", since=11)
def gather_elements(x: Tensor, indices: Tensor, /, *, axis: int = 0) -> Tensor:
    return x[element_coordinates(x, indices, axis)]


def tuple_coordinates(x: Tensor, indices: Tensor, batch_dims: int = 0) -> tuple[Tensor, ...]:
    """A subscript from indices whose last axis holds coordinates, and whose first ones match x's."""
    if (
        not 0 <= batch_dims < indices.ndim
        or batch_dims + indices.shape[-1] > x.ndim
        or indices.shape[:batch_dims] != x.shape[:batch_dims]
    ):
        raise ValueError(f"indices of shape {list(indices.shape)} do not fit data of shape {list(x.shape)}")
    batch = np.indices(indices.shape[:-1], np.intp, sparse=True)[:batch_dims]
    return (*batch, *(indices[..., axis] for axis in range(indices.shape[-1])))


@op("GatherND", since=11)
def gather_nd(x: Tensor, indices: Tensor, /, *, batch_dims: int = 0) -> Tensor:
    return x[tuple_coordinates(x, indices, batch_dims)]


@op("Compress", since=9)
def compress(x: Tensor, condition: Tensor, /, *, axis: int | None = None) -> Tensor:
    length = x.size if axis is None else x.shape[axis_index(axis, x.ndim)]
    return x.compress(condition[:length], axis)


@op("NonZero", since=9)
def non_zero(x: Tensor, /) -> Tensor:
    """A scalar counts as a vector of one element, as in onnxruntime."""
    return np.array(np.atleast_1d(x).nonzero(), np.int64)


@op("ReverseSequence", since=10)
def reverse_sequence(x: Tensor, lengths: Tensor, /, *, batch_axis: int = 1, time_axis: int = 0) -> Tensor:
    if {batch_axis, time_axis} != {0, 1}:
        raise ValueError(f"batch_axis and time_axis must be 0 and 1, not {batch_axis} and {time_axis}")
    batch, steps = x.shape[batch_axis], x.shape[time_axis]
    if lengths.shape != (batch,) or ((lengths < 0) | (lengths > steps)).any():
        raise ValueError(f"needs {batch} lengths from 0 to {steps}, not {lengths.tolist()}")
    time = np.arange(steps)[:, None]
    source = np.where(time < lengths, lengths - 1 - time, time)
    return x[source, np.arange(batch)] if batch_axis else x[np.arange(batch)[:, None], source.T]
