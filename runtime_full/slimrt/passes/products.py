"""Passes on matrix products."""

from __future__ import annotations

from ..graph import Node, Value
from ..markers import rewrite
from .patterns import both_ways, is_row, sole_producer


@rewrite(
    "pass/merge_matmul_add",
    level="basic",
    priority=180,
    on=["Add"],
    creates=["Gemm"],
    aliases=["MatMulAddFusion"],
)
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


@rewrite("pass/fuse_linear", level="layout", priority=170, on=["Add"], creates=["slimrt.Linear"])
def fuse_linear(node: Node) -> Node | None:
    """A dense layer on any rank; before opset 29, Gemm takes matrices alone."""
    for product, bias in both_ways(node):
        match sole_producer(product):
            case Node("MatMul", [x, Value(shape=(_, _), dtype="float32") as weights]) if is_row(
                bias, weights
            ):
                return Node("slimrt.Linear", [x, weights, bias])
    return None
