"""Build, verify and measure a wheel that holds only what the sources use."""

import argparse
from pathlib import Path

from .. import console
from ..errors import BuildError
from ..lock import TARGETS
from .arguments import add_inputs, add_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        type=Path,
        nargs="*",
        metavar="SOURCE",
        help="a model, a workload folder, a trace, a folder of traces or a lock file",
    )
    add_inputs(parser)
    add_output(parser, "generated")
    parser.add_argument("--name", help="the name to install and import (default: slimrt)")
    parser.add_argument("--target", choices=TARGETS, help="any: pure Python, py3-none-any (default)")


def run(arguments: argparse.Namespace) -> int:
    from ..build import Settings, build
    from ..sources import gather_sources

    if not arguments.sources and not arguments.command:
        raise BuildError("name a SOURCE, or a program after --")
    settings = Settings(name=arguments.name, target=arguments.target, shapes=dict(arguments.shape))
    report = build(gather_sources(arguments.sources, arguments.inputs), arguments.output, settings)
    report.show()
    console.show(f"Wrote {arguments.output / report.wheel_name}, and report.html beside it")
    return 0
