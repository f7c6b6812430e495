"""Pattern tuning: large fusions on or off, by the time of the whole model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ... import registry
from ..table import DEFAULT, PASSES, shapes_of
from .agreement import agrees
from .findings import Finding
from .measurement import race_whole, saving, wins
from .timed_model import TimedModel

if TYPE_CHECKING:
    from ..dispatch import Reloader
    from ..table import Choice, Table
    from .measurement import Budget

# The large fusions that are on by default, each with the op that shows that it was applied.
_DEFAULT_FUSIONS = {"pass/fuse_attention": "slimrt.Attention"}


class TimedModels:
    """The loads of one model, by their passes. Each holds its weights, so an idle switch keeps none."""

    def __init__(self, reloader: Reloader) -> None:
        self._reloader = reloader
        self._loaded: dict[Choice, TimedModel] = {}
        self._idle: set[Choice] = set()

    def __getitem__(self, passes: Choice) -> TimedModel:
        return self._loaded.get(passes) or self.reload(passes)

    def reload(self, passes: Choice) -> TimedModel:
        self._loaded[passes] = TimedModel(self._reloader, passes)
        return self._loaded[passes]

    def differ(self, passes: Choice, switched: Choice) -> bool:
        if switched not in self._idle and self[switched].ops == self[passes].ops:
            self._idle.add(switched)
            del self._loaded[switched]
        return switched not in self._idle


def tune_patterns(models: TimedModels, table: Table, inputs: Sequence[Any], budget: Budget) -> Finding:
    """Tries each switch on top of those that have won."""

    def ratios_of(baseline: TimedModel, candidate: TimedModel, budget: Budget) -> list[float]:
        return race_whole(
            baseline.trial(table, inputs), candidate.trial(table, inputs), budget, baseline.warmups
        )

    def outputs_of(model: TimedModel) -> list[Any]:
        model.trial(table, inputs)()
        return model.outputs

    best, share_left = DEFAULT, 1.0
    switches = [(name, 1) for name, (level, *_) in registry.PASSES.items() if level == "tuned"]
    switches += [(name, 0) for name, op in _DEFAULT_FUSIONS.items() if op in models[DEFAULT].ops]
    for index, switch in enumerate(switches if models[DEFAULT].can_fuse else ()):
        passes = PASSES, tuple(sorted([*best[1], switch]))
        if (
            budget.left > 0
            and models.differ(best, passes)
            and agrees(outputs_of(models[passes]), outputs_of(models[DEFAULT]))
            and wins(ratios_of(models[best], models[passes], budget.share(1 / (len(switches) - index))))
            # Where its weights happen to lie makes one load a few percent quicker than the next.
            and wins(ratios := ratios_of(models.reload(best), models.reload(passes), budget))
        ):
            best, share_left = passes, share_left * (1 - saving(ratios))
    return Finding(best, shapes_of(inputs), None if best == DEFAULT else 1 - share_left)
