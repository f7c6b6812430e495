"""Puts a group's nodes in order, once: what is folded, what is fused, and where a new plan must start."""

from __future__ import annotations

from .formulas import Formula
from .loops import MOST_OPERANDS
from .matching import formula_operands, is_scalar, matches, variables_of
from .views import Unplannable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ...graph import Graph, Node, Value
    from .formulas import Operand, Term
    from .matching import Match

_MOST_FUSED = 24


class Step:
    """One call of a lowering while planning. `reads` are the inputs whose elements it needs by then."""

    __slots__ = ("folds", "function", "inputs", "outputs", "reads")

    def __init__(
        self,
        function: Callable[..., Any],
        inputs: Sequence[Value | None],
        outputs: Sequence[Value],
        reads: Sequence[Value] = (),
        folds: bool = False,
    ) -> None:
        self.function = function
        self.inputs = inputs
        self.outputs = outputs
        self.reads = reads
        self.folds = folds


def schedule(group: Graph, fuse: bool) -> list[list[Step]]:
    """The steps in stages. A stage ends where a computed value decides a shape."""
    chosen = _choose(group.nodes)
    steps = []
    for nodes in _clusters(chosen, fuse):
        node, match = nodes[-1], chosen[nodes[-1]]
        if match.kind == "formula":
            steps.append(_formula_step(nodes, chosen))
        else:
            wanted = [
                it for index, it in enumerate(node.outputs) if not index or _any_used(node.outputs[index:])
            ]
            inputs = [*node.inputs, *getattr(match.function, "captures", ())]
            steps.append(Step(match.use(), inputs, wanted, _read(node, match), match.kind == "folds"))
    return _staged(steps)


def _any_used(values: Sequence[Value]) -> bool:
    return any(value.users for value in values)


def _read(node: Node, match: Match) -> list[Value]:
    """The inputs whose elements the match needs while planning."""
    positions = match.reads
    own = [it for at, it in enumerate(node.inputs) if it and (at in positions or -1 in positions)]
    return [*own, *getattr(match.function, "reads", ())]


def _choose(nodes: list[Node]) -> dict[Node, Match]:
    """Fold the nodes that decide shapes, and those that nothing else can compute."""
    chosen = {}
    needed: set[Value] = set()
    for node in reversed(nodes):
        computed, folded, reason = matches(node)
        match = folded if folded and (not computed or needed.intersection(node.outputs)) else computed
        if not match:
            raise Unplannable(f"{node}: {reason}")
        chosen[node] = match
        needed.update(_read(node, match))
    return dict(reversed(chosen.items()))


def _clusters(chosen: dict[Node, Match], fuse: bool) -> list[list[Node]]:
    """The nodes in running order, with those that make one formula together."""
    cluster_of: dict[Any, list[Node]] = {}
    clusters = []
    for node in reversed(chosen):
        if fuse and chosen[node].kind == "formula":
            homes = [cluster_of.get(user) for user in node.output.users]
            home = homes[0] if homes and all(it is homes[0] for it in homes) else None
            if home and _can_join(node, home):
                home.insert(0, node)
                cluster_of[node] = home
                continue
            cluster_of[node] = [node]
        clusters.append(cluster_of.get(node, [node]))
    return clusters[::-1]


def _can_join(node: Node, cluster: list[Node]) -> bool:
    if len(cluster) >= _MOST_FUSED or len(_operands([node, *cluster])) >= MOST_OPERANDS - 1:
        return False
    # A value that is broadcast would be computed again for each copy.
    own, whole = node.output.shape, cluster[-1].output.shape
    return own is None or whole is None or _long_axes(own) >= _long_axes(whole)


def _long_axes(shape: Sequence[object]) -> int:
    return len(shape) - shape.count(1)


def _operands(nodes: list[Node]) -> list[Value]:
    return [*dict.fromkeys(it for node in nodes for it in variables_of(node) if it.producer not in nodes)]


def _formula_step(nodes: list[Node], chosen: dict[Node, Match]) -> Step:
    operands = _operands(nodes)

    def evaluate(*inputs: Term) -> Operand:
        terms = dict(zip(operands, inputs))
        for node in nodes:
            terms[node.output] = chosen[node].use()(*formula_operands(node, terms))
        return terms[nodes[-1].output]

    scalars = [it.constant for node in nodes for it in node.inputs if it and it.constant and is_scalar(it)]
    rank = max([len(it.shape) for it in scalars if nodes[-1].op != "Clip"], default=0)
    return Step(Formula(evaluate, len(operands), rank), operands, nodes[-1].outputs)


def _staged(steps: list[Step]) -> list[list[Step]]:
    """Each step in the earliest stage that it can have. A formula goes right after its last operand's step,
    so that it can become that one's epilogue."""
    # A step's place is its stage, its position, and how many formulas it is behind the step at that position.
    places: dict[Step, tuple[int, int, int]] = {}
    maker: dict[Value | None, Step] = {}
    for position, step in enumerate(steps):
        stage, anchor, behind = max(
            [places[maker[it]] for it in step.inputs if it in maker], default=(0, -1, 0)
        )
        late = [places[maker[it]][0] + 1 for it in step.reads if it in maker and not maker[it].folds]
        if isinstance(step.function, Formula) and anchor >= 0:
            places[step] = stage, anchor, behind + 1
        else:
            places[step] = max([stage, *late]), position, 0
        maker.update(dict.fromkeys(step.outputs, step))
    stages: dict[int, list[Step]] = {}
    for step in sorted(steps, key=places.__getitem__):
        stages.setdefault(places[step][0], []).append(step)
    return [*stages.values()]
