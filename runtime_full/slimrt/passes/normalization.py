"""Layer and RMS normalisation over the last axis, as exporters spell them before their ops existed."""

from __future__ import annotations

from ..graph import Node, Value
from ..markers import rewrite
from .patterns import both_ways, factors, is_row, reduction, scalar, sole_producer, with_scalar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _averaged(mean: Value | None) -> Any:
    """What the value is the mean of, along the last axis."""
    match reduction(mean, "ReduceMean"):
        case Value(shape=tuple(shape), dtype="float32") as x, axis if axis in (-1, len(shape) - 1):
            return x
    return None


def _uncentred(difference: Value | None) -> Any:
    """x, if the value is x - mean(x)."""
    match difference:
        case Value(producer=Node("Sub", [x, mean])) if _averaged(mean) is x:
            return x
    return None


def _root_mean_square(deviation: Value | None) -> tuple[Any, Any]:
    """x and epsilon, if the value is sqrt(mean(x**2) + epsilon)."""
    match deviation:
        case Value(producer=Node("Sqrt", [Value(producer=total)])):
            mean, epsilon = with_scalar(total, "Add")
            if square := _averaged(mean):
                number, terms = factors(square)
                if number == 1 and terms == terms[:1] * 2:
                    return terms[0], epsilon
    return None, None


def _inverted(value: Value) -> Value | None:
    match value.producer:
        case Node("Reciprocal", [x]):
            return x
        case Node("Div", [one, x]) if scalar(one, x) == 1:
            return x
    return None


def _normalised(value: Value) -> tuple[Any, Any]:
    """x and epsilon, if the value is x over its root mean square."""
    quotients: list[Any] = []
    match sole_producer(value):
        case Node("Div", operands):
            quotients = [operands]
        case Node("Mul") as product:
            quotients = [(x, _inverted(inverse)) for x, inverse in both_ways(product)]
    for dividend, divisor in quotients:
        x, epsilon = _root_mean_square(divisor)
        if x is dividend:
            return x, epsilon
    return None, None


@rewrite(
    "pass/fuse_layer_norm",
    level="extended",
    priority=220,
    on=["Mul"],
    creates=["LayerNormalization", "SimplifiedLayerNormalization"],
    aliases=["LayerNormFusion", "LayerNormFusionL1", "LayerNormFusionL2", "SimplifiedLayerNormFusion"],
)
def fuse_layer_norm(node: Node) -> Node | None:
    """RMS normalisation times a scale; of a centred value, that is layer normalisation."""
    for value, scale in both_ways(node):
        x, epsilon = _normalised(value)
        if x and is_row(scale, x):
            source = _uncentred(x)
            op = "LayerNormalization" if source else "SimplifiedLayerNormalization"
            return Node(op, [source or x, scale], {"axis": -1, "epsilon": epsilon})
    return None


@rewrite(
    "pass/fuse_layer_norm_bias", level="extended", priority=210, on=["Add"], creates=["LayerNormalization"]
)
def fuse_layer_norm_bias(node: Node) -> Node | None:
    for value, bias in both_ways(node):
        match sole_producer(value):
            case Node("LayerNormalization", [x, scale], attributes) as norm if len(norm.outputs) == 1:
                if (
                    is_row(bias, value)
                    and scale
                    and scale.shape == bias.shape
                    and attributes.get("axis", -1) == -1
                ):
                    return Node(norm.op, [x, scale, bias], attributes)
    return None


@rewrite(
    "pass/fuse_keras_layer_norm",
    level="extended",
    priority=200,
    on=["Add"],
    creates=["LayerNormalization"],
    aliases=["LayerNormFusion", "LayerNormFusionL1", "LayerNormFusionL2"],
)
def fuse_keras_layer_norm(node: Node) -> Node | None:
    """x * gain + (bias - mean * gain), where the gain is the scale over the deviation."""
    for left, right in both_ways(node):
        match left.producer, right.producer:
            case Node("Mul") as first, Node("Sub", [Value() as bias, Value(producer=Node("Mul") as second)]):
                for x, gain in both_ways(first):
                    if is_row(bias, x) and any(a is gain and _averaged(b) is x for a, b in both_ways(second)):
                        return _norm_with_gain(x, gain.producer, bias)
    return None


def _norm_with_gain(x: Value, gain: Node | None, bias: Value) -> Node | None:
    for inverse, scale in both_ways(gain) if gain and gain.op == "Mul" else ():
        centred, epsilon = _root_mean_square(_inverted(inverse))
        if _uncentred(centred) is x and is_row(scale, x):
            return Node("LayerNormalization", [x, scale, bias], {"axis": -1, "epsilon": epsilon})
    return None
