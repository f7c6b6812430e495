"""What `slimrt tune` runs: a model's feeds within one budget, then the times before and after."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ...options import SessionOptions
from ...pipeline import load_with
from ...providers.choosing import choose_providers
from ...session import InferenceSession
from ..choices import DEFAULT
from ..keys import shapes_of
from ..loader import Loader
from ..table_file import add_records, read_records
from .racing import FEWEST_ROUNDS, Clock, Lap, interval, race, whole_ratios
from .tuner import Tuner

if TYPE_CHECKING:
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


def tune(
    model: str,
    feeds: Sequence[Feed],
    path: str,
    options: SessionOptions,
    providers: Sequence[Any] | None = None,
    report: Callable[[int, str], None] = lambda feed, activity: None,
) -> Outcome:
    """Measure afresh, whatever the table at `path` holds, and merge the results into it.

    `options.tuning_seconds` is for all the feeds. `report` hears of each step, with the feed's index.
    """
    clock = Clock(options.tuning_seconds)
    read_records(path)  # a damaged table is better refused now than after the wait
    load = partial(load_with, model, choose_providers(providers, None, False), (), lambda: False)
    loader, index = Loader(model, load, options), 0
    tuner = Tuner(loader, {}, lambda activity: report(index, activity))
    bench = tuner.benches[DEFAULT]
    by_shapes = {shapes_of(inputs): (at, inputs) for at, inputs in enumerate(map(bench.inputs_for, feeds))}
    laps = [bench.trial({}, inputs)().seconds for _, inputs in by_shapes.values()]
    searching = clock.share(1 - _COMPARING)
    records: Records = {}
    # The quick feeds go first, as they often leave time over.
    waiting = sorted(zip(laps, by_shapes.values()), key=lambda it: -it[0])
    while waiting:
        total = sum(seconds**0.5 for seconds, _ in waiting)
        seconds, (index, inputs) = waiting.pop()
        records |= tuner.tune(inputs, searching.share(seconds**0.5 / total))
    add_records(path, records)
    unfinished = tuner.unfinished
    del tuner, bench
    before, after = (_session(model, loader.options, providers, it) for it in (os.devnull, path))
    comparisons = []
    for index, feed in enumerate(feeds):
        report(index, "before and after")
        comparisons.append(compare(before, after, feed, clock.share(1 / (len(feeds) - index))))
    return Outcome(records, comparisons, unfinished)


def _session(
    model: str, options: SessionOptions, providers: Sequence[Any] | None, table: str
) -> InferenceSession:
    options.dispatch_table_file_root, options.enable_op_tuning = table, False
    return InferenceSession(model, options, providers)


def compare(before: InferenceSession, after: InferenceSession, feed: Feed, clock: Clock) -> Comparison:
    """At least one round, whatever the clock says."""

    def timed(session: InferenceSession) -> Lap:
        start = perf_counter()
        session.run(None, feed)
        return Lap(perf_counter() - start)

    runs = partial(timed, before), partial(timed, after)
    for run in runs:
        run()
    rounds = race(*runs, clock, 0, lambda it: len(it) > 3 * FEWEST_ROUNDS) or [(runs[0](), runs[1]())]
    ratios = whole_ratios(rounds)
    old, new = (median(lap.seconds for lap in laps) for laps in zip(*rounds))
    return Comparison(old, new, median(ratios), interval(ratios) if len(ratios) >= FEWEST_ROUNDS else None)
