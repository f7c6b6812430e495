"""Running totals along an axis."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen


def _accumulate(ufunc: np.ufunc, x: Tensor, axis: int, exclusive: int = 0, reverse: int = 0) -> Tensor:
    wide = widen(x)
    result = np.empty_like(wide)
    step = -1 if reverse else 1
    source, target = wide.swapaxes(axis, -1)[..., ::step], result.swapaxes(axis, -1)[..., ::step]
    if exclusive:
        target[..., :1] = ufunc.identity
        source, target = source[..., :-1], target[..., 1:]
    ufunc.accumulate(source, -1, wide.dtype, target)
    return narrow(result, x)


@op("CumSum", since=11)
def cum_sum(x: Tensor, axis: Tensor, /, *, exclusive: int = 0, reverse: int = 0) -> Tensor:
    return _accumulate(np.add, x, axis.item(), exclusive, reverse)


@op("CumProd", since=26)
def cum_prod(x: Tensor, axis: Tensor, /, *, exclusive: int = 0, reverse: int = 0) -> Tensor:
    return _accumulate(np.multiply, x, axis.item(), exclusive, reverse)


@op("LogCumSumExp", since=29)
def log_cum_sum_exp(x: Tensor, /, *, axis: int = 0) -> Tensor:
    return _accumulate(np.logaddexp, x, axis)
