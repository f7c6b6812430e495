"""Has stages write straight to the memory that an IOBinding names for their outputs.

Memory that a feed or another output shares is left for the caller to fill after the run. The one exception
is an output that lies exactly on a feed, where the plan allows it: a cache that grows in its own buffer.
"""

from __future__ import annotations

import sys
from collections import Counter
from functools import partial

from ... import itt, registry
from ...buffers import address_of, dtype_of
from ...engine.executor import Program
from ...engine.interrupts import is_interrupt
from ...markers import component
from .provider import stages_of
from .stage import output_allocator
from .views import FIRST_INPUT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any, TypeAlias

    from ...graph import Graph
    from .plan import CallList
    from .stage import Stage

    # For each output that may be written in place: its memory, and the feed that lies there too, if any.
    Targets: TypeAlias = dict[str | None, tuple[memoryview, str | None]]


@component("provider/native_in_place", needs=["provider/native"])
class InPlace:
    """Knows which of a graph's inputs and outputs are those of its stages."""

    def __init__(self, graph: Graph, program: object) -> None:
        # For each stage: the feed of each input that nothing reads afterwards, and the name of each output.
        self._names: dict[Stage, tuple[list[str | None], list[str | None]]] = {}
        # Others load the model again, or repeat runs. A sequence would hide the memory of its tensors.
        if type(program) is not Program or not all(port.dtype for port in graph.input_ports):
            return
        reads = Counter([*graph.outputs, *(value for node in graph.nodes for value in node.inputs)])
        feeds = {
            value: port.name for value, port in zip(graph.inputs, graph.input_ports) if reads[value] == 1
        }
        if any(node.subgraphs for node in graph.nodes):  # which may read any of them
            feeds = {}
        outputs = {value: port.name for value, port in zip(graph.outputs, graph.output_ports)}
        for node in graph.nodes:
            if stages := stages_of(node):
                inner = node.attributes["group"].graph
                unread = dict(zip(inner.inputs, map(feeds.get, node.inputs)))  # type: ignore[arg-type]
                names = dict(zip(inner.outputs, map(outputs.get, node.outputs)))
                for stage in reversed(stages):
                    inputs = [unread.pop(value, None) for value in stage.inputs]
                    self._names[stage] = inputs, [*map(names.get, stage.outputs)]

    def run(
        self, run: Callable[[], list[Any]], feed: Mapping[str, Any], bound: Mapping[str, Any]
    ) -> list[Any]:
        """`run` computes the outputs that are `bound`. One that was written in place comes back as itself."""
        if not self._names:
            return run()
        itt.see(registry.PROVIDER_NATIVE_IN_PLACE)
        targets = _targets(feed, bound)
        token = output_allocator.set(partial(self._allocate, dict(targets)))
        try:
            results = run()
        finally:
            output_allocator.reset(token)
        return [
            tensor if name in targets and _is_same(targets[name][0], result) else result
            for (name, tensor), result in zip(bound.items(), results)
        ]

    def _allocate(self, targets: Targets, stage: Stage, calls: CallList) -> list[Any]:
        feeds, names = self._names.get(stage) or ([], [None] * len(calls.outputs))
        bases = [None] * FIRST_INPUT + feeds + names
        aliases = {(bases[result], bases[source]) for result, source in calls.aliases if feeds}
        numpy = sys.modules.get("numpy")
        outputs: list[Any] = []
        for name, (dtype, shape) in zip(names, calls.outputs):
            view, feed = targets.pop(name, (None, None))
            if (
                view is None
                or (dtype_of(view), view.shape) != (dtype, shape)
                or (feed and (name, feed) not in aliases)
            ):
                outputs.append(stage.provider.arrays.empty(dtype, shape))
            else:
                outputs.append(numpy.asarray(view) if numpy else view)
        return outputs


def _targets(feed: Mapping[str, Any], bound: Mapping[str, Any]) -> Targets:
    spans = []
    for is_output, tensors in enumerate((feed, bound)):
        for name, tensor in tensors.items():
            # A run copies lists before it starts, and the caller copies to what is no buffer.
            if tensor is None or isinstance(tensor, list | dict):
                continue
            if (view := _buffer_of(tensor)) is None:
                return {}
            if view.nbytes:
                spans.append((*_span_of(view), is_output, name, view))
    clusters: list[list[Any]] = []  # of spans that overlap
    end = 0
    for span in sorted(spans, key=lambda span: span[:3]):
        if span[0] >= end:
            clusters.append([])
        clusters[-1].append(span)
        end = max(end, span[1])
    targets: Targets = {}
    for *others, (start, end, is_output, name, view) in clusters:
        if is_output and view.c_contiguous and not view.readonly and not start % view.itemsize:
            if not others:
                targets[name] = view, None
            elif [span[:3] for span in others] == [(start, end, False)] and others[0][4].c_contiguous:
                targets[name] = view, others[0][3]
    return targets


def _buffer_of(tensor: Any) -> memoryview | None:
    try:
        return memoryview(tensor)
    except (TypeError, ValueError) as error:
        if is_interrupt(error):
            raise
        return None


def _span_of(view: memoryview) -> tuple[int, int]:
    """The address of its lowest byte, and the one after its highest."""
    start = address_of(view)
    if view.c_contiguous:
        return start, start + view.nbytes
    reaches = [(size - 1) * stride for size, stride in zip(view.shape or (), view.strides or ())]
    low = start + sum([reach for reach in reaches if reach < 0])
    return low, low + sum(map(abs, reaches)) + view.itemsize


def _is_same(view: memoryview, result: Any) -> bool:
    return (buffer := _buffer_of(result)) is not None and address_of(buffer) == address_of(view)
