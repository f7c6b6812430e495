"""From a model's file to a program: load, optimise, bind."""

from __future__ import annotations

from . import components, itt
from .executor import Program
from .loading import load_model, naming
from .passes.driver import optimise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from .arrays import NumpyArrays
    from .executor import Kernel
    from .graph import Model, Node
    from .options import SessionOptions
    from .providers.choosing import Chosen


def prepare(
    source: str | bytes,
    options: SessionOptions,
    providers: Chosen,
    disabled_optimizers: Collection[str],
    observe: Callable[[Node, Kernel], Kernel] | None = None,
) -> tuple[Model, NumpyArrays, Program]:
    """The optimised model, what handles its values, and its program. `observe` wraps each node's kernel."""
    itt.attach_from_environment()
    with itt.loading(source), naming(source):
        model = load_model(source)
        arrays: NumpyArrays = components.need("arrays/numpy")()
        optimise(model, options.graph_optimization_level)
        program = Program(model.graph, arrays, observe)
        if itt.collector:
            itt.collector.loaded(program, options.graph_optimization_level)
    return model, arrays, program
