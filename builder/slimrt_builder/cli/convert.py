"""Optimise a model ahead of time, into a .slim file that loads quickly."""

import argparse
from pathlib import Path

from .. import console
from ..sources.conversion import LEVELS
from .arguments import add_json, add_providers, options_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="an ONNX model")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE.slim", help="(default: beside the model, with its name)"
    )
    parser.add_argument(
        "--level",
        choices=LEVELS,
        default="extended",
        help="basic: standard ONNX ops only; extended: fused ops too (default)",
    )
    add_providers(parser, "fuse the nodes that it takes only into ops that it runs")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..api import convert

    target = convert(**options_for(convert, arguments))
    size = target.stat().st_size
    if arguments.json:
        console.show_json({"file": str(target), "bytes": size, "level": arguments.level})
    else:
        console.show(f"Wrote {target} ({console.format_bytes(size)}, {arguments.level})")
    return 0
