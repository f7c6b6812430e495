"""The seeds of random ops that have none of their own."""

from __future__ import annotations

_last_seed: list[int] = []  # empty until `set_seed`


def set_seed(seed: int) -> None:
    """Make repeatable the random ops, in sessions made from now on, that have no seed of their own."""
    _last_seed[:] = [seed]


def next_seed() -> int | None:
    """A seed for one such node. Each gets another, or they would all draw the same numbers."""
    if not _last_seed:
        return None
    _last_seed[0] += 1
    return _last_seed[0]
