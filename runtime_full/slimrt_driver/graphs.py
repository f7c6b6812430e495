"""Makes a client's graph into one that keeps the promises of backend.py."""

from collections.abc import Iterable, Sequence

from slimrt.dtypes import FORMATS
from slimrt.engine.schema import Schema, general_kernel
from slimrt.errors import InvalidGraph
from slimrt.graph import Graph, Node, Value
from slimrt.providers.group import GROUP, port_of

from .backend import Capabilities

CARRIED_DTYPES = frozenset(FORMATS) - {"string"}


def obstacle(node: Node, capabilities: Capabilities) -> str:
    """Why the back end must not see this node. It is empty if there is no reason."""
    # Ops outside slimrt's own include those that load files or code, such as onnxruntime's EPContext.
    if node.op == GROUP or not (kernel := general_kernel(node)):
        return f"the service does not know {node.op:.60} at opset {node.opset}"
    if node.subgraphs:
        return "it runs subgraphs"
    try:
        Schema(kernel).check(node)
    except InvalidGraph as error:
        return f"{error!s:.200}"
    values = [value for value in (*node.inputs, *node.outputs) if value]
    return next(filter(None, (value_obstacle(value, capabilities) for value in values)), "")


def value_obstacle(value: Value, capabilities: Capabilities) -> str:
    if value.dtype is None:
        return (
            "it reads or writes a sequence, a map, an optional, or a tensor whose dtype is not known at load"
        )
    if value.dtype == "string" or not (value.constant or value.dtype in CARRIED_DTYPES):
        return f"tensors of {value.dtype} do not travel to a device"
    if value.dtype == "float16" and not capabilities.float16:
        return "the device lacks float16"
    is_fixed = value.shape is not None and all(isinstance(size, int) for size in value.shape)
    if not is_fixed and not capabilities.dynamic_inputs:
        return "the device needs shapes that are fixed at load"
    return ""


def part_of(graph: Graph, nodes: Sequence[Node]) -> Graph:
    """These nodes alone, to ask about. It gives what they do not read, and `graph` is used up."""
    for node in {*graph.nodes} - {*nodes}:
        node.detach()
        for output in node.outputs:
            output.producer = None
    read = dict.fromkeys(value for node in nodes for value in node.inputs)
    inputs = [value for value in read if value and not value.constant and not value.producer]
    outputs = [output for node in nodes for output in node.outputs if not output.users.keys() - {graph}]
    return _rebuilt(graph, nodes, inputs, outputs)


def to_compile(graph: Graph, capabilities: Capabilities) -> Graph:
    """The graph with each computed output once. Raises ValueError for what the device must not see."""
    for node in graph.nodes:
        if reason := obstacle(node, capabilities):
            raise ValueError(f"{node!s:.99} cannot run here: {reason}")
    for value in (*graph.inputs, *graph.outputs):
        if reason := value_obstacle(_as_variable(value), capabilities):
            raise ValueError(f"an input or output cannot be carried: {reason}")
    return _rebuilt(
        graph, graph.nodes, graph.inputs, dict.fromkeys(value for value in graph.outputs if value.producer)
    )


def _as_variable(value: Value) -> Value:
    """A weight that is an output has to travel as any other tensor does."""
    variable = Value()
    variable.dtype, variable.shape = value.dtype, value.shape
    return variable


def _rebuilt(old: Graph, nodes: Sequence[Node], inputs: list[Value], outputs: Iterable[Value]) -> Graph:
    """With names of our own: a client's need not be unique, and a compiler may write them to files."""
    for output in old.outputs:
        output.users.pop(old, None)
    named = [*inputs, *(value for node in nodes for value in (*node.inputs, *node.outputs) if value)]
    for index, value in enumerate(dict.fromkeys(named)):
        value.name = f"v{index}"
    for index, node in enumerate(nodes):
        node.name = f"n{index}"
    outputs = list(outputs)
    return Graph([*nodes], inputs, outputs, [*map(port_of, inputs)], [*map(port_of, outputs)], "group")
