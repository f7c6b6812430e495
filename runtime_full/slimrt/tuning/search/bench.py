"""A load of the model that is the tuner's own, and tells how long each choice took where it really runs.

Timing a kernel alone would keep its weights in the cache and leave out what is fused into it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ... import components
from ...options import RunOptions
from ..choices import DEFAULT
from ..keys import shapes_of
from ..numpy_nodes import TunedNode, candidates
from ..steering import Steering
from .agreement import agrees_with_general_kernel
from .racing import Lap

if TYPE_CHECKING:
    from ...executor import Kernel
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.provider import NativeProvider
    from ...providers.native.views import View
    from ..choices import Choice, Key, Shapes, Table
    from ..loader import Loader


@dataclass
class Site:
    """All the nodes that share a key. Their settings are found by running them."""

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


class Bench(Steering):
    def __init__(self, loader: Loader, passes: Choice) -> None:
        super().__init__({}, passes)
        self.warmups = max(loader.options.warmup_iter, 1)  # a first run plans, and may copy weights
        self.sites: dict[Key, Site] = {}
        self.stages: dict[Key, SparseStage] = {}
        self.lap = Lap()
        self.checked: Collection[Key] = ()
        self.outputs: list[Any] = []
        self.ops: list[str] = []  # of the nodes that the passes left
        self._trials = 0
        self._nodes: list[TimedNode] = []
        self._model, _, self._program = loader.load(self)
        self.can_fuse = not self._model.is_converted and loader.options.graph_optimization_level > 2
        self.ops += [node.op for node in self.descriptions]

    def inputs_for(self, feed: Mapping[str, Any]) -> list[Any]:
        """For a feed that a session has accepted."""
        defaults = {name: self.arrays.from_constant(it) for name, it in self._model.defaults.items()}
        return [
            self.arrays.take(port, feed[port.name]) if port.name in feed else defaults.get(port.name)
            for port in self._model.graph.input_ports
        ]

    def trial(self, table: Table, inputs: Sequence[Any], checked: Collection[Key] = ()) -> Callable[[], Lap]:
        """What runs the model by this table. Each trial keeps plans of its own."""
        self._trials += 1
        edition, options = self._trials, RunOptions()

        def run() -> Lap:
            self.table, self.edition, self.checked, self.lap = table, edition, checked, Lap()
            start = perf_counter()
            self.outputs = self._program.run(inputs, options)
            self.lap.seconds = perf_counter() - start
            return self.lap

        return run

    def proven(self, table: Table, inputs: Sequence[Any], keys: Collection[Key]) -> list[Key]:
        """Those of the keys whose nodes, run by this table, give what their general kernels do."""
        verdicts = self.trial(table, inputs, keys)().verdicts
        return [key for key in keys if verdicts.get(key)]

    def tidy(self) -> None:
        """Let go of the candidates, with the copies of weights that they made."""
        for node in self._nodes:
            node.forget()

    def wrap(self, node: Node, kernel: Kernel) -> Kernel:
        self.ops.append(node.op)
        if len(found := candidates(node)) == 1:
            return kernel
        self._nodes.append(TimedNode(self, node, kernel, found))
        return self._nodes[-1]

    def new_plan(
        self, provider: NativeProvider, nodes: Sequence[Node | None], inputs: Sequence[View]
    ) -> Plan:
        plan: Plan = components.need("tuning/native_search")(self, provider, nodes, inputs)
        return plan


class TimedNode(TunedNode):
    def __init__(self, bench: Bench, node: Node, default: Kernel, candidates: list[str]) -> None:
        super().__init__(bench, node, default, candidates)
        self._bench = bench
        self._keys: dict[Shapes, Key] = {}
        self._asked: dict[str, Sequence[int]] = {}

    def __call__(self, *inputs: Any) -> Any:
        bench, shapes = self._bench, shapes_of(inputs)
        if (key := self._keys.get(shapes)) is None:
            key = self._keys[shapes] = self.key(shapes)
            others = [it for it in self.candidates if it != self.default_id]
            bench.sites.setdefault(key, Site(shapes, self.default_id, others))
        self._asked = bench.sites[key].settings[bench.table.get(key, DEFAULT)]
        start = perf_counter()
        try:
            results = super().__call__(*inputs)
        except Exception:  # a candidate that fails has lost, and the model's own errors come again here
            bench.lap.times[key] = float("inf")
            bench.lap.judge(key, False)
            return self._default(*inputs)
        bench.lap.times[key] += perf_counter() - start
        if key in bench.checked:
            bench.lap.judge(key, agrees_with_general_kernel(self.node, inputs, results))
        return results

    def forget(self) -> None:
        self._kernels, self._picks = {self.default_id: self._default}, {}

    def setting(self, name: str, values: Sequence[int]) -> int:
        self._asked[name] = values
        return super().setting(name, values)
