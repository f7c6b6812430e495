"""Softmax, and normalisation by layer, batch, instance or group."""

from __future__ import annotations

from math import prod

from ....markers import lowers
from ..formulas import Formula, Term
from ..loops import loop_rows, reshape, with_contiguous_rows
from ..views import checked_axis, known, require
from .reductions import reduce

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..plan import Plan
    from ..views import View


def _rows(plan: Plan, x: View, axis: int) -> View:
    """The axes from `axis` on as one contiguous axis."""
    if axis < x.rank - 1:
        x = reshape(plan, x, (*x.shape[:axis], prod(x.shape[axis:])))
    return with_contiguous_rows(plan, x)


@lowers("Softmax", "LogSoftmax", kernels=["softmax", "copy"])
def softmax(plan: Plan, x: View, /, *, axis: int | None = None, node: Node) -> View:
    """Before opset 13, every axis from `axis` on is normalised together."""
    is_flat = node.opset < 13
    axis = checked_axis((1 if is_flat else -1) if axis is None else axis, x.rank)
    order = [*range(axis), *range(axis + 1, x.rank), axis]
    rows = _rows(plan, x, axis) if is_flat else with_contiguous_rows(plan, x.permuted(order))
    y = plan.new("float32", rows.shape)
    loop_rows(plan, "softmax", [y, rows], node.op == "LogSoftmax", known("float32", [1]))
    return reshape(plan, y, x.shape) if is_flat else y.permuted([*map(order.index, range(x.rank))])


@lowers(
    "LayerNormalization", "SimplifiedLayerNormalization", "RMSNormalization", kernels=["normalize", "copy"]
)
class LayerNormalization:
    def __init__(self, *, axis: int = -1, epsilon: float = 1e-5, stash_type: int = 1, node: Node) -> None:
        require(stash_type == 1 and not any(it.users for it in node.outputs[1:]), "it keeps its statistics")
        self._axis, self._centres = axis, node.op == "LayerNormalization"
        self._epsilon = known("float32", [epsilon])

    def __call__(self, plan: Plan, x: View, /, *weights: View) -> View:
        axis = checked_axis(self._axis, x.rank)
        # Weights that are one row as they stand need no broadcasting before they are flattened.
        is_plain = axis == x.rank - 1 and all(it.shape == x.shape[-1:] for it in weights)
        rows = [_rows(plan, it if is_plain else it.broadcast(x.shape), axis) for it in (x, *weights)]
        y = plan.new("float32", rows[0].shape)
        loop_rows(plan, "normalize", [y, *rows], self._centres, self._epsilon)
        return reshape(plan, y, x.shape)


def _per_channel(weights: View, x: View) -> View:
    require(x.rank > 1 and weights.shape == x.shape[1:2], "it needs one weight for each channel")
    return weights.strided(weights.shape + (1,) * (x.rank - 2), weights.strides + (0,) * (x.rank - 2))


def _scale_formula(epsilon: float) -> Formula:
    return Formula(lambda scale, variance: scale / Term("sqrt", variance + epsilon), 2)


@lowers("BatchNormalization", kernels=["formula"])
class BatchNormalization:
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
        self._factor = _scale_formula(epsilon)
        self._apply = Formula(lambda x, mean, factor, bias: (x - mean) * factor + bias, 4)

    def __call__(self, plan: Plan, x: View, /, *weights: View) -> View:
        scale, bias, mean, variance = [_per_channel(it, x) for it in weights]
        return self._apply(plan, x, mean, self._factor(plan, scale, variance), bias)


@lowers("InstanceNormalization", "GroupNormalization", kernels=["reduce", "formula", "copy"])
class GroupNormalization:
    def __init__(
        self, *, epsilon: float = 1e-5, num_groups: int | None = None, stash_type: int = 1, node: Node
    ) -> None:
        require(
            stash_type == 1 and (num_groups is None or node.opset >= 21), "its groups share their weights"
        )
        self._groups = num_groups
        self._centre, self._factor = Formula(lambda x, mean: x - mean, 2), _scale_formula(epsilon)
        self._apply = Formula(lambda x, factor, bias: x * factor + bias, 3)

    def __call__(self, plan: Plan, x: View, scale: View, bias: View, /) -> View:
        groups = x.shape[1] if self._groups is None else self._groups
        require(groups > 0, "it has no groups")
        split = groups, x.shape[1] // groups, prod(x.shape[2:])
        scale, bias = [reshape(plan, _per_channel(it, x), (*split[:2], 1)) for it in (scale, bias)]
        grouped = reshape(plan, x, (x.shape[0], *split))
        # Places first and channels after, so that neither step cares where the channels lie in memory.
        mean = reduce(plan, reduce(plan, grouped, [3], "Sum", True), [2], "Sum", True)
        centred = self._centre(plan, grouped, mean)
        variance = reduce(plan, reduce(plan, centred, [3], "SumSquare", True), [2], "Sum", True)
        return reshape(plan, self._apply(plan, centred, self._factor(plan, scale, variance), bias), x.shape)
