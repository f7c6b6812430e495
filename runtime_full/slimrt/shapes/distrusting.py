"""A converted file's dtypes and shapes are claims. Whoever would act on them unchecked gets proven ones."""

from __future__ import annotations

from . import infer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Graph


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
