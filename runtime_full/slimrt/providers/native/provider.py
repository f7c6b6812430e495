"""The provider itself: which nodes it takes, and a group's way through its stages."""

from __future__ import annotations

from ... import components, itt, registry
from ...engine.interrupts import check_terminate
from ...errors import Fail
from ...markers import component
from ..group import GROUP
from ..protocol import Provider
from .arena import Arenas
from .library import default_library, has_library
from .match import is_surely_small, matches
from .schedule import schedule
from .stage import Stage
from .threads import thread_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from ...arrays import NumpyArrays
    from ...engine.options import SessionOptions
    from ...graph import Graph, Node, Value
    from .library import Library
    from .plan import PlanSource
    from .templates import Templates

_NODES_WORTH_A_CALL, _WORK_WORTH_A_CALL = 6, 1 << 14


class Pipeline:
    """A group's stages, in order."""

    def __init__(self, group: Graph, provider: NativeProvider) -> None:
        self._inputs, self._outputs = group.inputs, group.outputs
        self.stages: list[Stage] = []
        needed = set(group.outputs)
        for index, steps in reversed([*enumerate(schedule(group, provider.opt_level >= 3) or [[]])]):
            given = [value for step in steps for value in step.outputs if value in needed]
            if not index:  # the first stage also copies any output that is just an input or a constant
                given += [value for value in dict.fromkeys(group.outputs) if not value.producer]
            self.stages.append(Stage(steps, given, provider))
            needed.update(self.stages[-1].inputs)
        self.stages.reverse()

    def run(self, inputs: Sequence[Any]) -> list[Any]:
        values: dict[Value, Any] = dict(zip(self._inputs, inputs))
        for stage in self.stages:
            check_terminate()
            values.update(zip(stage.outputs, stage.run([values[value] for value in stage.inputs])))
        return [values[value] for value in self._outputs]


def _trace_templates(group: Graph) -> None:
    """An open batch alone does not earn them a place: it comes in few sizes, whose plans are kept."""
    for value in group.inputs:
        if value.shape is None or not all(isinstance(size, int) for size in value.shape[1:]):
            itt.see(registry.PROVIDER_NATIVE_TEMPLATES)


@component("provider/native", needs=["provider/partition", "c/copy"])
class NativeProvider(Provider):
    """One session's use of the C kernels."""

    name = "NativeExecutionProvider"
    defaults: Mapping[str, Any] = {"max_groups": None}
    is_built_in = True
    early_passes = ("pass/widen_float16",)  # the kernels are for float32
    pass_level = "native"
    arrays: NumpyArrays

    def __init__(self, library: Library | None = None) -> None:
        try:
            self.library = library or default_library()
        except OSError as error:
            raise Fail(f"this build has no numpy, and its C kernels do not load: {error}") from error
        self.arenas = Arenas()
        self.opt_level = 3
        self.threads = 1
        self.dispatcher: PlanSource | None = None  # with a dispatch table, this makes the plans
        self.templates: type[Templates] | None = None

    @staticmethod
    def is_available() -> bool:
        return has_library()

    def configure(self, options: Mapping[str, Any]) -> None:
        self.opt_level = options["opt_level"]
        self.takes_subgraphs = self.opt_level >= 3

    def attach(self, arrays: NumpyArrays, options: SessionOptions) -> None:
        self.arrays = arrays
        self.threads = thread_count(options.intra_op_num_threads)

    def supports(self, node: Node) -> bool | str:
        computed, folded, reason = matches(node)
        if itt.collector:  # even if a pass then fuses the node away: a wheel must form the same groups
            for match in filter(None, (computed, folded)):
                itt.see(match.component)
        return bool(computed or (folded and is_surely_small(node, folded.reads))) or reason

    def repays_a_call(self, nodes: int, work: int) -> bool:
        """Entering C costs about as much as numpy takes for a few small nodes."""
        return nodes >= _NODES_WORTH_A_CALL or work >= _WORK_WORTH_A_CALL

    def prepare(self, group: Graph) -> Pipeline:
        if self.opt_level >= 2:  # they change only speed, so a build may do without them
            self.templates = components.find(registry.PROVIDER_NATIVE_TEMPLATES)
            if itt.collector:
                _trace_templates(group)
        if dequantize_weights := components.find(registry.NATIVE_DEQUANTIZED_WEIGHTS):
            dequantize_weights(group, self.library)
        return Pipeline(group, self)

    def run(self, prepared: Pipeline, inputs: Sequence[Any]) -> list[Any]:
        return prepared.run(inputs)


def stages_of(node: Node) -> list[Stage]:
    """Those that run the node, if it is a group of this very provider: a subclass may do more in `run`."""
    group = node.attributes["group"] if node.op == GROUP else None
    if group and type(group.provider) is NativeProvider and group._is_prepared:
        return group._prepared.stages  # type: ignore[no-any-return]
    return []
