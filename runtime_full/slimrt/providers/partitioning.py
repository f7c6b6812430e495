"""Shares a model's nodes out among providers. What none takes stays on numpy."""

from __future__ import annotations

from itertools import groupby
from math import prod

from ..markers import component
from .groups import GROUP, Group, inner_graphs, refusal
from .settings import provider_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    from ..graph import Graph, Model, Node, Value
    from .protocol import Provider

# Work is only compared, so any fair guess for a size that is open will do.
_NOMINAL_SIZE = 16


@component("provider/partition")
class Partition:
    """Each provider in turn, with its options, claims from what those before it left."""

    def __init__(self, model: Model, providers: Iterable[tuple[Provider, Mapping[str, Any]]]) -> None:
        self.groups: list[Group] = []
        # Why each provider left a node.
        self.refusals: dict[Node, dict[str, str]] = {}
        self._graphs = [model.graph, *inner_graphs(model.graph.nodes)]
        self._taken_whole: set[Graph] = set()  # with the node that holds them
        # A converted model must run where there is no numpy to leave a small group to.
        self._takes_small_groups = model.is_converted
        for provider, options in providers:
            settings = provider_settings(getattr(provider, "defaults", {}), options)
            if configure := getattr(provider, "configure", None):
                configure(settings)
            self._claim(provider, settings["max_groups"], settings["min_work"])

    def dissolve(self) -> None:
        """Make the model one of plain nodes again, as a file must hold it."""
        for graph in self._graphs:
            parts = (it.attributes["group"].dissolve() if it.op == GROUP else [it] for it in graph.nodes)
            graph.nodes = [node for part in parts for node in part]

    def _claim(self, provider: Provider, max_groups: int | None, min_work: int) -> None:
        staged = {}
        for graph in self._graphs:
            if graph not in self._taken_whole:
                claimed = self._offer(provider, graph)
                self._taken_whole.update(inner_graphs(claimed))
                staged[graph] = _stages(graph, claimed)
        candidates = [
            (sum(map(work, nodes)), graph, stage, nodes)
            for graph, stages in staged.items()
            for stage, nodes in stages.items()
            if stage % 2
        ]
        failures: list[str] = getattr(provider, "failures", [])
        repays_a_call = getattr(provider, "repays_a_call", lambda nodes, work: True)
        for rank, (amount, graph, stage, nodes) in enumerate(sorted(candidates, key=lambda it: -it[0])):
            is_optional = len(nodes) < len(graph.nodes) and not self._takes_small_groups
            if amount < min_work:
                self._refuse(provider, nodes, f"its group's work, {amount}, is below min_work ({min_work})")
            elif is_optional and not repays_a_call(len(nodes), amount):
                self._refuse(provider, nodes, "its group is too small to repay a call")
            elif max_groups is not None and rank >= max_groups:
                self._refuse(
                    provider, nodes, f"its group is not among the {max_groups} with most work (max_groups)"
                )
            else:
                self.groups.append(Group(nodes, provider, f"group {len(self.groups)}", failures))
                staged[graph][stage] = [self.groups[-1].node]
        for graph, stages in staged.items():
            graph.nodes = [node for nodes in stages.values() for node in nodes]

    def _offer(self, provider: Provider, graph: Graph) -> set[Node]:
        """The nodes that it takes."""
        offered = []
        for node in graph.nodes:
            if node.subgraphs and not getattr(provider, "takes_subgraphs", False):
                self._refuse(provider, [node], "it runs subgraphs, whose nodes are offered instead")
            elif node.op != GROUP:
                offered.append(node)
        ask = getattr(provider, "supports_all", lambda nodes: map(provider.supports, nodes))
        claimed = set()
        for node, answer in zip(offered, ask(offered) if offered else ()):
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
        depth = _elements(node.inputs[1], slice(1, None))
    elif "MatMul" in node.op or "Gemm" in node.op:
        depth = _elements(node.inputs[0], slice(-1, None))
    weights = sum(value.constant.size for value in node.inputs if value and value.constant)
    return max(_elements(node.output) * depth, weights * (node.op != "Gather"))


def _elements(value: Value | None, axes: slice = slice(None)) -> int:
    shape = (None,) if value is None or value.shape is None else value.shape[axes]
    return prod(dim if isinstance(dim, int) else _NOMINAL_SIZE for dim in shape)
