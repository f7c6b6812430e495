"""Record which components a model needs."""

import argparse
import tempfile
from pathlib import Path

from .. import console
from ..errors import BuildError
from .arguments import add_inputs, add_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", type=Path, nargs="+", metavar="MODEL", help="a model, or a workload folder")
    add_inputs(parser)
    add_output(parser, "generated/traces")


def run(arguments: argparse.Namespace) -> int:
    from ..output import check_writable, publish
    from ..sources import gather_sources
    from ..tracing import trace_workloads

    sources = gather_sources(arguments.models, arguments.inputs)
    if sources.traces or sources.locks:
        others = [path for path in arguments.models if not gather_sources([path]).workloads]
        raise BuildError(f"{others[0]} is not an ONNX model; traces and lock files go to `slimrt build`")
    check_writable(arguments.output)
    with tempfile.TemporaryDirectory(prefix="slimrt-") as scratch:
        with console.step(f"Tracing {console.counted(len(sources.workloads), 'model')}"):
            trace, _ = trace_workloads(sources.workloads, dict(arguments.shape), Path(scratch))
        publish(arguments.output, {trace.name: trace.read_bytes()})
    console.show(f"Wrote {arguments.output / trace.name}")
    return 0
