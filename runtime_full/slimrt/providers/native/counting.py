"""Lowerings whose result has a size that only the data can tell."""

from __future__ import annotations

from ...graph import Value
from .schedule import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .plan import Plan
    from .views import View


class Counting:
    """Takes two steps, and so two stages.

    `search` gets the node's inputs, and gives a count and a vector that starts with that many places.
    `collect` gets those places and then the inputs again, and gives the node's result.
    """

    search: Callable[..., tuple[View, View]]
    collect: Callable[..., View]

    def steps(self, step: Step) -> list[Step]:
        count, places = found = Value(), Value()
        for value in found:
            value.dtype, value.producer = "int64", step.outputs[0].producer
        return [
            Step(self.search, step.inputs, found, step.reads),
            Step(self, [count, places, *step.inputs], step.outputs, [count]),
        ]

    def __call__(self, plan: Plan, count: View, places: View, /, *inputs: View | None) -> View:
        return self.collect(plan, places.sliced(0, 0, count.items()[0]), *inputs)
