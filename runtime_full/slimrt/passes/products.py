"""Passes on matrix products."""

from __future__ import annotations

from ..graph import Node, Value
from ..markers import rewrite
from .patterns import both_ways, is_row, scaled, sole_producer


@rewrite(level="basic", on=["Add"], creates=["Gemm"], aliases=["MatMulAddFusion"])
def merge_matmul_add(node: Node) -> Node | None:
    """The product of two matrices plus a term that is proven not to enlarge it."""
    if node.opset < 7:
        return None
    for pair in node.inputs, node.inputs[::-1]:
        match pair:
            case [
                Value(
                    producer=Node("MatMul", [Value(shape=(rows, _)) as a, Value(shape=(_, columns)) as b]),
                    dtype="float32" | "float64",
                    users=users,
                ) as product,
                Value(shape=tuple(shape)) as term,
            ] if len(users) == 1 and term is not product and len(shape) <= 2:
                if all(
                    dim is not None and dim in (1, full) for dim, full in zip(shape[::-1], (columns, rows))
                ):
                    return Node("Gemm", [a, b, term])
    return None


@rewrite(level="layout", on=["Add"], creates=["slimrt.Linear"])
def fuse_linear(node: Node) -> Node | None:
    """A dense layer on any rank; before opset 29, Gemm takes matrices alone."""
    for product, bias in both_ways(node):
        match sole_producer(product):
            case Node("MatMul", [x, Value(shape=(_, _), dtype="float32") as weights]) if is_row(
                bias, weights
            ):
                return Node("slimrt.Linear", [x, weights, bias])
    return None


def _scores(value: Value) -> tuple[list[Value | None], float] | None:
    """The two operands of a matrix product, and the number that scales it."""
    x, scale = scaled(sole_producer(value))
    match sole_producer(x or value):
        case Node("MatMul", [Value(shape=(_, _, *_)), Value(shape=(_, _, *_))] as operands):
            return operands, scale if x else 1.0
    return None


@rewrite(level="layout", on=["MatMul"], creates=["slimrt.Attention"], aliases=["AttentionFusion"])
def fuse_attention(node: Node) -> Node | None:
    """Softmax(queries @ keys * scale + mask) @ values, with or without the scale and the mask."""
    match node.inputs:
        case [Value(dtype="float32") as weights, Value(shape=(_, _, *_)) as values]:
            match sole_producer(weights):
                case Node("Softmax", [Value(shape=tuple(shape)) as logits], attributes) as softmax:
                    if attributes.get("axis", -1 if softmax.opset >= 13 else 1) in (-1, len(shape) - 1):
                        return _attention(logits, values)
    return None


def _attention(logits: Value, values: Value) -> Node | None:
    total = sole_producer(logits)
    for scores, *mask in both_ways(total) if total and total.op == "Add" else [[logits]]:
        if found := _scores(scores):
            operands, scale = found
            return Node("slimrt.Attention", [*operands, values, *mask], {"scale": scale})
    return None
