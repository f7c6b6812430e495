"""Writes a model as ONNX, for `SessionOptions.optimized_model_filepath` and for drivers."""

from __future__ import annotations

from array import array

from ..components import kernel_id
from ..dtypes import DTYPES, from_onnx_name
from ..errors import Fail
from ..graph import Constant, Graph, Node, Value, completed
from ..system import write_atomically
from .onnx_fields import (
    AttributeProto,
    AttributeType,
    GraphProto,
    ModelProto,
    NodeProto,
    OperatorSetIdProto,
    StringStringEntryProto,
    TensorProto,
    TensorShapeProto,
    TypeProto,
    ValueInfoProto,
)
from .protobuf import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    from ..engine.options import SessionOptions
    from ..graph import DeclaredShape, Model, Port
    from .data_writer import DataWriter
    from .protobuf import Fields

    # From a constant and its name to a TensorProto.
    Initializer: TypeAlias = Callable[[Constant, str], Fields]

MAX_PROTOBUF_BYTES = 2**31 - 1
# An empty list has no item to tell its type by, but in ONNX's ops the end of its name does.
_FLOAT_LISTS = (
    "alpha", "beta", "coefficients", "floats", "hitrates", "intercepts", "offset", "params", "prob_a",
    "prob_b", "rho", "scale", "scales", "values", "vectors", "weights",
)  # fmt: skip
_STRING_LISTS = ("activations", "modes", "stopwords", "string_vocabulary", "strings")


def write_onnx(model: Model, options: SessionOptions) -> None:
    path = options.optimized_model_filepath
    kind = options._entries.get("session.save_model_format") or path[-4:].upper()
    if kind in ("ORT", ".ORT"):
        raise Fail("slimrt does not write the .ort format; use `slimrt convert`")
    data: DataWriter | None = options._extras.get("data_writer")
    chunks = encode_onnx(model, data.begin() if data else None)
    if sum(map(len, chunks)) > MAX_PROTOBUF_BYTES:
        raise Fail(f"{path} would pass protobuf's limit of 2 GB; use `slimrt convert`")
    if data:
        data.write(model)
    write_atomically(path, chunks)


def encode_onnx(model: Model, initializer: Initializer | None = None) -> list[Any]:
    """The file, as buffers that follow each other."""
    opsets, metadata = {"ai.onnx": 16} | model.opsets, model.metadata
    message = {
        # From IR 4 on, an initializer need not be an input.
        ModelProto.IR_VERSION: max(metadata["ir_version"], 4),
        ModelProto.PRODUCER_NAME: metadata["producer_name"],
        ModelProto.DOMAIN: metadata["domain"],
        ModelProto.MODEL_VERSION: metadata["version"],
        ModelProto.DOC_STRING: metadata["description"],
        ModelProto.GRAPH: GraphWriter(opsets, initializer or tensor_fields).main(model),
        ModelProto.OPSET_IMPORT: [
            {OperatorSetIdProto.DOMAIN: domain.removesuffix("ai.onnx"), OperatorSetIdProto.VERSION: version}
            for domain, version in opsets.items()
        ],
        ModelProto.METADATA_PROPS: [
            {StringStringEntryProto.KEY: key, StringStringEntryProto.VALUE: text}
            for key, text in metadata["custom"].items()
        ],
    }
    return encode(message)


class GraphWriter:
    """Passes and inlining leave names repeated or empty, and ONNX wants each once in the whole model."""

    def __init__(self, opsets: dict[str, int], initializer: Initializer) -> None:
        self._initializer = initializer
        self._opsets = opsets
        self._names: dict[Value | None, str] = {None: ""}
        self._value_names: set[str] = set()
        self._node_names: set[str] = set()
        self._initializers: list[Fields] = []  # all in the main graph, where every subgraph sees them

    def main(self, model: Model) -> Fields:
        graph = model.graph
        self._names.update(zip(graph.inputs, [port.name for port in graph.input_ports]))
        self._value_names.update(port.name for port in graph.input_ports + graph.output_ports)
        self._initializers += [self._initializer(constant, name) for name, constant in model.defaults.items()]
        ports = [*map(completed, graph.output_ports, graph.outputs)]
        return self._graph(graph, ports, [port.name for port in ports]) | {
            GraphProto.INITIALIZER: self._initializers,
            GraphProto.DOC_STRING: model.metadata["graph_description"],
        }

    def _subgraph(self, graph: Graph) -> Fields:
        names = [
            self._name(value) if value in graph.inputs else _unique(port.name, self._value_names)
            for value, port in zip(graph.outputs, graph.output_ports)
        ]
        return self._graph(graph, graph.output_ports, names)

    def _graph(self, graph: Graph, output_ports: list[Port], output_names: list[str]) -> Fields:
        nodes, own = graph.nodes.copy(), set(graph.nodes)
        for name, value in dict(zip(output_names, graph.outputs)).items():
            if value.producer in own:
                self._names.setdefault(value, name)
            if self._name(value) != name:  # it is also an input, a constant or another output
                nodes.append(Node("Identity", [value], opset=self._opsets["ai.onnx"]))
                self._names[nodes[-1].output] = name
        return {
            GraphProto.NODE: [*map(self._node, nodes)],
            GraphProto.NAME: graph.name or "graph",
            GraphProto.INPUT: [*map(_value_info, graph.input_ports, map(self._name, graph.inputs))],
            GraphProto.OUTPUT: [*map(_value_info, output_ports, output_names)],
        }

    def _name(self, value: Value | None) -> str:
        if value and value not in self._names:
            self._names[value] = _unique(value.name, self._value_names)
            if value.constant:
                self._initializers.append(self._initializer(value.constant, self._names[value]))
        return self._names[value]

    def _node(self, node: Node) -> Fields:
        if kernel_id(node.op, node.opset) != kernel_id(node.op, self._opsets[node.domain]):
            raise Fail(f"{node} needs opset {node.opset}, which is not the model's; use `slimrt convert`")
        domain, _, op = node.op.rpartition(".")
        # Among outputs that have names, one with no name and no reader was omitted.
        named = any(value.name for value in node.outputs)
        outputs = [None if named and not (value.name or value.users) else value for value in node.outputs]
        return {
            NodeProto.INPUT: [*map(self._name, node.inputs)],
            NodeProto.OUTPUT: [*map(self._name, outputs)],
            NodeProto.NAME: node.name and _unique(node.name, self._node_names),
            NodeProto.OP_TYPE: op,
            NodeProto.ATTRIBUTE: [self._attribute(op, *item) for item in node.attributes.items()],
            NodeProto.DOMAIN: domain,
        }

    def _attribute(self, op: str, name: str, value: Any) -> Fields:
        if isinstance(value, Graph):
            kind, field, value = AttributeType.GRAPH, AttributeProto.G, self._subgraph(value)
        elif isinstance(value, Constant):
            kind, field, value = AttributeType.TENSOR, AttributeProto.T, tensor_fields(value, "")
        elif op == "Optional":
            kind, field, value = AttributeType.TYPE_PROTO, AttributeProto.TP, _type(value)
        else:
            value = tuple(value) if isinstance(value, array) else value
            kind = _plain_kind(name, value)
            field = kind + 1  # as AttributeProto numbers its numbers, strings and their lists
        return {AttributeProto.NAME: name, field: value, AttributeProto.TYPE: kind}


def _plain_kind(name: str, value: Any) -> int:
    if value == ():
        value = (0.0 if name.endswith(_FLOAT_LISTS) else "" if name.endswith(_STRING_LISTS) else 0,)
    if isinstance(value, tuple):
        return _plain_kind(name, value[0]) + AttributeType.FLOATS - AttributeType.FLOAT
    if isinstance(value, str):
        return AttributeType.STRING
    return AttributeType.FLOAT if isinstance(value, float) else AttributeType.INT


def _unique(name: str, taken: set[str]) -> str:
    while not name or name in taken:
        name += f"_{len(taken)}"
    taken.add(name)
    return name


def tensor_fields(constant: Constant, name: str) -> Fields:
    return {
        TensorProto.DIMS: constant.shape,
        TensorProto.DATA_TYPE: DTYPES.index(constant.dtype) + 1,
        TensorProto.NAME: name,
        TensorProto.STRING_DATA if constant.dtype == "string" else TensorProto.RAW_DATA: constant.data,
    }


def _value_info(port: Port, name: str) -> Fields:
    return {ValueInfoProto.NAME: name, ValueInfoProto.TYPE: _type(port.type, port.shape) or None}


def _type(declared: str, shape: DeclaredShape | None = None) -> Fields:
    """The inverse of `type_string`."""
    kind, _, inner = declared[:-1].partition("(")
    if kind == "tensor":
        dims = [
            {TensorShapeProto.DIM_VALUE if isinstance(dim, int) else TensorShapeProto.DIM_PARAM: dim}
            for dim in shape or ()
        ]
        sizes = None if shape is None else {TensorShapeProto.DIM: dims}
        return {TypeProto.TENSOR_TYPE: {TypeProto.ELEM_TYPE: _code(inner), TypeProto.SHAPE: sizes}}
    if kind == "map":
        key, _, inner = inner.partition(",")
        return {TypeProto.MAP_TYPE: {TypeProto.KEY_TYPE: _code(key), TypeProto.VALUE_TYPE: _type(inner)}}
    field = TypeProto.SEQUENCE_TYPE if kind == "seq" else TypeProto.OPTIONAL_TYPE
    return {field: {TypeProto.ELEM_TYPE: _type(inner)}} if kind else {}


def _code(name: str) -> int:
    return DTYPES.index(from_onnx_name(name)) + 1
