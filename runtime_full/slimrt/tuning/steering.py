"""Applies a dispatch table to one load of a model."""

from __future__ import annotations

from .. import components, registry
from ..providers.choosing import devices
from .choices import DEFAULT, PASSES, PATTERN
from .keys import describe, digest, numpy_machine
from .numpy_nodes import TunedNode, candidates

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..arrays import NumpyArrays
    from ..executor import Kernel
    from ..graph import Model, Node
    from ..options import SessionOptions
    from ..providers.choosing import Chosen
    from ..providers.groups import Group
    from ..providers.native.plan import Plan
    from ..providers.native.provider import NativeProvider
    from ..providers.native.views import View
    from .choices import Choice, Key, Shapes, Table
    from .native_plans import Alternative


class Steering:
    """`passes` are those to load the model with; with None, the table says. One that `is_growing` is
    being tuned."""

    def __init__(self, table: Table, passes: Choice | None = None, is_growing: bool = False) -> None:
        self.table = table
        self.edition = 0  # part of the key of each plan and each pick: a new table needs new ones
        self.passes = passes
        self._is_growing = is_growing
        self.descriptions: dict[Node, int] = {}  # of the native provider's nodes
        self.alternatives: dict[Node, Alternative | None] = {}
        self._chosen_ops = {op for (op, _), choice in table.items() if choice != DEFAULT}

    def begin(
        self, model: Model, arrays: NumpyArrays, providers: Chosen, options: SessionOptions
    ) -> tuple[list[str], list[str]]:
        """Meet the model as it was read, and give the passes to turn off and those to turn on."""
        self.arrays = arrays
        threads, claimants = options.intra_op_num_threads, [it for it, _ in devices(providers)]
        self.numpy_machine = numpy_machine(threads) if components.has_numpy() else ([], 0)
        native = next((it for it in claimants if hasattr(it, "steering")), None)
        self.machine = (
            components.need("tuning/native").machine_of(native, threads) if native else self.numpy_machine
        )
        self._model_hash = digest(
            [it.name for it in claimants],
            min(int(options.graph_optimization_level), 3),
            [port.dtype for port in model.graph.input_ports],
            [*map(describe, model.graph.walk())],
        )
        self.threads: int = self.machine[-1]
        self.passes = self.passes or self.passes_for(None)
        switches = self.passes[1]
        return [name for name, on in switches if not on], [name for name, on in switches if on]

    def pattern_key(self, shapes: Shapes | None) -> Key:
        """With no shapes, it is the key of the passes to load with, before any feed is known."""
        return PATTERN, digest(self.machine, self._model_hash, shapes)

    def passes_for(self, shapes: Shapes | None) -> Choice:
        kernel, switches = self.table.get(self.pattern_key(shapes), DEFAULT)
        switches = tuple(it for it in switches if it[0] in registry.PASSES and kernel == PASSES)
        return (PASSES, switches) if switches else DEFAULT

    def steer(self, group: Group) -> None:
        """Call it before the group is prepared, while its weights can still be read."""
        if hasattr(group.provider, "steering"):
            group.provider.steering = self
            self.descriptions.update({node: describe(node) for node in group.graph.walk()})

    def new_plan(
        self, provider: NativeProvider, nodes: Sequence[Node | None], inputs: Sequence[View]
    ) -> Plan:
        plan: Plan = components.need("tuning/native")(self, provider, nodes, inputs)
        return plan

    def wrap(self, node: Node, kernel: Kernel) -> Kernel:
        """What runs a node that is left to numpy. One with nothing to choose pays nothing."""
        is_open = self._is_growing or node.op in self._chosen_ops
        found = candidates(node) if is_open else []
        return TunedNode(self, node, kernel, found) if len(found) > 1 else kernel
