"""Merges sibling products, such as those for queries, keys and values, where a dispatch table asks for it."""

from __future__ import annotations

from ...errors import require
from ...graph import Constant, Node, Value
from ...markers import rewrite
from ...passes.patterns import is_row
from .matrices import broadcast_row, join_columns, transpose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DTYPES = ("float32", "float16", "float64", "int8", "uint8")
# For each product, its inputs after the weights: None for one that siblings must share, and for one with a
# value for each column, the number that stands in where it is absent.
_OTHER_INPUTS: dict[str, tuple[int | None, ...]] = {
    "slimrt.Linear": (0,),
    "com.microsoft.DynamicQuantizeMatMul": (1, 0, 0),
    "com.microsoft.MatMulIntegerToFloat": (None, 1, None, 0, 0),
}


class Projection:
    """A product by a constant matrix. Those of one input and one `kind` can be merged."""

    def __init__(self, node: Node, op: str, weights: Constant) -> None:
        self.op, self.weights, self.output = op, weights, node.output
        self.others = [*node.inputs[2:], *[None] * len(_OTHER_INPUTS[op])][: len(_OTHER_INPUTS[op])]
        shared = [value for value, filler in zip(self.others, _OTHER_INPUTS[op]) if filler is None]
        self.kind = op, weights.dtype, weights.shape[0], *shared

    def has_constant_columns(self) -> bool:
        return all(
            value.constant and value.shape in ((), (1,), self.weights.shape[1:])
            for value, filler in zip(self.others, _OTHER_INPUTS[self.op])
            if value and filler is not None
        )


def private_matrix(value: Value | None) -> Constant | None:
    """A constant matrix that one node reads, so that a changed copy takes its place in memory."""
    matrix = value.constant if value and len(value.users) == 1 else None
    return matrix if matrix and len(matrix.shape) == 2 and matrix.size and matrix.dtype in _DTYPES else None


def _projection(node: object, x: Value) -> Projection | None:
    if not (isinstance(node, Node) and node.op in ("MatMul", "Gemm", *_OTHER_INPUTS) and node.inputs[0] is x):
        return None
    op, get, weights = node.op, node.attributes.get, private_matrix(node.inputs[1])
    if weights is None or _is_merged(node):
        return None
    if op in ("MatMul", "Gemm"):
        if weights.dtype != "float32" or get("transA") or not get("alpha", 1) == get("beta", 1) == 1:
            return None
        op, weights = "slimrt.Linear", transpose(weights) if get("transB") else weights
    projection = Projection(node, op, weights)
    return projection if projection.has_constant_columns() else None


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
                    return any(term and term.constant and is_row(term, weights) for term in terms)
    return False


def _joined(siblings: list[Projection], position: int, filler: int) -> Value | None:
    """One of their other inputs, for all their columns."""
    constants = [value.constant if (value := sibling.others[position]) else None for sibling in siblings]
    if not (given := [*filter(None, constants)]):
        return None
    require(
        len({constant.dtype for constant in given}) == 1 and given[0].dtype in _DTYPES, "the dtypes differ"
    )
    absent = Constant.of(given[0].dtype, [filler])
    rows = [
        broadcast_row(row or absent, sibling.weights.shape[1]) for row, sibling in zip(constants, siblings)
    ]
    return Value(join_columns(rows))


def _merged(x: Value | None, siblings: list[Projection]) -> list[Value]:
    first = siblings[0]
    weights = Value(join_columns([sibling.weights for sibling in siblings]))
    others = [
        first.others[position] if filler is None else _joined(siblings, position, filler)
        for position, filler in enumerate(_OTHER_INPUTS[first.op])
    ]
    product = Node(first.op if any(others) else "MatMul", [x, weights, *others])
    widths = tuple(sibling.weights.shape[1] for sibling in siblings)
    return Node("slimrt.Split", [product.output], {"axis": -1, "split": widths}, len(siblings)).outputs


@rewrite(
    "pass/merge_projections",
    level="tuned",
    priority=150,
    on=["MatMul", "Gemm", "slimrt.Linear", "com.microsoft.DynamicQuantizeMatMul",
        "com.microsoft.MatMulIntegerToFloat"],
    creates=["MatMul", "slimrt.Linear", "slimrt.Split", "com.microsoft.DynamicQuantizeMatMul",
        "com.microsoft.MatMulIntegerToFloat"],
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
        siblings = [other for user in x.users if (other := _projection(user, x)) and other.kind == own.kind]
        is_ready = len(siblings) > 1 and not any(map(_is_unfinished, x.users))
        memory[x, own.kind] = dict(
            zip([sibling.output for sibling in siblings], _merged(x, siblings) if is_ready else ())
        )
    part: Value | None = memory[x, own.kind].get(node.output)
    return part
