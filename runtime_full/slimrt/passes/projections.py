"""Merges sibling products, such as those for queries, keys and values, where a dispatch table asks for it."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..arrays import Tensor, to_array, to_constant
from ..graph import Node, Value
from ..markers import rewrite
from .patterns import is_row

# For each product, its inputs after the weights: None for one that siblings must share, and for one with a
# value for each column, the number that stands in where it is absent.
_OTHER_INPUTS: dict[str, tuple[int | None, ...]] = {
    "slimrt.Linear": (0,),
    "com.microsoft.DynamicQuantizeMatMul": (1, 0, 0),
    "com.microsoft.MatMulIntegerToFloat": (None, 1, None, 0, 0),
}


class Projection:
    """A product by a constant matrix. Those of one input and one `kind` can be merged."""

    def __init__(self, node: Node, op: str, weights: Tensor) -> None:
        self.op, self.weights, self.output = op, weights, node.output
        self.others = [*node.inputs[2:], *[None] * len(_OTHER_INPUTS[op])][: len(_OTHER_INPUTS[op])]
        shared = [it for it, filler in zip(self.others, _OTHER_INPUTS[op]) if filler is None]
        self.kind = op, weights.dtype, len(weights), *shared

    def has_constant_columns(self) -> bool:
        return all(
            it.constant and it.shape in ((), (1,), self.weights.shape[1:])
            for it, filler in zip(self.others, _OTHER_INPUTS[self.op])
            if it and filler is not None
        )


def private_matrix(value: Value | None) -> Tensor | None:
    """A constant matrix that one node reads, so that a changed copy takes its place in memory."""
    if value and value.constant and len(value.constant.shape) == 2 and len(value.users) == 1:
        return to_array(value.constant)
    return None


def _projection(node: object, x: Value | None) -> Projection | None:
    match node:
        case Node(op, [source, matrix, *_], attributes) as product if source is x:
            weights = private_matrix(matrix)
            if weights is None or _is_merged(product):
                return None
            if op in ("MatMul", "Gemm") and weights.dtype == np.float32:
                if (
                    attributes.get("transA")
                    or attributes.get("alpha", 1) != 1
                    or attributes.get("beta", 1) != 1
                ):
                    return None
                op, weights = "slimrt.Linear", weights.T if attributes.get("transB") else weights
            if op in _OTHER_INPUTS and (found := Projection(product, op, weights)).has_constant_columns():
                return found
    return None


def _is_merged(product: Node) -> bool:
    """Once is enough: a sibling in another graph would join it again and again."""
    return any(isinstance(user, Node) and user.op == "slimrt.Split" for user in product.output.users)


def _is_unfinished(user: object) -> bool:
    """Whether a product is yet to take in its scales or its bias. Merging it now would prevent that."""
    match user:
        case Node("MatMulInteger"):
            return True
        case Node(op, [_, Value() as weights, *rest]) as product if op == "MatMul" or op in _OTHER_INPUTS:
            match [*product.output.users]:
                case [Node("Add", terms)] if len(rest) < len(_OTHER_INPUTS.get(op, [0])):
                    return any(it and it.constant and is_row(it, weights) for it in terms)
    return False


def _joined(siblings: list[Projection], position: int, filler: int) -> Value | None:
    """One of their other inputs, for all their columns."""
    constants = [value.constant if (value := it.others[position]) else None for it in siblings]
    if not (given := [*filter(None, constants)]):
        return None
    absent = np.array(filler, given[0].dtype)
    parts = [to_array(it) if it else absent for it in constants]
    columns = [np.broadcast_to(part, it.weights.shape[1:]) for part, it in zip(parts, siblings)]
    return Value(to_constant(np.concatenate(columns)))


def _merged(x: Value | None, siblings: list[Projection]) -> list[Value]:
    first = siblings[0]
    weights = Value(to_constant(np.hstack([it.weights for it in siblings])))
    others = [
        first.others[position] if filler is None else _joined(siblings, position, filler)
        for position, filler in enumerate(_OTHER_INPUTS[first.op])
    ]
    product = Node(first.op if any(others) else "MatMul", [x, weights, *others])
    widths = tuple(it.weights.shape[1] for it in siblings)
    return Node("slimrt.Split", [product.output], {"axis": -1, "split": widths}, len(siblings)).outputs


@rewrite(
    level="tuned",
    on=[
        "MatMul", "Gemm", "slimrt.Linear",
        "com.microsoft.DynamicQuantizeMatMul", "com.microsoft.MatMulIntegerToFloat",
    ],
    creates=[
        "MatMul", "slimrt.Linear", "slimrt.Split",
        "com.microsoft.DynamicQuantizeMatMul", "com.microsoft.MatMulIntegerToFloat",
    ],
)  # fmt: skip
def merge_projections(node: Node, memory: dict[Any, Any]) -> Value | None:
    """Products of one input by constant matrices are parts of one product by all their columns.

    It must run before any part is read, so only the first sibling may make it. The others find their
    parts in `memory`.
    """
    x = node.inputs[0]
    if not x or not (own := _projection(node, x)):
        return None
    if (x, own.kind) not in memory:
        siblings = [it for user in x.users if (it := _projection(user, x)) and it.kind == own.kind]
        is_ripe = len(siblings) > 1 and not any(map(_is_unfinished, x.users))
        memory[x, own.kind] = dict(
            zip([it.output for it in siblings], _merged(x, siblings) if is_ripe else ())
        )
    part: Value | None = memory[x, own.kind].get(node.output)
    return part
