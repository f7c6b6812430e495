"""A group: nodes that one provider runs in one call, cut out as a graph of their own."""

from __future__ import annotations

from ..dtypes import onnx_name
from ..engine.executor import Program
from ..engine.interrupts import run_options
from ..errors import Declined
from ..graph import Graph, Node, Owner, Port, Value
from ..markers import op
from .protocol import refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from ..arrays import NumpyArrays
    from ..engine.options import SessionOptions
    from .protocol import Fallback, Provider

GROUP = "slimrt.Group"
# All that the passes leave of a table's model outside C: they number its strings, and dress its results.
EDGES = "ai.onnx.ml.CategoryMapper", "ai.onnx.ml.ZipMap"


@op("slimrt.Group", since=1, needs=[])
def run_group(*inputs: Any, group: Group) -> tuple[Any, ...]:
    return tuple(group.run(inputs))


class Group:
    """Cuts `nodes` out of their graph; `node` is what stands for them there. Constants go inside."""

    def __init__(self, nodes: list[Node], provider: Provider, name: str) -> None:
        self.provider = provider
        inner = inner_graphs(nodes)
        members = {*nodes, *inner, *(node for graph in inner for node in graph.nodes)}
        made = [output for node in nodes for output in node.outputs]
        read = dict.fromkeys(value for node in nodes for value in node.reads({}))
        taken = [value for value in read if not value.constant and value.producer not in members]
        # With optimisation off, nodes that nothing reads still run.
        given = [value for value in made if value.users.keys() - members] or made[-1:]

        self.owner = Owner()
        node = Node(GROUP, taken, {"group": self}, 0, opset=1, name=name)
        inputs = [_stand_in(value, [user for user in value.users if user in members]) for value in taken]
        for value in given:
            node.outputs.append(_stand_in(value, [user for user in value.users if user not in members]))
            node.outputs[-1].producer = node
        node.attach()
        self._result = node.output
        self.graph = Graph(nodes, inputs, given, [*map(port_of, taken)], [*map(port_of, given)], name)

    @property
    def node(self) -> Node:
        """Found through its output, since holding it would make a cycle that outlasts the load."""
        assert self._result.producer, "the load is over"
        return self._result.producer

    def can_run(self, node: Node) -> bool:
        return not refusal(node, self.provider.supports(node))

    def prepare(self, arrays: NumpyArrays, options: SessionOptions, fallback: Fallback) -> None:
        self._arrays, self._fallback = arrays, fallback
        self._on_numpy: Program | None = None
        self._is_prepared = False
        self.owner.take(self.graph.parts())  # a provider may read its graph for as long as it has it
        try:
            with self.owner:
                self.provider.attach(arrays, options)
                self._prepared = self.provider.prepare(self.graph)
            self._is_prepared = True
        except Declined as declined:  # numpy has the proper error, if the nodes ever run
            fallback.check(declined)
            self.provider.warn_of(declined)

    def run(self, inputs: Sequence[Any]) -> Sequence[Any]:
        if not self._is_prepared:
            return self._run_on_numpy(inputs)
        try:
            return self.provider.run(self._prepared, inputs)
        except Declined as declined:
            self._fallback.check(declined)
            outputs = self._run_on_numpy(inputs)  # if this raises too, the inputs were to blame
            self.provider.warn_of(declined)
            return outputs

    def _run_on_numpy(self, inputs: Sequence[Any]) -> Sequence[Any]:
        # Its kernels were looked up at load. Setting them up only now keeps weights from being held twice.
        self._on_numpy = self._on_numpy or Program(self.graph, self._arrays)
        return self._on_numpy.run(inputs, run_options.get())


def dissolve_groups(main: Graph) -> None:
    """Make a graph one of plain nodes again, as a file must hold it."""
    for graph in main, *inner_graphs(main.nodes):
        parts = (_dissolved(node.attributes["group"]) if node.op == GROUP else [node] for node in graph.nodes)
        graph.nodes = [node for part in parts for node in part]


def _dissolved(group: Group) -> list[Node]:
    """Put its nodes back, as they are now."""
    node, graph = group.node, group.graph
    node.detach()
    for inner, outer in zip(graph.inputs, node.inputs):
        assert outer
        inner.replace_with(outer)
    for outer, inner in zip(node.outputs, graph.outputs):
        inner.users.pop(graph, None)
        outer.replace_with(inner)
    dissolve_groups(graph)  # later providers' may lie in its subgraphs
    return graph.nodes


def inner_graphs(nodes: Iterable[Node]) -> list[Graph]:
    """Their subgraphs at any depth, each before those that it holds."""
    return [
        inner for node in nodes for graph in node.subgraphs for inner in (graph, *inner_graphs(graph.nodes))
    ]


def _stand_in(value: Value, users: list[Node | Graph]) -> Value:
    """A new value that these users read in place of `value`."""
    twin = Value(name=value.name)
    twin.dtype, twin.shape = value.dtype, value.shape
    moved = {user: value.users.pop(user) for user in users}
    moved, value.users = value.users, moved
    value.replace_with(twin)
    value.users = moved
    return twin


def port_of(value: Value) -> Port:
    shape = (
        None if value.shape is None else tuple(dim if isinstance(dim, int) else None for dim in value.shape)
    )
    return Port(value.name, f"tensor({onnx_name(value.dtype)})" if value.dtype else "", value.dtype, shape)
