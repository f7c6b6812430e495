"""Softmax and its relatives. Before opset 13, each works on all the axes from `axis` on together."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen

if TYPE_CHECKING:
    from collections.abc import Callable


def _below_peak(x: Tensor, axis: int) -> Tensor:
    """A new array whose largest value along the axis is 0, so that `exp` cannot overflow."""
    x = widen(x)
    return x - x.max(axis, keepdims=True, initial=-np.inf)


def _on_rows(kernel: Callable[[Tensor], Tensor], x: Tensor, axis: int) -> Tensor:
    if not -x.ndim <= axis < x.ndim:
        raise ValueError(f"axis {axis} is out of range for shape {x.shape}")
    return kernel(x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:]))).reshape(x.shape)


@op("Softmax", since=13)
def softmax(x: Tensor, /, *, axis: int = -1) -> Tensor:
    weights = _below_peak(x, axis)
    np.exp(weights, out=weights)
    weights /= weights.sum(axis, keepdims=True)
    return narrow(weights, x)


@op("Softmax", since=1)
def softmax_flat(x: Tensor, /, *, axis: int = 1) -> Tensor:
    return _on_rows(softmax, x, axis)


@op("LogSoftmax", since=13)
def log_softmax(x: Tensor, /, *, axis: int = -1) -> Tensor:
    logits = _below_peak(x, axis)
    # The peak's term, exactly 1, stays out of the sum, where it would swallow much smaller ones.
    peaks = logits == 0
    rest = (np.exp(logits) - peaks).sum(axis, keepdims=True)
    rest += peaks.sum(axis, keepdims=True) - 1
    logits -= np.log1p(rest)
    return narrow(logits, x)


@op("LogSoftmax", since=1)
def log_softmax_flat(x: Tensor, /, *, axis: int = 1) -> Tensor:
    return _on_rows(log_softmax, x, axis)


@op("Hardmax", since=13)
def hardmax(x: Tensor, /, *, axis: int = -1) -> Tensor:
    y = np.zeros(x.shape, x.dtype)
    if x.size:
        np.put_along_axis(y, widen(x).argmax(axis, keepdims=True), 1, axis)
    return y


@op("Hardmax", since=1)
def hardmax_flat(x: Tensor, /, *, axis: int = 1) -> Tensor:
    return _on_rows(hardmax, x, axis)
