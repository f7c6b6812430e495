"""Normalisations with a scale and a bias for each channel: by batch, by instance and by group."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor
from ..errors import Declined, require
from ..markers import lowers, op
from ..providers.native.calls.formulas import Formula, Term
from ..providers.native.calls.loops import reshape
from ..providers.native.calls.reductions import reduce
from .normalization import standardize, wide_rows
from .precision import narrow, widen
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import Ints, View


def _channel_shape(weights: Ints, x: Ints) -> Ints:
    """The shape in which weights that start at the channel axis broadcast over the rest of `x`."""
    if weights[:1] != (x[1:2] or (1,)):
        raise Declined(f"parameters of shape {weights} do not fit the channels of {x}")
    return weights + (1,) * (len(x) - 1 - len(weights))


def _by_channel(weights: Tensor, x: Tensor) -> Tensor:
    return widen(weights).reshape(_channel_shape(weights.shape, x.shape))


def _view_by_channel(weights: View, x: View) -> View:
    require(x.rank and weights.rank == 1, "it needs one weight for each channel")
    return weights.strided(_channel_shape(weights.shape, x.shape), weights.strides + (0,) * (x.rank - 2))


def _factor_formula(epsilon: float) -> Formula:
    return Formula(lambda scale, variance: scale / Term("sqrt", variance + epsilon), 2)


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
    return _normalize(x, scale, bias, *current, epsilon), *running, *(narrow(new, x) for new in current)


@op("BatchNormalization", since=14, shape=same_shape)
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


@op("BatchNormalization", since=7, shape=same_shape)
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


@lowers(
    "BatchNormalization-7", "BatchNormalization-14",
    id="native/lowers/BatchNormalization",
    needs=["c/formula"],
)  # fmt: skip
class BatchNormalizationLowering:
    def __init__(
        self,
        *,
        epsilon: float = 1e-5,
        momentum: float = 0.9,
        spatial: int = 1,
        training_mode: int = 0,
        outputs: int,
    ) -> None:
        require(spatial and not training_mode and outputs == 1, "it is for training")
        self._factor = _factor_formula(epsilon)
        self._apply = Formula(lambda x, mean, factor, bias: (x - mean) * factor + bias, 4)

    def __call__(self, plan: Plan, x: View, /, *weights: View) -> View:
        scale, bias, mean, variance = [_view_by_channel(vector, x) for vector in weights]
        return self._apply(plan, x, mean, self._factor(plan, scale, variance), bias)


def _scale_channels(y: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
    y *= _by_channel(scale, y)
    y += _by_channel(bias, y)
    return y


def _group_size(shape: Ints, groups: int) -> int:
    """The number of channels in a group."""
    if groups < 1 or shape[1] % groups:
        raise Declined(f"{shape[1]} channels do not make {groups} groups")
    return shape[1] // groups


@op("InstanceNormalization", since=6, shape=same_shape)
def instance_normalization(x: Tensor, scale: Tensor, bias: Tensor, /, *, epsilon: float = 1e-5) -> Tensor:
    y = standardize(wide_rows(x, 2), epsilon)[0]
    return narrow(_scale_channels(y, scale, bias).reshape(x.shape), x)


@op("GroupNormalization", since=21, shape=same_shape)
def group_normalization(
    x: Tensor, scale: Tensor, bias: Tensor, /, *, num_groups: int, epsilon: float = 1e-5, stash_type: int = 1
) -> Tensor:
    groups = x.reshape(x.shape[0], num_groups, _group_size(x.shape, num_groups) * prod(x.shape[2:]))
    y = standardize(wide_rows(groups, 2, stash_type), epsilon)[0]
    return narrow(_scale_channels(y.reshape(x.shape), scale, bias), x)


@op("GroupNormalization", since=18, shape=same_shape)
def group_normalization_shared(
    x: Tensor, scale: Tensor, bias: Tensor, /, *, num_groups: int, epsilon: float = 1e-5
) -> Tensor:
    """Before opset 21, the channels of a group share one scale and one bias."""
    scale, bias = (shared.repeat(x.shape[1] // len(shared)) for shared in (scale, bias))
    return group_normalization(x, scale, bias, num_groups=num_groups, epsilon=epsilon)


@lowers(
    "InstanceNormalization-6", "GroupNormalization-18", "GroupNormalization-21",
    id="native/lowers/GroupNormalization",
    needs=["c/reduce", "c/formula", "c/copy"],
)  # fmt: skip
class GroupNormalizationLowering:
    def __init__(
        self, *, epsilon: float = 1e-5, num_groups: int | None = None, stash_type: int = 1, node: Node
    ) -> None:
        require(
            stash_type == 1 and (num_groups is None or node.opset >= 21), "its groups share their weights"
        )
        self._groups = num_groups
        self._centre, self._factor = Formula(lambda x, mean: x - mean, 2), _factor_formula(epsilon)
        self._apply = Formula(lambda x, factor, bias: x * factor + bias, 3)

    def __call__(self, plan: Plan, x: View, scale: View, bias: View, /) -> View:
        require(x.rank > 1, "it has no channels")
        groups = (x.shape[1] or 1) if self._groups is None else self._groups
        split = groups, _group_size(x.shape, groups), prod(x.shape[2:])
        scale, bias = [reshape(plan, _view_by_channel(view, x), (*split[:2], 1)) for view in (scale, bias)]
        grouped = reshape(plan, x, (x.shape[0], *split))
        # Places first and channels after, so that neither step cares where the channels lie in memory.
        mean = reduce(plan, reduce(plan, grouped, [3], "Sum", True), [2], "Sum", True)
        centred = self._centre(plan, grouped, mean)
        variance = reduce(plan, reduce(plan, centred, [3], "SumSquare", True), [2], "Sum", True)
        return reshape(plan, self._apply(plan, centred, self._factor(plan, scale, variance), bias), x.shape)
