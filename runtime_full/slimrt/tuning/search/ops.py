"""Op tuning: the fastest kernel and settings for each node and shape.

Every space tries a candidate in the same run of the model, so the cost does not grow with their number.
The best of each then races the default afresh: the best of many noisy times is always partly luck.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import median
from typing import TYPE_CHECKING, Any

from ..table import DEFAULT
from .findings import Finding
from .measurement import (
    MIN_ROUNDS,
    WINNING_RATIO,
    Budget,
    fastest,
    is_settled,
    race,
    race_whole,
    saving,
    whole_ratios,
    wins,
)

if TYPE_CHECKING:
    from ..table import Choice, Key, Table
    from .measurement import Rounds, Timing
    from .timed_model import SearchSpace, TimedModel

_MIN_GAIN = 0.001  # of the model's time: less is not worth a record


class HillClimb:
    """One space's search. It tries each change of one thing from the default, then from the best so far."""

    def __init__(self, space: SearchSpace, patience: int) -> None:
        self.space = space
        self._patience = patience
        # Times, as shares of the default's at that moment: a shared machine's speed comes and goes.
        self._ratios: dict[Choice, list[float]] = {}
        self._expanded: set[Choice] = set()
        self._seen: set[Choice] = set()

    @property
    def best(self) -> Choice:
        best = min(self._ratios, key=self.ratio, default=DEFAULT)
        return best if self.ratio(best) < WINNING_RATIO else DEFAULT

    def ratio(self, choice: Choice) -> float:
        return median(self._ratios.get(choice) or [1.0])

    def next_choice(self) -> Choice | None:
        """The one that most needs another run, or None once the search is over."""
        while True:
            best_ratio = self.ratio(self.best)
            pending = [
                choice
                for choice, ratios in self._ratios.items()
                if len(ratios) < self._runs_due(ratios, best_ratio)
            ]
            if pending:
                return min(pending, key=lambda choice: (len(self._ratios[choice]), self.ratio(choice)))
            # Another kernel may be a little slower only for want of its right settings.
            starts = [
                choice for choice in self._ratios if not choice[1] and self.ratio(choice) < 1.2 * best_ratio
            ]
            starts = [choice for choice in (DEFAULT, self.best, *starts) if choice not in self._expanded]
            if not starts:
                return None
            self._expanded.add(starts[0])
            self._ratios |= {choice: [] for choice in self._neighbours(starts[0]) if choice not in self._seen}
            self._seen.update(self._ratios)

    def record(self, choice: Choice, ratio: float) -> None:
        """A choice that leads to the same calls as an earlier one only adds to that one's times."""
        calls = self.space.calls
        earlier = (other for other in (DEFAULT, *self._ratios) if other != choice and other in calls)
        if twin := next((other for other in earlier if calls[other] == calls.get(choice)), None):
            del self._ratios[choice]
        if twin != DEFAULT:
            self._ratios[twin or choice].append(ratio)

    def discard(self, choice: Choice) -> None:
        """With all that share its kernel, if that is not the default's."""
        for other in [*self._ratios]:
            if other == choice or (other[0] == choice[0] != self.space.default):
                del self._ratios[other]

    def _runs_due(self, ratios: Sequence[float], best_ratio: float) -> int:
        own = min(ratios, default=0)
        return 1 if own > 2.5 * best_ratio else 2 if own > 1.1 * best_ratio else self._patience

    def _neighbours(self, choice: Choice) -> Iterator[Choice]:
        kernel, settings = (self.space.default, ()) if choice == DEFAULT else choice
        if choice == DEFAULT:
            yield from ((other, ()) for other in self.space.others)
        for name, values in self.space.settings[choice].items():
            others = {key: value for key, value in settings if key != name}
            yield from ((kernel, tuple(sorted((others | {name: value}).items()))) for value in values[1:])


def tune_ops(model: TimedModel, table: Table, inputs: Sequence[Any], budget: Budget) -> dict[Key, Finding]:
    """For the spaces that `table` lacks. One that the time did not reach has no finding."""
    baseline = model.trial(table, inputs)
    baseline()
    timing = baseline()
    trial_seconds = timing.seconds * (2 + model.warmups)
    patience = min(max(int(budget.left / trial_seconds / 40), 3), 7)
    climbs = {
        key: HillClimb(space, patience)
        for key, space in model.spaces.items()
        if key in timing.times.keys() - table
    }
    # The final race needs its fewest rounds, its warm-ups and a run or two to check the results.
    reserve = max(0.45 * budget.left, (2 * (MIN_ROUNDS + model.warmups) + 5) * timing.seconds)
    finished = _screen(model, table, inputs, climbs, baseline, Budget(budget.left - reserve - trial_seconds))
    finalists = _right_finalists(model, table, inputs, climbs, timing)
    savings = _confirm(model, table, inputs, finalists, timing, budget) if finalists else {}
    if savings is None:
        savings, finished = {}, finished - finalists.keys()
    return {
        key: Finding(finalists[key] if key in savings else DEFAULT, climb.space.shapes, savings.get(key))
        for key, climb in climbs.items()
        if key in savings or key in finished
    }


def _screen(
    model: TimedModel,
    table: Table,
    inputs: Sequence[Any],
    climbs: Mapping[Key, HillClimb],
    baseline: Callable[[], Timing],
    budget: Budget,
) -> set[Key]:
    """Run the climbs side by side, and give the keys of those that came to their end."""
    open_climbs, before = dict(climbs), baseline()
    while budget.left > 0:
        tried = {key: choice for key, climb in open_climbs.items() if (choice := climb.next_choice())}
        if not tried:
            return set(climbs)
        run = model.trial(table | tried, inputs)
        times, after = fastest([run() for _ in range(1 + model.warmups)]).times, baseline()
        defaults, before = fastest([before, after]).times, after
        # A space may not come again, where random numbers decide shapes.
        open_climbs = {key: climbs[key] for key in tried if key in times and defaults.get(key)}
        for key, climb in open_climbs.items():
            climb.record(tried[key], times[key] / defaults[key])
    return climbs.keys() - open_climbs.keys()


def _right_finalists(
    model: TimedModel, table: Table, inputs: Sequence[Any], climbs: Mapping[Key, HillClimb], timing: Timing
) -> Table:
    """Each space's best candidate that gives the right results. `timing` is one with the defaults."""
    finalists: Table = {}
    for _ in range(3):
        proposed = {
            key: climb.best
            for key, climb in climbs.items()
            if key not in finalists
            and (1 - climb.ratio(climb.best)) * timing.times[key] > _MIN_GAIN * timing.seconds
        }
        proven = model.proven(table | proposed, inputs, proposed) if proposed else []
        for key, choice in proposed.items():
            if key in proven:
                finalists[key] = choice
            else:
                climbs[key].discard(choice)
    return finalists


def _confirm(
    model: TimedModel, table: Table, inputs: Sequence[Any], finalists: Table, timing: Timing, budget: Budget
) -> dict[Key, float] | None:
    """What each winner saves of its own time, or None if there was no time to tell."""

    def race_with(choices: Table, budget: Budget) -> Rounds:
        def is_over(rounds: Rounds) -> bool:
            is_clear = wins(whole_ratios(rounds)) or len(rounds) > 2 * MIN_ROUNDS
            return is_clear and all(is_settled(_space_ratios(key, rounds)) for key in choices)

        return race(baseline, model.trial(table | choices, inputs), budget, model.warmups, is_over)

    baseline = model.trial(table, inputs)
    min_seconds = 2.2 * (MIN_ROUNDS + model.warmups) * timing.seconds
    rounds = race_with(finalists, Budget(min(budget.left, max(budget.left / 2, min_seconds))))
    if len(rounds) < MIN_ROUNDS:
        return None
    savings = {key: saving(ratios) for key in finalists if wins(ratios := _space_ratios(key, rounds))}
    winners = {key: finalists[key] for key in savings}
    # Without the losers, the winners may get their inputs in another order in memory.
    if winners and winners != finalists and len(again := race_with(winners, budget)) >= MIN_ROUNDS:
        rounds = again
    if _reaches_the_whole(rounds, winners):
        return savings
    kept: Table = {}
    for kernel in dict.fromkeys(kernel for kernel, _ in winners.values()):
        choices = kept | {key: choice for key, choice in winners.items() if choice[0] == kernel}
        candidate = model.trial(table | choices, inputs)
        if wins(race_whole(baseline, candidate, budget, model.warmups)):
            baseline, kept = candidate, choices
    return {key: savings[key] for key in kept}


def _space_ratios(key: Key, rounds: Rounds) -> list[float]:
    return [new.times[key] / old.times[key] for old, new in rounds if old.times.get(key) and key in new.times]


def _reaches_the_whole(rounds: Rounds, winners: Table) -> bool:
    """Whether the model keeps half of what the winners gained. A result may lie badly for the next kernel."""
    gained = median(
        sum(old.times[key] - new.times[key] for key in winners) / old.seconds for old, new in rounds
    )
    return saving(whole_ratios(rounds)) >= gained / 2
