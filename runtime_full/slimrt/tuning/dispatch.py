"""A model that runs by a dispatch table, and adds to it where tuning is on."""

from __future__ import annotations

import os
from _thread import allocate_lock

from .. import components
from ..errors import NoSuchFile
from ..markers import component
from .built_in import BUILT_IN
from .choices import DEFAULT, PATTERN
from .keys import shapes_of
from .loader import Loader
from .steering import Steering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..arrays import NumpyArrays
    from ..executor import Program
    from ..graph import Model
    from ..options import RunOptions, SessionOptions
    from .choices import Choice, Shapes
    from .loader import Load, Observe
    from .search.online import OnlineTuner

_MOST_SHAPES = 1024


@component("tuning/dispatch")
def load_tuned(
    source: str | bytes, load: Load, options: SessionOptions, observe: Observe | None
) -> tuple[Model, NumpyArrays, Program | TunedProgram]:
    table, path = dict(BUILT_IN or {}), os.path.abspath(options.dispatch_table_file_root)
    if os.path.exists(path) and components.find("format/dispatch_table"):
        table |= components.need("format/dispatch_table")(path)
    loader, tuner = Loader(source, load, options), None
    if options.enable_op_tuning and components.find("tuning/search"):
        tuner = components.need("tuning/search")(loader, path, table)
    steering = Steering(table, is_growing=tuner is not None)
    model, arrays, program = loader.load(steering, observe, options)
    if not tuner and all(op != PATTERN or choice == DEFAULT for (op, _), choice in table.items()):
        return model, arrays, program
    return model, arrays, TunedProgram(loader, observe, steering, program, tuner)


class TunedProgram:
    """Passes change the graph, so a shape that wants other passes gets a load of its own."""

    def __init__(
        self,
        loader: Loader,
        observe: Observe | None,
        steering: Steering,
        program: Program,
        tuner: OnlineTuner | None,
    ) -> None:
        self._loader, self._observe, self._first, self._tuner = loader, observe, steering, tuner
        self._loads: dict[Choice | None, tuple[Steering, Program]] = {steering.passes: (steering, program)}
        self._programs: dict[Shapes, Program] = {}
        self._tuning = allocate_lock()

    def run(self, inputs: Sequence[Any], options: RunOptions) -> list[Any]:
        shapes = shapes_of(inputs)
        if program := self._programs.get(shapes):
            return program.run(inputs, options)
        is_new = self._first.pattern_key(shapes) not in self._first.table
        program = self._program_for(self._first.passes_for(shapes))
        outputs = program.run(inputs, options)  # before any tuning, so that a bad feed gets its own error
        if is_new and self._tuner and self._tuner.is_working:
            self._tune(self._tuner, inputs)
        else:
            if len(self._programs) >= _MOST_SHAPES:
                self._programs.clear()
            self._programs[shapes] = program
        return outputs

    def _program_for(self, passes: Choice) -> Program:
        if passes not in self._loads:
            steering = Steering(self._first.table, passes, is_growing=self._tuner is not None)
            try:
                self._loads[passes] = steering, self._loader.load(steering, self._observe)[2]
            except NoSuchFile:
                self._loads[passes] = self._loads[self._first.passes]  # which is just as right
        return self._loads[passes][1]

    def _tune(self, tuner: OnlineTuner, inputs: Sequence[Any]) -> None:
        """Other threads run on meanwhile, and their new shapes wait for a later run."""
        if self._tuning.acquire(False):
            try:
                tuner.tune(inputs)
                for steering, _ in [*self._loads.values()]:
                    steering.edition += 1
            finally:
                self._tuning.release()
