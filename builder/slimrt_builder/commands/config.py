"""Write onnxruntime's required_operators.config, for a reduced build of onnxruntime itself."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from .. import console
from .arguments import add_output_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", type=Path, nargs="+", metavar="SOURCE", help="as for `slimrt build`")
    add_output_file(parser, "required_operators.config")


def run(arguments: argparse.Namespace) -> int:
    from ..inputs.ort_config import operators_of, write_config
    from ..inputs.sources import gather_sources
    from ..output import check_writable, publish
    from ..queries.checking import survey
    from ..traces.collecting import collect

    sources, output = gather_sources(arguments.sources), arguments.output
    check_writable(output.parent)
    with tempfile.TemporaryDirectory(prefix="slimrt-") as scratch:
        surveys = survey([it.model for it in sources.workloads], Path(scratch))
        trace, _ = collect(replace(sources, workloads=[]), Path(scratch))
    listed = set(trace.components).union(*(lock.components for lock in sources.locks.values()))
    operators = {*operators_of(listed), *(operator for it in surveys for operator in it.operators)}
    publish(output.parent, {output.name: write_config(operators).encode()})
    console.show(f"Wrote {output}: {console.counted(len({(it.domain, it.op) for it in operators}), 'op')}")
    return 0
