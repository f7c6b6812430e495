"""Softmax and its relatives. Before opset 13, each works on all the axes from `axis` on together."""

from __future__ import annotations

from math import prod

import numpy as np

from .. import components
from ..arrays import Tensor
from ..engine.geometry import normalize_axis
from ..markers import lowers, op
from ..providers.native.calls.loops import reshape, with_contiguous_rows
from ..providers.native.calls.normalization import softmax_rows
from .precision import narrow, widen
from .rows import as_rows
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


def _below_peak(x: Tensor, axis: int) -> Tensor:
    """A new array whose largest value along the axis is 0, so that `exp` cannot overflow."""
    x = widen(x)
    return x - x.max(axis, keepdims=True, initial=-np.inf)


def _on_rows(kernel: Callable[[Tensor], Tensor], x: Tensor, axis: int) -> Tensor:
    axis = normalize_axis(axis, x.ndim)
    return kernel(x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:]))).reshape(x.shape)


@op("Softmax", since=13, shape=same_shape)
def softmax(x: Tensor, /, *, axis: int = -1) -> Tensor:
    weights = _below_peak(x, axis)
    np.exp(weights, out=weights)
    weights /= weights.sum(axis, keepdims=True)
    return narrow(weights, x)


@op("Softmax", since=1, shape=same_shape)
def softmax_flat(x: Tensor, /, *, axis: int = 1) -> Tensor:
    return _on_rows(softmax, x, axis)


@op("LogSoftmax", since=13, shape=same_shape)
def log_softmax(x: Tensor, /, *, axis: int = -1) -> Tensor:
    logits = _below_peak(x, axis)
    # The peak's term, exactly 1, stays out of the sum, where it would swallow much smaller ones.
    peaks = logits == 0
    rest = (np.exp(logits) - peaks).sum(axis, keepdims=True)
    rest += peaks.sum(axis, keepdims=True) - 1
    logits -= np.log1p(rest)
    return narrow(logits, x)


@op("LogSoftmax", since=1, shape=same_shape)
def log_softmax_flat(x: Tensor, /, *, axis: int = 1) -> Tensor:
    return _on_rows(log_softmax, x, axis)


@lowers(
    "Softmax-1", "Softmax-13", "LogSoftmax-1", "LogSoftmax-13",
    id="native/lowers/softmax",
    needs=["c/softmax", "c/copy"],
)  # fmt: skip
class SoftmaxLowering:
    def __init__(self, *, axis: int | None = None, node: Node) -> None:
        self._is_flat, self._is_log = node.opset < 13, node.op == "LogSoftmax"
        self._axis = (1 if self._is_flat else -1) if axis is None else axis
        if self._is_log:
            components.select("c/softmax/logarithm")

    def __call__(self, plan: Plan, x: View, /) -> View:
        axis = normalize_axis(self._axis, x.rank)
        order = [*range(axis), *range(axis + 1, x.rank), axis]
        rows = as_rows(plan, x, axis) if self._is_flat else with_contiguous_rows(plan, x.permuted(order))
        y = plan.new("float32", rows.shape)
        softmax_rows(plan, y, rows, self._is_log)
        return reshape(plan, y, x.shape) if self._is_flat else y.permuted([*map(order.index, range(x.rank))])


@op("Hardmax", since=13, shape=same_shape)
def hardmax(x: Tensor, /, *, axis: int = -1) -> Tensor:
    y = np.zeros(x.shape, x.dtype)
    if x.size:
        np.put_along_axis(y, widen(x).argmax(axis, keepdims=True), 1, axis)
    return y


@op("Hardmax", since=1, shape=same_shape)
def hardmax_flat(x: Tensor, /, *, axis: int = 1) -> Tensor:
    return _on_rows(hardmax, x, axis)
