"""Record which components a model needs, or a whole program: slimrt trace -- python app.py"""

import argparse
from pathlib import Path

from .. import console
from ..settings import DEFAULT_TRACES
from ..sources.foreground import end_like
from .arguments import add_granularity, add_inputs, add_output, options_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", type=Path, nargs="*", metavar="MODEL", help="a model, or a workload folder")
    add_inputs(parser)
    add_output(parser, DEFAULT_TRACES)
    add_granularity(parser)
    parser.add_argument(
        "--record",
        action="store_true",
        help="also keep the program's models and up to 64 MB of its inputs, for a build to verify on",
    )


def run(arguments: argparse.Namespace) -> int:
    from ..api import trace

    traced = trace(**options_for(trace, arguments))
    if arguments.models:
        console.show(f"Wrote {traced.files[0]}")
    elif traced.files:
        console.note(f"Wrote {console.counted(len(traced.files), 'trace')} to {traced.folder}")
    return end_like(traced.status)
