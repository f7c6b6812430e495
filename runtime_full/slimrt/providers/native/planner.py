"""Plans a stage's steps for the shapes of one run. This is on the clock: all else was done at load."""

from __future__ import annotations

from ...engine.interrupts import check_terminate
from ...errors import Declined
from .calls.loops import dense
from .views import View
from .weights import Packed, constant_view, pack_weights, packing_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ...graph import Node, Value
    from .library import Library
    from .plan import Plan
    from .schedule import Step
    from .weights import Packing


class Planner:
    """Steps bound to the slots of a frame, as in the executor, but the frame holds views and not arrays."""

    def __init__(
        self, steps: list[Step], inputs: list[Value], outputs: list[Value], library: Library, keep_views: bool
    ) -> None:
        self._library = library
        self._keep_views = keep_views
        self._frame: list[Any] = [None] * (1 + len(inputs))
        self._slots: dict[object, int] = {value: slot for slot, value in enumerate([None, *inputs])}
        self._steps: list[tuple[Callable[..., Any], list[int], list[tuple[int, str | None]], bool]] = []
        self.nodes: list[Node | None] = []  # what each step is part of, to name in errors
        for step in steps:
            if bind := getattr(step.function, "bind", None):
                bind(library)
            packings = getattr(step.function, "packings", {})
            reads = [self._read(value, packings.get(position)) for position, value in enumerate(step.inputs)]
            writes = [(self._add(value, None), value.dtype) for value in step.outputs]
            self._steps.append((step.function, reads, writes, step.folds))
            self.nodes += [step.outputs[0].producer] * (len(self._steps) - len(self.nodes))
        self._outputs = [self._read(value, None) for value in outputs]
        self._readers = [0] * len(self._frame)
        for slot in [*(slot for step in self._steps for slot in step[1]), *self._outputs]:
            self._readers[slot] += 1
        del self._slots

    def _add(self, key: object, content: object) -> int:
        self._slots[key] = len(self._frame)
        self._frame.append(content)
        return self._slots[key]

    def _read(self, value: Value | None, packing: Packing | None) -> int:
        """The slot for an input. A constant is packed now, and any other value by a step of its own."""
        key = (value, packing_key(packing)) if value and packing else value
        if key in self._slots:
            return self._slots[key]
        assert value
        if not packing:
            assert value.constant
            return self._add(key, constant_view(value.constant))
        if value.constant:
            return self._add(key, pack_weights(self._library, value, packing))
        source, slot = self._slots[value], self._add(key, None)
        self._steps.append(
            (lambda plan, w: Packed(packing.pack(plan, w), w.shape), [source], [(slot, None)], True)
        )
        return slot

    def plan(self, plan: Plan, inputs: Sequence[View]) -> list[View]:
        """Write the calls to `plan`, and return the outputs."""
        frame, readers = self._frame.copy(), self._readers
        for slot, view in enumerate(inputs, 1):
            frame[slot] = view
            view.storage.readers += readers[slot]
        for (function, reads, writes, folds), node in zip(self._steps, self.nodes):
            check_terminate()
            plan.node = node
            arguments = [frame[slot] for slot in reads]
            try:
                results = plan.lower(node, function, arguments)
            except Declined as declined:
                shapes = ", ".join([str(list(argument.shape)) for argument in arguments if argument])
                raise Declined(f"{declined}; its inputs' shapes are {shapes}", node, declined.error) from None
            for (slot, dtype), result in zip(writes, results if type(results) is tuple else (results,)):
                # Lowerings were chosen by dtypes that were inferred, and kernels rely on them.
                if dtype and dtype != result.dtype:
                    raise Declined(f"a value is {result.dtype}, but was expected to be {dtype}")
                frame[slot] = result = result if self._keep_views or folds else dense(plan, result)
                if type(result) is View:
                    result.storage.readers += readers[slot]
            for argument in arguments:
                if type(argument) is View:
                    argument.storage.readers -= 1
        return [frame[slot] for slot in self._outputs]
