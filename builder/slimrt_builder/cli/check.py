"""Say whether models run on the full runtime or on a wheel, or whether a vendored one is up to date."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from .. import console
from .arguments import add_feeds, add_json, options_for

if TYPE_CHECKING:
    from ..verify.verdicts import Verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit status is 0 if every model runs and nothing is stale, and 1 if not."
    parser.add_argument("models", type=Path, nargs="*", metavar="MODEL", help="a model, or a workload folder")
    parser.add_argument("--wheel", type=Path, help="a slim wheel, or its folder (default: the full runtime)")
    parser.add_argument(
        "--vendor", type=Path, metavar="DIR", help="fail if this vendored runtime is stale or edited"
    )
    add_feeds(parser, "inputs to run the model on (default: it is only loaded)")
    parser.add_argument(
        "--no-numpy", action="store_true", help="fail unless every model can be built with --no-numpy too"
    )
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..api import check

    checked = check(**options_for(check, arguments))
    if arguments.json:
        console.show_json(checked.to_json())
        return 0 if checked else 1
    if checked.faults:
        console.show(f"{arguments.vendor} is stale, or was edited:")
        console.show("".join(f"  {fault}\n" for fault in checked.faults) + f"Rebuild: {checked.rebuild}")
    elif arguments.vendor:
        console.show(f"{arguments.vendor} is up to date.")
    for verdict in checked.models:
        _show(verdict, checked.wheel or arguments.vendor)
        if checked.wheel and verdict.missing and not verdict.unsupported:
            _show_repair(verdict, checked.wheel)
        if verdict.runs or arguments.no_numpy:
            _show_need_of_numpy(verdict)
    if checked.rebuild and not checked.faults and any(verdict.missing for verdict in checked.models):
        console.show(f"Rebuild: {checked.rebuild}")
    return 0 if checked else 1


def _show_need_of_numpy(verdict: "Verdict") -> None:
    from ..verify.obstacles import listed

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


def _show_repair(verdict: "Verdict", wheel: Path) -> None:
    blocks = [word for name in verdict.missing if name.startswith("block/") for word in ("--keep", name)]
    sources = [str(wheel.with_name("slimrt.lock")), *(blocks or [verdict.model]), "-o", str(wheel.parent)]
    console.show(f"Rebuild: slimrt build {console.command_line(sources)}")
