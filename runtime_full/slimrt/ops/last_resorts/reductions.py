"""Reductions, running totals and ranking of any dtype, and the ops that are made of those."""

from __future__ import annotations

from ...engine.geometry import normalize_axis
from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.doubles import accumulate_doubles
from ...providers.native.calls.formulas import Term
from ...providers.native.calls.indexing import gather, gather_elements
from ...providers.native.calls.integers import as_int64, convert, from_int64, reinterpreted
from ...providers.native.calls.loops import pad, reshape
from ...providers.native.calls.reductions import best_places, progression
from ...providers.native.calls.typed import cast, compute, where
from ...providers.native.views import filled, known, only_item, reversed_rows, swapped_with_last
from ..arithmetic import FLOAT_MAX
from ..ordering import lower_arg_reduction
from ..reductions import reduced_axes
from .generic import (
    as_rows,
    checked_indices,
    combine,
    compare,
    flipped,
    in_doubles,
    integer_limits,
    is_negative,
    mean,
    on_floats,
    running,
    scalar_like,
    total,
    with_axis,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View

_LOWEST, _HIGHEST = -(2**63), 2**63 - 1


def _log_sum_exp(plan: Plan, x: View, axes: Sequence[int]) -> View:
    # Taking out the peak prevents overflow. It must be finite, since inf - inf is NaN.
    largest = FLOAT_MAX[x.dtype]
    peak = on_floats(plan, lambda x: Term("clip", x, p=-largest, q=largest), total(plan, x, axes, "Max"))
    sums = total(plan, on_floats(plan, lambda x, peak: Term("exp", x - peak), x, peak), axes)
    return on_floats(plan, lambda sums, peak: Term("log", sums) + peak, sums, peak)


def _reduce_floats(plan: Plan, x: View, axes: Sequence[int], name: str) -> View:
    if name in ("Mean", "LogSumExp"):
        return (mean if name == "Mean" else _log_sum_exp)(plan, x, axes)
    if name in ("L1", "L2", "SumSquare"):
        x = on_floats(plan, lambda x: Term("abs", x) if name == "L1" else x * x, x)
    y = total(plan, x, axes, name if name in ("Prod", "Max", "Min") else "Sum")
    if name in ("L2", "LogSum"):
        return on_floats(plan, lambda x: Term("sqrt", x) if name == "L2" else Term("log", x), y)
    return y


def _reduce_integers(plan: Plan, x: View, axes: Sequence[int], name: str) -> View:
    """Booleans too, for Max and Min."""
    if name not in ("Max", "Min"):
        wide = as_int64(plan, x)
        if name == "SumSquare":
            wide = compute(plan, "Mul", wide, wide)
        elif name == "L1" and x.dtype.startswith("int"):
            wide = compute(plan, "Max", wide, combine(plan, "Mul", wide, -1))
        return from_int64(plan, total(plan, wide, axes, "Prod" if name == "Prod" else "Sum"), x.dtype)
    if x.dtype == "uint64":
        return flipped(plan, total(plan, flipped(plan, x), axes, name))
    # Only the extreme of nothing lies beyond the dtype's range.
    y, (low, high) = total(plan, cast(plan, x, "int64"), axes, name), integer_limits(x.dtype)
    return cast(plan, combine(plan, "Min", combine(plan, "Max", y, low), high), x.dtype)


@last_resort(
    "ReduceSum-1", "ReduceSum-13", "ReduceSumSquare-1", "ReduceSumSquare-18", "ReduceL1-1", "ReduceL1-18",
    "ReduceL2-1", "ReduceL2-18", "ReduceMean-1", "ReduceMean-18", "ReduceMax-1", "ReduceMax-18",
    "ReduceMin-1", "ReduceMin-18", "ReduceProd-1", "ReduceProd-18", "ReduceLogSum-1", "ReduceLogSum-18",
    "ReduceLogSumExp-1", "ReduceLogSumExp-18",
    id="native/last_resort/reduction", takes="any int64", reads=[1],
    needs=["c/reduce", "c/accumulate", "c/accumulate_doubles", "c/doubles", "c/integers", "c/formula/exp",
           "c/formula/log", "c/formula/sqrt"],
)  # fmt: skip
def lower_reduction(
    plan: Plan,
    x: View,
    chosen: View | None = None,
    /,
    *,
    axes: Sequence[int] = (),
    keepdims: int = 1,
    noop_with_empty_axes: int = 0,
    node: Node,
) -> View:
    axes, name = reduced_axes(chosen.items() if chosen else axes, x.rank, noop_with_empty_axes), node.op[6:]
    if "float" in x.dtype:
        y = _reduce_floats(plan, x, axes, name)
    elif name in ("Mean", "L2", "LogSum", "LogSumExp"):
        y = convert(plan, _reduce_floats(plan, convert(plan, x, "float64"), axes, name), x.dtype)
    else:
        y = _reduce_integers(plan, x, axes, name)
    return y if keepdims else y.permuted([axis for axis in range(x.rank) if axis not in axes])


@last_resort(
    "CumSum-11", "CumProd-26", id="native/last_resort/running_total", takes="any index", reads=[1],
    needs=["c/accumulate", "c/accumulate_doubles"],
)  # fmt: skip
def lower_running_total(
    plan: Plan, x: View, chosen: View, /, *, exclusive: int = 0, reverse: int = 0, node: Node
) -> View:
    axis, is_float = only_item(chosen), "float" in x.dtype
    rows = swapped_with_last(x if is_float else as_int64(plan, x), axis)
    rows = reversed_rows(rows) if reverse else rows
    if exclusive and (size := rows.shape[-1]):
        identity = scalar_like(rows, int(node.op == "CumProd"))
        rows = pad(plan, rows.sliced(-1, 0, size - 1), [0] * (x.rank - 1) + [1], rows.shape, identity)
    y = running(plan, rows, node.op.removeprefix("Cum"))
    y = y if is_float else from_int64(plan, y, x.dtype)
    return swapped_with_last(reversed_rows(y) if reverse else y, axis)


@last_resort(
    "LogCumSumExp-29", id="native/last_resort/log_cum_sum_exp", takes="float32|float64",
    needs=["c/accumulate_doubles"],
)  # fmt: skip
def lower_log_cum_sum_exp(plan: Plan, x: View, /, *, axis: int = 0) -> View:
    y = accumulate_doubles(plan, swapped_with_last(cast(plan, x, "float64"), axis), "LogSumExp")
    return swapped_with_last(cast(plan, y, x.dtype), axis)


def ranking_keys(plan: Plan, x: View, nan_key: int = _HIGHEST) -> View:
    """int64 in the order of x's elements. Only an integer's key can be the lowest int64."""
    if "float" not in x.dtype:
        return flipped(plan, x) if x.dtype == "uint64" else cast(plan, x, "int64")
    bits = reinterpreted(cast(plan, x, "float64"), "int64")
    size = combine(plan, "And", bits, _HIGHEST)
    keys = where(plan, is_negative(plan, bits), combine(plan, "Mul", size, -1), size)
    return where(plan, compare(plan, "Equal", x, x), keys, scalar_like(keys, nan_key))


@last_resort(
    "ArgMax-1", "ArgMin-1", id="native/last_resort/place_of_extreme", takes="any", needs=["c/rank", "c/where"]
)
def lower_place_of_extreme(
    plan: Plan, x: View, /, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0, node: Node
) -> View:
    keys = ranking_keys(plan, x, _HIGHEST if node.op == "ArgMax" else _LOWEST)
    return lower_arg_reduction(
        plan, keys, axis=axis, keepdims=keepdims, select_last_index=select_last_index, node=node
    )


@last_resort(
    "TopK-1", "TopK-10", id="native/last_resort/top_k", takes="any int64", reads=[1],
    needs=["c/rank", "c/locate", "c/gather", "c/where"],
)  # fmt: skip
def lower_any_top_k(
    plan: Plan,
    x: View,
    count: View | None = None,
    /,
    *,
    axis: int = -1,
    k: int = 0,
    largest: int = 1,
    sorted: int = 1,
) -> tuple[View, View]:
    keys = swapped_with_last(ranking_keys(plan, x), axis)
    places = best_places(plan, keys, only_item(count) if count else k, largest, nan_wins=False)
    places = swapped_with_last(places, axis)
    return gather_elements(plan, x, places, axis), places


@last_resort(
    "Hardmax-1", "Hardmax-13", id="native/last_resort/hardmax", takes="float32|float64",
    needs=["c/rank", "c/where", "c/accumulate"],
)  # fmt: skip
def lower_hardmax(plan: Plan, x: View, /, *, axis: int | None = None, node: Node) -> View:
    axes = _softmax_axes(x, axis, node)
    if not x.size:
        return x
    rows = as_rows(plan, x, axes)
    best = best_places(plan, ranking_keys(plan, rows), 1, True, nan_wins=True)
    y = cast(plan, compare(plan, "Equal", best, progression(plan, 0, rows.shape[1])), x.dtype)
    order = [*[axis for axis in range(x.rank) if axis not in axes], *axes]
    return reshape(plan, y, x.permuted(order).shape).permuted([*map(order.index, range(x.rank))])


def _softmax_axes(x: View, axis: int | None, node: Node) -> Sequence[int]:
    is_flat = node.opset < 13
    axis = normalize_axis((1 if is_flat else -1) if axis is None else axis, x.rank)
    return range(axis, x.rank if is_flat else axis + 1)


def _below_peak(plan: Plan, x: View, axes: Sequence[int]) -> View:
    return on_floats(plan, lambda x, peak: x - peak, x, total(plan, x, axes, "Max"))


def log_softmax_over(plan: Plan, x: View, axes: Sequence[int]) -> View:
    logits = _below_peak(plan, x, axes)
    weights = on_floats(plan, lambda x: Term("exp", x), logits)
    # The peak's term, exactly 1, stays out of the sum, where it would swallow much smaller ones.
    peaks = total(plan, on_floats(plan, lambda x: Term("floor", x), weights), axes)
    rest = total(plan, on_floats(plan, lambda x: x - Term("floor", x), weights), axes)
    logs = in_doubles(plan, lambda rest, peaks: Term("log1p", rest + (peaks - 1)), rest, peaks)
    return on_floats(plan, lambda x, logs: x - logs, logits, logs)


@last_resort(
    "Softmax-1", "Softmax-13", "LogSoftmax-1", "LogSoftmax-13", id="native/last_resort/softmax",
    takes="float64", needs=["c/doubles", "c/accumulate_doubles"],
)  # fmt: skip
def lower_double_softmax(plan: Plan, x: View, /, *, axis: int | None = None, node: Node) -> View:
    axes = _softmax_axes(x, axis, node)
    if node.op == "LogSoftmax":
        return log_softmax_over(plan, x, axes)
    weights = on_floats(plan, lambda x: Term("exp", x), _below_peak(plan, x, axes))
    return on_floats(plan, lambda x, sums: x / sums, weights, total(plan, weights, axes))


@last_resort(
    "NegativeLogLikelihoodLoss-12", "SoftmaxCrossEntropyLoss-12", id="native/last_resort/loss",
    takes="float32|float64 index float32|float64",
    needs=["c/locate", "c/gather", "c/where", "c/reduce", "c/doubles", "c/accumulate_doubles",
           "c/formula/exp", "c/formula/floor"],
)  # fmt: skip
def lower_loss(
    plan: Plan,
    x: View,
    target: View,
    weight: View | None = None,
    /,
    *,
    ignore_index: int | None = None,
    reduction: str = "mean",
    node: Node,
) -> tuple[View, View]:
    require(reduction in ("none", "sum", "mean"), "its reduction is unknown")
    require(x.rank > 1 and target.shape == x.shape[:1] + x.shape[2:], "the targets do not fit the input")
    require(not weight or weight.shape == x.shape[1:2], "it needs one weight for each class")
    if node.op == "SoftmaxCrossEntropyLoss":
        x = log_softmax_over(plan, x, [1])
    target, zero = cast(plan, target, "int64"), scalar_like(x, 0)
    is_ignored = known("bool", [False], ())
    if ignore_index is not None:
        is_ignored = compare(plan, "Equal", target, scalar_like(target, ignore_index))
    classes = checked_indices(plan, where(plan, is_ignored, scalar_like(target, 0), target), x.shape[1])
    picked = gather_elements(plan, x, with_axis(classes, 1), 1).permuted([0, *range(2, x.rank)])
    weights = gather(plan, weight, classes) if weight else filled(x.dtype, 1, target.shape)
    y = where(plan, is_ignored, zero, on_floats(plan, lambda x, weight: x * weight * -1, picked, weights))
    if reduction != "none":
        y = total(plan, y, range(y.rank)).strided((), ())
    if reduction == "mean":
        counted = total(plan, where(plan, is_ignored, zero, weights), range(target.rank))
        y = on_floats(plan, lambda sums, counted: sums / counted, y, counted.strided((), ()))
    return y, x
