"""Write onnxruntime's required_operators.config, for a reduced build of onnxruntime itself."""

import argparse
from dataclasses import replace
from pathlib import Path

from .. import console
from ..cleanup import scratch_folder
from .arguments import add_output_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", type=Path, nargs="+", metavar="SOURCE", help="as for `slimrt build`")
    add_output_file(parser, "required_operators.config")


def run(arguments: argparse.Namespace) -> int:
    from ..outputs.folder import Output
    from ..outputs.ownership import is_config
    from ..sources.collection import collect
    from ..sources.kinds import gather_sources
    from ..sources.ort_config import operators_of, write_config
    from ..verify.verdicts import survey

    sources, output = gather_sources(arguments.sources), arguments.output
    destination = Output(output.parent, {output.name: is_config}, arguments.sources)
    with scratch_folder() as scratch:
        surveys = survey([workload.model for workload in sources.workloads])
        trace, _ = collect(replace(sources, workloads=[]), scratch)
    listed = set(trace.components).union(*(lock.components for lock in sources.locks.values()))
    operators = {*operators_of(listed), *(operator for survey in surveys for operator in survey.operators)}
    destination.publish({output.name: write_config(operators).encode()})
    ops = {(operator.domain, operator.op) for operator in operators}
    console.show(f"Wrote {output}: {console.counted(len(ops), 'op')}")
    return 0
