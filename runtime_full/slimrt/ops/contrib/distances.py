"""Distances between all pairs of rows, for nearest neighbours and kernel methods."""

from __future__ import annotations

import numpy as np

from ...arrays import Tensor
from ...errors import require
from ...markers import lowers, op
from ...providers.native.calls.abi import DISTANCE_VECTORS
from ...providers.native.calls.classifiers import distances
from ...providers.native.calls.formulas import Formula, Term
from ...providers.native.calls.products import pack_panels, unpack_panels
from ..shape_rules import same_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View
    from ...providers.native.weights import Packed


def squared_distances(a: Tensor, b: Tensor) -> Tensor:
    """Through BLAS, and so in float64: for near points, |a|^2 - 2ab + |b|^2 cancels most of its digits."""
    a, b = a.astype(np.float64, copy=False), b.astype(np.float64, copy=False)
    squares = (-2 * a) @ b.T
    squares += (a * a).sum(1)[:, None]
    squares += (b * b).sum(1)
    return np.maximum(squares, 0, out=squares)


@op("com.microsoft.CDist", since=1, shape=same_dtype)
def cdist(a: Tensor, b: Tensor, /, *, metric: str = "sqeuclidean") -> Tensor:
    if metric not in ("sqeuclidean", "euclidean"):
        raise ValueError(f"the metric must be 'sqeuclidean' or 'euclidean', not {metric!r}")
    squares = squared_distances(a, b)
    return (np.sqrt(squares) if metric == "euclidean" else squares).astype(a.dtype, copy=False)


class _PointPanels:
    def pack(self, plan: Plan, w: View) -> View:
        require(w.rank == 2, "the points must be a matrix")
        return pack_panels(plan, w.permuted([1, 0]), DISTANCE_VECTORS)

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        return unpack_panels(plan, packed, shape[0]).permuted([1, 0])


@lowers(
    "com.microsoft.CDist-1", id="native/lowers/CDist", needs=["c/distances", "c/pack", "c/formula", "c/copy"]
)
class CDistLowering:
    def __init__(self, *, metric: str = "sqeuclidean") -> None:
        require(metric in ("sqeuclidean", "euclidean"), "its metric is unknown")
        self._root = Formula(lambda x: Term("sqrt", x), 1) if metric == "euclidean" else None
        self.packings = {1: _PointPanels()}

    def __call__(self, plan: Plan, a: View, b: Packed, /) -> View:
        require(a.rank == 2, "the points must be a matrix")
        squares = distances(plan, a, b.view, b.shape[0])
        return self._root(plan, squares) if self._root else squares
