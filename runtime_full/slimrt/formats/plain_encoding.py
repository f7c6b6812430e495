"""A graph as plain data, which JSON can carry, beside the buffers of its weights.

docs/formats.md describes the form, and plain_decoding.py reads it.
"""

from __future__ import annotations

import struct
from array import array

from ..graph import Constant, Graph, OpenDim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..graph import Dim, Model, Node, Port, Value

_LONG_LIST = 256


def encode_model(model: Model) -> tuple[dict[str, Any], list[Constant]]:
    """The data, and the weights that it refers to by position. Equal weights are listed once."""
    encoder = Encoder(packs_lists=True)
    defaults = {name: encoder.tensor(constant) for name, constant in model.defaults.items()}
    about = {"opsets": model.opsets, "metadata": model.metadata, "defaults": defaults}
    return about | encoder.whole(model.graph), encoder.weights


def digest_of(data: Any) -> str:
    from hashlib import sha256

    return sha256(data).hexdigest()


class Encoder:
    """Weights are equal if `identify` says the same of their buffers. `digests` has its word for each.

    With `packs_lists`, an attribute that is a long list becomes a weight, which is far quicker to read.
    """

    def __init__(self, identify: Callable[[Any], object] = digest_of, packs_lists: bool = False) -> None:
        self._packs_lists = packs_lists
        self._lists: dict[int, list[str]] = {}  # by tensor, the texts that its numbers stand for
        self._identify = identify
        self.digests: list[object] = []
        self.weights: list[Constant] = []
        self._tensors: list[Any] = []
        # Each of these gives its keys the numbers 0, 1, 2 and so on.
        self._weight_indices: dict[object, int] = {}
        self._contents: dict[object, int] = {}
        self._dims: dict[OpenDim, int] = {}
        self._types: dict[object, int] = {}
        self._in_scope: dict[Value, int] = {}

    def whole(self, graph: Graph) -> dict[str, Any]:
        constants: list[Any] = []
        for value in _read_values(graph):
            if value and value.constant and value not in self._in_scope:
                self._in_scope[value] = len(constants)
                constants.append([value.name, self.tensor(value.constant)])
        body = self._graph(graph)
        return {
            "dims": [dim.name for dim in self._dims],
            "types": list(self._types),
            "tensors": self._tensors,
            "constants": constants,
            "graph": body,
        } | ({"lists": [*self._lists.items()]} if self._lists else {})

    def tensor(self, constant: Constant) -> int:
        is_text = constant.dtype == "string"
        key = constant.dtype, constant.shape, constant.data if is_text else self._identify(constant.data)
        if key not in self._contents:
            self._contents[key] = len(self._tensors)
            self._tensors.append([*key[:2], constant.data if is_text else self._weight(constant, key[2])])
        return self._contents[key]

    def _weight(self, constant: Constant, digest: Any) -> int:
        """Tensors that differ only in shape, such as tied embeddings, share one."""
        index = self._weight_indices.setdefault((constant.dtype, digest), len(self.weights))
        if index == len(self.weights):
            self.weights.append(constant)
            self.digests.append(digest)
        return index

    def _graph(self, graph: Graph) -> dict[str, Any]:
        outer = len(self._in_scope)
        data = {
            "name": graph.name,
            "input_ports": [*map(_port, graph.input_ports)],
            "output_ports": [*map(_port, graph.output_ports)],
            "inputs": [*map(self._define, graph.inputs)],
            "nodes": [*map(self._node, graph.nodes)],
            "outputs": [self._in_scope[value] for value in graph.outputs],
        }
        while len(self._in_scope) > outer:
            self._in_scope.popitem()
        return data

    def _node(self, node: Node) -> list[Any]:
        inputs = [value and self._in_scope[value] for value in node.inputs]
        attributes = {name: self._attribute(value) for name, value in node.attributes.items()}
        return [node.op, node.opset, node.name, inputs, attributes, [*map(self._define, node.outputs)]]

    def _attribute(self, value: Any) -> Any:
        if isinstance(value, Graph):
            return {"graph": self._graph(value)}
        value = tuple(value) if isinstance(value, array) else value
        if self._packs_lists and type(value) is tuple and len(value) >= _LONG_LIST:
            texts = [*dict.fromkeys(value)] if type(value[0]) is str else []
            positions = {text: position for position, text in enumerate(texts)}
            packed = _narrowest(tuple(map(positions.__getitem__, value)) if texts else value)
            if packed and self._lists.setdefault(index := self.tensor(packed), texts) == texts:
                return {"list": index}
        return {"tensor": self.tensor(value)} if isinstance(value, Constant) else value

    def _define(self, value: Value) -> list[Any]:
        self._in_scope[value] = len(self._in_scope)
        known = value.dtype, value.shape and tuple(map(self._dim, value.shape))
        return [value.name, self._types.setdefault(known, len(self._types))]

    def _dim(self, dim: Dim) -> int | None:
        return ~self._dims.setdefault(dim, len(self._dims)) if isinstance(dim, OpenDim) else dim


def _narrowest(numbers: tuple[Any, ...]) -> Constant | None:
    """A vector that gives the same numbers back."""
    for dtype in ("float32",) if type(numbers[0]) is float else ("uint8", "uint16", "int32", "int64"):
        try:
            packed = Constant.of(dtype, numbers)
        except (struct.error, OverflowError):
            continue
        if all(old == new or old != old for old, new in zip(numbers, packed.items())):
            return packed
    return None


def _read_values(graph: Graph) -> list[Value | None]:
    values: list[Value | None] = []
    for node in graph.nodes:
        values += node.inputs
        for subgraph in node.subgraphs:
            values += _read_values(subgraph)
    return [*values, *graph.outputs]


def _port(port: Port) -> list[Any]:
    return [port.name, port.type, port.shape, port.denotations]
