"""A model that runs by a dispatch table, and adds to it where tuning is on."""

from __future__ import annotations

import os
from _thread import allocate_lock
from contextvars import ContextVar
from functools import partial
from weakref import proxy

from .. import components, registry
from ..build_info import DISPATCH_TABLE
from ..engine.binding import bind, default_kernel_id
from ..errors import InvalidArgument, NoSuchFile
from ..markers import component
from ..providers.selection import NATIVE
from .table import DEFAULT, PASSES, PATTERN, describe, digest, numpy_machine, shapes_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Protocol

    from ..arrays import NumpyArrays
    from ..engine.executor import Kernel, Loaded, Observer, Runnable
    from ..engine.options import RunOptions, SessionOptions
    from ..graph import Model, Node
    from ..providers.native.library import Library
    from ..providers.native.plan import Plan
    from ..providers.native.provider import NativeProvider
    from ..providers.native.views import View
    from ..providers.partition import Partition
    from ..providers.protocol import Provider
    from ..providers.selection import Devices
    from .native_dispatch import Alternative
    from .search.online import OnlineTuner
    from .table import Choice, Key, Shapes, Table

    class Reloader(Protocol):
        """What the session hands to tuning, to load its model with a `dispatcher` any number of times."""

        options: SessionOptions

        def load(self, **changes: Any) -> Loaded: ...


_MAX_SHAPES = 1024
_MAX_PICKS = 256
# Those of the call in progress. A kernel is bound once for all its settings, as it may hold weights.
_settings: ContextVar[dict[str, int]] = ContextVar("settings")


@component("tuning/dispatch", needs=["session/reloader"])
def load_tuned(reloader: Reloader) -> Loaded:
    options, tuner = reloader.options, None
    table, path = dict(DISPATCH_TABLE or {}), os.path.abspath(options.dispatch_table_file_root)
    if os.path.exists(options.dispatch_table_file_root) and components.find(registry.FORMAT_DISPATCH_TABLE):
        table |= _read_table(path, is_named="dispatch_table_file_root" in vars(options))
    if options.enable_op_tuning and components.find(registry.TUNING_SEARCH):
        tuner = components.need(registry.TUNING_SEARCH)(reloader, path, table)
    dispatcher = Dispatcher(table, is_tuning=tuner is not None)
    model, arrays, program = reloader.load(dispatcher=dispatcher)
    if not tuner and all(op != PATTERN or choice == DEFAULT for (op, _), choice in table.items()):
        return model, arrays, program
    return model, arrays, TunedProgram(reloader, dispatcher, program, tuner)


def _read_table(path: str, is_named: bool) -> Table:
    """One that merely lies in the working folder must not stop a session: a table changes only speed."""
    try:
        if not is_named and not os.path.isfile(path):  # opening a pipe would wait for ever
            raise InvalidArgument(f"the dispatch table {path} is not a file")
        table: Table = components.need(registry.FORMAT_DISPATCH_TABLE)(path)
    except InvalidArgument as error:
        if is_named:
            raise
        from warnings import warn

        warn(f"this session runs without a table, since {error}", RuntimeWarning, stacklevel=7)
        return {}
    return table


class TunedProgram:
    """Passes change the graph, so a shape that wants other passes gets a load of its own."""

    def __init__(
        self,
        reloader: Reloader,
        dispatcher: Dispatcher,
        program: Runnable,
        tuner: OnlineTuner | None,
    ) -> None:
        self._reloader, self._first, self._tuner = reloader, dispatcher, tuner
        self._loads: dict[Choice | None, tuple[Dispatcher, Runnable]] = {
            dispatcher.passes: (dispatcher, program)
        }
        self._programs: dict[Shapes, Runnable] = {}
        self._tuning = allocate_lock()

    def run(self, inputs: Sequence[Any], options: RunOptions) -> list[Any]:
        shapes = shapes_of(inputs)
        if program := self._programs.get(shapes):
            return program.run(inputs, options)
        is_new = self._first.pattern_key(shapes) not in self._first.table
        program = self._program_for(self._first.passes_for(shapes))
        outputs = program.run(inputs, options)  # before any tuning, so that a bad feed gets its own error
        if is_new and self._tuner and self._tuner.is_working:
            self._tune(self._tuner, inputs, options)
        else:
            if len(self._programs) >= _MAX_SHAPES:
                self._programs.clear()
            self._programs[shapes] = program
        return outputs

    def _program_for(self, passes: Choice) -> Runnable:
        if passes not in self._loads:
            dispatcher = Dispatcher(self._first.table, passes, is_tuning=self._tuner is not None)
            try:
                self._loads[passes] = dispatcher, self._reloader.load(dispatcher=dispatcher)[2]
            except NoSuchFile:
                self._loads[passes] = self._loads[self._first.passes]  # which is just as right
        return self._loads[passes][1]

    def _tune(self, tuner: OnlineTuner, inputs: Sequence[Any], options: RunOptions) -> None:
        """Other threads run on meanwhile, and their new shapes wait for a later run."""
        if self._tuning.acquire(False):
            try:
                tuner.tune(inputs, options)
            finally:
                for dispatcher, _ in [*self._loads.values()]:
                    dispatcher.version += 1
                self._tuning.release()


class Dispatcher:
    """Applies a table to one load of a model. With no `passes` given, the table chooses them."""

    def __init__(self, table: Table, passes: Choice | None = None, is_tuning: bool = False) -> None:
        self.table = table
        self.version = 0  # part of the key of each plan and each pick: a new table needs new ones
        self.passes = passes
        self._is_tuning = is_tuning
        self.descriptions: dict[Node, int] = {}  # of the native provider's nodes
        self.alternatives: dict[Node, Alternative | None] = {}
        self._chosen_ops = {op for (op, _), choice in table.items() if choice != DEFAULT}

    def begin(
        self, model: Model, arrays: NumpyArrays, devices: Devices, options: SessionOptions
    ) -> tuple[list[str], list[str]]:
        """Return the passes to turn off for this model, as it was read, and those to turn on."""
        self.arrays = arrays
        threads, providers = options.intra_op_num_threads, [provider for provider, _ in devices]
        self.numpy_machine = numpy_machine(threads) if arrays.tensor_type.__name__ == "ndarray" else ([], 0)
        native = next(filter(None, map(_as_native, providers)), None)
        self.machine = (
            components.need(registry.TUNING_NATIVE).machine_of(native, threads)
            if native
            else self.numpy_machine
        )
        self._model_hash = digest(
            [provider.name for provider in providers],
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
        switches = tuple(switch for switch in switches if switch[0] in registry.PASSES and kernel == PASSES)
        return (PASSES, switches) if switches else DEFAULT

    def attach(self, partition: Partition | None, observer: Observer | None) -> Observer:
        """Take over the native plans, before their weights are packed. The result wraps numpy's kernels."""
        for group in partition.groups if partition else ():
            if native := _as_native(group.provider):
                native.dispatcher = self
                self.descriptions.update({node: describe(node) for node in group.graph.walk()})

        def wrap(node: Node, kernel: Kernel) -> Kernel:
            kernel = self.wrap(node, kernel)
            return observer(node, kernel) if observer else kernel

        return wrap

    def new_plan(
        self, library: Library, threads: int, nodes: Sequence[Node | None], inputs: Sequence[View]
    ) -> Plan:
        return components.need(registry.TUNING_NATIVE)(self, library, threads, nodes, inputs)

    def wrap(self, node: Node, kernel: Kernel) -> Kernel:
        """What runs a node that is left to numpy. One with nothing to choose pays nothing."""
        is_open = self._is_tuning or node.op in self._chosen_ops
        found = candidates(node) if is_open else []
        return TunedNode(self, node, kernel, found) if len(found) > 1 else kernel


def _as_native(provider: Provider) -> NativeProvider | None:
    """By its name, since naming the class would put it in every wheel that has a table."""
    return provider if provider.name == NATIVE else None  # type: ignore[return-value]


def candidates(node: Node) -> list[str]:
    """The ids of this build's kernels that can run the node."""
    general = components.kernel_id(node.op, node.opset)
    variants = [*registry.VARIANTS.get(general, ()), *registry.TUNED_VARIANTS.get(general, ())]
    return [general, *(name for name in variants if components.find(f"{name}?")(node))]


class TunedNode:
    def __init__(self, dispatcher: Dispatcher, node: Node, default: Kernel, candidates: list[str]) -> None:
        self.node = node
        self.candidates = candidates
        self.default_id = default_kernel_id(node, dispatcher.arrays)
        self._dispatcher = dispatcher
        self._description = describe(node)
        self._default = default
        self._kernels = {self.default_id: default}
        self._picks: dict[tuple[int, Shapes], tuple[Kernel, dict[str, int]]] = {}

    def __call__(self, *inputs: Any) -> Any:
        situation = self._dispatcher.version, shapes_of(inputs)
        if (pick := self._picks.get(situation)) is None:
            if len(self._picks) >= _MAX_PICKS:
                self._picks.clear()
            pick = self._picks[situation] = self._pick(
                self._dispatcher.table.get(self.key(situation[1]), DEFAULT)
            )
        _settings.set(pick[1])
        return pick[0](*inputs)

    def key(self, shapes: Shapes) -> Key:
        return self.node.op, digest(self._dispatcher.numpy_machine, self._description, shapes)

    def setting(self, name: str, values: Sequence[int]) -> int:
        chosen = _settings.get().get(name, -1)
        return chosen if chosen in values else values[0]

    def _pick(self, choice: Choice) -> tuple[Kernel, dict[str, int]]:
        kernel, settings = choice
        if kernel not in self.candidates:
            return self._default, {}
        if kernel not in self._kernels:
            # A kernel that held this node would keep its weights until a garbage collection.
            weak: Any = proxy(self)
            setting = partial(type(self).setting, weak)
            self._kernels[kernel] = bind(self.node, self._dispatcher.arrays, kernel, setting)
        return self._kernels[kernel], dict(settings)
