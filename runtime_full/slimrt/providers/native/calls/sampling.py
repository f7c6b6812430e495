"""The call that draws random numbers."""

from __future__ import annotations

import os

from ....engine.seeds import next_seed
from ..views import FIXED, Storage, View
from .abi import DRAWING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..library import Library
    from ..plan import Plan
    from ..views import Ints


class Drawing:
    """The base of a lowering with a stream of its own, which goes on from run to run unless it `repeats`."""

    def __init__(self, seed: float | None, repeats: bool = False) -> None:
        self._given = seed
        # C counts the runs here, whichever plan they follow.
        self._runs = None if repeats else View("uint32", (), (), Storage(4, FIXED, bytearray(4)))

    def bind(self, library: Library) -> None:
        """Only now is a seed taken, since a node may be offered any number of times."""
        seed = next_seed() if self._given is None else self._given
        self._seed = int.from_bytes(os.urandom(4), "little") if seed is None else int(seed) % 2**32

    def uniform(self, plan: Plan, shape: Ints) -> View:
        """Floats from 0 up to 1, without it."""
        y = plan.new("float32", shape)
        numbers = DRAWING.numbers(seed=self._seed, count=y.size)
        plan.call("random", 1, DRAWING.pointers(y=y, runs=self._runs), numbers)
        return y
