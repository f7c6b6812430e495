"""Attention and rotary embeddings, as exporters spell them."""

from __future__ import annotations

from ..errors import Declined, require
from ..graph import Node, Value
from ..markers import rewrite
from ..ops.inference import dims, elements, integers
from .patterns import both_ways, scalar, scaled, sole_producer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..graph import Shape

_MAX_SCALE = 1e24  # far enough from the ends of float32


def _scores(value: Value) -> tuple[list[Value | None], float] | None:
    """The two operands of a matrix product, and the number that scales it."""
    x, scale = scaled(sole_producer(value))
    match sole_producer(x or value):
        case Node("MatMul", [Value(shape=(_, _, *_)), Value(shape=(_, _, *_))] as operands):
            return operands, scale if x else 1.0
    return None


def _unguarded(weights: Value) -> tuple[Node | None, dict[str, Any]]:
    """What makes the weights, behind any guard of torch's for rows that are all masked; and attributes."""
    match sole_producer(weights):
        case Node("Where", [Value() as is_nan, zero, Value() as x]) if (
            scalar(zero, x) == 0 and len(x.users) == 2
        ):
            match sole_producer(is_nan):
                case Node("IsNaN", [tested]) if tested is x:
                    return x.producer, {"guarded": 1}
    return sole_producer(weights), {}


@rewrite(
    "pass/fuse_attention",
    level="layout",
    priority=160,
    on=["MatMul"],
    creates=["slimrt.Attention"],
    aliases=["AttentionFusion"],
)
def fuse_attention(node: Node) -> Node | None:
    """Softmax(queries @ keys * scale + mask) @ values, with or without the scale and the mask."""
    match node.inputs:
        case [Value(dtype="float32") as weights, Value(shape=(_, _, *_)) as values]:
            match _unguarded(weights):
                case Node("Softmax", [Value(shape=tuple(shape)) as logits], attributes) as softmax, guard:
                    if attributes.get("axis", -1 if softmax.opset >= 13 else 1) in (-1, len(shape) - 1):
                        return _attention(logits, values, guard)
    return None


def _attention(logits: Value, values: Value, attributes: dict[str, Any]) -> Node | None:
    total = sole_producer(logits)
    for scores, *mask in both_ways(total) if total and total.op == "Add" else [[logits]]:
        if found := _scores(scores):
            operands, scale = found
            return Node("slimrt.Attention", [*operands, values, *mask], attributes | {"scale": scale})
    return None


@rewrite("pass/fold_scale_into_attention", level="layout", priority=158, on=["slimrt.Attention"])
def fold_scale_into_attention(node: Node) -> Node | None:
    """torch scales the queries and the keys, which would copy all of a cache."""
    for position, operand in enumerate(node.inputs[:2]):
        x, factor = scaled(sole_producer(operand) if operand else None)
        if x and 1 / _MAX_SCALE < abs(scale := factor * node.attributes.get("scale", 1.0)) < _MAX_SCALE:
            inputs = [*node.inputs[:position], x, *node.inputs[position + 1 :]]
            return Node(node.op, inputs, node.attributes | {"scale": scale})
    return None


def _expansion(target: Value) -> Shape:
    """The sizes that an Expand asks for. torch writes a Where that would turn each -1 into a 1."""
    match target.producer:
        case Node("Where", [Value(producer=Node("Equal", [sizes, unset])), ones, others]) if sizes is others:
            if {*elements(unset)} == {-1} and {*elements(ones)} == {1}:
                return tuple(1 if size == -1 else size for size in elements(sizes))
    return elements(target)


def _repeated_heads(value: Value | None) -> tuple[Any, int]:
    """x and n, if the value is x, of (batch, heads, tokens, width), with each head n times in a row."""
    reshape = _made_by(value, "Reshape")
    spaced, wanted = _made_by(reshape.inputs[0], "Expand").inputs
    x, sizes = _made_by(spaced, "Unsqueeze").inputs[0], _expansion(wanted)
    match x.shape, sizes:
        case (batch, int(heads), tokens, width), (_, _, int(n), _, _) if n > 1:
            target = elements(reshape.inputs[1])
            if target[:1] == (0,) and not reshape.attributes.get("allowzero"):
                target = batch, *target[1:]
            if (
                spaced.shape == (batch, heads, 1, tokens, width)
                and _fits(sizes, (batch, heads, n, tokens, width), 1)
                and _fits(target, (batch, heads * n, tokens, width), -1)
            ):
                return x, n
    raise Declined("no heads are repeated")


def _made_by(value: Value | None, op: str) -> Any:
    require(value and value.producer and value.producer.op == op, "it is made in another way")
    return value and value.producer


def _fits(sizes: Shape, shape: Shape, wildcard: int) -> bool:
    return len(sizes) == len(shape) and all(
        size is not None and size in (own, wildcard) for size, own in zip(sizes, shape)
    )


@rewrite("pass/measure_shared_heads", level="layout", priority=157, on=["Gather"], creates=["Shape"])
def measure_shared_heads(node: Node) -> Node | None:
    """A size that repeating the heads leaves alone is read before it, so that the repeated ones can go."""
    match node.inputs:
        case [Value(producer=Node("Shape", [value], attributes)), index] if not attributes:
            x, _ = _repeated_heads(value)
            if {1, -3}.isdisjoint(integers(node, 1)):
                return Node("Gather", [Node("Shape", [x]).output, index], node.attributes)
    return None


@rewrite(
    "pass/share_attention_heads", level="layout", priority=156, on=["slimrt.Attention"], creates=["Transpose"]
)
def share_attention_heads(node: Node) -> Node | None:
    """Grouped queries: the kernel reads each head of keys and values where it is, however often it serves."""
    queries, turned, repeated, *mask = node.inputs
    swap = _made_by(turned, "Transpose")
    (keys, repeats), (values, same) = _repeated_heads(swap.inputs[0]), _repeated_heads(repeated)
    match dims(node), swap.attributes.get("perm"), keys.shape[1]:
        case (_, heads, _, _), (0, 1, 3, 2), shared if heads == shared * repeats:
            if (repeats, shared) == (same, values.shape[1]) and "repeats" not in node.attributes:
                inputs = [queries, Node("Transpose", [keys], swap.attributes).output, values, *mask]
                return Node(node.op, inputs, node.attributes | {"repeats": repeats})
    return None


def _half(value: Value | None, x: Value, width: int) -> range | None:
    """The features of x that the value is a slice of."""
    match value and value.producer:
        case Node("Slice", [source, *_]) as node if source is x:
            match (
                integers(node, 1, "starts"),
                integers(node, 2, "ends"),
                integers(node, 3, "axes"),
                integers(node, 4),
            ):
                case [start], [end], [-1 | 3], [] | [1]:
                    return range(width)[start:end]
    return None


def _is_turned(value: Value, x: Value) -> bool:
    """Whether the value is x with its halves swapped, and the one that is now first negated."""
    match sole_producer(value), x.shape:
        case Node("Concat", [Value(producer=Node("Neg", [second])), first], {"axis": -1 | 3}), (
            _,
            _,
            _,
            int(width),
        ):
            halves = [range(width // 2), range(width // 2, width)]
            return width > 0 and not width % 2 and [_half(first, x, width), _half(second, x, width)] == halves
    return False


@rewrite("pass/fuse_rotary", level="layout", priority=155, on=["Add"], creates=["slimrt.Rotary"])
def fuse_rotary(node: Node) -> Node | None:
    """x * cos + rotate_half(x) * sin."""
    for left, right in both_ways(node) if node.output.dtype == "float32" else ():
        match sole_producer(left), sole_producer(right):
            case Node("Mul") as kept, Node("Mul") as turning:
                for x, cos in both_ways(kept):
                    for turned, sin in both_ways(turning):
                        if _is_turned(turned, x) and len(node.output.shape or ()) == 4:
                            return Node("slimrt.Rotary", [x, cos, sin])
    return None
