"""Optimise a model ahead of time, into a .slim file that loads quickly."""

import argparse
from pathlib import Path

from .. import console
from ..converting import LEVELS, convert
from ..errors import BuildError
from .arguments import add_json, add_providers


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
    from ..output import check_writable
    from ..sizes import format_bytes

    model = arguments.model
    if model.is_dir():
        raise BuildError(f"{model} is a folder; name the model file in it")
    target = arguments.output or model.with_suffix(".slim")
    if target.is_dir():
        raise BuildError(f"cannot write {target}: it is a folder")
    if target.exists() and model.exists() and target.samefile(model):
        raise BuildError(f"{target} is the model itself, which would be lost; name another file with -o")
    check_writable(target.parent)
    target.parent.mkdir(parents=True, exist_ok=True)
    with console.step(f"Converting {model}"):
        convert({model: target}, arguments.level, arguments.provider)
    size = target.stat().st_size
    if arguments.json:
        console.show_json({"file": str(target), "bytes": size, "level": arguments.level})
    else:
        console.show(f"Wrote {target} ({format_bytes(size)}, {arguments.level})")
    return 0
