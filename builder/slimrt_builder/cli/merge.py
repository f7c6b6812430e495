"""Merge traces into one, which builds the same wheel and can be merged again."""

import argparse
from pathlib import Path

from .. import console
from ..errors import BuildError
from .arguments import add_output_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "traces", type=Path, nargs="+", metavar="TRACE", help="a trace, or a folder of traces"
    )
    add_output_file(parser, "merged.csv")


def run(arguments: argparse.Namespace) -> int:
    from ..outputs.folder import Output
    from ..outputs.ownership import is_trace
    from ..sources.kinds import gather_sources
    from ..sources.merge import merge_traces

    sources, output = gather_sources(arguments.traces), arguments.output
    # Recorded feeds lie beside their traces, and are no reason to refuse those.
    models = [workload.model for workload in sources.workloads if not workload.recorded_as]
    if others := [*models, *sources.locks, *sources.configs]:
        raise BuildError(f"{others[0]} is not a trace; `slimrt build` takes sources of every kind")
    destination = Output(output.parent, {output.name: is_trace}, sources.traces)
    count = console.counted(len(sources.traces), "trace")
    with console.step(f"Merging {count}"):
        trace = merge_traces(sources.traces)
    destination.publish({output.name: trace.to_csv().encode(errors="backslashreplace")})
    console.show(f"Wrote {output}: {console.counted(len(trace.components), 'component')} from {count}")
    return 0
