"""Fuses a transformer's encoder layer, where a dispatch table asks for it.

The pattern is read backwards, from what the smaller fusions leave. Each reader takes a value, and returns
what that was computed from and with which weights, or raises Declined, which the rewriter takes as a no.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from ...errors import Declined, require
from ...graph import Constant, Node, Value
from ...markers import rewrite
from ...passes.patterns import both_ways, near, scaled, sole_producer
from .matrices import broadcast_row, join_columns, scale_columns, take_columns
from .projections import private_matrix

_HEADS_FIRST, _KEYS_LAST = (0, 2, 1, 3), (0, 2, 3, 1)
_MAX_DEPTH = 8  # of the gains and splits after one product


class Affine(NamedTuple):
    """A dense layer, or a normalisation, of `source`."""

    source: Value
    weights: Constant
    bias: Constant


def _expect(condition: object) -> None:
    require(condition, "this is no encoder layer")


def _made_by(value: Value, *ops: str) -> Any:
    """The value's producer, which is one of `ops` and has no other reader."""
    node = sole_producer(value)
    _expect(node and node.op in ops)
    return node


def _vector(value: Any, width: int) -> Constant:
    _expect(value and value.constant and value.dtype == "float32" and value.shape in ((), (1,), (width,)))
    _expect(width)
    return broadcast_row(value.constant, width)


def _dense(value: Value, depth: int = 0) -> Affine:
    """A constant gain after it goes into its weights. It may be a part of merged projections."""
    node = _made_by(value, "MatMul", "slimrt.Linear", "Mul", "slimrt.Split")
    _expect(depth < _MAX_DEPTH)
    if node.op == "Mul":
        _expect(not node.attributes)  # before opset 7, they chose the axis
        product, gain = sorted(node.inputs, key=lambda operand: bool(operand.constant))
        x, weights, bias = _dense(product, depth + 1)
        gain = _vector(gain, bias.size)
        return Affine(x, scale_columns(weights, gain), scale_columns(bias, gain))
    if node.op == "slimrt.Split":
        x, weights, bias = _dense(node.inputs[0], depth + 1)
        widths = node.attributes.get("split", ())
        _expect(node.attributes.get("axis") == -1 and len(widths) == len(node.outputs))
        _expect(sum(widths) == bias.size)
        *before, width = widths[: node.outputs.index(value) + 1]
        _expect(min(widths) > 0)
        return Affine(x, take_columns(weights, sum(before), width), take_columns(bias, sum(before), width))
    matrix: Any = private_matrix(node.inputs[1])
    _expect(matrix is not None and matrix.dtype == "float32")
    width = matrix.shape[1]
    bias = (
        _vector(node.inputs[2], width) if node.inputs[2:] else Constant("float32", (width,), bytes(4 * width))
    )
    return Affine(node.inputs[0], matrix, bias)


def _norm(value: Any) -> tuple[Affine, float]:
    """A LayerNormalization of each token, and its epsilon."""
    node = value.producer
    _expect(node and node.op == "LayerNormalization" and len(node.inputs) == 3 and value is node.output)
    get, (x, *weights) = node.attributes.get, node.inputs
    _expect(get("axis", -1) in (-1, 2) and get("stash_type", 1) == 1 and len(x.shape or ()) == 3)
    _expect(isinstance(x.shape[2], int) and not any(output.users for output in node.outputs[1:]))
    return Affine(x, *(_vector(weight, x.shape[2]) for weight in weights)), get("epsilon", 1e-5)


def _regrouped(value: Value, rank: int) -> tuple[Value, int]:
    """What was reshaped to this rank with its batch and tokens left alone, and the size of the third axis."""
    source = _made_by(value, "Reshape").inputs[0]
    shape: Any = value.shape or ()
    _expect(len(shape) == rank and None not in shape and shape[:2] == (source.shape or ())[:2])
    return source, shape[2]


def _transposed(value: Value, order: tuple[int, ...]) -> Any:
    node = _made_by(value, "Transpose")
    _expect(node.attributes.get("perm") == order)
    return node.inputs[0]


def _heads(value: Value, order: tuple[int, ...]) -> tuple[Affine, int]:
    """A projection that was cut into heads, and their count. A factor goes into its weights."""
    unscaled, factor = scaled(sole_producer(value))
    projected, heads = _regrouped(_transposed(unscaled or value, order), 4)
    x, weights, bias = _dense(projected)
    if unscaled:
        gain = Constant.of("float32", [factor])
        weights, bias = scale_columns(weights, gain), scale_columns(bias, gain)
    return Affine(x, weights, bias), heads


def _self_attention(value: Value) -> tuple[list[Affine], Value | None, dict[str, Any]]:
    """The merged projections and the dense layer after the heads; the mask; and attributes."""
    output = _dense(value)
    core = _made_by(_transposed(_regrouped(output.source, 3)[0], _HEADS_FIRST), "slimrt.Attention")
    _expect(core.attributes.keys() <= {"scale"})
    parts, counts = zip(*map(_heads, core.inputs, (_HEADS_FIRST, _KEYS_LAST, _HEADS_FIRST)))
    sources, weights, biases = zip(*parts)
    _expect(len({*zip(sources, counts, [matrix.shape for matrix in weights])}) == 1)
    mask = core.inputs[3] if core.inputs[3:] else None
    # A mask with more axes than the scores, or over a single head, could change their layout.
    _expect(isinstance(counts[0], int) and counts[0] > 1)
    _expect(not mask or (mask.shape is not None and len(mask.shape) <= 4))
    projections = Affine(sources[0], join_columns(weights), join_columns(biases))
    return [projections, output], mask, {"heads": counts[0], "scale": core.attributes.get("scale", 1.0)}


def _activation(value: Value) -> tuple[Value, str]:
    match sole_producer(value):
        case Node("Gelu", [Value() as x], {"approximate": "tanh"}) | Node(
            "com.microsoft.FastGelu", [Value() as x]
        ):
            return x, "FastGelu"
        case Node("Gelu" | "com.microsoft.Gelu", [Value() as x]):
            return x, "Gelu"
        case Node("com.microsoft.QuickGelu", [Value() as x], given) if near(given.get("alpha", 1.702), 1.702):
            return x, "QuickGelu"
    return _made_by(value, "Relu").inputs[0], "Relu"


def _feed_forward(value: Value) -> tuple[list[Affine], str]:
    contraction = _dense(value)
    expanded, activation = _activation(contraction.source)
    return [_dense(expanded), contraction], activation


def _residual(value: Value, read_branch: Any, norm_first: bool) -> tuple[Value, Affine, float, Any]:
    """x + branch(norm(x)), or else norm(x + branch(x)): x, the norm, its epsilon, and the branch's parts."""
    if not norm_first:
        norm, epsilon = _norm(value)
    total = value.producer if norm_first else sole_producer(norm.source)
    for branch, x in both_ways(total) if total and total.op == "Add" else ():
        try:
            found = read_branch(branch)
        except Declined:
            continue
        first, last = found[0]
        if norm_first:
            norm, epsilon = _norm(first.source)
        if x is (norm if norm_first else first).source and first.weights.shape[0] == last.bias.size:
            return x, norm, epsilon, found
    raise Declined("this is no residual connection")


@rewrite(
    "pass/fuse_encoder_layer",
    level="tuned",
    priority=280,
    on=["LayerNormalization", "Add"],
    creates=["slimrt.EncoderLayer"],
)
def fuse_encoder_layer(node: Node) -> Node | None:
    """Self-attention and a feed-forward network, each with its residual and its norm, before it or after."""
    norm_first = node.op == "Add"
    middle, last_norm, last_epsilon, (network, activation) = _residual(node.output, _feed_forward, norm_first)
    x, norm, epsilon, (attention, mask, attributes) = _residual(middle, _self_attention, norm_first)
    if len(middle.users) != 2 or len(x.shape or ()) != 3:
        return None
    weights = [Value(constant) for layer in (*attention, *network, norm, last_norm) for constant in layer[1:]]
    attributes |= {
        "activation": activation,
        "epsilons": (epsilon, last_epsilon),
        "norm_first": int(norm_first),
    }
    return Node("slimrt.EncoderLayer", [x, mask, *weights], attributes)
