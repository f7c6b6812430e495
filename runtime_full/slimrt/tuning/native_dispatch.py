"""A native plan that takes its settings, and its sparse products, from the table."""

from __future__ import annotations

from .. import components, registry
from ..errors import Declined
from ..markers import component
from ..providers.native.match import Match
from ..providers.native.plan import Plan
from ..providers.native.threads import thread_count
from ..providers.native.weights import Packed, pack_constant
from .table import DEFAULT, GRAPH, MIXED, NODES, SPARSE, digest, shapes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ..graph import Node
    from ..providers.native.library import Library
    from ..providers.native.provider import NativeProvider
    from ..providers.native.views import Ints, View
    from .dispatch import Dispatcher
    from .table import Key


class Alternative:
    """A node's tuned lowering, with the weights packed its way. The default's stay, for other shapes."""

    def __init__(self, library: Library, node: Node, match: Match) -> None:
        self.component = match.component
        self._lowering = match.use()
        self._packed = {
            position: pack_constant(library, value.constant, packing)
            for position, packing in getattr(self._lowering, "packings", {}).items()
            if (value := node.inputs[position]) and value.constant
        }

    def __call__(self, plan: Plan, *arguments: Any) -> Any:
        return self._lowering(
            plan, *[self._packed.get(position, argument) for position, argument in enumerate(arguments)]
        )


@component("tuning/native", needs=["tuning/dispatch", "provider/native"], automatic=True)
class TunedPlan(Plan):
    def __init__(
        self,
        dispatcher: Dispatcher,
        library: Library,
        threads: int,
        nodes: Sequence[Node | None],
        inputs: Sequence[View],
    ) -> None:
        super().__init__(library, threads)
        self.dispatcher = dispatcher
        self.input_shapes = shapes_of(inputs)
        self.graph_key: Key = (
            GRAPH,
            digest(
                dispatcher.machine,
                [node and dispatcher.descriptions[node] for node in nodes],
                self.input_shapes,
            ),
        )
        kernel, settings = dispatcher.table.get(self.graph_key, DEFAULT)
        self._sparse = dict(settings).get(NODES, 0) if kernel in (SPARSE, MIXED) else 0
        self.byte_products = 0  # how many are planned so far
        self._step: tuple[Node | None, list[Any]] = (None, [])
        self._settings: dict[str, int] | None = None

    @staticmethod
    def machine_of(provider: NativeProvider, threads: int) -> tuple[int, ...]:
        """The width and the number of its registers tell each instruction set from the others."""
        return provider.library.lanes, provider.library.registers, thread_count(threads)

    def lower(self, node: Node | None, lowering: Callable[..., Any], arguments: list[Any]) -> Any:
        self._step, self._settings = (node, arguments), None
        if node and is_byte_product(arguments):
            if self._sparse >> self.byte_products & 1:
                lowering = self.alternative(node) or lowering
            self.byte_products += 1
        return lowering(self, *arguments)

    def setting(self, name: str, values: Ints) -> int:
        if self._settings is None:
            kernel, settings = self.dispatcher.table.get(self.step_key(), DEFAULT)
            self._settings = dict(settings) if settings and components.find(kernel) else {}
        chosen = self._settings.get(name, -1)
        return chosen if chosen in values else values[0]

    def step_key(self) -> Key:
        node, arguments = self._step
        assert node, "only lowerings have settings"
        return node.op, digest(
            self.dispatcher.machine, self.dispatcher.descriptions[node], shapes_of(arguments)
        )

    def alternative(self, node: Node) -> Alternative | None:
        known = self.dispatcher.alternatives
        if node not in known:
            known[node] = _alternative(self.library, node)
        return known[node]


def is_byte_product(arguments: Sequence[Any]) -> bool:
    return any(
        type(argument) is Packed and len(argument.shape) == 2 and "8" in argument.view.dtype
        for argument in arguments
    )


def _alternative(library: Library, node: Node) -> Alternative | None:
    for entry in registry.TUNED_LOWERINGS.get(components.kernel_id(node.op, node.opset), ()):
        try:
            return Alternative(library, node, Match(node, *entry))
        except Declined:
            continue  # it does not accept this node
    return None
