"""Model-local functions, and the limit on what inlining them may cost."""

from __future__ import annotations

from ..errors import InvalidGraph
from .limits import check_depth
from .onnx_fields import AttributeProto, FunctionProto, GraphProto, NodeProto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .protobuf import Message

MAX_EXPANSION = 2**26  # bytes, beyond the size of the model itself
_NODE_BYTES = 256  # what a node is charged on top of its encoding, which can be ten bytes
_GRAPH_BYTES = 2**16  # steep, since graphs passed within graphs multiply, and only expanding them shows it


class Functions:
    """Thirty functions that each call the next twice make a billion nodes, so calls are priced first."""

    def __init__(self, functions: list[Message], graph: Message) -> None:
        key_fields = FunctionProto.DOMAIN, FunctionProto.NAME, FunctionProto.OVERLOAD
        self._by_name = {tuple(map(function.text, key_fields)): function for function in functions}
        self._costs: dict[Message, int | None] = {}  # None while a function is being priced
        self._allowance = MAX_EXPANSION + sum(message.size for message in (graph, *functions))
        if functions:
            self._charge(self._cost(graph.messages(GraphProto.NODE), 0))

    def called_by(self, node: Message) -> Message | None:
        if not self._by_name:
            return None
        key = node.text(NodeProto.DOMAIN), node.text(NodeProto.OP_TYPE), node.text(NodeProto.OVERLOAD)
        return self._by_name.get(key)

    def charge_reference(self, attribute: Message) -> None:
        """An attribute that a caller passed is read again for each use, which pricing cannot foresee."""
        graph_cost = _GRAPH_BYTES if AttributeProto.G in attribute.fields else 0
        self._charge(attribute.size + graph_cost + self._attribute_cost(attribute, 0))

    def _charge(self, cost: int) -> None:
        self._allowance -= cost
        if self._allowance < 0:
            raise InvalidGraph(f"its functions expand to more than the limit of {MAX_EXPANSION} bytes")

    def _attribute_cost(self, attribute: Message, depth: int) -> int:
        """The cost of the nodes in an attribute, which is none unless it is a graph."""
        return self._cost(attribute.message(AttributeProto.G).messages(GraphProto.NODE), depth + 1)

    def _cost(self, nodes: list[Message], depth: int) -> int:
        """Only what is inlined counts, so the main graph's own nodes are free."""
        total = _NODE_BYTES * len(nodes) if depth else 0
        for node in nodes:
            check_depth(depth)
            for attribute in node.messages(NodeProto.ATTRIBUTE):
                total += self._attribute_cost(attribute, depth)
            if function := self.called_by(node):
                if function not in self._costs:
                    self._costs[function] = None
                    body = self._cost(function.messages(FunctionProto.NODE), depth + 1)
                    self._costs[function] = function.size + body
                if (cost := self._costs[function]) is None:
                    raise InvalidGraph(f"the function {function.text(FunctionProto.NAME)!r} is recursive")
                total += cost
        return total
