"""Arguments that several commands share."""

import argparse
import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import BuildError
from ..lock import GRANULARITIES
from ..sources.conversion import ProviderChoice
from ..targets import TARGETS, parse_targets


def options_for(function: Callable[..., object], arguments: argparse.Namespace) -> dict[str, Any]:
    """Those that were given, as keywords for a function of the API, whose names are the flags'."""
    keywords = inspect.signature(function).parameters
    options = {
        name: value for name, value in vars(arguments).items() if name in keywords and value is not None
    }
    return options | ({"shape": dict(options["shape"])} if "shape" in options else {})


def add_output(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path(default),
        metavar="DIR",
        help=f"where to write (default: {default})",
    )


def add_output_file(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, default=Path(default), metavar="FILE", help="(default: %(default)s)"
    )


def add_feeds(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--inputs",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FEED",
        help=f"{purpose}; .npz, .npy, .json or ONNX .pb files",
    )


def add_inputs(parser: argparse.ArgumentParser) -> None:
    add_feeds(parser, "inputs to run the model on (default: seeded ones, made from its signature)")
    parser.add_argument(
        "--shape",
        type=_named_shape,
        action="append",
        default=[],
        metavar="NAME=1,3,224,224",
        help="the shape of a seeded input (default: 1 for each open dimension)",
    )


def add_target(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--target",
        type=_targets,
        metavar="TARGET[,TARGET...]",
        help="any: pure Python; host: with C kernels for this platform (default, if there is a compiler); "
        f"or, with the extra `cross`, {', '.join(TARGETS[2:])}, or all of those",
    )


def add_granularity(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--granularity",
        choices=GRANULARITIES,
        help="op: every version of each op; kernel: the versions in use (default); "
        "block: only the branches that ran",
    )


def add_providers(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--provider",
        type=parse_provider,
        action="append",
        default=[],
        metavar="NAME[,OPTION=VALUE...]",
        help=f"a built-in provider or module:attribute; {purpose}; can be repeated",
    )


def add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object, and nothing else, to stdout"
    )


def add_formats(parser: argparse.ArgumentParser) -> None:
    formats = parser.add_mutually_exclusive_group()
    add_json(formats)
    formats.add_argument("--markdown", action="store_true", help="print Markdown, as for a CI summary")


def _targets(text: str) -> str:
    try:
        return ",".join(parse_targets(text))
    except BuildError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _named_shape(text: str) -> tuple[str, list[int]]:
    match = re.fullmatch(r"(.+)=(\d+(?:[,x] ?\d+)*)?", text, re.DOTALL)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not a name and sizes, such as x=1,3,224,224")
    return match[1], [int(size) for size in re.findall(r"\d+", match[2] or "")]


def parse_provider(text: str) -> ProviderChoice:
    name, *options = text.split(",")
    if not name or not all("=" in option for option in options):
        raise argparse.ArgumentTypeError(f"{text!r} is not a provider and options, such as NAME,max_groups=4")
    return ProviderChoice(name, dict(option.split("=", 1) for option in options))
