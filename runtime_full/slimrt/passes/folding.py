"""Does at load the work that depends on weights alone."""

from __future__ import annotations

from math import inf, isfinite, sqrt

from ..dtypes import bit_width
from ..errors import Declined, require
from ..graph import Constant, Node, Value
from ..markers import rewrite
from ..ops.inference import product
from .cleanup import RANDOM
from .patterns import both_ways

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..engine.rewriter import Evaluator

# How many bytes a result may take beyond the constants that it replaces. Left unfolded, it would be computed
# and packed on every run, as would all that follows from it.
_MAX_GROWTH = 1 << 22
# These only widen or repeat what was stored compactly, which costs a run little.
_EXPANDING, _MAX_EXPANSION = ("Cast", "CastLike", "ConstantOfShape", "Expand", "Tile"), 4096
# Prefixes of ops. Weights that were stored quantised stay so.
_NEVER_FOLDED = (*RANDOM, "Dequantize")


@rewrite("pass/fold_constants", level="basic", priority=270, aliases=["ConstantFolding"])
def fold_constants(node: Node, *, evaluator: Evaluator) -> list[Value] | None:
    if node.op.startswith(_NEVER_FOLDED):
        return None
    return _evaluated(node, evaluator, _MAX_EXPANSION if node.op in _EXPANDING else _MAX_GROWTH)


@rewrite("pass/fold_small_dequantization", level="layout", priority=260, on=["DequantizeLinear"])
def fold_small_dequantization(node: Node, *, evaluator: Evaluator) -> list[Value] | None:
    """Biases and the like. By now, providers have seen the quantised form."""
    return _evaluated(node, evaluator, _MAX_EXPANSION)


def _evaluated(node: Node, evaluator: Evaluator, max_growth: int) -> list[Value] | None:
    """Run a node whose inputs are all constant, unless keeping its results would cost too much memory.

    Only results of inferred size are computed, so nothing large is allocated just to be refused.
    """
    for value in node.inputs:
        if value and not value.constant:
            return None
    constants = {value: value.constant for value in node.inputs if value and value.constant}
    given = sum(constant.size for constant in constants.values())
    if node.subgraphs or _size(node) > max(given, max_growth):
        return None
    results, added = evaluator.run(node)
    released = sum(_bytes(constant) for value, constant in constants.items() if len(value.users) == 1)
    return [*map(Value, results)] if added <= released + max_growth else None


def _bytes(constant: Constant) -> int:
    """As an array, where a string is a pointer and nothing is narrower than a byte."""
    return constant.size * (8 if constant.dtype == "string" else max(bit_width(constant.dtype) // 8, 1))


def _size(node: Node) -> float:
    """The number of elements in the results that are used; infinite where that is not known."""
    shapes = [output.shape for output in node.outputs if output.users]
    sizes = [None if shape is None else product(shape) for shape in shapes]
    return sum(size if isinstance(size, int) else inf for size in sizes)


@rewrite(
    "pass/fold_batch_norm_into_conv",
    level="basic",
    priority=250,
    on=["BatchNormalization"],
    creates=["Conv"],
    aliases=["ConvBNFusion"],
)
def fold_batch_norm_into_conv(node: Node, *, evaluator: Evaluator) -> Node | None:
    match node:
        case Node(_, [Value(producer=Node("Conv") as conv), Value(shape=(channels,)), *_], attributes):
            statistics = [constant for index in range(1, 5) if (constant := node.constant(index))]
            is_training = attributes.get("training_mode") or len(node.outputs) > 1
            if not is_training and [constant.shape for constant in statistics] == [(channels,)] * 4:
                gains, shifts, means, variances = map(_floats, statistics)
                variances = [variance + attributes.get("epsilon", 1e-5) for variance in variances]
                require(all(variance > 0 for variance in variances), "a variance is not positive")
                scales = [gain / sqrt(variance) for gain, variance in zip(gains, variances)]
                shifts = [shift - mean * scale for shift, mean, scale in zip(shifts, means, scales)]
                return _affine_conv(conv, scales, shifts, evaluator)
    return None


@rewrite(
    "pass/fold_arithmetic_into_conv",
    level="basic",
    priority=240,
    on=["Add", "Mul"],
    creates=["Conv"],
    aliases=["ConvAddFusion", "ConvMulFusion"],
)
def fold_arithmetic_into_conv(node: Node, *, evaluator: Evaluator) -> Node | None:
    """Adding or multiplying by one number for each channel."""
    for pair in both_ways(node):
        match pair:
            case [Value(producer=Node("Conv") as conv), Value(constant=Constant() as operand)]:
                rank = len(conv.output.shape or ())
                aligned = (1,) * (rank - len(operand.shape)) + operand.shape
                if len(aligned) == rank > 2 and aligned[1] == operand.size:
                    scales, shifts = (
                        (None, _floats(operand)) if node.op == "Add" else (_floats(operand), [0.0])
                    )
                    return _affine_conv(conv, scales, shifts, evaluator)
    return None


def _floats(constant: Constant) -> Sequence[float]:
    require("float" in constant.dtype, "only floats are folded")
    return constant.items()


def _affine_conv(
    conv: Node, scales: Sequence[float] | None, shifts: Sequence[float], evaluator: Evaluator
) -> Node | None:
    """One Conv for `conv * scales + shifts`, where no other node needs the old result or the old weights."""
    x, weights, *old_bias = conv.inputs
    if not (weights and (filters := weights.constant)) or (old_bias and not conv.constant(2)):
        return None
    if (
        filters.dtype not in ("float16", "float32", "float64")
        or len(filters.shape) < 3
        or len(conv.output.users) > 1
    ):
        return None
    count = filters.shape[0]
    bias = _for_each(count, _floats(constant) if (constant := conv.constant(2)) else [0.0])
    if scales is not None:
        if len(weights.users) > 1:
            return None
        scales = _for_each(count, scales)
        weights = Value(evaluator.scale_rows(filters, scales))
        bias = [term * scale for term, scale in zip(bias, scales)]
    bias = [term + shift for term, shift in zip(bias, _for_each(count, shifts))]
    require(all(map(isfinite, bias)), "a bias is not finite")
    try:
        return Node(
            "Conv", [x, weights, Value(Constant.of(filters.dtype, bias))], conv.attributes, name=conv.name
        )
    except OverflowError:
        raise Declined("a bias is too large for its dtype") from None


def _for_each(filters: int, numbers: Sequence[float]) -> Sequence[float]:
    require(len(numbers) in (1, filters), "there is not one number for each filter")
    return numbers if len(numbers) == filters else [*numbers] * filters
