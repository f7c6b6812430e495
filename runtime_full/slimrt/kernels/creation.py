"""Ops that make a tensor from a description of it."""

from __future__ import annotations

from math import ceil

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..markers import op
from .precision import narrow
from .shapes import axis_index


@op("ConstantOfShape", since=9)
def constant_of_shape(shape: Tensor, /, *, value: Tensor | None = None) -> Tensor:
    return np.full(shape.tolist(), np.float32(0) if value is None else value.reshape(()))


@op("Range", since=11)
def range_(start: Tensor, limit: Tensor, delta: Tensor, /, *, stash_type: int = 1) -> Tensor:
    """Floats are worked out in float64, which is at least as exact as any `stash_type`."""
    first, last, step = start.item(), limit.item(), delta.item()
    if step == 0:
        raise ValueError("delta is 0")
    is_integer = start.dtype.kind == "i"
    count = -((first - last) // step) if is_integer else ceil((last - first) / step)
    return narrow(np.arange(max(count, 0), dtype=np.int64) * step + first, start)


@op("EyeLike", since=9)
def eye_like(x: Tensor, /, *, dtype: int | None = None, k: int = 0) -> Tensor:
    if x.ndim != 2:
        raise ValueError(f"the input must be a matrix, not of shape {list(x.shape)}")
    return np.eye(x.shape[0], x.shape[1], k, x.dtype if dtype is None else numpy_dtype(dtype))


@op("OneHot", since=9)
def one_hot(indices: Tensor, depth: Tensor, values: Tensor, /, *, axis: int = -1) -> Tensor:
    """An index that is out of range gives a row with nothing on."""
    classes, axis = int(depth.item()), axis_index(axis, indices.ndim + 1)
    if classes < 1 or values.shape != (2,):
        raise ValueError(f"needs a positive depth and two values, not {classes} and {values.tolist()}")
    chosen = np.expand_dims(indices.astype(np.int64), axis)
    labels = np.arange(classes).reshape(-1, *[1] * (indices.ndim - axis))
    return np.where(np.where(chosen < 0, chosen + classes, chosen) == labels, values[1:], values[:1])
