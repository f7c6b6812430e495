"""GraphProto to the IR: names become values, Constant nodes become constants, functions are inlined."""

from __future__ import annotations

import struct

from ..errors import InvalidGraph
from ..graph import Constant, Graph, Node, Value
from .limits import check_default, check_depth
from .onnx_fields import (
    AttributeProto,
    AttributeType,
    FunctionProto,
    GraphProto,
    NodeProto,
    OperatorSetIdProto,
    SparseTensorProto,
    TensorProto,
)
from .onnx_types import read_port, type_string
from .protobuf import SMALL, Message, long_lists

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .onnx_functions import Functions
    from .onnx_tensors import TensorReader

_MAX_CACHED_BYTES = 64
_LIST_TYPES = b"\xa0\1\6", b"\xa0\1\7", b"\xa0\1\10"  # how an attribute of floats, ints or strings ends
_CONSTANT_FORMS = {
    "value_float": (float, "float32"),
    "value_int": (int, "int64"),
    "value_string": (str, "string"),
}


def read_opsets(message: Message, number: int) -> dict[str, int]:
    return {
        entry.text(OperatorSetIdProto.DOMAIN) or "ai.onnx": entry.integer(OperatorSetIdProto.VERSION)
        for entry in message.messages(number)
    }


class Scope:
    """The names visible in a graph or a function's body, and the attributes that its caller passed."""

    def __init__(self, outer: Scope | None, opsets: dict[str, int], depth: int) -> None:
        check_depth(depth)
        self.outer = outer
        self.opsets = opsets
        self.depth = depth
        self.values: dict[str, Value | None] = {}
        # Left unread, each with its caller's scope, since a graph must be read anew for every use.
        self.arguments: dict[str, tuple[Message, Scope]] = outer.arguments if outer else {}

    def define(self, name: str, constant: Constant | None = None) -> Value:
        value = Value(constant, name)
        if name in self.values:
            raise InvalidGraph(f"the value {name!r} is defined twice")
        if name:
            self.values[name] = value
        return value

    def look_up(self, name: str) -> Value | None:
        if name in self.values:
            return self.values[name]
        if name and not self.outer:
            raise InvalidGraph(f"{name!r} is used, but it is no input, initializer or output of a node")
        return self.outer.look_up(name) if name and self.outer else None


class GraphReader:
    def __init__(self, tensors: TensorReader, functions: Functions) -> None:
        self._tensors = tensors
        self._functions = functions
        self._cache: dict[bytes | None, dict[str, Any]] = {}
        self._captures: dict[Graph, list[Value]] = {}
        self.opsets: dict[str, int] = {}  # those that only functions import
        self.defaults: dict[str, Constant] = {}

    def graph(self, message: Message, scope: Scope, overridable: bool = False) -> Graph:
        """With `overridable`, an initializer that is also an input is that input's default."""
        initializers = self._initializers(message)
        ports = [read_port(info) for info in message.messages(GraphProto.INPUT)]
        if overridable:
            self.defaults = {
                port.name: initializers.pop(port.name) for port in ports if port.name in initializers
            }
        ports = [port for port in ports if port.name not in initializers]
        inputs = [scope.define(port.name) for port in ports]
        if not scope.outer:  # what subgraphs declare is often wrong
            for value, port in zip(inputs, ports):
                port.declare(value)
                if port.name in self.defaults:
                    check_default(self.defaults[port.name], port)
        for name, constant in initializers.items():
            scope.define(name, constant)
        nodes = self._nodes(message.messages(GraphProto.NODE), scope)
        output_ports = [read_port(info) for info in message.messages(GraphProto.OUTPUT)]
        outputs = [found for port in output_ports if (found := scope.look_up(port.name))]
        if len(outputs) != len(output_ports):
            raise InvalidGraph("a graph has an output with no name")
        nodes = _in_running_order(nodes, self._captures)
        return Graph(nodes, inputs, outputs, ports, output_ports, message.text(GraphProto.NAME))

    def _initializers(self, graph: Message) -> dict[str, Constant]:
        found = {
            dense.text(TensorProto.NAME): self._tensors.dense(dense, initializer=True)
            for dense in graph.messages(GraphProto.INITIALIZER)
        }
        for sparse in graph.messages(GraphProto.SPARSE_INITIALIZER):
            name = sparse.message(SparseTensorProto.VALUES).text(TensorProto.NAME)
            found[name] = self._tensors.sparse(sparse)
        return found

    def _nodes(self, messages: list[Message], scope: Scope) -> list[Node]:
        # All outputs are defined first, because converters do not always store nodes in order.
        results = []
        for message in messages:
            names = message.texts(NodeProto.OUTPUT)
            while names and not names[-1]:
                names.pop()
            results.append([scope.define(name) for name in names])
        return [node for pair in zip(messages, results) for node in self._node(*pair, scope)]

    def _node(self, message: Message, outputs: list[Value], scope: Scope) -> list[Node]:
        op, domain = message.text(NodeProto.OP_TYPE), message.text(NodeProto.DOMAIN)
        inputs = [scope.look_up(name) for name in message.texts(NodeProto.INPUT)]
        if function := self._functions.called_by(message):
            arguments = self._arguments(message.messages(NodeProto.ATTRIBUTE), scope)
            return self._inline(function, inputs, outputs, arguments, scope)
        domain = domain or "ai.onnx"
        if domain not in scope.opsets:
            raise InvalidGraph(f"{op} is in the domain {domain!r}, for which the model names no opset")
        op = op if domain == "ai.onnx" else f"{domain}.{op}"
        attributes = self._attributes(message, scope)
        node = Node(op, inputs, attributes, 0, opset=scope.opsets[domain], name=message.text(NodeProto.NAME))
        if not outputs:
            raise InvalidGraph(f"{node} has no output")
        if op == "Constant":
            if len(outputs) > 1:
                raise InvalidGraph(f"{node} has more than one output")
            constant = outputs[0].constant = _constant(node)
            outputs[0].dtype, outputs[0].shape = constant.dtype, constant.shape
            return []
        return [_producing(node, outputs)]

    def _inline(
        self,
        function: Message,
        inputs: list[Value | None],
        outputs: list[Value],
        arguments: dict[str, tuple[Message, Scope]],
        caller: Scope,
    ) -> list[Node]:
        opsets = read_opsets(function, FunctionProto.OPSET_IMPORT)
        self.opsets = opsets | self.opsets
        scope = Scope(None, caller.opsets | opsets, caller.depth + 1)
        # Defaults are read in a twin of the scope, or it would hold itself, and the caller's weights with it.
        twin = Scope(None, scope.opsets, scope.depth)
        scope.arguments = self._arguments(function.messages(FunctionProto.ATTRIBUTE_PROTO), twin) | arguments
        names = function.texts(FunctionProto.INPUT)
        twin.arguments = arguments
        twin.values = scope.values = dict.fromkeys(names) | dict(zip(names, inputs))
        nodes = self._nodes(function.messages(FunctionProto.NODE), scope)
        results = function.texts(FunctionProto.OUTPUT)
        if len(outputs) > len(results):
            raise InvalidGraph(f"a call of {function.text(FunctionProto.NAME)} has too many outputs")
        for name, output in zip(results, outputs):
            link = Node("Identity", [scope.look_up(name)], opset=scope.opsets.get("ai.onnx", 1))
            nodes.append(_producing(link, [output]))
        return nodes

    def _arguments(self, attributes: list[Message], scope: Scope) -> dict[str, tuple[Message, Scope]]:
        """Attributes by name, with references followed. One that refers to nothing is left unset."""
        arguments = {}
        for attribute in attributes:
            name, argument = attribute.text(AttributeProto.NAME), (attribute, scope)
            if reference := attribute.text(AttributeProto.REF_ATTR_NAME):
                if reference not in scope.arguments:
                    continue
                argument = scope.arguments[reference]
                self._functions.charge_reference(argument[0])
            if not name.startswith("__"):  # tools keep private notes under such names
                arguments[name] = argument
        return arguments

    def _attributes(self, node: Message, scope: Scope) -> dict[str, Any]:
        """Exporters repeat a few short attributes thousands of times, so each of those is read once."""
        attributes = {}
        for span in node.spans(NodeProto.ATTRIBUTE):
            key = node.data[span] if span.stop - span.start < _MAX_CACHED_BYTES else None
            if (found := self._cache.get(key) or _long_list(node.data, span)) is None:
                message = Message(node.data, span)
                arguments = self._arguments([message], scope).items()
                found = {name: self._attribute(*argument, scope.depth) for name, argument in arguments}
                if key and not message.fields.keys() & (AttributeProto.G, AttributeProto.REF_ATTR_NAME):
                    self._cache[key] = found
            attributes.update(found)
        return attributes

    def _attribute(self, message: Message, scope: Scope, depth: int) -> Any:
        match message.integer(AttributeProto.TYPE):
            case AttributeType.INT:
                return message.integer(AttributeProto.I)
            case AttributeType.INTS:
                return tuple(message.integers(AttributeProto.INTS))
            case AttributeType.FLOAT:
                return (0.0, *_floats(message.joined(AttributeProto.F)))[-1]
            case AttributeType.FLOATS:
                return _floats(message.joined(AttributeProto.FLOATS))
            case AttributeType.STRING:
                return message.text(AttributeProto.S)
            case AttributeType.STRINGS:
                return tuple(message.texts(AttributeProto.STRINGS))
            case AttributeType.TENSOR:
                return self._tensors.dense(message.message(AttributeProto.T))
            case AttributeType.SPARSE_TENSOR:
                return self._tensors.sparse(message.message(AttributeProto.SPARSE_TENSOR))
            case AttributeType.GRAPH:
                return self.graph(message.message(AttributeProto.G), Scope(scope, scope.opsets, depth + 1))
            case AttributeType.TYPE_PROTO:
                return type_string(message.message(AttributeProto.TP))
        raise InvalidGraph(f"the attribute {message.text(AttributeProto.NAME)!r} has a type that no op takes")


def _long_list(data: Any, span: slice) -> dict[str, Any] | None:
    is_long = span.stop - span.start > SMALL and data[span.stop - 3 : span.stop] in _LIST_TYPES
    return lists.attribute(data[span]) if is_long and (lists := long_lists()) else None


def _floats(data: bytes) -> tuple[float, ...]:
    return struct.unpack_from(f"<{len(data) // 4}f", data)


def _producing(node: Node, outputs: list[Value]) -> Node:
    node.outputs = outputs
    for output in outputs:
        output.producer = node
    node.attach()
    return node


def _constant(node: Node) -> Constant:
    match list(node.attributes.items()):
        case [(_, Constant() as constant)]:
            return constant
        case [(name, value)] if name.removesuffix("s") in _CONSTANT_FORMS:
            kind, dtype = _CONSTANT_FORMS[name.removesuffix("s")]
            items = value if isinstance(value, tuple) else [value]
            if all(type(item) is kind for item in items):
                return Constant.of(dtype, items, None if items is value else ())
    raise InvalidGraph(f"{node} must have exactly one attribute, its value")


def _in_running_order(nodes: list[Node], captures: dict[Graph, list[Value]]) -> list[Node]:
    """Sort topologically, keeping the stored order where it works."""
    unplaced, ordered = set(nodes), []
    for root in nodes:
        # A depth-first search on a stack of our own: chains are longer than Python's recursion limit.
        path = {root: iter(root.reads(captures))} if root in unplaced else {}
        while path:
            node = next(reversed(path))
            before = next((value.producer for value in path[node] if value.producer in unplaced), None)
            if before is None:
                del path[node]
                unplaced.remove(node)
                ordered.append(node)
            elif before in path:
                raise InvalidGraph(f"the graph has a cycle through {before}")
            else:
                path[before] = iter(before.reads(captures))
    return ordered
