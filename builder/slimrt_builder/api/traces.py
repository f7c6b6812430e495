"""`trace`, and its result."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import console
from ..cleanup import scratch_folder
from ..errors import BuildError
from ..lock import GRANULARITIES
from ..outputs.folder import Output, nearest_existing
from ..settings import DEFAULT_TRACES
from ..sources.kinds import gather_sources, refuse_a_program
from ..sources.launcher import RECORD_LIMIT, launch, nothing_traced
from ..sources.references import trace_workloads
from .arguments import Paths, StrPath, as_command, as_paths, calling, one_of


@dataclass(frozen=True)
class Traced:
    """The `folder` is a source for `build`. `status` is the command's, or minus the signal that killed it."""

    folder: Path
    files: Sequence[Path]
    status: int = 0


def trace(
    models: Paths = (),
    *,
    command: Sequence[StrPath] = (),
    inputs: Paths = (),
    shape: Mapping[str, Sequence[int]] | None = None,
    output: StrPath = DEFAULT_TRACES,
    granularity: str | None = None,
    record: bool = False,
    quiet: bool = True,
) -> Traced:
    """Write down which components the models need, or else the `command`, whose traces stay if it fails."""
    with calling(quiet):
        paths, feeds, words = as_paths(models), as_paths(inputs), as_command(command)
        blocks = one_of(GRANULARITIES, "granularity", granularity or "kernel") == "block"
        if bool(paths) == bool(words):
            raise BuildError(
                "name either models or a program: slimrt trace MODEL, or slimrt trace -- COMMAND"
            )
        if paths and record:
            raise BuildError("--record keeps the inputs of a program: slimrt trace --record -- COMMAND")
        if paths:
            return _trace_models(paths, feeds, shape or {}, Path(output), blocks=blocks)
        if feeds or shape:
            raise BuildError("--inputs and --shape are for a model; a program brings its own inputs")
        status, files = launch(
            words, Path(output), record_limit=RECORD_LIMIT if record else None, blocks=blocks
        )
        if not files and _takes_files(Path(output)):  # otherwise the program has given the real cause
            console.warn(nothing_traced(words))
        return Traced(Path(output), files, status)


def _takes_files(folder: Path) -> bool:
    try:
        with tempfile.TemporaryFile(dir=nearest_existing(folder)) as probe:
            probe.write(bytes(4096))
    except OSError:
        return False
    return True


def _trace_models(
    models: Sequence[Path],
    inputs: Sequence[Path],
    shapes: Mapping[str, Sequence[int]],
    folder: Path,
    *,
    blocks: bool,
) -> Traced:
    refuse_a_program(models, "trace")
    for path in models:
        if (found := gather_sources([path])).traces or not found.workloads:
            raise BuildError(f"{path} is not an ONNX model; traces and lock files go to `slimrt build`")
    sources = gather_sources(models, inputs)
    output = Output(folder, {})
    with scratch_folder() as scratch:
        with console.step(f"Tracing {console.counted(len(sources.workloads), 'model')}"):
            file, _ = trace_workloads(sources.workloads, shapes, scratch, blocks=blocks)
        output.publish({file.name: file.read_bytes()})
    return Traced(folder, [folder / file.name])
