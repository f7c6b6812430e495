"""Normalisations. Statistics are taken in float32 at least, and variance only after centring."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..markers import op
from .precision import narrow, widen


def _rows(x: Tensor, axis: int, stash_type: int = 1) -> Tensor:
    """`x` with the axes from `axis` on merged into one, in a dtype at least as wide as `stash_type`."""
    if not -x.ndim <= axis < x.ndim:
        raise ValueError(f"axis {axis} is out of range for shape {x.shape}")
    x = x.astype(np.float64) if stash_type == 11 else widen(x)
    return x.reshape(*x.shape[:axis], prod(x.shape[axis:]))


def _mean_square(rows: Tensor) -> Tensor:
    """A dot product for each row: one pass, and no array of squares."""
    return (rows[..., None, :] @ rows[..., None])[..., 0] / rows.shape[-1]


def _standardize(rows: Tensor, epsilon: float) -> tuple[Tensor, Tensor, Tensor]:
    """New rows of mean 0 and variance 1, with the old means and inverse deviations."""
    mean = rows.sum(-1, keepdims=True) / rows.shape[-1]
    y = rows - mean
    inverse = 1 / np.sqrt(_mean_square(y) + epsilon)
    y *= inverse
    return y, mean, inverse


def _by_channel(values: Tensor, x: Tensor) -> Tensor:
    """Parameters that start at the channel axis, shaped to broadcast over the rest of `x`."""
    if values.shape[:1] != (x.shape[1:2] or (1,)):
        raise ValueError(f"parameters of shape {values.shape} do not fit the channels of {x.shape}")
    return widen(values).reshape(values.shape + (1,) * (x.ndim - 1 - values.ndim))


def _scale_channels(y: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
    y *= _by_channel(scale, y)
    y += _by_channel(bias, y)
    return y


@op("BatchNormalization", since=14)
def batch_normalization(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    /,
    *,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    training_mode: int = 0,
) -> Tensor | tuple[Tensor, ...]:
    if training_mode:
        return _normalize_batch(x, scale, bias, mean, variance, epsilon, momentum)[:3]
    return _normalize(x, scale, bias, mean, variance, epsilon)


@op("BatchNormalization", since=7)
def batch_normalization_by_outputs(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    /,
    *,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    spatial: int = 1,
    outputs: int = 1,
) -> Tensor | tuple[Tensor, ...]:
    """Asking for the statistics is what selects training. The parameters' rank already tells `spatial`."""
    if outputs > 1:
        return _normalize_batch(x, scale, bias, mean, variance, epsilon, momentum)
    return _normalize(x, scale, bias, mean, variance, epsilon)


def _normalize(x: Tensor, scale: Tensor, bias: Tensor, mean: Tensor, var: Tensor, epsilon: float) -> Tensor:
    factor = widen(scale) / np.sqrt(widen(var) + epsilon)
    y = widen(x) * _by_channel(factor, x)
    y += _by_channel(widen(bias) - widen(mean) * factor, x)
    return narrow(y, x)


def _normalize_batch(
    x: Tensor, scale: Tensor, bias: Tensor, mean: Tensor, variance: Tensor, epsilon: float, momentum: float
) -> tuple[Tensor, ...]:
    """Training: the result, the running statistics after this batch, and the batch's own."""
    axes = (0, *range(1 + mean.ndim, x.ndim))
    current = widen(x).mean(axes), widen(x).var(axes)
    running = [
        narrow(widen(old) * momentum + new * (1 - momentum), old)
        for old, new in zip((mean, variance), current)
    ]
    return _normalize(x, scale, bias, *current, epsilon), *running, *(narrow(each, x) for each in current)


@op("InstanceNormalization", since=6)
def instance_normalization(x: Tensor, scale: Tensor, bias: Tensor, /, *, epsilon: float = 1e-5) -> Tensor:
    y = _standardize(_rows(x, 2), epsilon)[0]
    return narrow(_scale_channels(y, scale, bias).reshape(x.shape), x)


@op("GroupNormalization", since=21)
def group_normalization(
    x: Tensor, scale: Tensor, bias: Tensor, /, *, num_groups: int, epsilon: float = 1e-5, stash_type: int = 1
) -> Tensor:
    if num_groups < 1 or x.shape[1] % num_groups:
        raise ValueError(f"{x.shape[1]} channels do not make {num_groups} groups")
    groups = x.reshape(len(x), num_groups, prod(x.shape[1:]) // num_groups)
    y = _standardize(_rows(groups, 2, stash_type), epsilon)[0]
    return narrow(_scale_channels(y.reshape(x.shape), scale, bias), x)


@op("GroupNormalization", since=18)
def group_normalization_shared(
    x: Tensor, scale: Tensor, bias: Tensor, /, *, num_groups: int, epsilon: float = 1e-5
) -> Tensor:
    """Before opset 21, the channels of a group share one scale and one bias."""
    scale, bias = (each.repeat(x.shape[1] // len(each)) for each in (scale, bias))
    return group_normalization(x, scale, bias, num_groups=num_groups, epsilon=epsilon)


@op("LayerNormalization", since=1)  # standard from 17, but onnxruntime writes it into older models
def layer_normalization(
    x: Tensor,
    scale: Tensor,
    bias: Tensor | None = None,
    /,
    *,
    axis: int = -1,
    epsilon: float = 1e-5,
    stash_type: int = 1,
    outputs: int = 1,
) -> Tensor | tuple[Tensor, ...]:
    y, *statistics = _standardize(_rows(x, axis, stash_type), epsilon)
    y = y.reshape(x.shape)
    y *= widen(scale)
    if bias is not None:
        y += widen(bias)
    if outputs == 1:
        return narrow(y, x)
    shape = x.shape[:axis] + (1,) * len(x.shape[axis:])
    return narrow(y, x), *(each.reshape(shape).astype(numpy_dtype(stash_type)) for each in statistics)


@op("RMSNormalization", since=23)
def rms_normalization(
    x: Tensor, scale: Tensor, /, *, axis: int = -1, epsilon: float = 1e-5, stash_type: int = 1
) -> Tensor:
    rows = _rows(x, axis, stash_type)
    y = (rows / np.sqrt(_mean_square(rows) + epsilon)).reshape(x.shape)
    y *= widen(scale)
    return narrow(y, scale)


@op("LpNormalization", since=1)
def lp_normalization(x: Tensor, /, *, axis: int = -1, p: int = 2) -> Tensor:
    if p not in (1, 2):
        raise ValueError(f"p must be 1 or 2, not {p}")
    wide = widen(x)
    norm = (abs(wide) ** p).sum(axis, keepdims=True) ** (1 / p)
    norm[norm == 0] = np.inf
    return narrow(wide / norm, x)


@op("MeanVarianceNormalization", since=9)
def mean_variance_normalization(
    x: Tensor, /, *, axes: tuple[int, ...] = (0, 2, 3), epsilon: float = 1e-9
) -> Tensor:
    if not x.size:
        return x
    over, wide = axes or None, widen(x)  # no axes means all of them
    return narrow((wide - wide.mean(over, keepdims=True)) / (wide.std(over, keepdims=True) + epsilon), x)


@op("LRN", since=1)
def lrn(x: Tensor, /, *, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1.0) -> Tensor:
    if size < 1:
        raise ValueError(f"size must be positive, not {size}")
    wide = widen(x)
    squares = wide * wide
    total = squares.copy()
    for distance in range(1, min(size // 2 + 1, x.shape[1])):
        total[:, :-distance] += squares[:, distance:]
        if 2 * distance < size:  # an even window reaches one channel less far back
            total[:, distance:] += squares[:, :-distance]
    return narrow(wide * (bias + alpha / size * total) ** -beta, x)
