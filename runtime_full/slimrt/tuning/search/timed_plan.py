"""A timed model's native plans, which time each step's calls and can keep what a step read and wrote."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import to_array
from ...markers import component
from ...providers.native.calls.loops import copy
from ...providers.native.match import matches
from ...providers.native.memory import allocate
from ...providers.native.threads import run_calls
from ...providers.native.views import FIXED, View
from ...providers.native.weights import Packed
from ..native_dispatch import TunedPlan, is_byte_product
from ..table import DEFAULT, shapes_of
from .agreement import agrees_with_general_kernel
from .timed_model import SearchSpace, SparseStage

if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.library import Library
    from ...providers.native.plan import CallList
    from ...providers.native.views import Ints
    from ..table import Key
    from .timed_model import TimedModel


@component("tuning/native_search", needs=["tuning/native", "tuning/search"], automatic=True)
class TimedPlan(TunedPlan):
    def __init__(
        self,
        model: TimedModel,
        library: Library,
        threads: int,
        nodes: Sequence[Node | None],
        inputs: Sequence[View],
    ) -> None:
        super().__init__(model, library, threads, nodes, inputs)
        self._timed_model = model
        self._spans: list[tuple[object, int, int]] = []  # whose time the calls from here to there count to
        self._asked: dict[str, Sequence[int]] = {}
        self._written: list[object] = []
        self._checks: list[tuple[Key, Node, list[Any], list[View]]] = []
        self._kept: list[View] = []

    def lower(self, node: Node | None, lowering: Callable[..., Any], arguments: list[Any]) -> Any:
        if not node or node.subgraphs:
            return super().lower(node, lowering, arguments)
        self._step = node, arguments
        position = self._sparse_position(node, arguments)
        checked = self._checked_key(position)
        inputs = self._keep_inputs(node, lowering, arguments) if checked else []
        first, self._asked, self._written = self.calls, {}, []
        results = super().lower(node, lowering, arguments)
        if position is not None:
            self._spans.append(((self.graph_key, position), first, self.calls))
        if self._asked:
            key = self.step_key()
            self._note_space(key, node, arguments)
            self._spans.append((key, first, self.calls))
        if checked:
            outputs = [*map(self._keep, results if isinstance(results, tuple) else [results])]
            self._checks.append((checked, node, inputs, outputs))
        return results

    def setting(self, name: str, values: Ints) -> int:
        self._asked[name] = values
        return super().setting(name, values)

    def call(self, kernel: str, tasks: int, views: Sequence[View | None], numbers: Sequence[int]) -> None:
        self._written.append((kernel, tasks, *numbers))
        super().call(kernel, tasks, views, numbers)

    def finish(self) -> CallList:
        for view in self._kept:
            view.storage.base, view.storage.data = FIXED, allocate(view.storage.size)
        if self.byte_products:
            self._spans.append((self.graph_key, 0, self.calls))
        calls = super().finish()
        calls.run_calls = self._run
        return calls

    def _sparse_position(self, node: Node, arguments: list[Any]) -> int | None:
        if not is_byte_product(arguments):
            return None
        stage = self._timed_model.stages.setdefault(self.graph_key, SparseStage(self.input_shapes))
        stage.count = max(stage.count, self.byte_products + 1)
        if not (alternative := self.alternative(node)):
            return None
        stage.products[self.byte_products] = alternative.component
        return self.byte_products

    def _checked_key(self, position: int | None) -> Key | None:
        """The key under which this step's results are to be judged, if they are."""
        checked = self._timed_model.checked
        if checked and (key := self.step_key()) in checked:
            return key
        return self.graph_key if position is not None and self.graph_key in checked else None

    def _note_space(self, key: Key, node: Node, arguments: list[Any]) -> None:
        spaces = self._timed_model.spaces
        if key not in spaces:
            match, _, _ = matches(node)
            assert match
            spaces[key] = SearchSpace(shapes_of(arguments), match.component)
        choice = self._timed_model.table.get(key, DEFAULT)
        spaces[key].settings[choice], spaces[key].calls[choice] = self._asked, hash(tuple(self._written))

    def _keep_inputs(self, node: Node, lowering: Any, arguments: list[Any]) -> list[Any]:
        """Constants stand for themselves, and are read only when they are compared."""
        inputs: list[Any] = []
        for position, (value, argument) in enumerate(zip(node.inputs, arguments)):
            if not value or value.constant:
                inputs.append(value and value.constant)
            elif isinstance(argument, Packed):
                kept = self._keep(lowering.packings[position].unpack(self, argument.view, argument.shape))
                inputs.append(kept.reshaped(argument.shape))
            else:
                inputs.append(self._keep(argument))
        return inputs

    def _keep(self, view: View) -> View:
        """A copy that outlives the run."""
        self._kept.append(copy(self, self.new(view.dtype, view.shape), view))
        return self._kept[-1]

    def _run(self, library: Library, state: int, threads: int) -> int:
        ticks, timing, start = array("q", bytes(8 * self.calls)), self._timed_model.timing, perf_counter()
        status = run_calls(library, state, threads, ticks.buffer_info()[0])
        tick = (perf_counter() - start) / (sum(ticks) or 1)
        for owner, first, end in self._spans:
            timing.times[owner] += tick * sum(ticks[first:end])
        for key, node, inputs, outputs in self._checks:
            arrays = [_as_array(kept) if kept else None for kept in inputs]
            timing.record_verdict(
                key, not status and agrees_with_general_kernel(node, arrays, (*map(_as_array, outputs),))
            )
        return status


def _as_array(kept: Any) -> Any:
    if isinstance(kept, View):
        return np.frombuffer(kept.storage.data, kept.dtype).reshape(kept.shape)
    return to_array(kept)
