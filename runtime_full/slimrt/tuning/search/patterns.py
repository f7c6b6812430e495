"""Pattern tuning: large fusions on or off, by the time of the whole model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ... import registry
from ..choices import DEFAULT, PASSES
from ..keys import shapes_of
from .agreement import agrees
from .findings import Finding
from .racing import race_whole, saving, wins

if TYPE_CHECKING:
    from ..choices import Choice, Table
    from .bench import Bench
    from .racing import Clock

# The large fusions that are on by default, each with the op that shows that it was applied.
_DEFAULT_FUSIONS = {"pass/fuse_attention": "slimrt.Attention"}


def tune_patterns(
    bench_for: Callable[[Choice], Bench | None], table: Table, inputs: Sequence[Any], clock: Clock
) -> Finding:
    """Tries each switch on top of those that have won. `bench_for` gives None if passes change nothing."""
    best, share_left = DEFAULT, 1.0
    bench = bench_for(DEFAULT)
    assert bench
    holder = bench.trial(table, inputs)
    holder()
    expected = bench.outputs
    switches = [(name, 1) for name, (level, *_) in registry.PASSES.items() if level == "tuned"]
    switches += [(name, 0) for name, op in _DEFAULT_FUSIONS.items() if op in bench.ops]
    for index, switch in enumerate(switches):
        passes = PASSES, tuple(sorted([*best[1], switch]))
        if clock.left <= 0 or not (other := bench_for(passes)) or other.ops == bench.ops:
            continue
        challenger = other.trial(table, inputs)
        challenger()
        if agrees(other.outputs, expected):
            own_clock = clock.share(min(1, 1.5 / (len(switches) - index)))
            if wins(ratios := race_whole(holder, challenger, own_clock, bench.warmups)):
                best, bench, holder = passes, other, challenger
                share_left *= 1 - saving(ratios)
    return Finding(best, shapes_of(inputs), None if best == DEFAULT else 1 - share_left)
