"""Binds a graph to kernels once, then runs it as a flat list of steps.

Every value has a slot in a frame. A run works on its own copy of the frame, which is what makes
concurrent runs safe, and subgraphs share that copy, which is how they read outer values.
"""

from __future__ import annotations

from operator import itemgetter

from ..errors import Declined, EPFail, Fail, InvalidArgument, InvalidGraph, LeftOut, RuntimeException
from ..graph import Graph
from .binding import SETUP_ERRORS, bind
from .interrupts import TERMINATED, is_interrupt, run_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Protocol, TypeAlias

    from ..arrays import NumpyArrays
    from ..graph import Model, Node, Value
    from .options import RunOptions

    Frame: TypeAlias = list[Any]
    Kernel: TypeAlias = Callable[..., Any]
    Observer: TypeAlias = Callable[[Node, Kernel], Kernel]
    # The kernel, how to fetch its arguments, where its results go, the slots to free, and the node's label.
    Step: TypeAlias = tuple[Kernel, Callable[[Frame], Sequence[Any]], tuple[int, ...], list[int], str]

    class Runnable(Protocol):
        """A program, or what stands in for one that may be loaded again."""

        def run(self, inputs: Sequence[Any], options: RunOptions) -> list[Any]: ...

    # What a load gives: the optimised model, what handles its values, and what runs it.
    Loaded: TypeAlias = tuple[Model, NumpyArrays, Runnable]

_OMITTED, _RUN_OPTIONS = 0, 1  # the first slots of a frame


class Program:
    """A graph ready to run. `observe` may wrap each node's kernel, as the profiler does."""

    def __init__(self, graph: Graph, arrays: NumpyArrays, observe: Observer | None = None) -> None:
        self._arrays = arrays
        self._observe = observe
        self._frame: Frame = [None, None]
        self._slots: dict[Value | None, int] = {None: _OMITTED}
        self._captures: dict[Graph, list[Value]] = {}
        self._main = self._bind_graph(graph)
        del self._slots, self._captures  # lets the graph go

    def run(self, inputs: Sequence[Any], options: RunOptions) -> list[Any]:
        frame = self._frame.copy()
        frame[_RUN_OPTIONS] = options
        token = run_options.set(options)
        try:
            with self._arrays.quiet():
                return self._main.run(frame, inputs)
        finally:
            run_options.reset(token)

    def _slot(self, value: Value | None) -> int:
        if value not in self._slots:
            self._slots[value] = len(self._frame)
            constant = value.constant if value else None
            self._frame.append(constant and self._arrays.from_constant(constant))
        return self._slots[value]

    def _bind_graph(self, graph: Graph) -> Block:
        last_use = dict.fromkeys(graph.inputs, 0)
        for index, node in enumerate(graph.nodes):
            last_use.update({value: index for value in node.reads(self._captures) if value in last_use})
            last_use.update(dict.fromkeys(node.outputs, index))
        # Results stay until the caller has them.
        last_use.update({value: len(graph.nodes) for value in graph.outputs if value in last_use})
        freed: list[list[int]] = [[] for _ in range(len(graph.nodes) + 1)]
        for value, index in last_use.items():
            freed[index].append(self._slot(value))
        steps = [self._bind_node(node, dead) for node, dead in zip(graph.nodes, freed)]
        inputs = [self._slot(value) for value in graph.inputs]
        return Block(graph, inputs, steps, self._reader(graph.outputs), freed[-1], self._arrays)

    def _bind_node(self, node: Node, freed: list[int]) -> Step:
        try:
            kernel = bind(node, self._arrays)
        except SETUP_ERRORS as error:
            if is_interrupt(error):
                raise
            raise InvalidGraph(f"{node}: {error}") from error
        if self._observe:
            kernel = self._observe(node, kernel)
        read = self._reader(node.inputs)
        blocks = {
            name: self._bind_graph(body) for name, body in node.attributes.items() if type(body) is Graph
        }
        if blocks:
            kernel, read = _with_bodies(kernel, read, blocks), lambda frame: (frame,)
        # Exporters list optional outputs that nothing reads, and a kernel need not compute those.
        wanted = node.outputs.copy()
        while len(wanted) > 1 and not wanted[-1].users:
            wanted.pop()
        return kernel, read, tuple(map(self._slot, wanted)), freed, str(node)

    def _reader(self, values: Sequence[Value | None]) -> Callable[[Frame], Sequence[Any]]:
        slots = [self._slot(value) for value in values]
        if len(slots) > 1:
            return itemgetter(*slots)
        # With one index, itemgetter would return the item and not a sequence.
        return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))


def _with_bodies(kernel: Kernel, read: Callable[[Frame], Sequence[Any]], blocks: dict[str, Block]) -> Kernel:
    return lambda frame: kernel(*read(frame), **{name: Body(block, frame) for name, block in blocks.items()})


class Block:
    """One graph's steps."""

    def __init__(
        self,
        graph: Graph,
        inputs: list[int],
        steps: list[Step],
        read_outputs: Callable[[Frame], Sequence[Any]],
        freed_last: list[int],
        arrays: NumpyArrays,
    ) -> None:
        self.input_ports = graph.input_ports
        self.output_ports = graph.output_ports
        self._inputs = inputs
        self._steps = steps
        self._read_outputs = read_outputs
        self._freed_last = freed_last
        self._arrays = arrays

    def run(self, frame: Frame, inputs: Sequence[Any]) -> list[Any]:
        tensor_type, settle, options = self._arrays.tensor_type, self._arrays.settle, frame[_RUN_OPTIONS]
        if len(inputs) != len(self._inputs):
            raise ValueError(f"its subgraph takes {len(self._inputs)} inputs, but is given {len(inputs)}")
        for slot, value in zip(self._inputs, inputs):
            frame[slot] = settle(value)
        for kernel, read, writes, freed, label in self._steps:
            if options.terminate:
                break
            try:
                result = kernel(*read(frame))
                if type(result) is tensor_type and len(writes) == 1:
                    frame[writes[0]] = result
                else:
                    result = result if type(result) is tuple else (result,)
                    if len(result) < len(writes):
                        raise ValueError(f"it has {len(writes)} outputs, but computes only {len(result)}")
                    for slot, value in zip(writes, result):
                        frame[slot] = settle(value)
            except (EPFail, Fail, InvalidArgument, RuntimeException, LeftOut):
                raise
            except Exception as error:
                if is_interrupt(error):
                    raise
                raise _run_error(error, label) from error
            result = value = None  # or an unused result would outlive its slot
            for slot in freed:
                frame[slot] = None
        if options.terminate:
            raise Fail(TERMINATED)
        outputs = list(self._read_outputs(frame))
        for slot in self._freed_last:
            frame[slot] = None
        return outputs


def _run_error(error: Exception, label: str) -> Exception:
    if isinstance(error, MemoryError):
        return RuntimeException(f"{label} ran out of memory: {error}")
    message = f"{label} failed: {error}"
    if isinstance(error, Declined):
        return error.error(message)
    return InvalidArgument(message) if isinstance(error, IndexError) else Fail(message)


class Body:
    """A subgraph as a control-flow kernel sees it: a function from inputs to a list of outputs."""

    __slots__ = ("_block", "_frame", "input_ports", "output_ports")

    def __init__(self, block: Block, frame: Frame) -> None:
        self._block = block
        self._frame = frame
        self.input_ports = block.input_ports
        self.output_ports = block.output_ports

    def __call__(self, *inputs: Any) -> list[Any]:
        return self._block.run(self._frame, inputs)
