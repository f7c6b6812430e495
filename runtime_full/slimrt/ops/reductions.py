"""Reductions over axes. Each op has an older form, in which the axes are an attribute."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import normalize_axis
from ..errors import require
from ..markers import folds, lowers, op, shape_rule
from ..providers.native.calls.formulas import Formula, Term
from ..providers.native.calls.loops import reshape
from ..providers.native.calls.reductions import accumulate, reduce
from ..providers.native.calls.typed import cast
from ..providers.native.views import ITEM_SIZES, filled, known
from .inference import dims, integers, typed
from .precision import narrow, widen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..graph import Node, Shape
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


def reduced_axes(axes: Sequence[int], rank: int, noop_with_empty_axes: int = 0) -> tuple[int, ...]:
    """The axes that a reduction removes, in order and counted from the front."""
    if not axes and not noop_with_empty_axes:
        return tuple(range(rank))
    return tuple(sorted({normalize_axis(axis, rank) for axis in axes}))


def _reduced_shape(shape: Shape, axes: Sequence[int], keepdims: int) -> tuple[Any, ...]:
    return tuple(1 if axis in axes else dim for axis, dim in enumerate(shape) if keepdims or axis not in axes)


def inferred_reduction(node: Node, axes: Sequence[int]) -> Shape:
    """The shape that is left when the node reduces these axes."""
    shape = dims(node)
    axes = reduced_axes(axes, len(shape), node.attributes.get("noop_with_empty_axes", 0))
    return _reduced_shape(shape, axes, node.attributes.get("keepdims", 1))


@shape_rule("shape/reduction")
def infer_reduction(node: Node) -> None:
    output = typed(node)
    output.shape = inferred_reduction(node, integers(node, 1, "axes"))


def _chosen(x: Tensor, axes: Tensor | None, noop_with_empty_axes: int) -> tuple[int, ...]:
    return reduced_axes(() if axes is None else axes.ravel().tolist(), x.ndim, noop_with_empty_axes)


def _reduce(ufunc: np.ufunc, x: Tensor, axes: tuple[int, ...], keepdims: int, **options: Any) -> Tensor:
    """Reduce in x's own dtype: left alone, numpy would widen small integers."""
    return ufunc.reduce(x, axes, x.dtype, keepdims=bool(keepdims), **options)


def _limits(x: Tensor) -> tuple[float, float]:
    """The lowest and highest values of x's dtype, which are the maximum and the minimum of nothing."""
    if x.dtype.kind in "iu":
        return np.iinfo(x.dtype).min, np.iinfo(x.dtype).max
    return (False, True) if x.dtype == bool else (-np.inf, np.inf)


def _as_float(x: Tensor) -> Tensor:
    return x.astype(np.float64) if x.dtype.kind in "iu" else widen(x)


@op("ReduceSum", since=13, shape=infer_reduction)
def reduce_sum(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    return narrow(_reduce(np.add, widen(x), _chosen(x, axes, noop_with_empty_axes), keepdims), x)


@op("ReduceSum", since=1, shape=infer_reduction)
def reduce_sum_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_sum(x, np.array(axes), keepdims=keepdims)


@op("ReduceMean", since=18, shape=infer_reduction)
def reduce_mean(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    total = _reduce(np.add, _as_float(x), _chosen(x, axes, noop_with_empty_axes), keepdims)
    # The mean of nothing is undefined; onnxruntime gives 0.
    return narrow(total / (x.size // total.size) if x.size else total, x)


@op("ReduceMean", since=1, shape=infer_reduction)
def reduce_mean_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_mean(x, np.array(axes), keepdims=keepdims)


@op("ReduceProd", since=18, shape=infer_reduction)
def reduce_prod(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    return narrow(_reduce(np.multiply, widen(x), _chosen(x, axes, noop_with_empty_axes), keepdims), x)


@op("ReduceProd", since=1, shape=infer_reduction)
def reduce_prod_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_prod(x, np.array(axes), keepdims=keepdims)


@op("ReduceMax", since=18, shape=infer_reduction)
def reduce_max(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    chosen = _chosen(x, axes, noop_with_empty_axes)
    return narrow(_reduce(np.maximum, widen(x), chosen, keepdims, initial=_limits(x)[0]), x)


@op("ReduceMax", since=1, shape=infer_reduction)
def reduce_max_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_max(x, np.array(axes), keepdims=keepdims)


@op("ReduceMin", since=18, shape=infer_reduction)
def reduce_min(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    chosen = _chosen(x, axes, noop_with_empty_axes)
    return narrow(_reduce(np.minimum, widen(x), chosen, keepdims, initial=_limits(x)[1]), x)


@op("ReduceMin", since=1, shape=infer_reduction)
def reduce_min_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_min(x, np.array(axes), keepdims=keepdims)


@op("ReduceL1", since=18, shape=infer_reduction)
def reduce_l1(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    return narrow(_reduce(np.add, np.abs(widen(x)), _chosen(x, axes, noop_with_empty_axes), keepdims), x)


@op("ReduceL1", since=1, shape=infer_reduction)
def reduce_l1_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_l1(x, np.array(axes), keepdims=keepdims)


@op("ReduceL2", since=18, shape=infer_reduction)
def reduce_l2(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    squares = np.square(_as_float(x))
    return narrow(np.sqrt(_reduce(np.add, squares, _chosen(x, axes, noop_with_empty_axes), keepdims)), x)


@op("ReduceL2", since=1, shape=infer_reduction)
def reduce_l2_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_l2(x, np.array(axes), keepdims=keepdims)


@op("ReduceSumSquare", since=18, shape=infer_reduction)
def reduce_sum_square(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    return narrow(_reduce(np.add, np.square(widen(x)), _chosen(x, axes, noop_with_empty_axes), keepdims), x)


@op("ReduceSumSquare", since=1, shape=infer_reduction)
def reduce_sum_square_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_sum_square(x, np.array(axes), keepdims=keepdims)


@op("ReduceLogSum", since=18, shape=infer_reduction)
def reduce_log_sum(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    return narrow(np.log(_reduce(np.add, _as_float(x), _chosen(x, axes, noop_with_empty_axes), keepdims)), x)


@op("ReduceLogSum", since=1, shape=infer_reduction)
def reduce_log_sum_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_log_sum(x, np.array(axes), keepdims=keepdims)


@op("ReduceLogSumExp", since=18, shape=infer_reduction)
def reduce_log_sum_exp(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    wide, chosen = _as_float(x), _chosen(x, axes, noop_with_empty_axes)
    # Taking out the peak prevents overflow. An infinite peak stays in, since inf - inf is NaN.
    peak = np.nan_to_num(_reduce(np.maximum, wide, chosen, True, initial=-np.inf), posinf=0, neginf=0)
    total = _reduce(np.add, np.exp(wide - peak), chosen, keepdims)
    return narrow(np.log(total) + peak.reshape(total.shape), x)


@op("ReduceLogSumExp", since=1, shape=infer_reduction)
def reduce_log_sum_exp_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_log_sum_exp(x, np.array(axes), keepdims=keepdims)


@lowers(
    "ReduceSum-1", "ReduceSum-13", "ReduceSumSquare-1", "ReduceSumSquare-18", "ReduceL2-1", "ReduceL2-18",
    "ReduceMean-1", "ReduceMean-18", "ReduceMax-1", "ReduceMax-18", "ReduceMin-1", "ReduceMin-18",
    id="native/lowers/Reduction", takes="float32 int64", reads=[1], needs=["c/reduce", "c/copy", "c/formula"],
)  # fmt: skip
class ReductionLowering:
    def __init__(
        self, *, axes: Sequence[int] = (), keepdims: int = 1, noop_with_empty_axes: int = 0, node: Node
    ) -> None:
        self._axes, self._keepdims, self._noop = axes, keepdims, noop_with_empty_axes
        name = node.op.removeprefix("Reduce")
        self._operation, self._is_mean = {"Mean": "Sum", "L2": "SumSquare"}.get(name, name), name == "Mean"
        self._root = Formula(lambda x: Term("sqrt", x), 1) if name == "L2" else None

    def __call__(self, plan: Plan, x: View, chosen: View | None = None, /) -> View:
        axes = reduced_axes(chosen.items() if chosen else self._axes, x.rank, self._noop)
        y = reduce(plan, x, axes, self._operation, self._is_mean)
        y = self._root(plan, y) if self._root else y
        return y if self._keepdims else y.permuted([axis for axis in range(x.rank) if axis not in axes])


@lowers(
    "ReduceProd-1", "ReduceProd-18", "ReduceSum-1", "ReduceSum-13", "ReduceMax-1", "ReduceMax-18",
    "ReduceMin-1", "ReduceMin-18",
    id="native/lowers/LastRunningTotal", takes="float32|int32|int64 int64", reads=[1],
    needs=["c/accumulate", "c/typed", "c/copy"], priority=1,
)  # fmt: skip
class ScanReductionLowering:
    """Integers and products have no kernel of their own, and take the last of a running total."""

    def __init__(
        self, *, axes: Sequence[int] = (), keepdims: int = 1, noop_with_empty_axes: int = 0, node: Node
    ) -> None:
        self._operation = node.op.removeprefix("Reduce")
        is_float = node.inputs[0] and node.inputs[0].dtype == "float32"
        require(self._operation == "Prod" or not is_float, "floats have a quicker kernel")
        self._axes, self._keepdims, self._noop = axes, keepdims, noop_with_empty_axes

    def __call__(self, plan: Plan, x: View, chosen: View | None = None, /) -> View:
        axes = reduced_axes(chosen.items() if chosen else self._axes, x.rank, self._noop)
        shape, count = _reduced_shape(x.shape, axes, self._keepdims), prod([x.shape[axis] for axis in axes])
        if not count:
            limit = 1 << (8 * ITEM_SIZES[x.dtype] - 1)
            identities = {"Sum": 0, "Prod": 1, "Max": -limit, "Min": limit - 1}
            return filled(x.dtype, identities[self._operation], shape)
        kept = [axis for axis in range(x.rank) if axis not in axes]
        rows = reshape(plan, x.permuted([*kept, *axes]), (prod(shape), count))
        totals = accumulate(plan, rows, self._operation).sliced(1, count - 1, 1)
        return reshape(plan, cast(plan, totals, x.dtype), shape)


@folds("ReduceProd-1", "ReduceProd-18", id="native/folds/FoldProduct", takes="index")
class ReduceProdFold:
    """The product of a vector, which is how exporters work out the size of some axes together."""

    def __init__(self, *, axes: tuple[int, ...] = (), keepdims: int = 1, node: Node) -> None:
        x, *chosen = node.inputs
        is_vector = x and len(x.shape or ()) == 1
        require(is_vector and not chosen and axes in ((), (0,), (-1,)), "it does not reduce a whole vector")
        self._shape = (1,) if keepdims else ()

    def __call__(self, plan: Plan, x: View, /) -> View:
        require(x.rank == 1, "it does not reduce a whole vector")
        return known(x.dtype, [prod(x.items())], self._shape)
