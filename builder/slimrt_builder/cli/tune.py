"""Measure the candidate kernels and fusions on this machine, and store the winners in a dispatch table."""

import argparse
import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from .. import console
from ..cleanup import scratch_folder
from ..errors import BuildError
from .arguments import add_inputs, add_json, add_output_file, add_providers

if TYPE_CHECKING:
    from ..report.tuner import Comparison, Tuned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL", help="an ONNX or converted model, or a workload folder"
    )
    add_inputs(parser)
    add_output_file(parser, "engine_dispatch_table.txt")
    parser.add_argument(
        "--seconds",
        "--budget",
        type=float,
        default=60,
        help="the most time to take, for all the inputs together (default: %(default)s)",
    )
    parser.add_argument(
        "--threads",
        type=int,
        default=0,
        metavar="N",
        help="the application's intra_op_num_threads (default: 0, one for each core)",
    )
    parser.add_argument(
        "--warmup", type=int, default=1, metavar="N", help="untimed runs of each candidate (default: 1)"
    )
    add_providers(parser, "tune for it; a pure wheel needs numpy (default: native where it can be had)")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..outputs.folder import check_writable
    from ..report.tuner import Request, tune
    from ..sources.kinds import gather_sources

    table = arguments.output
    if not 0 < arguments.seconds < math.inf:
        raise BuildError("--seconds must be a number above 0")
    if min(arguments.threads, arguments.warmup) < 0:
        raise BuildError("--threads and --warmup must not be negative")
    if table.is_dir():
        raise BuildError(f"cannot write {table}: it is a folder")
    check_writable(table.parent)
    sources = gather_sources([arguments.model], arguments.inputs)
    if len(sources.workloads) != 1 or sources.traces:
        raise BuildError(f"{arguments.model} is not one model; tune each by itself, into the same table")
    table.parent.mkdir(parents=True, exist_ok=True)
    request = Request(table, arguments.seconds, arguments.threads, arguments.warmup, arguments.provider)
    with scratch_folder() as scratch:
        tuned = tune(sources.workloads[0], dict(arguments.shape), request, scratch)
    if tuned.unfinished:
        left = console.counted(tuned.unfinished, "choice")
        console.warn(f"the time ran out with {left} left at the default; give more with --seconds")
    if arguments.json:
        console.show_json({"table": str(table), **asdict(tuned)})
    else:
        _show(tuned, table)
    return 0


def _show(tuned: "Tuned", table: Path) -> None:
    winners = []
    for op, kernel, *config in tuned.records:
        if saved := [word.removeprefix("saves:") for word in config if word.startswith("saves:")]:
            settings = [word for word in config if "=" in word and op != "Graph"]
            choice = " ".join([kernel.rpartition("/")[2], *settings]).replace("pass/", "")
            shapes = [word for word in config if word.replace(",", "").isdecimal()]
            winners.append((op.rpartition(".")[2], " ".join(shapes[:2]), choice, *saved))
    if winners:
        console.show_table(("", "shapes", "winner", "saves"), winners)
    console.show_table(("", "before", "after", "change"), map(_row, tuned.comparisons))
    records = console.counted(len(tuned.records), "record")
    console.show(f"Wrote {records} to {table}; {len(winners)} of them beat the default")


def _row(comparison: "Comparison") -> tuple[str, ...]:
    is_clear = comparison.bounds is not None and not comparison.bounds[0] <= 1 <= comparison.bounds[1]
    change = f"{comparison.ratio - 1:+.1%}{'' if is_clear else ', within the noise'}"
    times = map(console.milliseconds, (comparison.before_seconds, comparison.after_seconds))
    return console.printable(comparison.feed), *times, change
