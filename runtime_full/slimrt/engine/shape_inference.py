"""Works out dtypes and shapes without running anything, and without numpy."""

from __future__ import annotations

from .. import components, itt, registry
from ..errors import Declined
from ..graph import MAX_RANK, OpenDim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Graph, Node, Shape, Value


def infer(node: Node) -> list[Value]:
    """Fill in the node's outputs from its inputs, and return those of which it learnt something.

    A build that lacks the op's rule just knows less.
    """
    known = [(output.dtype, output.shape) for output in node.outputs]
    if rule := registry.SHAPE_RULES.get(components.kernel_id(node.op, node.opset)):
        apply = components.find(rule)
        if itt.collector:
            itt.see(rule)
            apply = itt.probe(rule, apply)
        try:
            apply(node)
        except Declined:
            pass  # a bad node may sit in a branch that is never taken; if it is, its kernel will say why
        for output, (_, shape) in zip(node.outputs, known):
            output.shape = _completed(output.shape, shape)
    return [output for output, facts in zip(node.outputs, known) if (output.dtype, output.shape) != facts]


def _completed(shape: Shape | None, known: Shape | None) -> Shape | None:
    """Each blank gets the size known before or a new open one, by which later nodes can tell equal sizes."""
    # No array has such a shape, and ranks and sizes can double at every node.
    if shape is None or len(shape) > MAX_RANK or not all(map(_is_possible, shape)):
        return known
    if known is None or len(known) != len(shape):
        known = (None,) * len(shape)
    return tuple(
        [(OpenDim(None) if old is None else old) if new is None else new for new, old in zip(shape, known)]
    )


def _is_possible(dim: object) -> bool:
    return 0 <= dim < 2**63 if type(dim) is int else dim is None or type(dim) is OpenDim


def infer_afresh(graph: Graph, *, is_main: bool = True) -> None:
    """Start again from what is checked: the constants, and the ports that feeds must fit."""
    for port, value in zip(graph.input_ports, graph.inputs):
        value.dtype = value.shape = None
        if is_main:
            port.declare(value)
    for node in graph.nodes:
        for subgraph in node.subgraphs:
            infer_afresh(subgraph, is_main=False)
        for output in node.outputs:
            output.dtype = output.shape = None
        infer(node)
