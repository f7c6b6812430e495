"""The rarer normalisations, and the common ones on float64 or with their statistics."""

from __future__ import annotations

from math import inf, prod

from ...dtypes import from_code
from ...engine.geometry import normalize_axis
from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.formulas import Term
from ...providers.native.calls.loops import pad, reshape
from ...providers.native.calls.typed import cast, where
from ..reductions import reduced_axes
from .generic import compare, mean, on_floats, raised, scalar_like, total

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


def _centred(plan: Plan, x: View, axes: Sequence[int]) -> tuple[View, View, View]:
    """x less its mean, that mean, and the variance."""
    means = mean(plan, x, axes)
    centred = on_floats(plan, lambda x, means: x - means, x, means)
    return centred, means, mean(plan, on_floats(plan, lambda x: x * x, centred), axes)


def _inverse_deviation(plan: Plan, variance: View, epsilon: float) -> View:
    return on_floats(plan, lambda variance: 1 / Term("sqrt", variance + epsilon), variance)


def _scaled(plan: Plan, x: View, factor: View, scale: View, bias: View | None) -> View:
    """x * factor * scale + bias, in x's dtype and shape."""
    weights = [cast(plan, view, x.dtype).broadcast(x.shape) for view in (scale, bias or scalar_like(x, -0.0))]
    return on_floats(plan, lambda x, factor, scale, bias: x * factor * scale + bias, x, factor, *weights)


def _by_channel(weights: View, x: View) -> View:
    """Weights that start at the channel axis."""
    require(weights.shape[:1] == (x.shape[1:2] or (1,)), "its parameters do not fit the channels")
    rest = x.rank - 1 - weights.rank
    return weights.strided(weights.shape + (1,) * rest, weights.strides + (0,) * rest)


@last_resort(
    "LayerNormalization-1", "RMSNormalization-23", id="native/last_resort/layer_normalization",
    takes="float32|float64", needs=["c/formula/sqrt", "c/reduce", "c/doubles", "c/accumulate_doubles"],
)  # fmt: skip
def lower_layer_normalization(
    plan: Plan,
    x: View,
    scale: View,
    bias: View | None = None,
    /,
    *,
    axis: int = -1,
    epsilon: float = 1e-5,
    stash_type: int = 1,
    node: Node,
) -> tuple[View, ...]:
    axes, stashed = range(normalize_axis(axis, x.rank), x.rank), from_code(stash_type)
    wide = cast(plan, x, "float64") if stashed == "float64" else x
    if node.op == "RMSNormalization":
        factor = _inverse_deviation(plan, mean(plan, on_floats(plan, lambda x: x * x, wide), axes), epsilon)
        return (cast(plan, _scaled(plan, wide, factor, scale, None), scale.dtype),)
    centred, means, variance = _centred(plan, wide, axes)
    factor = _inverse_deviation(plan, variance, epsilon)
    statistics = [cast(plan, view, stashed) for view in (means, factor)[: len(node.outputs) - 1]]
    return cast(plan, _scaled(plan, centred, factor, scale, bias), x.dtype), *statistics


@last_resort(
    "BatchNormalization-7", "BatchNormalization-14", id="native/last_resort/batch_normalization",
    takes="float32|float64", needs=["c/formula/sqrt", "c/reduce", "c/doubles", "c/accumulate_doubles"],
)  # fmt: skip
def lower_batch_normalization(
    plan: Plan,
    x: View,
    /,
    *parameters: View,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    spatial: int = 1,
    training_mode: int = 0,
    node: Node,
) -> tuple[View, ...]:
    require(len(parameters) == 4, "it lacks an input")
    scale, bias, means, variance = [_by_channel(cast(plan, view, x.dtype), x) for view in parameters]
    statistics = []
    if training_mode or (node.opset < 14 and len(node.outputs) > 1):
        stored = parameters[2:]
        centred, *current = _centred(plan, x, [0, *range(1 + stored[0].rank, x.rank)])
        for old, new, like in zip((means, variance), current, stored):
            moved = on_floats(plan, lambda old, new: old * momentum + new * (1 - momentum), old, new)
            statistics.append(reshape(plan, cast(plan, moved, like.dtype), like.shape))
        statistics += [reshape(plan, new, like.shape) for new, like in zip(current, stored)]
        variance = current[1]
    else:
        centred = on_floats(plan, lambda x, means: x - means, x, means)
    return _scaled(plan, centred, _inverse_deviation(plan, variance, epsilon), scale, bias), *statistics


@last_resort(
    "InstanceNormalization-6", "GroupNormalization-18", "GroupNormalization-21",
    id="native/last_resort/group_normalization",
    takes="float32|float64", needs=["c/formula/sqrt", "c/reduce", "c/doubles", "c/accumulate_doubles"],
)  # fmt: skip
def lower_group_normalization(
    plan: Plan,
    x: View,
    scale: View,
    bias: View,
    /,
    *,
    epsilon: float = 1e-5,
    num_groups: int | None = None,
    stash_type: int = 1,
) -> View:
    require(x.rank > 1, "it has no channels")
    groups = (x.shape[1] or 1) if num_groups is None else num_groups
    require(groups > 0 and not x.shape[1] % groups, "its channels do not make that many groups")
    shape = x.shape[0], groups, x.shape[1] // groups, prod(x.shape[2:])
    require(scale.shape == bias.shape in ((groups,), x.shape[1:2]), "its parameters do not fit the channels")
    scale, bias = [reshape(plan, view, (groups, view.size // groups, 1)) for view in (scale, bias)]
    wide = cast(plan, x, "float64") if stash_type == 11 else x
    centred, _, variance = _centred(plan, reshape(plan, wide, shape), [2, 3])
    y = _scaled(plan, centred, _inverse_deviation(plan, variance, epsilon), scale, bias)
    return reshape(plan, cast(plan, y, x.dtype), x.shape)


@last_resort(
    "MeanVarianceNormalization-9", id="native/last_resort/mean_variance_normalization",
    takes="float32|float64", needs=["c/formula/sqrt", "c/reduce", "c/doubles", "c/accumulate_doubles"],
)  # fmt: skip
def lower_mean_variance_normalization(
    plan: Plan, x: View, /, *, axes: Sequence[int] = (0, 2, 3), epsilon: float = 1e-9
) -> View:
    centred, _, variance = _centred(plan, x, reduced_axes(axes, x.rank))
    return on_floats(plan, lambda x, variance: x / (Term("sqrt", variance) + epsilon), centred, variance)


@last_resort(
    "LpNormalization-1", id="native/last_resort/lp_normalization",
    takes="float32|float64",
    needs=["c/formula/sqrt", "c/reduce", "c/where", "c/doubles", "c/accumulate_doubles"],
)  # fmt: skip
def lower_lp_normalization(plan: Plan, x: View, /, *, axis: int = -1, p: int = 2) -> View:
    require(p in (1, 2), "p must be 1 or 2")
    norm = raised(plan, total(plan, raised(plan, x, p), [normalize_axis(axis, x.rank)]), 1 / p)
    norm = where(plan, compare(plan, "Equal", norm, scalar_like(x, 0)), scalar_like(x, inf), norm)
    return on_floats(plan, lambda x, norm: x / norm, x, norm)


@last_resort(
    "LRN-1", id="native/last_resort/lrn",
    takes="float32|float64", needs=["c/formula/power", "c/reduce", "c/doubles", "c/accumulate_doubles"],
)  # fmt: skip
def lower_lrn(
    plan: Plan, x: View, /, *, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1.0
) -> View:
    require(size > 0 and x.rank > 1, "it needs channels, and a positive size")
    before, after = min((size - 1) // 2, x.shape[1]), min(size // 2, x.shape[1])
    shape = x.shape[0], before + x.shape[1] + after, *x.shape[2:]
    squares = pad(plan, raised(plan, x, 2), [0, before, *[0] * (x.rank - 2)], shape)
    windows = squares.strided((before + 1 + after, *x.shape), (squares.strides[1], *squares.strides))
    sums = total(plan, windows, [0]).at(0)
    return on_floats(plan, lambda x, sums: x * Term("power", sums * (alpha / size) + bias, -beta), x, sums)
