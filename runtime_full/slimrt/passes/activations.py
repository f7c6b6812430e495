"""Activations that exporters spell out, and activations merged into the layer before them."""

from __future__ import annotations

from math import pi

from ..graph import Node, Value
from ..markers import rewrite
from .patterns import both_ways, factors, feeds_step, near, scalar, sole_producer, with_scalar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_FLOAT32_MAX = 3.4028234663852886e38
# The activations that both FusedConv and FusedGemm take, with their attributes' defaults.
_PARAMETERS: dict[str, dict[str, float]] = {
    "Relu": {},
    "Tanh": {},
    "Sigmoid": {},
    "LeakyRelu": {"alpha": 0.01},
    "HardSigmoid": {"alpha": 0.2, "beta": 0.5},
}


def _gated(node: Node, coefficient: float) -> Iterator[tuple[Value, Node | None]]:
    """x and the node that makes its gate, in each way that the node is `coefficient * x * gate`."""
    number, terms = factors(node.output)
    if len(terms) == 2 and near(number, coefficient) and node.output.dtype == "float32":
        yield terms[0], terms[1].producer
        yield terms[1], terms[0].producer


def _is_product(value: Value, coefficient: float, *terms: Value) -> bool:
    number, found = factors(value)
    return near(number, coefficient) and found == [*terms]


def _is_gelu_cubic(value: Value, x: Value) -> bool:
    """sqrt(2 / pi) * (x + 0.044715 * x**3), perhaps with x outside the bracket."""
    number, terms = factors(value)
    if not near(number, (2 / pi) ** 0.5):
        return False
    match [term for term in terms if term is not x]:
        case [Value(producer=Node("Add") as total)] if len(terms) == 1:
            return any(a is x and _is_product(b, 0.044715, x, x, x) for a, b in both_ways(total))
        case [Value(producer=total)] if len(terms) == 2:
            square, one = with_scalar(total, "Add")
            return one == 1 and _is_product(square, 0.044715, x, x)
    return False


def _gelu_curves(node: Node, op: str) -> Iterator[tuple[Value, Any]]:
    """x and u, where the node is `x * (1 + op(u)) / 2`."""
    for x, gate in _gated(node, 0.5):
        curve, one = with_scalar(gate, "Add")
        if one == 1 and curve.producer and curve.producer.op == op:
            yield x, curve.producer.inputs[0]


@rewrite(
    "pass/fuse_gelu",
    level="extended",
    priority=390,
    on=["Div", "Mul"],
    creates=["com.microsoft.Gelu"],
    aliases=["GeluFusion", "GeluFusionL1", "GeluFusionL2"],
)
def fuse_gelu(node: Node) -> Node | None:
    for x, argument in _gelu_curves(node, "Erf"):
        if _is_product(argument, 0.5**0.5, x):
            return Node("com.microsoft.Gelu", [x])
    return None


@rewrite(
    "pass/fuse_tanh_gelu",
    level="extended",
    priority=380,
    on=["Div", "Mul"],
    creates=["com.microsoft.FastGelu"],
    aliases=["FastGeluFusion"],
)
def fuse_tanh_gelu(node: Node) -> Node | None:
    for x, argument in _gelu_curves(node, "Tanh"):
        if _is_gelu_cubic(argument, x):
            return Node("com.microsoft.FastGelu", [x])
    return None


@rewrite(
    "pass/fuse_swish",
    level="extended",
    priority=370,
    on=["Mul"],
    creates=["com.microsoft.QuickGelu"],
    aliases=["QuickGeluFusion"],
)
def fuse_swish(node: Node) -> Node | None:
    """x * sigmoid(alpha * x), which is SiLU where alpha is 1."""
    for x, gate in both_ways(node):
        match sole_producer(gate):
            case Node("Sigmoid", [Value(dtype="float32") as argument]):
                alpha, terms = (1, [x]) if argument is x else factors(argument)
                if terms == [x]:
                    return Node("com.microsoft.QuickGelu", [x], {"alpha": float(alpha)})
    return None


def _clip_bounds(node: Node) -> tuple[float | None, ...]:
    """They were attributes before opset 11. None is a bound that only a run gives."""
    low, high = [*node.inputs, None, None][1:3]
    return (
        scalar(low) if low else node.attributes.get("min", -_FLOAT32_MAX),
        scalar(high) if high else node.attributes.get("max", _FLOAT32_MAX),
    )


def _follows_layer(value: Value, depth: int = 4) -> bool:
    """Whether it comes from a convolution or a matrix product, perhaps through a norm, a bias or a view."""
    node = value.producer
    if not node or not depth:
        return False
    if node.op.endswith(("Conv", "ConvTranspose", "Gemm", "Linear", "MatMul")):
        return True
    return any(source and _follows_layer(source, depth - 1) for source in node.inputs)


@rewrite(
    "pass/fuse_hard_sigmoid",
    level="extended",
    priority=360,
    on=["Div", "Mul"],
    creates=["HardSigmoid", "Mul"],
)
def fuse_hard_sigmoid(node: Node) -> Node | None:
    """clip(x + 3, 0, 6) / 6, alone or as the gate of hard-swish.

    HardSigmoid rounds differently. That is harmless only after a layer, whose last digits depend on the
    order of its sums anyway.
    """
    number, terms = factors(node.output)
    if not near(number, 1 / 6) or len(terms) > 2:
        return None
    for gate, *others in terms, terms[::-1]:
        match sole_producer(gate):
            case Node("Clip", [Value(producer=shift), *_]) as clip if _clip_bounds(clip) == (0, 6):
                x, three = with_scalar(shift, "Add")
                if three == 3 and _follows_layer(x) and not feeds_step(node):
                    fused = Node("HardSigmoid", [x], {"alpha": 1 / 6, "beta": 0.5})
                    return Node("Mul", [*others, fused.output]) if others else fused
    return None


def _hard_swish_input(node: Node) -> Any:
    for x, gate in both_ways(node):
        match sole_producer(gate):
            case Node("HardSigmoid", [source], attributes) if source is x:
                if near(attributes.get("alpha"), 1 / 6) and attributes.get("beta", 0.5) == 0.5:
                    return source
    return None


@rewrite("pass/fuse_hard_swish", level="extended", priority=350, on=["Mul"], creates=["HardSwish"])
def fuse_hard_swish(node: Node) -> Node | None:
    x = _hard_swish_input(node)
    return Node("HardSwish", [x]) if x and x.dtype == "float32" and node.opset >= 14 else None


def _parameters(node: Node) -> dict[str, float]:
    return _PARAMETERS.get(node.op, {}) | node.attributes


@rewrite(
    "pass/fuse_conv_activation",
    level="extended",
    priority=340,
    on=["Clip", "HardSigmoid", "HardSwish", "LeakyRelu", "Mul", "Relu", "Sigmoid", "Tanh"],
    creates=["com.microsoft.FusedConv"],
    aliases=["ConvActivationFusion"],
)
def fuse_conv_activation(node: Node) -> Node | None:
    spelled_out = node.op == "Mul"  # hard-swish before opset 14: the product and its gate both read the Conv
    match _hard_swish_input(node) if spelled_out else node.inputs[0]:
        case Value(producer=Node("Conv") as conv, dtype="float32", users=users) if len(users) == (
            2 if spelled_out else 1
        ):
            parameters = _clip_bounds(node) if node.op == "Clip" else (*_parameters(node).values(),)
            if None not in parameters:
                attributes = conv.attributes | {"activation": "HardSwish" if spelled_out else node.op}
                if parameters:
                    attributes["activation_params"] = parameters
                return Node("com.microsoft.FusedConv", conv.inputs, attributes, name=conv.name)
    return None


@rewrite(
    "pass/fuse_gemm_activation",
    level="extended",
    priority=330,
    on=["HardSigmoid", "LeakyRelu", "Relu", "Sigmoid", "Tanh"],
    creates=["com.microsoft.FusedGemm"],
    aliases=["GemmActivationFusion"],
)
def fuse_gemm_activation(node: Node) -> Node | None:
    match node.inputs:
        case [Value(producer=Node("Gemm") as gemm, dtype="float32", shape=(_, _), users=users)] if (
            len(users) == 1
        ):
            attributes = gemm.attributes | {"activation": node.op}
            attributes |= {f"activation_{name}": value for name, value in _parameters(node).items()}
            return Node("com.microsoft.FusedGemm", gemm.inputs, attributes, name=gemm.name)
    return None
