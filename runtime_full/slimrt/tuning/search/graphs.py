"""Graph tuning: dense, sparse or mixed 8-bit products.

A sparse product transposes its activations and its sums, and its own time has both. Those times propose
the mixes. The time of the whole model decides, as it also has all that a switch costs the other nodes.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ..choices import DENSE, MIXED, NODES, SPARSE
from .findings import Finding
from .racing import FEWEST_ROUNDS, quickest, race_whole, saving, wins

if TYPE_CHECKING:
    from ..choices import Choice, Key, Table
    from .bench import Bench, SparseStage
    from .racing import Clock

# The sparse products: each one's stage, and its position there.
Mix: TypeAlias = "frozenset[tuple[Key, int]]"

_SHARES = (1.0, 0.75)  # of its dense time, that a sparse product may take and stay in a mix
_PROFILED_RUNS = 4


def tune_graph(bench: Bench, table: Table, inputs: Sequence[Any], clock: Clock) -> dict[Key, Finding]:
    ran = bench.trial(table, inputs)().times
    stages = {key: stage for key, stage in bench.stages.items() if key in ran and key not in table}
    everything = frozenset((key, position) for key, stage in stages.items() for position in stage.products)
    if not everything:
        return {key: _finding(key, stage, everything, 0) for key, stage in stages.items()}

    def table_of(mix: Mix) -> Table:
        return table | {key: _choice(key, stage, mix) for key, stage in stages.items()}

    def profile(mix: Mix) -> dict[object, float]:
        run = bench.trial(table_of(mix), inputs)
        return quickest([run() for _ in range(_PROFILED_RUNS)]).times

    right = bench.proven(table_of(everything), inputs, {key for key, _ in everything})
    proposals = [frozenset(it for it in everything if it[0] in right)]
    dense = profile(frozenset())
    for share in _SHARES:
        if proposals[-1] and clock.left > 0:
            times = profile(proposals[-1])
            proposals.append(frozenset(it for it in proposals[-1] if times[it] < share * dense[it]))

    best: Mix = frozenset()
    share_left, is_measured = 1.0, not right
    contenders = [*dict.fromkeys(filter(None, proposals))]
    for index, mix in enumerate(contenders):
        holder, challenger = bench.trial(table_of(best), inputs), bench.trial(table_of(mix), inputs)
        own_clock = clock.share(1 if index == len(contenders) - 1 else 0.7)
        ratios = race_whole(holder, challenger, own_clock, bench.warmups)
        is_measured |= len(ratios) >= FEWEST_ROUNDS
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
