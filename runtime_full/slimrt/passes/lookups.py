"""Products with one-hot rows, which only pick rows of the other side."""

from __future__ import annotations

from array import array
from math import isfinite

from ..graph import Constant, Node, Value
from ..markers import rewrite


@rewrite(
    "pass/look_up_one_hot", level="basic", priority=230, on=["MatMul"], creates=["Clip", "Gather", "Squeeze"]
)
def look_up_one_hot(node: Node) -> Node | None:
    """Cast(Equal(indices, [0, 1, ...])) @ table, which is how JAX and Flax export an embedding."""
    match node.inputs:
        case [
            Value(producer=Node("Cast", [Value(producer=Node("Equal", pair))])),
            Value(constant=Constant("float32", (rows, columns)) as table),
        ] if node.opset >= 13:
            for indices, classes in pair, pair[::-1]:
                if indices and classes and _is_one_hot(indices, classes, rows):
                    assert indices.dtype
                    # A sum, like the product, has no negative zero.
                    items = array("f", (item + 0.0 for item in array("f", bytes(table.data))))
                    if not all(map(isfinite, items)):  # zero times infinity is not zero
                        return None
                    # An index that matches no class becomes -1 or `rows`: either way, a last row of zeros.
                    padded = Constant("float32", (rows + 1, columns), items.tobytes() + bytes(4 * columns))
                    flat = Node("Squeeze", [indices, Value(Constant.of("int64", [-1]))]).output
                    bounds = [Value(Constant.of(indices.dtype, [bound], ())) for bound in (-1, rows)]
                    return Node("Gather", [Value(padded), Node("Clip", [flat, *bounds]).output])
    return None


def _is_one_hot(indices: Value, classes: Value, count: int) -> bool:
    match indices, classes.constant:
        case Value(dtype="int32" | "int64", shape=(*lead, 1)), Constant(shape=(*ones, size)) as constant:
            is_row = size == constant.size == count and len(ones) <= len(lead)
            return is_row and [*constant.items()] == [*range(count)]
    return False
