"""Running totals along an axis."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import lowers, op
from ..providers.native.calls.loops import pad
from ..providers.native.calls.reductions import accumulate
from ..providers.native.calls.typed import cast
from ..providers.native.views import only_item, reversed_rows, swapped_with_last
from .precision import narrow, widen
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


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


@op("CumSum", since=11, shape=same_shape)
def cum_sum(x: Tensor, axis: Tensor, /, *, exclusive: int = 0, reverse: int = 0) -> Tensor:
    return _accumulate(np.add, x, axis.item(), exclusive, reverse)


@lowers(
    "CumSum-11", id="native/lowers/running_sum", takes="float32|int32|int64 index", reads=[1],
    needs=["c/accumulate", "c/typed", "c/copy"],
)  # fmt: skip
def lower_cum_sum(plan: Plan, x: View, chosen: View, /, *, exclusive: int = 0, reverse: int = 0) -> View:
    axis = only_item(chosen)
    rows = swapped_with_last(x, axis)
    rows = reversed_rows(rows) if reverse else rows
    if exclusive and (size := rows.shape[-1]):
        rows = pad(plan, rows.sliced(-1, 0, size - 1), [0] * (x.rank - 1) + [1], rows.shape)
    sums = cast(plan, accumulate(plan, rows, "Sum"), x.dtype)
    return swapped_with_last(reversed_rows(sums) if reverse else sums, axis)


@op("CumProd", since=26, shape=same_shape)
def cum_prod(x: Tensor, axis: Tensor, /, *, exclusive: int = 0, reverse: int = 0) -> Tensor:
    return _accumulate(np.multiply, x, axis.item(), exclusive, reverse)


@op("LogCumSumExp", since=29, shape=same_shape)
def log_cum_sum_exp(x: Tensor, /, *, axis: int = 0) -> Tensor:
    return _accumulate(np.logaddexp, x, axis)
