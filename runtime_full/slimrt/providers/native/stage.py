"""A stage: steps that one call into C runs, with a plan for each of the latest input shapes."""

from __future__ import annotations

from contextvars import ContextVar
from itertools import compress, count, starmap
from operator import attrgetter

from ...buffers import address_of
from ...engine.interrupts import is_interrupt
from ...errors import Declined, RuntimeException
from .cache import Cache
from .inputs import input_view
from .plan import Plan
from .planner import Planner
from .views import FIRST_INPUT
from .weights import as_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ...graph import Value
    from .plan import CallList
    from .provider import NativeProvider
    from .schedule import Step
    from .templates import Templates
    from .views import View

_MAX_BYTES = 1 << 22  # of its plans
_layout_of = attrgetter("format", "shape", "strides")
# What gives a stage its outputs during a run with an IOBinding: see in_place.py.
output_allocator: ContextVar[Callable[[Stage, CallList], list[Any]] | None] = ContextVar(
    "outputs", default=None
)


class Stage:
    def __init__(self, steps: list[Step], outputs: list[Value], provider: NativeProvider) -> None:
        made = {value for step in steps for value in step.outputs}
        read = dict.fromkeys([*(value for step in steps for value in step.inputs), *outputs])
        self.inputs = [value for value in read if value and not value.constant and value not in made]
        self.outputs = outputs
        deciding = {value for step in steps for value in step.reads}
        self.decides_shapes = [value in deciding for value in self.inputs]
        self.dtypes = [value.dtype or "" for value in self.inputs]
        self.provider = provider
        self._planner = Planner(steps, self.inputs, outputs, provider.library, provider.opt_level >= 1)
        self._plans = Cache(_MAX_BYTES)
        self._templates: Templates | None = None

    def run(self, inputs: Sequence[Any]) -> list[Any]:
        try:
            buffers = [memoryview(tensor) for tensor in inputs]
        except (TypeError, ValueError) as error:
            if is_interrupt(error):
                raise
            raise Declined("an input is not a plain buffer") from None
        provider, calls, allocate = self.provider, self.calls_for(buffers), output_allocator.get()
        addresses = []
        for buffer in buffers:
            addresses.append(address := address_of(buffer))
            if address % buffer.itemsize and buffer.nbytes:
                raise Declined("an input is not aligned")
        try:
            outputs = allocate(self, calls) if allocate else [*starmap(provider.arrays.empty, calls.outputs)]
            calls.run(provider.arenas, [*addresses, *map(address_of, outputs)])
        except (MemoryError, OverflowError):
            raise Declined("the run's tensors do not fit in memory", error=RuntimeException) from None
        return outputs

    def calls_for(self, buffers: list[memoryview]) -> CallList:
        dispatcher = self.provider.dispatcher
        key = (
            *map(_layout_of, buffers),
            *map(bytes, compress(buffers, self.decides_shapes)),
            dispatcher and dispatcher.version,
        )
        calls: CallList | Declined = self._plans.get(key) or self._plan_and_keep(key, buffers)
        if isinstance(calls, Declined):
            raise Declined(calls.reason, calls.node, calls.error)
        return calls

    def write(self, plan: Plan, inputs: list[View]) -> None:
        """Write the stage's calls."""
        for base, view in enumerate(self._planner.plan(plan, inputs), FIRST_INPUT + len(inputs)):
            as_output(plan, view, base)
            plan.outputs.append((view.dtype, view.shape))

    def _plan_and_keep(self, key: object, buffers: list[memoryview]) -> Any:
        """The calls, or the reason why there are none."""
        nbytes = sum([buffer.nbytes for buffer in compress(buffers, self.decides_shapes)])
        try:
            planned: Any = self._plan(buffers)
            nbytes += planned.nbytes
        except Declined as declined:
            # A copy, since the traceback would keep this run's inputs alive.
            planned = Declined(declined.reason, declined.node and str(declined.node), declined.error)
        if self.provider.opt_level >= 2:
            self._plans.put(key, planned, nbytes)
        return planned

    def _plan(self, buffers: list[memoryview]) -> CallList:
        provider = self.provider
        # A table's choices are for exact shapes.
        if provider.templates and not provider.dispatcher:
            self._templates = self._templates or provider.templates()
            if calls := self._templates.plan(self, buffers):
                return calls
        inputs = [*map(input_view, self.dtypes, buffers, count(FIRST_INPUT), self.decides_shapes)]
        if provider.dispatcher:
            plan = provider.dispatcher.new_plan(
                provider.library, provider.threads, self._planner.nodes, inputs
            )
        else:
            plan = Plan(provider.library, provider.threads)
        self.write(plan, inputs)
        return plan.finish()
