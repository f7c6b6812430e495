"""A stage: steps that one call into C runs, with a plan for each of the last few input shapes."""

from __future__ import annotations

import struct
from _thread import allocate_lock
from math import prod

from ...components import has_numpy
from ...dtypes import FORMATS
from ...errors import MALFORMED, RuntimeException
from .memory import address_of
from .plan import Plan
from .planner import Planner
from .refusals import Refusal, of_data, of_planning
from .views import FIRST_INPUT, FIXED, ITEM_SIZES, MOST_ITEMS, Storage, View, dense_strides, require
from .weights import as_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    from ...graph import Value
    from .plan import CallList
    from .provider import NativeProvider
    from .schedule import Step
    from .views import Ints

    # The calls, with each output's dtype and shape; or the reason why there is no plan.
    Planned: TypeAlias = tuple[CallList, list[tuple[str, Ints]]] | str

_MOST_PLANS = 64
_C_LONGS = {"l": "iq", "L": "IQ"}  # their width differs between systems


class Stage:
    def __init__(self, steps: list[Step], outputs: list[Value], provider: NativeProvider) -> None:
        made = {value for step in steps for value in step.outputs}
        read = dict.fromkeys([*(value for step in steps for value in step.inputs), *outputs])
        self.inputs = [value for value in read if value and not value.constant and value not in made]
        self.outputs = outputs
        deciding = {value for step in steps for value in step.reads}
        self._decides_shapes = [value in deciding for value in self.inputs]
        self._provider = provider
        self._planner = Planner(steps, self.inputs, outputs, provider.library, provider.opt_level >= 1)
        self._plans: dict[object, Planned] = {}
        self._lock = allocate_lock()

    def run(self, inputs: Sequence[Any]) -> list[Any] | str:
        """The outputs, or the reason why this run is left to numpy."""
        try:
            buffers = [memoryview(it) for it in inputs]
        except (TypeError, ValueError):
            return "an input is not a plain buffer"
        layouts = [(it.format, it.shape, it.strides) for it in buffers]
        values = [
            it.tobytes() for it, decides in zip(buffers, self._decides_shapes) if decides and _is_small(it)
        ]
        steering = self._provider.steering
        key = (*layouts, *values, steering and steering.edition)
        planned = self._plans.get(key) or self._plan_and_keep(key, buffers, values)
        if isinstance(planned, str):
            return planned
        calls, results = planned
        addresses = [*map(address_of, buffers)]
        if any(address % it.itemsize for address, it in zip(addresses, buffers)):
            return "an input is not aligned"
        try:
            outputs = [self._provider.arrays.empty(dtype, shape) for dtype, shape in results]
            succeeded = calls.run(self._provider.arenas, [*addresses, *map(address_of, outputs)])
        except (MemoryError, ValueError):
            return Refusal("the run's tensors do not fit in memory", RuntimeException)
        if succeeded or has_numpy():
            return outputs if succeeded else "a kernel refused its data"
        arenas = self._provider.arenas
        return of_data(
            self._planner.nodes, lambda steps: self._plan(buffers, values, steps)[0].run(arenas, addresses)
        )

    def _plan_and_keep(self, key: object, buffers: list[memoryview], values: list[bytes]) -> Planned:
        try:
            planned: Planned = self._plan(buffers, values)
        except (*MALFORMED, struct.error) as error:
            planned = of_planning(error)
        # A lock that a fork left taken must not stop the child, so a busy one is never waited for.
        if self._provider.opt_level >= 2 and self._lock.acquire(False):
            if len(self._plans) >= _MOST_PLANS:
                del self._plans[next(iter(self._plans))]
            self._plans[key] = planned
            self._lock.release()
        return planned

    def _plan(
        self, buffers: list[memoryview], values: list[bytes], steps: int | None = None
    ) -> tuple[CallList, list[tuple[str, Ints]]]:
        inputs, contents = [], iter(values)
        for index, (value, buffer, decides) in enumerate(zip(self.inputs, buffers, self._decides_shapes)):
            view = _input_view(value.dtype or "", buffer, FIRST_INPUT + index)
            if decides and _is_small(buffer):
                storage = Storage(buffer.nbytes, FIXED, next(contents))
                view = View(view.dtype, view.shape, dense_strides(view.shape), storage)
            inputs.append(view)
        provider = self._provider
        if provider.steering:
            plan = provider.steering.new_plan(provider, self._planner.nodes, inputs)
        else:
            plan = Plan(provider.library, provider.threads)
        outputs = self._planner.plan(plan, inputs, steps)
        for index, view in enumerate(outputs):
            as_output(plan, view, FIRST_INPUT + len(inputs) + index)
        return plan.finish(), [(view.dtype, view.shape) for view in outputs]


def _is_small(buffer: memoryview) -> bool:
    return buffer.nbytes <= MOST_ITEMS * buffer.itemsize


def _input_view(dtype: str, buffer: memoryview, base: int) -> View:
    """A view of the buffer as it really is, whose storage spans just its elements."""
    item, code, shape = buffer.itemsize, buffer.format.lstrip("@=<"), buffer.shape or ()
    require(
        item == ITEM_SIZES[dtype] and FORMATS[dtype] in _C_LONGS.get(code, code), f"an input is not {dtype}"
    )
    require(not any(stride % item for stride in buffer.strides or ()), "an input is not aligned")
    strides = tuple([stride // item for stride in buffer.strides or ()])
    reaches = [(size - 1) * stride for size, stride in zip(shape, strides)]
    before = -sum([reach for reach in reaches if reach < 0])
    storage = Storage(prod(shape) and (sum(map(abs, reaches)) + 1) * item, base)
    storage.offset = -before * item
    return View(dtype, shape, strides, storage, before)
