"""Do the whole job, offline, on a built-in digit classifier."""

import argparse
from pathlib import Path

from .. import console
from .arguments import add_output

DEMO_WORKLOAD = Path(__file__).parents[1] / "data" / "digits"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output(parser, "generated/demo")


def run(arguments: argparse.Namespace) -> int:
    from ..build import build
    from ..settings import Settings
    from ..sources.kinds import gather_sources

    console.show("The model is a small CNN that reads handwritten digits. This does the same as:")
    console.show(f"  slimrt build {DEMO_WORKLOAD} --target any -o {arguments.output}")
    report = build(gather_sources([DEMO_WORKLOAD]), arguments.output, Settings(flags={"target": "any"}))
    report.show()
    return 0
