"""Tells whether one way of running is faster than another, on a machine that is never quiet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import median
from time import perf_counter
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from ..table import Key

    Rounds: TypeAlias = Sequence[tuple["Timing", "Timing"]]  # the baseline's timing and the candidate's

MIN_ROUNDS, MAX_ROUNDS = 7, 41
_MAX_REPEATS = 4
WINNING_RATIO = 0.98  # a smaller gain would not outlast the next change in the machine's load


class Budget:
    """A share of the time budget."""

    def __init__(self, seconds: float) -> None:
        self._end = perf_counter() + seconds

    @property
    def left(self) -> float:
        return self._end - perf_counter()

    def share(self, fraction: float) -> Budget:
        """What that one leaves unused stays on this one."""
        return Budget(self.left * fraction)


@dataclass
class Timing:
    """One run. `times` are by a space's or a stage's key, or by the latter and a product's position."""

    seconds: float = 0.0
    times: dict[object, float] = field(default_factory=lambda: defaultdict(float))
    # For each key that was checked, whether all its nodes gave the general kernel's results.
    verdicts: dict[Key, bool] = field(default_factory=dict)

    def record_verdict(self, key: Key, is_right: bool) -> None:
        self.verdicts[key] = is_right and self.verdicts.get(key, True)


def fastest(timings: Sequence[Timing]) -> Timing:
    """The minimum of each time: noise only ever adds."""
    best = Timing(min(timing.seconds for timing in timings))
    for timing in timings:
        for key, seconds in timing.times.items():
            best.times[key] = min(seconds, best.times.get(key, seconds))
    return best


def interval(ratios: Sequence[float]) -> tuple[float, float]:
    """Bounds on their true median, each right 99 times in 100 whatever the shape of the noise."""
    if len(ratios) < MIN_ROUNDS:
        return 0.0, float("inf")
    ordered, outliers = sorted(ratios), int((len(ratios) - 2.3 * sqrt(len(ratios)) - 1) / 2)
    return ordered[outliers], ordered[-1 - outliers]


def wins(ratios: Sequence[float]) -> bool:
    """Whether times that are these shares of another's are shorter by more than the noise."""
    return interval(ratios)[1] < WINNING_RATIO


def is_settled(ratios: Sequence[float]) -> bool:
    return wins(ratios) or interval(ratios)[0] > WINNING_RATIO


def saving(ratios: Sequence[float]) -> float:
    return 1 - median(ratios)


def race(
    baseline: Callable[[], Timing],
    candidate: Callable[[], Timing],
    budget: Budget,
    warmups: int,
    is_over: Callable[[Rounds], bool],
) -> Rounds:
    """They take turns at going first. Where time allows, a round is each one's best of several runs."""
    rounds: list[tuple[Timing, Timing]] = []
    pair_seconds, repeats = 0.0, 1
    for number in range(-warmups, MAX_ROUNDS):
        if budget.left < pair_seconds * repeats or (number >= MIN_ROUNDS and is_over(rounds)):
            break
        pairs = [
            (baseline(), candidate()) if (number + repeat) % 2 else (candidate(), baseline())[::-1]
            for repeat in range(repeats)
        ]
        old, new = map(fastest, zip(*pairs))
        if number >= 0:
            rounds.append((old, new))
        pair_seconds = old.seconds + new.seconds
        affordable = int(budget.left / pair_seconds / max(MAX_ROUNDS / 2 - number, MIN_ROUNDS))
        repeats = max(1, min(affordable, _MAX_REPEATS))
    return rounds


def whole_ratios(rounds: Rounds) -> list[float]:
    """The candidate's time for the whole model, as a share of the baseline's."""
    return [candidate.seconds / baseline.seconds for baseline, candidate in rounds]


def race_whole(
    baseline: Callable[[], Timing], candidate: Callable[[], Timing], budget: Budget, warmups: int
) -> list[float]:
    return whole_ratios(
        race(baseline, candidate, budget, warmups, lambda rounds: is_settled(whole_ratios(rounds)))
    )
