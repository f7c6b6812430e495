"""The provider itself: which nodes it takes, and a group's way through its stages."""

from __future__ import annotations

import struct

from ... import itt
from ...errors import MALFORMED
from ...markers import component
from .library import default_library
from .matching import is_surely_small, matches
from .memory import Arenas
from .schedule import schedule
from .stage import Stage
from .threads import thread_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from ...arrays import NumpyArrays
    from ...graph import Graph, Node, Value
    from ...options import SessionOptions
    from ...tuning.steering import Steering
    from .library import Library

_NODES_WORTH_A_CALL, _WORK_WORTH_A_CALL = 6, 1 << 14


class Pipeline:
    """A group's stages, in order."""

    def __init__(self, group: Graph, provider: NativeProvider) -> None:
        self._inputs, self._outputs = group.inputs, group.outputs
        self._stages: list[Stage] = []
        needed = dict.fromkeys(group.outputs)
        for index, steps in reversed([*enumerate(schedule(group, provider.opt_level >= 3) or [[]])]):
            made = {value for step in steps for value in step.outputs}
            # The first stage also copies any output that is just an input or a constant.
            given = [
                it for it in needed if it in made or (not index and it in group.outputs and not it.producer)
            ]
            self._stages.insert(0, Stage(steps, given, provider))
            needed.update(dict.fromkeys(self._stages[0].inputs))

    def run(self, inputs: Sequence[Any]) -> list[Any] | str:
        values: dict[Value, Any] = dict(zip(self._inputs, inputs))
        for stage in self._stages:
            outputs = stage.run([values[it] for it in stage.inputs])
            if isinstance(outputs, str):
                return outputs
            values.update(zip(stage.outputs, outputs))
        return [values[it] for it in self._outputs]


@component("provider/native")
class NativeProvider:
    """One session's use of the C kernels."""

    name = "NativeExecutionProvider"
    defaults: Mapping[str, Any] = {"max_groups": None}
    checks_shapes = True
    early_passes = ("pass/widen_float16",)  # the kernels are for float32
    arrays: NumpyArrays

    def __init__(self, library: Library | None = None) -> None:
        library = library or default_library()
        assert library, "see `is_available`"
        self.library = library
        self.arenas = Arenas()
        self.opt_level = 3
        self.threads = 1
        self.steering: Steering | None = None  # with a dispatch table, this makes the plans

    @staticmethod
    def is_available() -> bool:
        return default_library() is not None

    def configure(self, options: Mapping[str, Any]) -> None:
        self.opt_level = options["opt_level"]

    @property
    def takes_subgraphs(self) -> bool:
        return self.opt_level >= 3

    def attach(self, arrays: NumpyArrays, options: SessionOptions) -> None:
        self.arrays = arrays
        self.threads = thread_count(options.intra_op_num_threads)

    def supports(self, node: Node) -> bool | str:
        computed, folded, reason = matches(node)
        if itt.collector:  # even if a pass then fuses the node away: a wheel must form the same groups
            for match in filter(None, (computed, folded)):
                itt.see(match.component)
        return bool(computed or (folded and is_surely_small(node, folded.reads))) or reason

    @staticmethod
    def repays_a_call(nodes: int, work: int) -> bool:
        """Entering C costs about as much as numpy takes for a few small nodes."""
        return nodes >= _NODES_WORTH_A_CALL or work >= _WORK_WORTH_A_CALL

    def prepare(self, group: Graph) -> Pipeline | str:
        try:
            return Pipeline(group, self)
        except (*MALFORMED, struct.error) as error:
            return f"{type(error).__name__}: {error}"  # numpy has the proper error, if the nodes ever run

    def run(self, prepared: Pipeline | str, inputs: Sequence[Any]) -> Sequence[Any] | None:
        outputs = self.attempt(prepared, inputs)
        return None if isinstance(outputs, str) else outputs

    def attempt(self, prepared: Pipeline | str, inputs: Sequence[Any]) -> list[Any] | str:
        """The outputs, or the reason why this run is left to numpy."""
        return prepared if isinstance(prepared, str) else prepared.run(inputs)
