"""Moves the strings of a table's model to its edges, so that C can take all between them."""

from __future__ import annotations

from ..errors import require
from ..graph import Node
from ..markers import rewrite
from ..ops.numbered_strings import with_numbered_labels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..graph import Value

_MAPPER = "ai.onnx.ml.CategoryMapper"
# Each only picks or moves the elements of its first input.
_MOVES = (
    "ai.onnx.ml.ArrayFeatureExtractor", "Flatten", "Gather", "Reshape", "Slice", "Squeeze",
    "Transpose", "Unsqueeze",
)  # fmt: skip


def _by_position(strings: Sequence[str]) -> dict[str, Any]:
    return {"cats_strings": tuple(strings), "cats_int64s": (*range(len(strings)),)}


@rewrite(
    "pass/number_class_labels",
    level="basic",
    priority=100,
    on=["ai.onnx.ml.LinearClassifier", "ai.onnx.ml.SVMClassifier", "ai.onnx.ml.TreeEnsembleClassifier"],
    creates=["ai.onnx.ml.CategoryMapper"],
)
def number_class_labels(node: Node) -> list[Value] | None:
    if not (labels := node.attributes.get("classlabels_strings")):
        return None
    winners, *scores = Node(node.op, node.inputs, with_numbered_labels(node), len(node.outputs)).outputs
    winners.dtype, winners.shape = "int64", node.output.shape
    return [Node(_MAPPER, [winners], _by_position(labels)).output, *scores]


def _string_keys(node: Node) -> Sequence[str]:
    """Those of an encoder that gives numbers. One that refuses unknown strings keeps them, to name."""
    given = node.attributes.get
    if node.op == "ai.onnx.ml.OneHotEncoder" and given("zeros", 1):
        return tuple(given("cats_strings", ()))
    if node.op == "ai.onnx.ml.LabelEncoder" and (given("values_int64s") or given("values_floats")):
        return tuple(given("keys_strings", ()))
    return ()


def _vocabulary(source: Value) -> list[str]:
    """The keys of all the encoders that these strings reach."""
    keys: set[str] = set()
    pending = [source]
    while pending:
        for user in pending.pop().users:
            if isinstance(user, Node):
                keys.update(_string_keys(user))
                pending += user.outputs if user.op in _MOVES else ()
    return sorted(keys)


@rewrite(
    "pass/number_categories",
    level="basic",
    priority=90,
    on=["ai.onnx.ml.LabelEncoder", "ai.onnx.ml.OneHotEncoder"],
    creates=["ai.onnx.ml.CategoryMapper"],
)
def number_categories(node: Node, memory: dict[Value, tuple[dict[str, Any], dict[str, int]]]) -> Node | None:
    """Each column's encoder looks up the whole table, in equal nodes, which are then merged."""
    source, moves, keys = node.inputs[0], [], _string_keys(node)
    if not (source and keys) or source.dtype != "string":
        return None
    while (move := source.producer) and move.op in _MOVES and move.inputs[0]:
        source = move.inputs[0]
        moves.append(move)
    if source not in memory:
        vocabulary = _vocabulary(source)
        memory[source] = _by_position(vocabulary), dict(zip(vocabulary, range(len(vocabulary))))
    mapping, positions = memory[source]
    require(positions.keys() >= {*keys}, "the encoder is newer than the vocabulary")
    numbers = Node(_MAPPER, [source], mapping, opset=node.opset).output
    numbers.dtype, numbers.shape = "int64", source.shape
    for move in reversed(moves):
        numbers = Node(move.op, [numbers, *move.inputs[1:]], move.attributes, opset=move.opset).output
        numbers.dtype, numbers.shape = "int64", move.output.shape
    prefix, attributes = "cats" if "cats_strings" in node.attributes else "keys", node.attributes.copy()
    attributes[f"{prefix}_int64s"] = tuple(map(positions.__getitem__, attributes.pop(f"{prefix}_strings")))
    return Node(node.op, [numbers], attributes)
