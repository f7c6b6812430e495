"""Applies rewrite rules to a model until none matches.

A rule maps a node to what replaces its outputs: a new node, a value, or a sequence of values.
It returns None for no match, and a helper that lacks a fact raises Declined; anything else is a bug.
New nodes may feed each other. A rule with a second parameter is given a dict there, in which to
remember nodes that came earlier in the same graph, and one with the keyword `evaluator` is given that.
The rewriter does the rest: it walks subgraphs,
infers dtypes and shapes, refuses a result that lacks an output in use or that this build cannot
run, and removes what a rewrite leaves unused.
"""

from __future__ import annotations

from functools import partial

from .. import components, itt, registry
from ..errors import Declined
from ..graph import Node, Owner, Value
from .shape_inference import infer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Container, Sequence
    from typing import Protocol, TypeAlias

    from ..graph import Constant, Graph

    Rule: TypeAlias = Callable[..., Node | Value | Sequence[Value] | None]

    class Evaluator(Protocol):
        """What computes on constants in this build. Each method may raise Declined."""

        def has_kernel(self, node: Node) -> bool:
            """Whether a pass may create the node. With numpy, each keeps a kernel to fall back on."""

        def run(self, node: Node) -> tuple[list[Constant], int]:
            """The outputs of a node with constant inputs, and the bytes that they do not share with those."""

        def scale_rows(self, weights: Constant, factors: Sequence[float]) -> Constant:
            """With a factor for each index of the first axis. A result that is not finite is declined."""

        def widen(self, halves: Constant) -> Constant:
            """From float16 to float32."""


def select_rules(level: str, disabled: Collection[str] = (), tuned: Collection[str] = ()) -> dict[str, Rule]:
    """This build's passes of one level, but for those whose names, ids or aliases are `disabled`.

    What a layout pass makes can be fused in turn, so that level takes in the extended one, and the `tuned`
    passes that a dispatch table turned on.
    """
    return {
        name: components.find(name)
        for name, (at, _, aliases) in registry.PASSES.items()
        if at == level or (level == "layout" and (at == "extended" or name in tuned))
        if {name, name.removeprefix("pass/"), *aliases}.isdisjoint(disabled)
    }


def optimise(
    graph: Graph,
    opsets: dict[str, int],
    rules: dict[str, Rule],
    evaluator: Evaluator,
    can_run: Callable[[Node], object] = bool,
) -> None:
    """Apply `rules` wherever the graph's owner `can_run` the result. With none, it still infers shapes."""
    rewriter = Rewriter(graph, opsets, rules, evaluator, can_run)
    changed = True
    while changed:
        # What rules proposed in vain may hold new weights, so it goes after each sweep.
        with Owner() as proposals:
            changed = rewriter.sweep(graph)
        if proposals.parts:
            proposals.give(graph.parts())


def _absorbs_outer_node(node: Node, created: list[Node], neighbours: Container[Node]) -> bool:
    """Merging a node of an outer graph into a loop's body would repeat its work on every trip."""
    read = {value for new in created for value in new.inputs}
    return (
        bool(created)
        and not node.subgraphs
        and any(
            value and value.producer and value.producer not in neighbours and value not in read
            for value in node.inputs
        )
    )


def _hoist(node: Node, values: Sequence[Value]) -> list[Node]:
    """Where a rule answers with the outputs of one of the node's subgraphs, take that subgraph's nodes."""
    hoisted: list[Node] = []
    for subgraph in node.subgraphs:
        if values is subgraph.outputs:
            hoisted, subgraph.nodes = subgraph.nodes, []
    return hoisted


class Rewriter:
    def __init__(
        self,
        graph: Graph,
        opsets: dict[str, int],
        rules: dict[str, Rule],
        evaluator: Evaluator,
        can_run: Callable[[Node], object],
    ) -> None:
        self._rules = rules
        self._rules_by_op: dict[str, list[str]] = {}
        self._opsets = opsets
        self._evaluator = evaluator
        self._can_run = can_run
        self._live = set(graph.walk())
        self._inferred: set[Node] = set()

    def sweep(self, graph: Graph) -> bool:
        """Offer each node to the rules, in running order, and say whether anything changed."""
        changed, pending = False, graph.nodes[::-1]
        kept: dict[Node, None] = {}
        rules = {name: self._with_arguments(rule) for name, rule in self._rules.items()}
        while pending:
            node = pending.pop()
            if node not in self._live:
                continue
            if node not in self._inferred:
                self._infer(node)
            for subgraph in node.subgraphs:  # they learn of their inputs from the node, and it from them
                changed |= self.sweep(subgraph)
                self._infer(node)
            created = self._rewrite(node, rules, kept)
            if created is None:
                kept[node] = None
            else:
                changed = True
                pending += reversed(created)
        graph.nodes = [node for node in kept if node in self._live]
        return changed

    def _with_arguments(self, rule: Rule) -> Rule:
        keywords: dict[str, object] = {"memory": {}} if rule.__code__.co_argcount > 1 else {}
        if rule.__code__.co_kwonlyargcount:
            keywords["evaluator"] = self._evaluator
        return partial(rule, **keywords) if keywords else rule

    def _infer(self, node: Node) -> None:
        self._inferred.add(node)
        for output in infer(node):
            self._inferred.difference_update(output.users)

    def _rewrite(self, node: Node, rules: dict[str, Rule], neighbours: Container[Node]) -> list[Node] | None:
        """Apply the first rule that matches, and return the nodes that it made."""
        if node.op not in self._rules_by_op:
            roots = {name: registry.PASSES[name][1] for name in rules}
            self._rules_by_op[node.op] = [name for name, ops in roots.items() if node.op in ops or not ops]
        for name in self._rules_by_op[node.op]:
            if itt.collector:
                start = itt.now()
            try:
                result = rules[name](node)
            except Declined:
                continue
            if result is None:
                continue
            if isinstance(result, Node):
                result = result.outputs
            values = [result] if isinstance(result, Value) else result
            if any(output.users for output in node.outputs[len(values) :]):
                continue
            created = self._new_nodes(values, node, {})
            for old, value in zip(node.outputs, values):
                if value.producer in created:  # a build may lack the rule that would infer these again
                    value.dtype, value.shape = old.dtype, old.shape
            if not _absorbs_outer_node(node, created, neighbours) and all(map(self._accepts, created)):
                hoisted = _hoist(node, values)
                self._replace(node, values, created)
                if itt.collector:
                    itt.count(name, start)
                return hoisted + created
        return None

    def _accepts(self, node: Node) -> bool:
        if not self._evaluator.has_kernel(node):
            return False
        self._infer(node)
        return bool(self._can_run(node))

    def _new_nodes(
        self, values: Sequence[Value | None], replaced: Node, found: dict[Node, None]
    ) -> list[Node]:
        """The nodes behind `values` that are not in the graph yet, gathered in `found` in running order."""
        for value in values:
            node = value.producer if value else None
            if node and node not in self._live and node not in found:
                self._new_nodes(node.inputs, replaced, found)
                if not node.opset:
                    same = node.domain == replaced.domain
                    node.opset = replaced.opset if same else self._opsets.get(node.domain, 1)
                found[node] = None
        return list(found)

    def _replace(self, node: Node, values: Sequence[Value], created: list[Node]) -> None:
        for new in created:
            new.name = new.name or node.name
            new.attach()
            self._live.add(new)
            for subgraph in new.subgraphs:  # whose nodes the rule may have given other inputs
                self._inferred.difference_update(subgraph.walk())
            self._opsets.setdefault(new.domain, new.opset)
            if itt.collector:
                itt.see(components.kernel_id(new.op, new.opset))
        for old, value in zip(node.outputs, values):
            self._inferred.difference_update(old.users)
            old.replace_with(value)
        self._remove(node)

    def _remove(self, root: Node) -> None:
        """Remove a node, and all that only it needed, at once: rules rely on counts of users."""
        pending = [root]
        while pending:
            node = pending.pop()
            if node not in self._live or node.is_used:
                continue
            self._live.remove(node)
            node.detach()
            released = node.inputs
            for subgraph in node.subgraphs:
                for output in subgraph.outputs:
                    output.users.pop(subgraph, None)
                released += subgraph.outputs
                pending += subgraph.nodes
            pending += [value.producer for value in released if value and value.producer]
            node.inputs = []  # frees weights now, and not when the load ends
