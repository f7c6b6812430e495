"""Tells whether one way of running is quicker than another, on a machine that is never quiet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import median
from time import perf_counter
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from ..choices import Key

    Rounds: TypeAlias = Sequence[tuple["Lap", "Lap"]]  # the holder's lap and the challenger's

FEWEST_ROUNDS, MOST_ROUNDS = 7, 41
_MOST_REPEATS = 4
WORTHWHILE = 0.98  # a smaller gain would not outlast the next change in the machine's load


class Clock:
    """A share of the time budget."""

    def __init__(self, seconds: float) -> None:
        self._end = perf_counter() + seconds

    @property
    def left(self) -> float:
        return self._end - perf_counter()

    def share(self, fraction: float) -> Clock:
        """What that one leaves unused stays on this one."""
        return Clock(self.left * fraction)


@dataclass
class Lap:
    """One run. `times` are by a site's or a stage's key, or by the latter and a product's position."""

    seconds: float = 0.0
    times: dict[object, float] = field(default_factory=lambda: defaultdict(float))
    # For each key that was checked, whether all its nodes gave the general kernel's results.
    verdicts: dict[Key, bool] = field(default_factory=dict)

    def judge(self, key: Key, is_right: bool) -> None:
        self.verdicts[key] = is_right and self.verdicts.get(key, True)


def quickest(laps: Sequence[Lap]) -> Lap:
    """The least of each time: noise only ever adds."""
    best = Lap(min(lap.seconds for lap in laps))
    for lap in laps:
        for key, seconds in lap.times.items():
            best.times[key] = min(seconds, best.times.get(key, seconds))
    return best


def interval(ratios: Sequence[float]) -> tuple[float, float]:
    """Bounds on their true median, each right 99 times in 100 whatever the shape of the noise."""
    if len(ratios) < FEWEST_ROUNDS:
        return 0.0, float("inf")
    ordered, outliers = sorted(ratios), int((len(ratios) - 2.3 * sqrt(len(ratios)) - 1) / 2)
    return ordered[outliers], ordered[-1 - outliers]


def wins(ratios: Sequence[float]) -> bool:
    """Whether times that are these shares of another's are shorter by more than the noise."""
    return interval(ratios)[1] < WORTHWHILE


def is_settled(ratios: Sequence[float]) -> bool:
    return wins(ratios) or interval(ratios)[0] > WORTHWHILE


def saving(ratios: Sequence[float]) -> float:
    return 1 - median(ratios)


def race(
    holder: Callable[[], Lap],
    challenger: Callable[[], Lap],
    clock: Clock,
    warmups: int,
    is_over: Callable[[Rounds], bool],
) -> Rounds:
    """They take turns at going first. Where time allows, a round is each one's best of several runs."""
    rounds: list[tuple[Lap, Lap]] = []
    pair_seconds, repeats = 0.0, 1
    for number in range(-warmups, MOST_ROUNDS):
        if clock.left < pair_seconds * repeats or (number >= FEWEST_ROUNDS and is_over(rounds)):
            break
        pairs = [
            (holder(), challenger()) if (number + repeat) % 2 else (challenger(), holder())[::-1]
            for repeat in range(repeats)
        ]
        old, new = map(quickest, zip(*pairs))
        rounds += [(old, new)] * (number >= 0)
        pair_seconds = old.seconds + new.seconds
        affordable = int(clock.left / pair_seconds / max(MOST_ROUNDS / 2 - number, FEWEST_ROUNDS))
        repeats = max(1, min(affordable, _MOST_REPEATS))
    return rounds


def whole_ratios(rounds: Rounds) -> list[float]:
    """The challenger's time for the whole model, as a share of the holder's."""
    return [challenger.seconds / holder.seconds for holder, challenger in rounds]


def race_whole(
    holder: Callable[[], Lap], challenger: Callable[[], Lap], clock: Clock, warmups: int
) -> list[float]:
    return whole_ratios(race(holder, challenger, clock, warmups, lambda it: is_settled(whole_ratios(it))))
