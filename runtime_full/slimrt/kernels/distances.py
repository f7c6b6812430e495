"""Distances between all pairs of rows, for nearest neighbours and kernel methods."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op


def squared_distances(a: Tensor, b: Tensor) -> Tensor:
    """Through BLAS, and so in float64: for near points, |a|^2 - 2ab + |b|^2 cancels most of its digits."""
    a, b = a.astype(np.float64, copy=False), b.astype(np.float64, copy=False)
    squares = (-2 * a) @ b.T
    squares += (a * a).sum(1)[:, None]
    squares += (b * b).sum(1)
    return np.maximum(squares, 0, out=squares)


@op("com.microsoft.CDist", since=1)
def cdist(a: Tensor, b: Tensor, /, *, metric: str = "sqeuclidean") -> Tensor:
    if metric not in ("sqeuclidean", "euclidean"):
        raise ValueError(f"the metric must be 'sqeuclidean' or 'euclidean', not {metric!r}")
    squares = squared_distances(a, b)
    return (np.sqrt(squares) if metric == "euclidean" else squares).astype(a.dtype, copy=False)
