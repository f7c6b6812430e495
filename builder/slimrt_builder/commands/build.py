"""Build, verify and measure a wheel that holds only what the sources use."""

import argparse
from pathlib import Path

from .. import console
from ..bundling.options import add_bundle_arguments, wanted_recipe
from ..errors import BuildError
from ..lock import CHOICES
from ..settings import DEFAULT_OUTPUT, Settings, parse_size, project_settings
from .arguments import add_formats, add_granularity, add_inputs, add_output, add_target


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
    add_inputs(parser)
    add_output(parser, DEFAULT_OUTPUT)
    parser.set_defaults(output=None)  # so that pyproject.toml can give it
    parser.add_argument(
        "--name", help="the name to install and import (default: the one that was imported, or slimrt)"
    )
    add_target(parser)
    add_granularity(parser)
    parser.add_argument(
        "--keep", action="append", metavar="ID", help="add a component that no source needs; can be repeated"
    )
    parser.add_argument(
        "--embed",
        action=argparse.BooleanOptionalAction,
        help="put the models in the wheel, converted, and leave the ONNX reader and the passes out",
    )
    parser.add_argument(
        "--numpy",
        action=argparse.BooleanOptionalAction,
        help="with --no-numpy the wheel has no dependencies, and the models are written beside it, converted",
    )
    parser.add_argument(
        "--table",
        type=Path,
        help="build in the choices of this dispatch table, and leave out the other candidates and the tuner",
    )
    parser.add_argument("--max-size", metavar="SIZE", help="fail if the wheel is larger, such as 40kB")
    add_formats(parser)
    add_bundle_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..build import build
    from ..inputs.sources import gather_sources

    project = project_settings(Path())
    paths, inputs = arguments.sources, arguments.inputs
    if not paths and not arguments.command:
        paths, inputs = project.get("sources"), inputs or project.get("inputs", [])
        if not paths:
            raise BuildError("name a SOURCE or a program after --, or set sources in [tool.slimrt]")
    sources = gather_sources(paths, inputs)
    locks, no_numpy = sources.locks.values(), None if arguments.numpy is None else not arguments.numpy
    settings = Settings(
        flags={it: getattr(arguments, it) for it in CHOICES if getattr(arguments, it) is not None},
        project={it: project[it] for it in CHOICES if it in project},
        keep=arguments.keep or project.get("keep", ()),
        embed=_switch(arguments.embed, [bool(it.models) for it in locks], project.get("embed")),
        no_numpy=_switch(no_numpy, [it.no_numpy for it in locks], project.get("no-numpy")),
        bundle=wanted_recipe(arguments, sources.locks, project.get("bundle")),
        max_size=project.get("max-size") if arguments.max_size is None else parse_size(arguments.max_size),
        table=arguments.table or (None if locks else project.get("table")),
        shapes=dict(arguments.shape) or ({} if arguments.sources else project.get("shape", {})),
        reserve_stdout=arguments.json or arguments.markdown,
    )
    folder = arguments.output or project.get("output", Path(DEFAULT_OUTPUT))
    report = build(sources, folder, settings, arguments.command)
    if arguments.json:
        console.show_json(report.to_json(folder))
    elif arguments.markdown:
        console.show(report.to_markdown())
    else:
        report.show()
        console.show(f"Wrote {folder / report.wheel_name}, and report.html beside it")
    return 0


def _switch(flag: bool | None, in_locks: list[bool], in_project: bool | None) -> bool:
    """As for the other choices, the flag beats lock files, and lock files beat the project."""
    if flag is not None:
        return flag
    return any(in_locks) if in_locks else bool(in_project)
