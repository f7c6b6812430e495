"""What `slimrt tune` runs: a model's feeds within one budget, then the times before and after."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ...engine.options import RunOptions
from ..dispatch import load_tuned
from ..table import DEFAULT, shapes_of
from ..table_file import add_records, read_records
from .measurement import MIN_ROUNDS, Budget, Timing, interval, race, whole_ratios
from .tuner import Tuner

if TYPE_CHECKING:
    from ..dispatch import Reloader
    from ..table_file import Records

Feed = Mapping[str, Any]
_COMPARING = 0.12  # of the budget


@dataclass(frozen=True)
class Comparison:
    """Medians without the table and with it. `bounds` are on the ratio, where there were runs enough."""

    before_seconds: float
    after_seconds: float
    ratio: float
    bounds: tuple[float, float] | None


@dataclass(frozen=True)
class Outcome:
    records: Records
    comparisons: list[Comparison]
    unfinished: int


def tune_offline(
    reloader: Reloader, feeds: Sequence[Feed], path: str, report: Callable[[int, str], None]
) -> Outcome:
    """Measure afresh, whatever the table at `path` holds, and merge the results into it.

    `options.tuning_seconds` is for all the feeds. `report` hears of each step, with the feed's index.
    """
    options = reloader.options
    budget = Budget(options.tuning_seconds)
    read_records(path)  # a damaged table is better refused now than after the wait
    index = 0
    tuner = Tuner(reloader, {}, lambda activity: report(index, activity))
    model = tuner.models[DEFAULT]
    by_shapes = {
        shapes_of(inputs): (position, inputs) for position, inputs in enumerate(map(model.inputs_for, feeds))
    }
    timings = [model.trial({}, inputs)().seconds for _, inputs in by_shapes.values()]
    searching = budget.share(1 - _COMPARING)
    # The quick feeds go first, as they often leave time over.
    waiting = sorted(zip(timings, by_shapes.values()), key=lambda entry: -entry[0])
    while waiting:
        total = sum(seconds**0.5 for seconds, _ in waiting)
        seconds, (index, inputs) = waiting.pop()
        tuner.tune(inputs, searching.share(seconds**0.5 / total))
    records, unfinished = tuner.records, tuner.unfinished
    add_records(path, records)
    fed = [*map(model.inputs_for, feeds)]
    del tuner, model
    options.dispatch_table_file_root, options.enable_op_tuning = path, False
    programs = reloader.load()[2], load_tuned(reloader)[2]
    comparisons = []
    for index, inputs in enumerate(fed):
        report(index, "before and after")
        before, after = (partial(program.run, inputs, RunOptions()) for program in programs)
        comparisons.append(compare(before, after, budget.share(1 / (len(feeds) - index))))
    return Outcome(records, comparisons, unfinished)


def compare(before: Callable[[], object], after: Callable[[], object], budget: Budget) -> Comparison:
    """At least one round, whatever the budget."""

    def timed(run: Callable[[], object]) -> Timing:
        start = perf_counter()
        run()
        return Timing(perf_counter() - start)

    runs = partial(timed, before), partial(timed, after)
    for run in runs:
        run()
    rounds = race(*runs, budget, 0, lambda rounds: len(rounds) > 3 * MIN_ROUNDS) or [(runs[0](), runs[1]())]
    ratios = whole_ratios(rounds)
    old, new = (median(timing.seconds for timing in timings) for timings in zip(*rounds))
    return Comparison(old, new, median(ratios), interval(ratios) if len(ratios) >= MIN_ROUNDS else None)
