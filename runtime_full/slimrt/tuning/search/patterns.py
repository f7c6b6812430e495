"""Pattern tuning: large fusions on or off, by the time of the whole model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ... import registry
from ..choices import DEFAULT, PASSES
from ..keys import shapes_of
from .agreement import agrees
from .bench import Bench
from .findings import Finding
from .racing import race_whole, saving, wins

if TYPE_CHECKING:
    from ..choices import Choice, Table
    from ..loader import Loader
    from .racing import Clock

# The large fusions that are on by default, each with the op that shows that it was applied.
_DEFAULT_FUSIONS = {"pass/fuse_attention": "slimrt.Attention"}


class Benches:
    """The loads of one model, by their passes. Each holds its weights, so an idle switch keeps none."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self._loaded: dict[Choice, Bench] = {}
        self._idle: set[Choice] = set()

    def __getitem__(self, passes: Choice) -> Bench:
        return self._loaded.get(passes) or self.reload(passes)

    def reload(self, passes: Choice) -> Bench:
        self._loaded[passes] = Bench(self._loader, passes)
        return self._loaded[passes]

    def differ(self, passes: Choice, switched: Choice) -> bool:
        if switched not in self._idle and self[switched].ops == self[passes].ops:
            self._idle.add(switched)
            del self._loaded[switched]
        return switched not in self._idle


def tune_patterns(benches: Benches, table: Table, inputs: Sequence[Any], clock: Clock) -> Finding:
    """Tries each switch on top of those that have won."""

    def ratios_of(holder: Bench, challenger: Bench, clock: Clock) -> list[float]:
        return race_whole(holder.trial(table, inputs), challenger.trial(table, inputs), clock, holder.warmups)

    def outputs_of(bench: Bench) -> list[Any]:
        bench.trial(table, inputs)()
        return bench.outputs

    best, share_left = DEFAULT, 1.0
    switches = [(name, 1) for name, (level, *_) in registry.PASSES.items() if level == "tuned"]
    switches += [(name, 0) for name, op in _DEFAULT_FUSIONS.items() if op in benches[DEFAULT].ops]
    for index, switch in enumerate(switches if benches[DEFAULT].can_fuse else ()):
        passes = PASSES, tuple(sorted([*best[1], switch]))
        if (
            clock.left > 0
            and benches.differ(best, passes)
            and agrees(outputs_of(benches[passes]), outputs_of(benches[DEFAULT]))
            and wins(ratios_of(benches[best], benches[passes], clock.share(1 / (len(switches) - index))))
            # Where its weights happen to lie makes one load a few percent quicker than the next.
            and wins(ratios := ratios_of(benches.reload(best), benches.reload(passes), clock))
        ):
            best, share_left = passes, share_left * (1 - saving(ratios))
    return Finding(best, shapes_of(inputs), None if best == DEFAULT else 1 - share_left)
