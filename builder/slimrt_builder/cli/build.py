"""Build, verify and measure a wheel that holds only what the sources use."""

import argparse
from pathlib import Path

from .. import console
from ..settings import DEFAULT_OUTPUT, project_settings
from .arguments import add_formats, add_granularity, add_inputs, add_output, add_target, options_for
from .bundle_arguments import add_bundle_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [SOURCE ...] [-- COMMAND ...]"
    parser.epilog = "Sources and options can also be set in [tool.slimrt] of pyproject.toml. Flags win."
    parser.add_argument(
        "sources",
        type=Path,
        nargs="*",
        metavar="SOURCE",
        help="a model, a workload folder, a trace, a folder of traces, a lock file or "
        "onnxruntime's required_operators.config; a COMMAND is a program to trace",
    )
    parser.add_argument(
        "--again",
        metavar="KEY",
        help="add to the build that a wheel's error names by this key, in that build's folder",
    )
    add_inputs(parser)
    add_output(parser, DEFAULT_OUTPUT)
    parser.set_defaults(output=None)  # so that pyproject.toml can give it
    parser.add_argument(
        "--vendor",
        type=Path,
        metavar="DIR",
        help="in place of a wheel, write the runtime as a subpackage of your own, for all the targets",
    )
    parser.add_argument(
        "--no-vendor", dest="vendor", action="store_false", default=None, help="build wheels after all"
    )
    parser.add_argument(
        "--name", help="the name to install and import (default: the one that was imported, or slimrt)"
    )
    parser.add_argument(
        "--wheel-version",
        metavar="VERSION",
        help="the public part of the version (default: that of the traced program's onnxruntime, "
        "or else one that its packages accept)",
    )
    add_target(parser)
    parser.add_argument(
        "--instruction-sets",
        metavar="SET[,SET...]",
        help="compile only for these, such as avx2 or avx2,baseline (default: all); on a CPU that has none "
        "of them, the wheel runs on numpy, or else raises an error",
    )
    add_granularity(parser)
    parser.add_argument(
        "--keep",
        action="append",
        metavar="ID",
        help="add a component that no source needs, or all of them; can be repeated",
    )
    parser.add_argument(
        "--embed",
        action=argparse.BooleanOptionalAction,
        help="put the models in the wheel, converted, and leave the ONNX reader and the passes out",
    )
    parser.add_argument(
        "--numpy",
        action=argparse.BooleanOptionalAction,
        help="with --no-numpy the wheel has no dependencies; it loads a program's models as they are, "
        "and otherwise the models are written beside it, converted",
    )
    parser.add_argument(
        "--table",
        type=Path,
        help="build in the choices of this dispatch table, and leave out the other candidates and the tuner",
    )
    parser.add_argument("--max-size", metavar="SIZE", help="fail if the wheel is larger, such as 40kB")
    parser.add_argument(
        "--allow-difference",
        action=argparse.BooleanOptionalAction,
        help="write the build although its answers are far from onnxruntime's",
    )
    add_formats(parser)
    add_bundle_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..api import build

    options = options_for(build, arguments)
    options["no_numpy"] = None if arguments.numpy is None else not arguments.numpy
    options["quiet"] = arguments.quiet or project_settings(Path()).get("quiet", False)
    report = build(**options, reserve_stdout=arguments.json or arguments.markdown)
    if arguments.json:
        console.show_json(report.to_json())
    elif arguments.markdown:
        console.show(report.to_markdown())
    elif not options["quiet"]:
        report.show()
    return 0
