"""Seeded random graphs, made of what the passes and the native planner fuse."""

from tests.support.random_graphs.builder import Builder, Unfit
from tests.support.random_graphs.elementwise import ELEMENTWISE
from tests.support.random_graphs.layers import LAYERS
from tests.support.random_graphs.movement import MOVEMENT

_PIECES = [*ELEMENTWISE, *LAYERS, *MOVEMENT]


def random_graph(seed):
    """A few pieces, each of which reads the latest value or, less often, any earlier one."""
    graph = Builder(seed)
    remaining = graph.pick(2, 3, 4, 5)
    while remaining:
        usable = [tensor for tensor in graph.tensors if tensor.is_usable]
        source = usable[-1] if graph.chance(0.75) else graph.pick(*usable)
        try:
            graph.results.append(graph.pick(*_PIECES)(graph, source))
        except Unfit:
            continue  # any nodes that it made by then are work for remove_dead_code
        remaining -= 1
    return graph
