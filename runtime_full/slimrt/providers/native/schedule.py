"""Puts a group's nodes in order, once: what is folded, what is fused, and where a new plan must start."""

from __future__ import annotations

from ...errors import Declined
from .calls.abi import MAX_OPERANDS
from .calls.formulas import Formula
from .match import formula_operands, is_scalar, matches, variables_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ...graph import Graph, Node, Value
    from .calls.formulas import Operand, Term
    from .match import Match

_MAX_FUSED = 24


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
                output
                for index, output in enumerate(node.outputs)
                if not index or _any_used(node.outputs[index:])
            ]
            inputs = [*node.inputs, *getattr(match.function, "captures", ())]
            step = Step(match.use(), inputs, wanted, _read(node, match), match.kind == "folds")
            steps += step.function.steps(step) if hasattr(step.function, "steps") else [step]
    return _staged(steps)


def _any_used(values: Sequence[Value]) -> bool:
    return any(value.users for value in values)


def _read(node: Node, match: Match) -> list[Value]:
    """The inputs whose elements the match needs while planning."""
    positions = match.reads
    own = [value for at, value in enumerate(node.inputs) if value and (at in positions or -1 in positions)]
    return [*own, *getattr(match.function, "reads", ())]


def _choose(nodes: list[Node]) -> dict[Node, Match]:
    """Fold the nodes that decide shapes, and those that nothing else can compute."""
    chosen = {}
    needed: set[Value] = set()
    for node in reversed(nodes):
        computed, folded, reason = matches(node)
        match = folded if folded and (not computed or needed.intersection(node.outputs)) else computed
        if not match:
            raise Declined(f"{node}: {reason}")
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
            home = homes[0] if homes and all(other is homes[0] for other in homes) else None
            if home and _can_join(node, home):
                home.insert(0, node)
                cluster_of[node] = home
                continue
            cluster_of[node] = [node]
        clusters.append(cluster_of.get(node, [node]))
    return clusters[::-1]


def _can_join(node: Node, cluster: list[Node]) -> bool:
    if len(cluster) >= _MAX_FUSED or len(_operands([node, *cluster])) >= MAX_OPERANDS - 1:
        return False
    # A value that is broadcast would be computed again for each copy.
    own, whole = node.output.shape, cluster[-1].output.shape
    return own is None or whole is None or _long_axes(own) >= _long_axes(whole)


def _long_axes(shape: Sequence[object]) -> int:
    return len(shape) - shape.count(1)


def _operands(nodes: list[Node]) -> list[Value]:
    return [
        *dict.fromkeys(value for node in nodes for value in variables_of(node) if value.producer not in nodes)
    ]


def _formula_step(nodes: list[Node], chosen: dict[Node, Match]) -> Step:
    operands = _operands(nodes)

    def evaluate(*inputs: Term) -> Operand:
        terms = dict(zip(operands, inputs))
        for node in nodes:
            terms[node.output] = chosen[node].use()(*formula_operands(node, terms))
        return terms[nodes[-1].output]

    rank = max(map(_rank_of_scalars, nodes))
    return Step(Formula(evaluate, len(operands), rank), operands, nodes[-1].outputs)


def _rank_of_scalars(node: Node) -> int:
    """A constant of one element becomes a float, but its axes still broadcast. Those of a bound do not."""
    inputs = node.inputs[:1] if node.op == "Clip" else node.inputs
    scalars = [value.constant for value in inputs if value and value.constant and is_scalar(value)]
    return max([len(scalar.shape) for scalar in scalars], default=0)


def _staged(steps: list[Step]) -> list[list[Step]]:
    """Each step in the earliest stage that it can have. A formula goes right after its last operand's step,
    so that it can become that one's epilogue."""
    # A step's place is its stage, its position, and how many formulas it is behind the step at that position.
    places: dict[Step, tuple[int, int, int]] = {}
    maker: dict[Value | None, Step] = {}
    for position, step in enumerate(steps):
        stage, anchor, behind = max(
            [places[maker[value]] for value in step.inputs if value in maker], default=(0, -1, 0)
        )
        late = [
            places[maker[value]][0] + 1 for value in step.reads if value in maker and not maker[value].folds
        ]
        if isinstance(step.function, Formula) and anchor >= 0:
            places[step] = stage, anchor, behind + 1
        else:
            places[step] = max([stage, *late]), position, 0
        maker.update(dict.fromkeys(step.outputs, step))
    stages: dict[int, list[Step]] = {}
    for step in sorted(steps, key=places.__getitem__):
        stages.setdefault(places[step][0], []).append(step)
    return [*stages.values()]
