"""Reductions over axes. Each op has an older form, in which the axes are an attribute."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen
from .shapes import axis_index

if TYPE_CHECKING:
    from typing import TypeAlias

    # As in numpy, None is every axis.
    Axes: TypeAlias = list[int] | None


def _chosen(axes: Tensor | None, noop_with_empty_axes: int) -> Axes:
    if axes is not None and axes.size:
        return axes.ravel().tolist()
    return [] if noop_with_empty_axes else None


def _fold(ufunc: np.ufunc, x: Tensor, axes: Axes, keepdims: int, **options: Any) -> Tensor:
    """Reduce in x's own dtype: left alone, numpy would widen small integers."""
    distinct = None if axes is None else tuple({axis_index(axis, x.ndim) for axis in axes})
    return ufunc.reduce(x, distinct, x.dtype, keepdims=bool(keepdims), **options)


def _limits(x: Tensor) -> tuple[float, float]:
    """The lowest and highest values of x's dtype, which are the maximum and the minimum of nothing."""
    if x.dtype.kind in "iu":
        return np.iinfo(x.dtype).min, np.iinfo(x.dtype).max
    return (False, True) if x.dtype == bool else (-np.inf, np.inf)


def _as_float(x: Tensor) -> Tensor:
    return x.astype(np.float64) if x.dtype.kind in "iu" else widen(x)


@op("ReduceSum", since=13)
def reduce_sum(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    return narrow(_fold(np.add, widen(x), _chosen(axes, noop_with_empty_axes), keepdims), x)


@op("ReduceSum", since=1)
def reduce_sum_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_sum(x, np.array(axes), keepdims=keepdims)


@op("ReduceMean", since=18)
def reduce_mean(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    total = _fold(np.add, _as_float(x), _chosen(axes, noop_with_empty_axes), keepdims)
    # The mean of nothing is undefined; onnxruntime gives 0.
    return narrow(total / (x.size // total.size) if x.size else total, x)


@op("ReduceMean", since=1)
def reduce_mean_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_mean(x, np.array(axes), keepdims=keepdims)


@op("ReduceProd", since=18)
def reduce_prod(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    return narrow(_fold(np.multiply, widen(x), _chosen(axes, noop_with_empty_axes), keepdims), x)


@op("ReduceProd", since=1)
def reduce_prod_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_prod(x, np.array(axes), keepdims=keepdims)


@op("ReduceMax", since=18)
def reduce_max(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    chosen = _chosen(axes, noop_with_empty_axes)
    return narrow(_fold(np.maximum, widen(x), chosen, keepdims, initial=_limits(x)[0]), x)


@op("ReduceMax", since=1)
def reduce_max_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_max(x, np.array(axes), keepdims=keepdims)


@op("ReduceMin", since=18)
def reduce_min(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    chosen = _chosen(axes, noop_with_empty_axes)
    return narrow(_fold(np.minimum, widen(x), chosen, keepdims, initial=_limits(x)[1]), x)


@op("ReduceMin", since=1)
def reduce_min_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_min(x, np.array(axes), keepdims=keepdims)


@op("ReduceL1", since=18)
def reduce_l1(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    return narrow(_fold(np.add, np.abs(widen(x)), _chosen(axes, noop_with_empty_axes), keepdims), x)


@op("ReduceL1", since=1)
def reduce_l1_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_l1(x, np.array(axes), keepdims=keepdims)


@op("ReduceL2", since=18)
def reduce_l2(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    squares = np.square(_as_float(x))
    return narrow(np.sqrt(_fold(np.add, squares, _chosen(axes, noop_with_empty_axes), keepdims)), x)


@op("ReduceL2", since=1)
def reduce_l2_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_l2(x, np.array(axes), keepdims=keepdims)


@op("ReduceSumSquare", since=18)
def reduce_sum_square(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    return narrow(_fold(np.add, np.square(widen(x)), _chosen(axes, noop_with_empty_axes), keepdims), x)


@op("ReduceSumSquare", since=1)
def reduce_sum_square_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_sum_square(x, np.array(axes), keepdims=keepdims)


@op("ReduceLogSum", since=18)
def reduce_log_sum(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    return narrow(np.log(_fold(np.add, _as_float(x), _chosen(axes, noop_with_empty_axes), keepdims)), x)


@op("ReduceLogSum", since=1)
def reduce_log_sum_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_log_sum(x, np.array(axes), keepdims=keepdims)


@op("ReduceLogSumExp", since=18)
def reduce_log_sum_exp(
    x: Tensor, axes: Tensor | None = None, /, *, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Tensor:
    wide, chosen = _as_float(x), _chosen(axes, noop_with_empty_axes)
    # Taking out the peak prevents overflow. An infinite peak stays in, since inf - inf is NaN.
    peak = np.nan_to_num(_fold(np.maximum, wide, chosen, True, initial=-np.inf), posinf=0, neginf=0)
    total = _fold(np.add, np.exp(wide - peak), chosen, keepdims)
    return narrow(np.log(total) + peak.reshape(total.shape), x)


@op("ReduceLogSumExp", since=1)
def reduce_log_sum_exp_fixed(x: Tensor, /, *, axes: tuple[int, ...] = (), keepdims: int = 1) -> Tensor:
    return reduce_log_sum_exp(x, np.array(axes), keepdims=keepdims)
