"""Show what workloads would weigh, each alone and all together, against the full runtime."""

import argparse
from pathlib import Path

from .. import console
from ..errors import BuildError
from ..outputs.folder import Output
from ..outputs.ownership import is_report, is_size_table
from ..settings import Settings
from .arguments import add_formats, add_granularity, add_target


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "workloads", type=Path, nargs="+", metavar="WORKLOAD", help="a build's folder or any SOURCE"
    )
    add_target(parser)
    add_granularity(parser)
    parser.add_argument("--no-numpy", action="store_true", help="measure wheels that have no dependencies")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="write sizes.csv and report.html")
    add_formats(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..report.workloads import compare

    folder = arguments.output
    if folder and (folder / "slimrt.lock").exists():
        raise BuildError(f"{folder} holds a build, whose reports this would replace; choose another")
    output = Output(folder, {"sizes.csv": is_size_table, "report.html": is_report}) if folder else None
    flags = {
        choice: getattr(arguments, choice)
        for choice in ("target", "granularity")
        if getattr(arguments, choice)
    }
    # One name for all, since a wheel holds its name many times over.
    settings = Settings(flags=flags | {"name": "slimrt"}, no_numpy=arguments.no_numpy)
    comparison = compare(arguments.workloads, settings, in_detail=bool(folder))
    if output:
        texts = {"sizes.csv": comparison.to_csv(), "report.html": comparison.to_html()}
        output.publish({name: text.encode(errors="backslashreplace") for name, text in texts.items()})
        console.note(f"Wrote {folder / 'report.html'}, and sizes.csv beside it")
    if arguments.json:
        console.show_json(comparison.to_json())
    elif arguments.markdown:
        console.show(comparison.to_markdown())
    else:
        comparison.show()
    return 0
