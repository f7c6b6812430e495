"""Any elementwise nodes that lead from one tensor of 8-bit codes to another are a table of 256 entries."""

from __future__ import annotations

from ..errors import require
from ..graph import Constant, Node, Value
from ..markers import rewrite
from .qdq import BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine.rewriter import Evaluator

_ELEMENTWISE = {
    "Abs", "Add", "Celu", "Clip", "DequantizeLinear", "Div", "Elu", "Erf", "Exp", "Gelu", "HardSigmoid",
    "HardSwish", "LeakyRelu", "Log", "Max", "Min", "Mish", "Mul", "Neg", "Pow", "PRelu", "QuantizeLinear",
    "Reciprocal", "Relu", "Selu", "Sigmoid", "Softplus", "Softsign", "Sqrt", "Sub", "Tanh",
    "com.microsoft.Gelu", "com.microsoft.QLinearAdd", "com.microsoft.QLinearLeakyRelu",
    "com.microsoft.QLinearMul", "com.microsoft.QLinearSigmoid", "com.microsoft.QuickGelu",
}  # fmt: skip
_MAX_NODES = 24
_EVERY_BYTE = bytes(range(256))


def _gather(
    node: Node, nodes: dict[Node, None], tables: dict[Value, tuple[Value, Constant]], depth: int
) -> None:
    """Add the node after those that it reads, back to codes. Each of those gets a source and its table."""
    require(node.op in _ELEMENTWISE and "broadcast" not in node.attributes, "it is not elementwise")
    require(len(nodes) + depth < _MAX_NODES, "there are too many nodes")
    for value in filter(None, node.inputs):
        match value:
            case Value(constant=Constant() as constant):
                require(constant.size == 1, "a constant is not one number")
            case Value(
                producer=Node("slimrt.Lookup", [Value() as codes, Value(constant=Constant() as table)])
            ):
                tables[value] = codes, table
            case Value(dtype=dtype) if dtype in BYTES:
                tables[value] = value, Constant(dtype, (256,), _EVERY_BYTE)
            case Value(producer=producer) if producer not in nodes:
                require(producer, "an input is not codes")
                assert producer
                _gather(producer, nodes, tables, depth + 1)
    nodes[node] = None


@rewrite(
    "pass/tabulate_codes",
    level="native",
    priority=85,
    on=[
        "QuantizeLinear", "com.microsoft.QLinearAdd", "com.microsoft.QLinearLeakyRelu",
        "com.microsoft.QLinearMul", "com.microsoft.QLinearSigmoid",
    ],
    creates=["slimrt.Lookup"],
    aliases=["QDQSelectorActionTransformer"],
)  # fmt: skip
def tabulate_codes(node: Node, *, evaluator: Evaluator) -> Node | Value | None:
    """The nodes themselves work the table out, so it holds what they would have given."""
    nodes: dict[Node, None] = {}
    tables: dict[Value, tuple[Value, Constant]] = {}
    _gather(node, nodes, tables, 0)
    sources = {codes for codes, _ in tables.values()}
    if len(sources) != 1 or node.output.dtype not in BYTES:
        return None
    (source,), known = sources, {value: table for value, (_, table) in tables.items()}
    for step in nodes:
        constants = [known.get(value, value.constant) if value else None for value in step.inputs]
        inputs = [Value(constant) if constant else None for constant in constants]
        twin = Node(step.op, inputs, step.attributes, opset=step.opset)
        twin.output.dtype = step.output.dtype
        known[step.output] = evaluator.run(twin)[0][0]
    table = known[node.output]
    # A constant of one element may still have broadcast the codes to a higher rank.
    require(len(table.shape) <= len(source.shape or [0]) and table.size == 256, "the codes are broadcast")
    entries = bytes(table.data)
    if (table.dtype, entries) == (source.dtype, _EVERY_BYTE):
        return source
    return Node("slimrt.Lookup", [source, Value(Constant(table.dtype, (256,), entries))])
