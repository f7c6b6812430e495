"""Name the workloads and the callers that keep a component in a build."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from .. import console
from ..errors import BuildError
from ..settings import DEFAULT_OUTPUT, project_settings
from .arguments import add_json

if TYPE_CHECKING:
    from ..report.explanations import Explanation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="an id such as kernel/ai.onnx/Conv/1, or an op such as Conv")
    parser.add_argument(
        "build",
        type=Path,
        nargs="?",
        metavar="BUILD",
        help=f"a build's folder, a lock file, a wheel or a trace (default: {DEFAULT_OUTPUT})",
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="BUILD, as `slimrt build` was told it"
    )
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..report.explanations import explain, matching_ids
    from ..report.records import read_record

    ids = matching_ids(arguments.id)
    build = arguments.build or arguments.output or _default_build()
    explanations = explain(read_record(build), ids)
    if arguments.json:
        console.show_json(
            {"build": str(build), "components": [asdict(explanation) for explanation in explanations]}
        )
    else:
        for explanation in explanations:
            _show(explanation, build)
    return 0


def _default_build() -> Path:
    usual: Path = project_settings(Path()).get("output", Path(DEFAULT_OUTPUT))
    for folder in usual, Path(), usual / "demo":
        if (folder / "slimrt.lock").is_file():
            return folder
    raise BuildError(f"there is no build in {usual}; name its folder, its lock file or a trace after the ID")


def _show(explanation: "Explanation", build: Path) -> None:
    if explanation.kept:
        console.show(f"{explanation.id} is in {build}:")
    elif explanation.code_shipped:
        console.show(f"{explanation.id} is left out of {build}, so no model can use it, but its code ships:")
    else:
        console.show(f"{explanation.id} is left out of {build}. To add it: --keep {explanation.id}")
    lines = [f"{model} needs it" for model in explanation.workloads]
    if lines and not explanation.is_part:  # whose calls are counted with the whole's
        lines.append(f"it ran {console.counted(explanation.calls, 'time')} under trace")
    for line in *lines, *explanation.reasons, *(f"{caller} calls its code" for caller in explanation.callers):
        console.show(f"  {line}")
