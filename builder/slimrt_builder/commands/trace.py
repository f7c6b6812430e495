"""Record which components a model needs, or a whole program: slimrt trace -- python app.py"""

import argparse
import os
import tempfile
from pathlib import Path

from .. import console
from ..errors import BuildError
from .arguments import add_granularity, add_inputs, add_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", type=Path, nargs="*", metavar="MODEL", help="a model, or a workload folder")
    add_inputs(parser)
    add_output(parser, "generated/traces")
    add_granularity(parser)
    parser.add_argument(
        "--record",
        action="store_true",
        help="also keep the program's models and up to 64 MB of its inputs, for a build to verify on",
    )


def run(arguments: argparse.Namespace) -> int:
    if bool(arguments.models) == bool(arguments.command):
        raise BuildError("name either models or a program: slimrt trace MODEL, or slimrt trace -- COMMAND")
    return _trace_program(arguments) if arguments.command else _trace_models(arguments)


def _trace_program(arguments: argparse.Namespace) -> int:
    from ..traces.foreground import end_like
    from ..traces.launching import RECORD_LIMIT, launch, nothing_traced

    if arguments.inputs or arguments.shape:
        raise BuildError("--inputs and --shape are for a model; a program brings its own inputs")
    status, traces = launch(
        arguments.command,
        arguments.output,
        record_limit=RECORD_LIMIT if arguments.record else None,
        blocks=arguments.granularity == "block",
    )
    if traces:
        console.note(f"Wrote {console.counted(len(traces), 'trace')} to {arguments.output}")
    elif _takes_files(arguments.output):  # otherwise the program has given the real cause
        console.warn(nothing_traced(arguments.command))
    return end_like(status)


def _takes_files(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.exists(path))
    try:
        with tempfile.TemporaryFile(dir=nearest) as probe:
            probe.write(bytes(4096))
    except OSError:
        return False
    return True


def _trace_models(arguments: argparse.Namespace) -> int:
    from ..inputs.sources import gather_sources
    from ..output import check_writable, publish
    from ..traces.tracing import trace_workloads

    if arguments.record:
        raise BuildError("--record keeps the inputs of a program: slimrt trace --record -- COMMAND")
    for path in arguments.models:
        if (found := gather_sources([path])).traces or not found.workloads:
            raise BuildError(f"{path} is not an ONNX model; traces and lock files go to `slimrt build`")
    sources = gather_sources(arguments.models, arguments.inputs)
    check_writable(arguments.output)
    with tempfile.TemporaryDirectory(prefix="slimrt-") as scratch:
        with console.step(f"Tracing {console.counted(len(sources.workloads), 'model')}"):
            trace, _ = trace_workloads(
                sources.workloads,
                dict(arguments.shape),
                Path(scratch),
                blocks=arguments.granularity == "block",
            )
        publish(arguments.output, {trace.name: trace.read_bytes()})
    console.show(f"Wrote {arguments.output / trace.name}")
    return 0
