"""Say whether models run on the full runtime or on a wheel, and list all that is missing."""

import argparse
import shlex
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from .. import console
from ..errors import BuildError
from .arguments import add_feeds, add_json

if TYPE_CHECKING:
    from ..queries.checking import Verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit status is 0 if every model runs, and 1 if not."
    parser.add_argument("models", type=Path, nargs="+", metavar="MODEL", help="a model, or a workload folder")
    parser.add_argument("--wheel", type=Path, help="a slim wheel, or its folder (default: the full runtime)")
    add_feeds(parser, "inputs to run the model on (default: it is only loaded)")
    parser.add_argument(
        "--no-numpy", action="store_true", help="fail unless every model can be built with --no-numpy too"
    )
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..inputs.sources import gather_sources
    from ..packing.wheels import find_wheel
    from ..queries.checking import check

    sources = gather_sources(arguments.models, arguments.inputs)
    if others := [*sources.traces, *sources.locks, *sources.configs]:
        raise BuildError(f"{others[0]} is not an ONNX model; `slimrt diff` compares traces and lock files")
    wheel = find_wheel(arguments.wheel) if arguments.wheel else None
    with tempfile.TemporaryDirectory(prefix="slimrt-") as scratch:
        verdicts = check(sources.workloads, wheel, Path(scratch))
    all_run = all(verdict.runs for verdict in verdicts)
    no_numpy = not any(verdict.needs_numpy for verdict in verdicts)
    if arguments.json:
        models = [asdict(it) | {"runs": it.runs, "no_numpy": not it.needs_numpy} for it in verdicts]
        console.show_json(
            {"runs": all_run, "no_numpy": no_numpy, "wheel": wheel and str(wheel.path), "models": models}
        )
    else:
        for verdict in verdicts:
            _show(verdict, wheel.path if wheel else None)
            if verdict.runs or arguments.no_numpy:
                _show_need_of_numpy(verdict)
    return 0 if all_run and (no_numpy or not arguments.no_numpy) else 1


def _show_need_of_numpy(verdict: "Verdict") -> None:
    from ..packing.no_numpy import listed

    if verdict.needs_numpy:
        console.show(
            f"It cannot be built with --no-numpy, as it needs numpy for:\n{listed(verdict.needs_numpy)}"
        )
    else:
        console.show("It can be built with --no-numpy.")


def _show(verdict: "Verdict", wheel: Path | None) -> None:
    runtime = wheel.name if wheel else "the full runtime"
    if verdict.runs:
        tried = f"ran {console.counted(verdict.feeds, 'feed')}" if verdict.feeds else "was given no inputs"
        console.show(f"{verdict.model} runs on {runtime}: it loaded, and {tried}. It needs:")
        console.show("\n".join(f"  {component}" for component in verdict.needed))
        return
    console.show(f"{verdict.model} does not run on {runtime}:")
    for label, items in [
        ("not supported by slimrt", verdict.unsupported),
        ("left out of this build", verdict.missing),
        ("error", verdict.errors),
    ]:
        for item in items:
            console.show(f"  {label}: {item}")
    if wheel and verdict.missing and not verdict.unsupported:
        blocks = [word for it in verdict.missing if it.startswith("block/") for word in ("--keep", it)]
        sources = [str(wheel.with_name("slimrt.lock")), *(blocks or [verdict.model])]
        console.show(f"Rebuild: slimrt build {shlex.join(sources)}")
