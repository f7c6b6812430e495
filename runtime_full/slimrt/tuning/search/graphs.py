"""Graph tuning: dense, sparse or mixed 8-bit products.

A sparse product transposes its activations and its sums, and its own time has both. Those times propose
the mixes. The time of the whole model decides, as it also has all that a switch costs the other nodes.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ..table import DENSE, MIXED, NODES, SPARSE
from .findings import Finding
from .measurement import MIN_ROUNDS, fastest, race_whole, saving, wins

if TYPE_CHECKING:
    from ..table import Choice, Key, Table
    from .measurement import Budget
    from .timed_model import SparseStage, TimedModel

# The sparse products: each one's stage, and its position there.
Mix: TypeAlias = "frozenset[tuple[Key, int]]"

_SHARES = (1.0, 0.75)  # of its dense time, that a sparse product may take and stay in a mix
_PROFILED_RUNS = 4


def tune_graph(model: TimedModel, table: Table, inputs: Sequence[Any], budget: Budget) -> dict[Key, Finding]:
    ran = model.trial(table, inputs)().times
    stages = {key: stage for key, stage in model.stages.items() if key in ran and key not in table}
    everything = frozenset((key, position) for key, stage in stages.items() for position in stage.products)
    if not everything:
        return {key: _finding(key, stage, everything, 0) for key, stage in stages.items()}

    def table_of(mix: Mix) -> Table:
        return table | {key: _choice(key, stage, mix) for key, stage in stages.items()}

    def profile(mix: Mix) -> dict[object, float]:
        run = model.trial(table_of(mix), inputs)
        return fastest([run() for _ in range(_PROFILED_RUNS)]).times

    right = model.proven(table_of(everything), inputs, {key for key, _ in everything})
    proposals = [frozenset(product for product in everything if product[0] in right)]
    dense = profile(frozenset())
    for share in _SHARES:
        if proposals[-1] and budget.left > 0:
            times = profile(proposals[-1])
            proposals.append(
                frozenset(product for product in proposals[-1] if times[product] < share * dense[product])
            )

    best: Mix = frozenset()
    share_left, is_measured = 1.0, not right
    contenders = [*dict.fromkeys(filter(None, proposals))]
    for index, mix in enumerate(contenders):
        baseline, candidate = model.trial(table_of(best), inputs), model.trial(table_of(mix), inputs)
        own_budget = budget.share(1 if index == len(contenders) - 1 else 0.7)
        ratios = race_whole(baseline, candidate, own_budget, model.warmups)
        is_measured |= len(ratios) >= MIN_ROUNDS
        if wins(ratios):
            best, share_left = mix, share_left * (1 - saving(ratios))
    if not is_measured:
        return {}
    return {key: _finding(key, stage, best, 1 - share_left) for key, stage in stages.items()}


def _own_products(key: Key, stage: SparseStage, mix: Mix) -> Mapping[int, str]:
    return {position: component for position, component in stage.products.items() if (key, position) in mix}


def _choice(key: Key, stage: SparseStage, mix: Mix) -> Choice:
    own = _own_products(key, stage, mix)
    if not own:
        return DENSE, ()
    return SPARSE if len(own) == stage.count else MIXED, ((NODES, sum(1 << position for position in own)),)


def _finding(key: Key, stage: SparseStage, mix: Mix, saved: float) -> Finding:
    needs = sorted(set(_own_products(key, stage, mix).values()))
    return Finding(_choice(key, stage, mix), stage.shapes, saved if needs else None, needs)
