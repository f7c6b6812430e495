"""GraphProto to the IR: names become values, Constant nodes become constants, functions are inlined."""

from __future__ import annotations

import struct

from ..errors import InvalidGraph
from ..graph import Constant, Graph, Node, OpenDim, Value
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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .onnx_tensors import TensorReader
    from .protobuf import Message

MAX_NESTING = 64  # subgraphs and function calls together
MAX_INLINED_NODES = 100_000

_CONSTANT_DTYPES = {"value_float": "float32", "value_int": "int64", "value_string": "string"}


def read_opsets(message: Message, number: int) -> dict[str, int]:
    return {
        entry.text(OperatorSetIdProto.DOMAIN) or "ai.onnx": entry.integer(OperatorSetIdProto.VERSION)
        for entry in message.messages(number)
    }


class Scope:
    """The names visible in a graph or a function's body, and the attributes that its caller passed."""

    def __init__(self, outer: Scope | None, opsets: dict[str, int], depth: int) -> None:
        if depth > MAX_NESTING:
            raise InvalidGraph(f"subgraphs and functions are nested deeper than the limit of {MAX_NESTING}")
        self.outer = outer
        self.opsets = opsets
        self.depth = depth
        self.values: dict[str, Value | None] = {}
        # Left unread, each with its caller's scope, since a graph must be read anew for every use.
        self.arguments: dict[str, tuple[Message, Scope]] = outer.arguments if outer else {}
        self.in_function: bool = outer.in_function if outer else False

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
    def __init__(self, tensors: TensorReader, functions: list[Message]) -> None:
        self._tensors = tensors
        self._functions = {
            (it.text(FunctionProto.DOMAIN), it.text(FunctionProto.NAME), it.text(FunctionProto.OVERLOAD)): it
            for it in functions
        }
        self._inlined = 0
        self.opsets: dict[str, int] = {}  # those that only functions import
        self.defaults: dict[str, Constant] = {}

    def graph(self, message: Message, scope: Scope, overridable: bool = False) -> Graph:
        """With `overridable`, an initializer that is also an input is that input's default."""
        initializers = self._initializers(message)
        ports = [read_port(info) for info in message.messages(GraphProto.INPUT)]
        if overridable:
            self.defaults = {it.name: initializers.pop(it.name) for it in ports if it.name in initializers}
        ports = [port for port in ports if port.name not in initializers]
        inputs = [scope.define(port.name) for port in ports]
        if not scope.outer:  # only feeds are checked against their ports; other declarations are often wrong
            for value, port in zip(inputs, ports):
                value.dtype = port.dtype
                value.shape = port.shape and tuple(
                    it if isinstance(it, int) else OpenDim(it) for it in port.shape
                )
        for name, constant in initializers.items():
            scope.define(name, constant)
        nodes = self._nodes(message.messages(GraphProto.NODE), scope)
        output_ports = [read_port(info) for info in message.messages(GraphProto.OUTPUT)]
        outputs = [found for port in output_ports if (found := scope.look_up(port.name))]
        if len(outputs) != len(output_ports):
            raise InvalidGraph("a graph has an output with no name")
        return Graph(
            _in_running_order(nodes), inputs, outputs, ports, output_ports, message.text(GraphProto.NAME)
        )

    def _initializers(self, graph: Message) -> dict[str, Constant]:
        found = {
            it.text(TensorProto.NAME): self._tensors.dense(it)
            for it in graph.messages(GraphProto.INITIALIZER)
        }
        for sparse in graph.messages(GraphProto.SPARSE_INITIALIZER):
            found[sparse.message(SparseTensorProto.VALUES).text(TensorProto.NAME)] = self._tensors.sparse(
                sparse
            )
        return found

    def _nodes(self, messages: list[Message], scope: Scope) -> list[Node]:
        self._inlined += len(messages) * scope.in_function
        if self._inlined > MAX_INLINED_NODES:
            raise InvalidGraph(f"its functions expand to more than the limit of {MAX_INLINED_NODES} nodes")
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
        arguments = _arguments(message.messages(NodeProto.ATTRIBUTE), scope)
        if self._functions and (
            function := self._functions.get((domain, op, message.text(NodeProto.OVERLOAD)))
        ):
            return self._inline(function, inputs, outputs, arguments, scope)
        domain = domain or "ai.onnx"
        if domain not in scope.opsets:
            raise InvalidGraph(f"{op} is in the domain {domain!r}, for which the model names no opset")
        op = op if domain == "ai.onnx" else f"{domain}.{op}"
        attributes = {name: self._attribute(*argument, scope.depth) for name, argument in arguments.items()}
        node = Node(op, inputs, attributes, 0, opset=scope.opsets[domain], name=message.text(NodeProto.NAME))
        if not outputs:
            raise InvalidGraph(f"{node} has no output")
        if op == "Constant":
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
        scope.in_function = True
        scope.arguments = _arguments(function.messages(FunctionProto.ATTRIBUTE_PROTO), scope) | arguments
        names = function.texts(FunctionProto.INPUT)
        scope.values = dict.fromkeys(names) | dict(zip(names, inputs))
        nodes = self._nodes(function.messages(FunctionProto.NODE), scope)
        results = function.texts(FunctionProto.OUTPUT)
        if len(outputs) > len(results):
            raise InvalidGraph(f"a call of {function.text(FunctionProto.NAME)} has too many outputs")
        for name, output in zip(results, outputs):
            link = Node("Identity", [scope.look_up(name)], opset=scope.opsets.get("ai.onnx", 1))
            nodes.append(_producing(link, [output]))
        return nodes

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


def _arguments(attributes: list[Message], scope: Scope) -> dict[str, tuple[Message, Scope]]:
    """Attributes by name, with references followed. One that refers to nothing is left unset."""
    arguments = {}
    for attribute in attributes:
        name, reference = attribute.text(AttributeProto.NAME), attribute.text(AttributeProto.REF_ATTR_NAME)
        argument = scope.arguments.get(reference) if reference else (attribute, scope)
        if argument and not name.startswith("__"):  # tools keep private notes under such names
            arguments[name] = argument
    return arguments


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
        case [(name, tuple(items))] if name[:-1] in _CONSTANT_DTYPES:
            return Constant.of(_CONSTANT_DTYPES[name[:-1]], items)
        case [(name, item)] if name in _CONSTANT_DTYPES:
            return Constant.of(_CONSTANT_DTYPES[name], [item], ())
    raise InvalidGraph(f"{node} must have exactly one attribute, its value")


def _in_running_order(nodes: list[Node]) -> list[Node]:
    """Sort topologically, keeping the stored order where it works."""
    unplaced, ordered = set(nodes), []
    for root in nodes:
        # A depth-first search on a stack of our own: chains are longer than Python's recursion limit.
        path = {root: iter(root.reads())} if root in unplaced else {}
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
                path[before] = iter(before.reads())
    return ordered
