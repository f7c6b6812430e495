"""Shares a model's nodes out among providers. What none takes stays on numpy."""

from __future__ import annotations

from itertools import groupby
from math import prod

from .. import components, itt, registry
from ..dtypes import PLAIN_DTYPES, from_onnx_name
from ..engine.schema import schema_of
from ..errors import LeftOut
from ..graph import completed
from ..markers import component
from .group import EDGES, GROUP, Group, inner_graphs
from .protocol import refusal
from .settings import provider_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..arrays import NumpyArrays
    from ..engine.options import SessionOptions
    from ..graph import Graph, Model, Node, Value
    from .protocol import Fallback, Provider
    from .selection import Devices

# Work is only compared, so any fair guess for a size that is open will do.
_NOMINAL_SIZE, _FOREST_STEPS = 16, 1 << 14
# What a value can be without numpy. None is a container, or a tensor of which only a run tells the dtype.
_HELD = (*PLAIN_DTYPES, "string", None)


@component("provider/partition", needs=["kernel/slimrt/Group/1"])
class Partition:
    """Each provider in turn, with its options, claims from what those before it left."""

    def __init__(self, model: Model, providers: Devices, has_fallback: bool = True) -> None:
        for provider, _ in providers:
            provider.begin(model)
        self.groups: list[Group] = []
        # Why each provider left a node.
        self.refusals: dict[Node, dict[str, str]] = {}
        self._graphs = [model.graph, *inner_graphs(model.graph.nodes)]
        self._taken_whole: set[Graph] = set()  # with the node that holds them
        # There may be no numpy to leave a small group to, here or wherever a converted model goes.
        self._takes_small_groups = model.is_converted or not has_fallback
        for provider, options in providers:
            settings = provider_settings(provider.defaults, options)
            provider.configure(settings)
            self._claim(provider, settings["max_groups"], settings["min_work"])

    def prepare(self, arrays: NumpyArrays, options: SessionOptions, fallback: Fallback) -> None:
        """Hand each group to its provider."""
        if not fallback.exists and (obstacles := self.obstacles()):
            problem = "This build has no numpy, and its kernels cannot run all of the model:"
            raise LeftOut("\n  ".join([problem, *obstacles]))
        for group in self.groups:
            group.prepare(arrays, options, fallback)

    def obstacles(self) -> list[str]:
        """Each port and node that only numpy can serve, and why."""
        graph = self._graphs[0]
        found = []
        outputs = map(completed, graph.output_ports, graph.outputs)
        for role, ports in ("input", graph.input_ports), ("output", outputs):
            for port in ports:
                innermost = port.type.rstrip(")").rpartition("(")[2]
                if innermost and from_onnx_name(innermost) not in _HELD:
                    found.append(f"{role} {port.name!r}: a plain buffer cannot hold a {port.type}")
                elif port.dtype not in PLAIN_DTYPES:
                    itt.see(registry.ARRAYS_PLAIN_OBJECTS)
        for node in graph.walk():
            kernel = registry.PLAIN_KERNELS.get(components.kernel_id(node.op, node.opset))
            dtypes = [
                value.dtype for value in (*node.inputs, *node.outputs) if value and value.dtype not in _HELD
            ]
            if not kernel or not getattr(components.find(kernel), "accepts", bool)(node):
                found.append(f"{node}: {'; '.join(self.refusals[node].values())}")
            elif dtypes:
                found.append(f"{node}: a plain buffer cannot hold {dtypes[0]}")
            else:
                schema_of(components.find(kernel)).check(node)
        return found

    def _claim(self, provider: Provider, max_groups: int | None, min_work: int) -> None:
        staged = {}
        for graph in self._graphs:
            if graph not in self._taken_whole:
                claimed = self._offer(provider, graph)
                self._taken_whole.update(inner_graphs(claimed))
                staged[graph] = _stages(graph, claimed)
        sizes = {graph: sum([node.op not in EDGES for node in graph.nodes]) for graph in staged}
        candidates = [
            (sum(map(work, nodes)), graph, stage, nodes)
            for graph, stages in staged.items()
            for stage, nodes in stages.items()
            if stage % 2
        ]
        for rank, (amount, graph, stage, nodes) in enumerate(
            sorted(candidates, key=lambda candidate: -candidate[0])
        ):
            is_optional = len(nodes) < sizes[graph] and not self._takes_small_groups
            if amount < min_work:
                self._refuse(provider, nodes, f"its group's work, {amount}, is below min_work ({min_work})")
            elif is_optional and not provider.repays_a_call(len(nodes), amount):
                self._refuse(provider, nodes, "its group is too small to repay a call")
            elif max_groups is not None and rank >= max_groups:
                self._refuse(
                    provider, nodes, f"its group is not among the {max_groups} with most work (max_groups)"
                )
            else:
                self.groups.append(Group(nodes, provider, f"group {len(self.groups)}"))
                staged[graph][stage] = [self.groups[-1].node]
        for graph, stages in staged.items():
            graph.nodes = [node for nodes in stages.values() for node in nodes]

    def _offer(self, provider: Provider, graph: Graph) -> set[Node]:
        """The nodes that it takes."""
        offered = []
        for node in graph.nodes:
            if node.subgraphs and not provider.takes_subgraphs:
                self._refuse(provider, [node], "it runs subgraphs, whose nodes are offered instead")
            elif node.op != GROUP:
                offered.append(node)
        claimed = set()
        for node, answer in zip(offered, provider.supports_all(offered) if offered else ()):
            if reason := refusal(node, answer):
                self._refuse(provider, [node], reason)
            else:
                claimed.add(node)
        return claimed

    def _refuse(self, provider: Provider, nodes: Sequence[Node], reason: str) -> None:
        for node in nodes:
            self.refusals.setdefault(node, {})[provider.name] = reason


def _stages(graph: Graph, claimed: set[Node]) -> dict[int, list[Node]]:
    """The nodes in stages that run in order: claimed ones in the odd stages, each node as early as it can be.

    No edge leads to an earlier stage, so groups form no cycle. A node only reaches the nth odd stage at
    the end of a path that enters claimed nodes n times, so no partition has fewer groups.
    """
    stage_of: dict[Node | None, int] = {}
    captures: dict[Graph, list[Value]] = {}
    for node in graph.nodes:
        earliest = max([stage_of.get(value.producer, 0) for value in node.reads(captures)], default=0)
        stage_of[node] = earliest + (earliest % 2 != (node in claimed))
    ordered = sorted(graph.nodes, key=stage_of.__getitem__)
    return {stage: [*nodes] for stage, nodes in groupby(ordered, stage_of.__getitem__)}


def work(node: Node) -> int:
    """Roughly how many multiplications and additions the node does."""
    if node.subgraphs:
        return max(sum(map(work, graph.nodes)) for graph in node.subgraphs)
    depth = 1
    if "Conv" in node.op:
        depth = elements(node.inputs[1], slice(1, None))
    elif "MatMul" in node.op or "Gemm" in node.op:
        depth = elements(node.inputs[0], slice(-1, None))
    elif "Tree" in node.op:
        depth = _FOREST_STEPS
    weights = sum(value.constant.size for value in node.inputs if value and value.constant)
    return max(elements(node.output) * depth, weights * (node.op != "Gather"))


def elements(value: Value | None, axes: slice = slice(None)) -> int:
    shape = (None,) if value is None or value.shape is None else value.shape[axes]
    return prod(dim if isinstance(dim, int) else _NOMINAL_SIZE for dim in shape)
