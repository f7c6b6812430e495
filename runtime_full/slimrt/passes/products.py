"""Passes on matrix products."""

from __future__ import annotations

from ..graph import Node, Value
from ..markers import rewrite


@rewrite(level="basic", creates=["Gemm"])
def merge_matmul_add(node: Node) -> Node | None:
    """The product of two matrices plus a term that is proven not to enlarge it."""
    if node.op != "Add" or node.opset < 7:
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
