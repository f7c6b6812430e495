"""A load of the model that is the tuner's own, and tells how long each choice took where it really runs.

Timing a kernel alone would keep its weights in the cache and leave out what is fused into it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import TYPE_CHECKING, Any
from weakref import proxy

from ... import components, registry
from ...engine.interrupts import run_options
from ...errors import Declined
from ..dispatch import Dispatcher, TunedNode, candidates
from ..table import DEFAULT, shapes_of
from .agreement import agrees_with_general_kernel
from .measurement import Timing

if TYPE_CHECKING:
    from ...engine.executor import Kernel, Observer
    from ...graph import Node
    from ...providers.native.library import Library
    from ...providers.native.plan import Plan
    from ...providers.native.views import View
    from ...providers.partition import Partition
    from ..dispatch import Reloader
    from ..table import Choice, Key, Shapes, Table


@dataclass
class SearchSpace:
    """The choices open to the nodes that share a key. The settings are found by running them."""

    shapes: Shapes
    default: str
    others: Sequence[str] = ()
    # The settings that were asked for while each choice was in force, with their values.
    settings: dict[Choice, dict[str, Sequence[int]]] = field(default_factory=lambda: defaultdict(dict))
    # The calls that each choice led to, where that is known: on a small shape, many lead to the same.
    calls: dict[Choice, object] = field(default_factory=dict)


@dataclass
class SparseStage:
    """A native stage with 8-bit products: the id of the sparse lowering, by position, of those with one."""

    shapes: Shapes
    products: dict[int, str] = field(default_factory=dict)
    count: int = 0  # of all its 8-bit products


class TimedModel(Dispatcher):
    def __init__(self, reloader: Reloader, passes: Choice) -> None:
        super().__init__({}, passes)
        self.warmups = max(reloader.options.warmup_iter, 1)  # a first run plans, and may copy weights
        self.spaces: dict[Key, SearchSpace] = {}
        self.stages: dict[Key, SparseStage] = {}
        self.timing = Timing()
        self.checked: Collection[Key] = ()
        self.outputs: list[Any] = []
        self.ops: list[str] = []  # of the nodes that the passes left
        self._trials = 0
        self._nodes: list[TimedNode] = []
        # Its program holds it only by proxies, so one that is dropped frees its weights at once.
        self._model, _, self._program = reloader.load(dispatcher=proxy(self), observer=None)
        self.can_fuse = not self._model.is_converted and reloader.options.graph_optimization_level > 2
        self.ops += [node.op for node in self.descriptions]

    def inputs_for(self, feed: Mapping[str, Any]) -> list[Any]:
        """For a feed that a session has accepted."""
        defaults = {
            name: self.arrays.from_constant(constant) for name, constant in self._model.defaults.items()
        }
        return [
            self.arrays.take(port, feed[port.name]) if port.name in feed else defaults.get(port.name)
            for port in self._model.graph.input_ports
        ]

    def trial(
        self, table: Table, inputs: Sequence[Any], checked: Collection[Key] = ()
    ) -> Callable[[], Timing]:
        """What runs the model by this table. Each trial keeps plans of its own."""
        self._trials += 1
        version, options = self._trials, run_options.get()

        def run() -> Timing:
            self.table, self.version, self.checked, self.timing = table, version, checked, Timing()
            start = perf_counter()
            self.outputs = self._program.run(inputs, options)
            self.timing.seconds = perf_counter() - start
            return self.timing

        return run

    def proven(self, table: Table, inputs: Sequence[Any], keys: Collection[Key]) -> list[Key]:
        """Those of the keys whose nodes, run by this table, give what their general kernels do."""
        verdicts = self.trial(table, inputs, keys)().verdicts
        return [key for key in keys if verdicts.get(key)]

    def release_candidates(self) -> None:
        """Let go of the candidates, with the copies of weights that they made."""
        for node in self._nodes:
            node.release_candidates()

    def attach(self, partition: Partition | None, observer: Observer | None) -> Observer:
        return Dispatcher.attach(proxy(self), partition, observer)

    def wrap(self, node: Node, kernel: Kernel) -> Kernel:
        self.ops.append(node.op)
        if len(found := candidates(node)) == 1:
            return kernel
        self._nodes.append(TimedNode(proxy(self), node, kernel, found))
        return self._nodes[-1]

    def new_plan(
        self, library: Library, threads: int, nodes: Sequence[Node | None], inputs: Sequence[View]
    ) -> Plan:
        plan: Plan = components.need(registry.TUNING_NATIVE_SEARCH)(
            proxy(self), library, threads, nodes, inputs
        )
        return plan


class TimedNode(TunedNode):
    def __init__(self, model: TimedModel, node: Node, default: Kernel, candidates: list[str]) -> None:
        super().__init__(model, node, default, candidates)
        self._timed_model = model
        self._keys: dict[Shapes, Key] = {}
        self._asked: dict[str, Sequence[int]] = {}

    def __call__(self, *inputs: Any) -> Any:
        model, shapes = self._timed_model, shapes_of(inputs)
        if (key := self._keys.get(shapes)) is None:
            key = self._keys[shapes] = self.key(shapes)
            others = [kernel for kernel in self.candidates if kernel != self.default_id]
            model.spaces.setdefault(key, SearchSpace(shapes, self.default_id, others))
        self._asked = model.spaces[key].settings[model.table.get(key, DEFAULT)]
        start = perf_counter()
        try:
            results = super().__call__(*inputs)
        except (Declined, MemoryError):  # the candidate has lost; a fault of the model's own comes again
            model.timing.times[key] = float("inf")
            model.timing.record_verdict(key, False)
            return self._default(*inputs)
        model.timing.times[key] += perf_counter() - start
        if key in model.checked:
            model.timing.record_verdict(key, agrees_with_general_kernel(self.node, inputs, results))
        return results

    def release_candidates(self) -> None:
        self._kernels, self._picks = {self.default_id: self._default}, {}

    def setting(self, name: str, values: Sequence[int]) -> int:
        self._asked[name] = values
        return super().setting(name, values)
