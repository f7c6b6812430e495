"""From slimrt's graphs to ONNX, for the compilers that read it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from slimrt.dtypes import onnx_name
from slimrt.formats.onnx_writer import MAX_PROTOBUF_BYTES, encode_onnx
from slimrt.graph import Constant, Graph, Model, Node, Port, Value

_DEFAULT_OPSET = 17
_METADATA = {
    "ir_version": 10,
    "producer_name": "slimrt",
    "domain": "",
    "version": 0,
    "description": "",
    "graph_description": "",
    "custom": {},
}


def to_onnx(
    nodes: Sequence[Node],
    inputs: Sequence[Value],
    outputs: Sequence[Value],
    respell: Callable[[Node], list[Node]] = lambda node: [node],
) -> bytes:
    """A model whose ports go by position, as `port_names` gives them. The nodes are left as they are.

    `respell` gets a copy of each node that is to be written, and gives the nodes to write in its place.
    """
    opsets = {"ai.onnx": _DEFAULT_OPSET}
    for node in sorted(nodes, key=lambda node: node.opset):
        if node.opset and node.domain != "slimrt":
            opsets[node.domain] = node.opset
    written: list[Node] = []
    copies: dict[Value | None, Value] = {}
    for node in nodes:
        parts = _without_own_ops(node, [copies.get(value, value) for value in node.inputs])
        parts = [piece for part in parts for piece in respell(part)]
        for part in parts:
            part.name, part.opset = node.name, part.opset or opsets["ai.onnx"]
        written += parts
        copies.update(zip(node.outputs, parts[-1].outputs))
    # What is claimed about the outputs' shapes stays out: a compiler would take it for a fact.
    input_ports = [*map(_port_with_shape, port_names("input", inputs), inputs)]
    output_ports = [*map(_port, port_names("output", outputs), outputs)]
    graph = Graph(written, [*inputs], [copies[value] for value in outputs], input_ports, output_ports)
    chunks = encode_onnx(Model(graph, opsets, {}, _METADATA))
    if sum(map(len, chunks)) > MAX_PROTOBUF_BYTES:
        raise ValueError("its weights pass ONNX's limit of 2 GB")
    return b"".join(chunks)


def port_names(kind: str, values: Sequence[Value]) -> list[str]:
    return [f"{kind} {position}" for position in range(len(values))]


def _port(name: str, value: Value) -> Port:
    assert value.dtype
    return Port(name, f"tensor({onnx_name(value.dtype)})", value.dtype)


def _port_with_shape(name: str, value: Value) -> Port:
    port = _port(name, value)
    if value.shape is not None:
        port.shape = tuple(dim if isinstance(dim, int) else None for dim in value.shape)
    return port


def _without_own_ops(node: Node, inputs: list[Value | None]) -> list[Node]:
    """A copy of the node, or the standard nodes from which slimrt fused it. The last has its outputs."""
    match node.op, inputs, node.attributes:
        case "slimrt.Linear", [x, weights, bias], _:
            return chain(x, ("MatMul", weights), ("Add", bias))
        case "slimrt.Attention", [queries, keys, values, *mask], attributes:
            parts = []
            if (repeats := attributes.get("repeats", 1)) != 1:
                heads = [head // repeats for head in range(_size(node, -3))]
                parts = [_pick(shared, -3, heads) for shared in (keys, values)]
                keys, values = (part.output for part in parts)
            scale = _scalar("float32", attributes.get("scale", 1.0))
            parts += chain(queries, ("MatMul", keys), ("Mul", scale), *(("Add", term) for term in mask))
            parts.append(Node("Softmax", [parts[-1].output], {"axis": -1}))
            if attributes.get("guarded"):
                parts += chain(
                    parts[-1].output, ("IsNaN",), ("Where", _scalar("float32", 0), parts[-1].output)
                )
            return [*parts, Node("MatMul", [parts[-1].output, values])]
        case "slimrt.Rotary", [x, cos, sin], _:
            pairs = _size(node, -1) // 2
            signs = Value(Constant.of("float32", [-1] * pairs + [1] * pairs))
            swapped, kept = _pick(x, -1, range(-pairs, pairs)), Node("Mul", [x, cos])
            return [swapped, kept, *chain(swapped.output, ("Mul", signs), ("Mul", sin), ("Add", kept.output))]
        case "slimrt.RoundToGrid", [x], {"step": step, "low": low, "high": high} if high - low == 255:
            grid = _scalar("float32", step), _scalar("uint8", -low)
            return chain(x, ("QuantizeLinear", *grid), ("DequantizeLinear", *grid))
    if node.domain == "slimrt":
        raise ValueError(f"{node.op} is an op of slimrt's own, with no form in ONNX")
    return [Node(node.op, inputs, node.attributes, len(node.outputs), opset=node.opset)]


def chain(x: Value | None, *steps: tuple[str, *tuple[Value | None, ...]]) -> list[Node]:
    """Each step is an op, and the inputs that follow the result so far."""
    nodes: list[Node] = []
    for op, *others in steps:
        nodes.append(Node(op, [nodes[-1].output if nodes else x, *others]))
    return nodes


def _size(node: Node, axis: int) -> int:
    """Of its first input, which has four axes."""
    match node.inputs[0]:
        case Value(shape=(_, _, _, _) as shape) if isinstance(size := shape[axis], int):
            return size
    raise ValueError(f"the shape of the input of {node.op} is not known")


def _pick(x: Value | None, axis: int, indices: Sequence[int]) -> Node:
    return Node("Gather", [x, Value(Constant.of("int64", indices))], {"axis": axis})


def _scalar(dtype: str, number: float) -> Value:
    return Value(Constant.of(dtype, [number], ()))
