"""A group: nodes that one provider runs in one call, cut out as a graph of their own."""

from __future__ import annotations

from .. import components
from ..dtypes import onnx_name
from ..errors import EPFail, InvalidArgument, LeftOut
from ..executor import Program
from ..graph import Graph, Node, Port, Value
from ..markers import op
from ..options import RunOptions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from ..arrays import NumpyArrays
    from ..options import SessionOptions
    from ..unaided import Unaided
    from .protocol import Provider

GROUP = "slimrt.Group"


@op("slimrt.Group", since=1)
def run_group(*inputs: Any, group: Group) -> tuple[Any, ...]:
    return tuple(group.run(inputs))


class Group:
    """Cuts `nodes` out of their graph; `node` is what stands for them there. Constants go inside."""

    def __init__(self, nodes: list[Node], provider: Provider, name: str, failures: list[str]) -> None:
        self.provider = provider
        self._failures = failures  # shared by the provider's groups, which warn once between them
        inner = inner_graphs(nodes)
        members = {*nodes, *inner, *(node for graph in inner for node in graph.nodes)}
        made = [output for node in nodes for output in node.outputs]
        read = dict.fromkeys(value for node in nodes for value in node.reads({}))
        taken = [value for value in read if not value.constant and value.producer not in members]
        # With optimisation off, nodes that nothing reads still run.
        given = [value for value in made if value.users.keys() - members] or made[-1:]

        self.node = Node(GROUP, taken, {"group": self}, 0, opset=1, name=name)
        inputs = [_stand_in(value, [user for user in value.users if user in members]) for value in taken]
        for value in given:
            self.node.outputs.append(_stand_in(value, [user for user in value.users if user not in members]))
            self.node.outputs[-1].producer = self.node
        self.node.attach()
        self.graph = Graph(nodes, inputs, given, [*map(port_of, taken)], [*map(port_of, given)], name)

    def can_run(self, node: Node) -> bool:
        return not refusal(node, self.provider.supports(node))

    def dissolve(self) -> list[Node]:
        """Put its nodes back, as they are now."""
        self.node.detach()
        for inner, outer in zip(self.graph.inputs, self.node.inputs):
            assert outer
            inner.replace_with(outer)
        for outer, inner in zip(self.node.outputs, self.graph.outputs):
            inner.users.pop(self.graph, None)
            outer.replace_with(inner)
        return self.graph.nodes

    def prepare(
        self, arrays: NumpyArrays, options: SessionOptions, may_fall_back: Callable[[], bool]
    ) -> None:
        self._arrays = arrays
        self._may_fall_back = may_fall_back if components.has_numpy() else lambda: False
        self._fallback: Program | None = None
        self._is_prepared = False
        try:
            if attach := getattr(self.provider, "attach", None):
                attach(arrays, options)
            self._prepared = self.provider.prepare(self.graph)
            self._is_prepared = True
        except Exception as error:
            self._report(error)

    def run(self, inputs: Sequence[Any]) -> Sequence[Any]:
        try:
            outputs = self.provider.run(self._prepared, inputs) if self._is_prepared else None
            if outputs is not None:
                if len(outputs) != len(self.graph.outputs):
                    raise ValueError(f"it gave {len(outputs)} outputs, not {len(self.graph.outputs)}")
                return outputs
        except Exception as error:
            if not self._may_fall_back():
                if isinstance(error, InvalidArgument):
                    raise
                self._report(error)
            outputs = self._run_on_numpy(inputs)  # if this raises too, the inputs were to blame
            self._report(error)
            return outputs
        if not components.has_numpy():
            unaided: type[Unaided] = components.need("provider/unaided")
            return unaided.insist(self.provider, self._prepared, inputs)
        return self._run_on_numpy(inputs)

    def _run_on_numpy(self, inputs: Sequence[Any]) -> Sequence[Any]:
        # Its kernels were looked up at load. Setting them up only now keeps weights from being held twice.
        self._fallback = self._fallback or Program(self.graph, self._arrays)
        return self._fallback.run(inputs, RunOptions())

    def _report(self, error: Exception) -> None:
        if isinstance(error, LeftOut | EPFail):
            raise error
        message = f"{self.provider.name} failed on {self.graph.name}: {error}"
        report_failure(message, self._failures, self._may_fall_back())


def refusal(node: Node, answer: bool | str) -> str:
    """Why a provider that gives this answer leaves the node. It is empty where the provider takes it."""
    return "" if answer and not isinstance(answer, str) else str(answer or f"{node.op} is not supported")


def report_failure(message: str, earlier: list[str], may_fall_back: bool) -> None:
    """Raise, or else warn if this is the provider's first failure."""
    from warnings import warn

    if not may_fall_back:
        raise EPFail(message)
    if not earlier:
        earlier.append(message)
        warn(f"{message}; falling back to the CPU", RuntimeWarning, stacklevel=2)


def inner_graphs(nodes: Iterable[Node]) -> list[Graph]:
    """Their subgraphs at any depth, each before those that it holds."""
    return [it for node in nodes for graph in node.subgraphs for it in (graph, *inner_graphs(graph.nodes))]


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
