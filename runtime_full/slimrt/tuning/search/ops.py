"""Op tuning: the quickest kernel and settings for each node and shape.

Every site tries a candidate in the same run of the model, so the cost does not grow with their number.
The best of each then races the default afresh: the best of many noisy times is always partly luck.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import median
from typing import TYPE_CHECKING, Any

from ..choices import DEFAULT
from .findings import Finding
from .racing import (
    FEWEST_ROUNDS,
    WORTHWHILE,
    Clock,
    is_settled,
    quickest,
    race,
    race_whole,
    saving,
    whole_ratios,
    wins,
)

if TYPE_CHECKING:
    from ..choices import Choice, Key, Table
    from .bench import Bench, Site
    from .racing import Lap, Rounds

_SMALLEST_GAIN = 0.001  # of the model's time: less is not worth a record


class Climb:
    """One site's search. It tries each change of one thing from the default, then from the best so far."""

    def __init__(self, site: Site, patience: int) -> None:
        self.site = site
        self._patience = patience
        # Times, as shares of the default's at that moment: a shared machine's speed comes and goes.
        self._ratios: dict[Choice, list[float]] = {}
        self._expanded: set[Choice] = set()
        self._seen: set[Choice] = set()

    @property
    def best(self) -> Choice:
        best = min(self._ratios, key=self.ratio, default=DEFAULT)
        return best if self.ratio(best) < WORTHWHILE else DEFAULT

    def ratio(self, choice: Choice) -> float:
        return median(self._ratios.get(choice) or [1.0])

    def next_choice(self) -> Choice | None:
        """The one that most needs another run, or None once the search is over."""
        while True:
            least = self.ratio(self.best)
            pending = [
                it for it, ratios in self._ratios.items() if len(ratios) < self._runs_due(ratios, least)
            ]
            if pending:
                return min(pending, key=lambda it: (len(self._ratios[it]), self.ratio(it)))
            # Another kernel may be a little slower only for want of its right settings.
            starts = [it for it in self._ratios if not it[1] and self.ratio(it) < 1.2 * least]
            starts = [it for it in (DEFAULT, self.best, *starts) if it not in self._expanded]
            if not starts:
                return None
            self._expanded.add(starts[0])
            self._ratios |= {it: [] for it in self._neighbours(starts[0]) if it not in self._seen}
            self._seen.update(self._ratios)

    def record(self, choice: Choice, ratio: float) -> None:
        """A choice that leads to the same calls as an earlier one only adds to that one's times."""
        calls = self.site.calls
        earlier = (it for it in (DEFAULT, *self._ratios) if it != choice and it in calls)
        if twin := next((it for it in earlier if calls[it] == calls.get(choice)), None):
            del self._ratios[choice]
        if twin != DEFAULT:
            self._ratios[twin or choice].append(ratio)

    def discard(self, choice: Choice) -> None:
        """With all that share its kernel, if that is not the default's."""
        for other in [*self._ratios]:
            if other == choice or (other[0] == choice[0] != self.site.default):
                del self._ratios[other]

    def _runs_due(self, ratios: Sequence[float], least: float) -> int:
        own = min(ratios, default=0)
        return 1 if own > 2.5 * least else 2 if own > 1.1 * least else self._patience

    def _neighbours(self, choice: Choice) -> Iterator[Choice]:
        kernel, settings = (self.site.default, ()) if choice == DEFAULT else choice
        if choice == DEFAULT:
            yield from ((other, ()) for other in self.site.others)
        for name, values in self.site.settings[choice].items():
            others = {key: value for key, value in settings if key != name}
            yield from ((kernel, tuple(sorted((others | {name: it}).items()))) for it in values[1:])


def tune_ops(bench: Bench, table: Table, inputs: Sequence[Any], clock: Clock) -> dict[Key, Finding]:
    """For the sites that `table` lacks. One that the time did not reach has no finding."""
    holder = bench.trial(table, inputs)
    holder()
    lap = holder()
    trial_seconds = lap.seconds * (2 + bench.warmups)
    patience = min(max(int(clock.left / trial_seconds / 40), 3), 7)
    climbs = {
        key: Climb(site, patience) for key, site in bench.sites.items() if key in lap.times.keys() - table
    }
    # The final race needs its fewest rounds, its warm-ups and a run or two to check the results.
    reserve = max(0.45 * clock.left, (2 * (FEWEST_ROUNDS + bench.warmups) + 5) * lap.seconds)
    finished = _screen(bench, table, inputs, climbs, holder, Clock(clock.left - reserve - trial_seconds))
    finalists = _right_finalists(bench, table, inputs, climbs, lap)
    savings = _confirm(bench, table, inputs, finalists, lap, clock) if finalists else {}
    if savings is None:
        savings, finished = {}, finished - finalists.keys()
    return {
        key: Finding(finalists[key] if key in savings else DEFAULT, climb.site.shapes, savings.get(key))
        for key, climb in climbs.items()
        if key in savings or key in finished
    }


def _screen(
    bench: Bench,
    table: Table,
    inputs: Sequence[Any],
    climbs: Mapping[Key, Climb],
    holder: Callable[[], Lap],
    clock: Clock,
) -> set[Key]:
    """Run the climbs side by side, and give the keys of those that came to their end."""
    open_climbs, before = dict(climbs), holder()
    while clock.left > 0:
        tried = {key: choice for key, climb in open_climbs.items() if (choice := climb.next_choice())}
        if not tried:
            return set(climbs)
        run = bench.trial(table | tried, inputs)
        times, after = quickest([run() for _ in range(1 + bench.warmups)]).times, holder()
        defaults, before = quickest([before, after]).times, after
        # A site may not come again, where random numbers decide shapes.
        open_climbs = {key: climbs[key] for key in tried if key in times and defaults.get(key)}
        for key, climb in open_climbs.items():
            climb.record(tried[key], times[key] / defaults[key])
    return climbs.keys() - open_climbs.keys()


def _right_finalists(
    bench: Bench, table: Table, inputs: Sequence[Any], climbs: Mapping[Key, Climb], lap: Lap
) -> Table:
    """Each site's best candidate that gives the right results. `lap` is one with the defaults."""
    finalists: Table = {}
    for _ in range(3):
        proposed = {
            key: climb.best
            for key, climb in climbs.items()
            if key not in finalists
            and (1 - climb.ratio(climb.best)) * lap.times[key] > _SMALLEST_GAIN * lap.seconds
        }
        proven = bench.proven(table | proposed, inputs, proposed) if proposed else []
        for key, choice in proposed.items():
            if key in proven:
                finalists[key] = choice
            else:
                climbs[key].discard(choice)
    return finalists


def _confirm(
    bench: Bench, table: Table, inputs: Sequence[Any], finalists: Table, lap: Lap, clock: Clock
) -> dict[Key, float] | None:
    """What each winner saves of its own time, or None if there was no time to tell."""

    def race_with(choices: Table, clock: Clock) -> Rounds:
        def is_over(rounds: Rounds) -> bool:
            is_clear = wins(whole_ratios(rounds)) or len(rounds) > 2 * FEWEST_ROUNDS
            return is_clear and all(is_settled(_site_ratios(key, rounds)) for key in choices)

        return race(holder, bench.trial(table | choices, inputs), clock, bench.warmups, is_over)

    holder = bench.trial(table, inputs)
    fewest_seconds = 2.2 * (FEWEST_ROUNDS + bench.warmups) * lap.seconds
    rounds = race_with(finalists, Clock(min(clock.left, max(clock.left / 2, fewest_seconds))))
    if len(rounds) < FEWEST_ROUNDS:
        return None
    savings = {key: saving(ratios) for key in finalists if wins(ratios := _site_ratios(key, rounds))}
    winners = {key: finalists[key] for key in savings}
    # Without the losers, the winners may get their inputs in another order in memory.
    if winners and winners != finalists and len(again := race_with(winners, clock)) >= FEWEST_ROUNDS:
        rounds = again
    if _reaches_the_whole(rounds, winners):
        return savings
    kept: Table = {}
    for kernel in dict.fromkeys(kernel for kernel, _ in winners.values()):
        choices = kept | {key: choice for key, choice in winners.items() if choice[0] == kernel}
        challenger = bench.trial(table | choices, inputs)
        if wins(race_whole(holder, challenger, clock, bench.warmups)):
            holder, kept = challenger, choices
    return {key: savings[key] for key in kept}


def _site_ratios(key: Key, rounds: Rounds) -> list[float]:
    return [new.times[key] / old.times[key] for old, new in rounds if old.times.get(key) and key in new.times]


def _reaches_the_whole(rounds: Rounds, winners: Table) -> bool:
    """Whether the model keeps half of what these sites gained. A result may lie badly for the next kernel."""
    gained = median(
        sum(old.times[key] - new.times[key] for key in winners) / old.seconds for old, new in rounds
    )
    return saving(whole_ratios(rounds)) >= gained / 2
