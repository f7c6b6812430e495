"""A short cut for tiny models, whose runs take less time than the layers between `run` and C.

Feeds that have passed the checks once are known again by their types and layouts. They are copied to buffers
whose addresses are known, which is quicker than asking for their own.
"""

from __future__ import annotations

from array import array
from functools import partial
from itertools import compress, repeat
from math import prod
from operator import attrgetter

from ... import itt, registry
from ...buffers import address_of, imported_ndarray, shaped
from ...engine.binding import bind
from ...engine.executor import Program
from ...engine.interrupts import is_interrupt
from ...errors import Declined
from ...graph import Constant
from ...markers import component
from ..group import EDGES
from ..partition import elements
from .cache import Cache
from .memory import allocate
from .provider import stages_of
from .views import ITEM_SIZES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from ...graph import Graph, Node, Value
    from .plan import CallList
    from .stage import Stage

_MAX_ELEMENTS = 1 << 17  # that a tiny model's nodes compute
_MAX_COPIED_BYTES = 1 << 15  # each way
_MAX_KEPT_BYTES = 1 << 20
_layout_of = attrgetter("format", "shape")


@component("provider/native_shortcut", needs=["provider/native"])
def find_shortcut(graph: Graph, program: object) -> Shortcut | None:
    """For a tiny graph that is one stage, but for mappers between that and its inputs or outputs."""
    edges = {node.output: node for node in graph.nodes if node.op in EDGES}
    inner = [node for node in graph.nodes if node.output not in edges]
    if type(program) is not Program or len(inner) != 1 or len(stages := stages_of(inner[0])) != 1:
        return None
    (group,), (stage,) = inner, stages
    sources = [
        edges[value].inputs[0] if value in edges else value for value in (*group.inputs, *graph.outputs)
    ]
    fed, given = sources[: len(group.inputs)], sources[len(group.inputs) :]
    dtypes: dict[Any, Any] = {value: port.dtype for value, port in zip(graph.inputs, graph.input_ports)}
    if (
        stage.provider.opt_level < 2
        or len(fed) != len(dtypes)
        or {*fed} != dtypes.keys()
        or any(dtypes[x] not in (["string"] if y in edges else ITEM_SIZES) for x, y in zip(fed, group.inputs))
        or not {*group.outputs}.issuperset(given)
        or sum([elements(node.output) for node in group.attributes["group"].graph.nodes]) > _MAX_ELEMENTS
    ):
        return None
    itt.see(registry.PROVIDER_NATIVE_SHORTCUT)
    return Shortcut(graph, group, stage, edges)


class Shortcut:
    def __init__(self, graph: Graph, group: Node, stage: Stage, edges: dict[Any, Node]) -> None:
        inner = group.attributes["group"].graph
        self._stage, self._arrays = stage, stage.provider.arrays
        ports = dict(zip(graph.inputs, graph.input_ports))
        # In the order of the group's inputs, as are the positions below.
        self._ports = {}
        self._encoders = []
        for position, value in enumerate(group.inputs):
            port = ports[edges[value].inputs[0] if value in edges else value]  # type: ignore[index]
            self._ports[port.name] = port
            if value in edges:
                self._encoders.append((position, Encoder(edges[value])))
        self._feeds = [*map(inner.inputs.index, stage.inputs)]
        deciding = {*compress(self._feeds, stage.decides_shapes)}
        self._decides_shapes = deciding and [position in deciding for position in range(len(group.inputs))]
        made: dict[Value | None, int] = dict(zip(group.outputs, map(stage.outputs.index, inner.outputs)))
        # For each output: the stage's that it comes from, and any kernel on the way.
        self._outputs = {
            port.name: (made[edges[value].inputs[0]], bind(edges[value], self._arrays))
            if value in edges
            else (made[value], None)
            for value, port in zip(graph.outputs, graph.output_ports)
        }
        self._names = [port.name for port in graph.output_ports]
        self._idle = Cache(_MAX_KEPT_BYTES)  # a list of trays for each kind of feed

    def run(self, names: Sequence[str] | None, feed: Mapping[str, Any]) -> list[Any] | None:
        """As a session's. None leaves the call to the long way, which also knows what is wrong with it."""
        if itt.collector:
            return None
        if feed.keys() != self._ports.keys() or type(names) is str:
            return None
        given, ndarray = [*map(feed.__getitem__, self._ports)], imported_ndarray()
        types = [*map(type, given)]
        if not {memoryview, array, ndarray}.issuperset(types):
            return None
        try:
            tensors = given.copy()
            for position, encode in self._encoders:
                tensors[position] = encode(given[position])
            buffers = [memoryview(tensor) for tensor in tensors]
            key = (ndarray, *types, *map(_layout_of, buffers))
            if self._decides_shapes:
                key += (*map(bytes, compress(buffers, self._decides_shapes)),)
            idle = self._idle.get(key)
            tray = self._borrow(idle) or self._new_tray(given, buffers)
            if not tray:
                return None
            for memory, buffer in zip(tray.inputs, buffers):
                memory[:] = buffer.tobytes()
            tray.calls.run(self._stage.provider.arenas, tray.addresses)
            results = [tray.outputs[name]() for name in names or self._names]
        except (Declined, KeyError, ValueError) as error:
            if is_interrupt(error):
                raise
            return None
        if idle is None:
            self._idle.put(key, [tray], tray.calls.nbytes + 2 * _MAX_COPIED_BYTES)
        else:
            idle.append(tray)
        return results

    @staticmethod
    def _borrow(idle: list[Tray] | None) -> Tray | None:
        try:
            return idle.pop() if idle else None
        except IndexError:  # another thread was quicker
            return None

    def _new_tray(self, given: list[Any], buffers: list[memoryview]) -> Tray | None:
        if sum([buffer.nbytes for buffer in buffers]) > _MAX_COPIED_BYTES:
            return None
        taken = [*map(self._arrays.take, self._ports.values(), given)]
        for position, _ in self._encoders:
            taken[position] = buffers[position]
        calls = self._stage.calls_for([memoryview(taken[position]) for position in self._feeds])
        sizes = [prod(shape) * ITEM_SIZES[dtype] for dtype, shape in calls.outputs]
        if sum(sizes) > _MAX_COPIED_BYTES:
            return None
        inputs, memories = [allocate(buffer.nbytes) for buffer in buffers], [*map(allocate, sizes)]
        addresses = [*map(address_of, [*map(inputs.__getitem__, self._feeds), *memories])]
        outputs = {
            name: self._reader(Constant(*calls.outputs[index], memories[index]), kernel)
            for name, (index, kernel) in self._outputs.items()
        }
        return Tray(calls, addresses, inputs, outputs, memories)

    def _reader(self, result: Constant, kernel: Callable[[Any], Any] | None) -> Callable[[], Any]:
        """What makes an output, which shares no memory, from the place where C leaves a result."""
        if kernel:
            tensor, give = self._arrays.from_constant(result), self._arrays.give
            return lambda: give([kernel(tensor)])[0]
        if ndarray := imported_ndarray():
            return partial(ndarray.copy, ndarray(result.shape, result.dtype, result.data))
        return lambda: shaped(bytearray(result.data), result.dtype, result.shape)


class Encoder:
    """A CategoryMapper from an array of nothing but `str`. The long way converts any other."""

    def __init__(self, node: Node) -> None:
        given = node.attributes.get
        self._number_of = dict(zip(given("cats_strings", ()), given("cats_int64s", ()))).get
        self._unknown = repeat(given("default_int64", -1))

    def __call__(self, x: Any) -> memoryview:
        strings = x.ravel().tolist() if hasattr(x, "ravel") and 8 * x.size <= _MAX_COPIED_BYTES else ()
        if {*map(type, strings)} != {str}:
            raise Declined("these are not a few plain strings")
        return shaped(array("q", [*map(self._number_of, strings, self._unknown)]), "int64", x.shape)


class Tray:
    """A plan, with room for the inputs and outputs of one run at a time."""

    __slots__ = ("_memories", "addresses", "calls", "inputs", "outputs")

    def __init__(
        self,
        calls: CallList,
        addresses: list[int],
        inputs: list[memoryview],
        outputs: dict[str, Callable[[], Any]],
        memories: list[memoryview],
    ) -> None:
        self.calls, self.addresses, self.inputs, self.outputs = calls, addresses, inputs, outputs
        self._memories = memories  # kept alive for `addresses`
