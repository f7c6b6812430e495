"""Time levels and providers side by side, with onnxruntime where it is installed."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from .. import console
from ..cleanup import scratch_folder
from ..errors import BuildError
from ..sources.conversion import ProviderChoice
from .arguments import add_inputs, add_json, add_providers, parse_provider

if TYPE_CHECKING:
    from ..report.benchmark import Measurement

_LEVELS = {"none": 0, "basic": 1, "extended": 2, "all": 99}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models",
        type=Path,
        nargs="+",
        metavar="MODEL",
        help="an ONNX or converted model, or a workload folder",
    )
    add_inputs(parser)
    parser.add_argument(
        "--level", choices=_LEVELS, action="append", help="of optimisation; can be repeated (default: each)"
    )
    add_providers(parser, "time it beside numpy (default: each built-in one)")
    parser.add_argument(
        "--convert",
        action="store_true",
        help="time a basic file, an extended one and one for each provider, and ONNX only at a given --level",
    )
    parser.add_argument(
        "--driver",
        type=_driver,
        metavar="SOCKET[,OPTION=VALUE...]",
        help="time those files with and without the device service at this socket",
    )
    parser.add_argument("--threads", type=int, default=1, metavar="N", help="(default: %(default)s)")
    parser.add_argument(
        "--seconds", type=float, default=0.5, help="how long to repeat each row's runs (default: %(default)s)"
    )
    add_json(parser)


def _driver(text: str) -> ProviderChoice:
    socket, options = parse_provider(text)
    return ProviderChoice("DriverExecutionProvider", {"socket": socket, **options})


def run(arguments: argparse.Namespace) -> int:
    from ..report.benchmark import Plan, benchmark
    from ..sources.kinds import gather_sources

    if arguments.threads < 1:
        raise BuildError("--threads must be at least 1")
    sources = gather_sources(arguments.models, arguments.inputs)
    if others := [*sources.traces, *sources.locks, *sources.configs]:
        raise BuildError(f"{others[0]} is not a model")
    converts = arguments.convert or bool(arguments.driver)
    levels = {name: _LEVELS[name] for name in arguments.level or (() if converts else _LEVELS)}
    plan = Plan(levels, arguments.provider, arguments.threads, arguments.seconds, converts, arguments.driver)
    with scratch_folder() as scratch:
        measurements = benchmark(sources.workloads, dict(arguments.shape), plan, scratch)
    if arguments.json:
        rows = [
            asdict(measurement)
            | {"provider": measurement.provider.name, "options": measurement.provider.options}
            for measurement in measurements
        ]
        console.show_json({"threads": plan.threads, "measurements": rows})
    else:
        for model, own in groupby(measurements, lambda measurement: measurement.model):
            console.show(f"{model}, on {console.counted(plan.threads, 'thread')}")
            _show([*own])
    # That onnxruntime cannot run a model is worth knowing, but is no failure of ours.
    return int(any(measurement.error for measurement in measurements if measurement.runtime == "slimrt"))


def _show(measurements: Sequence["Measurement"]) -> None:
    from ..console import format_bytes

    peer = next(
        (measurement.latency_seconds for measurement in measurements if measurement.runtime == "onnxruntime"),
        None,
    )
    # Memory would leave out what a driver's service holds, so the counts take its place.
    is_counted = any(measurement.nodes is not None for measurement in measurements)
    rows = [
        (
            _label(measurement),
            measurement.level,
            console.milliseconds(measurement.latency_seconds),
            f"{measurement.latency_seconds / peer:.2f}x" if peer else "",
            console.milliseconds(measurement.load_seconds),
            *(
                _counts(measurement)
                if is_counted
                else [format_bytes(measurement.peak_bytes) if measurement.peak_bytes else ""]
            ),
        )
        for measurement in measurements
        if measurement.latency_seconds is not None and measurement.load_seconds is not None
    ]
    headings = ["", "level", "latency", "ratio" if peer else "", "load"]
    console.show_table(headings + (["groups", "nodes"] if is_counted else ["peak memory"]), rows)
    for label, error in {
        _label(measurement): measurement.error for measurement in measurements if measurement.error
    }.items():
        console.warn(f"{label} was not timed: {error}")


def _counts(row: "Measurement") -> list[str]:
    return ["", ""] if row.nodes is None else [str(row.groups), f"{row.device_nodes}/{row.nodes}"]


def _label(measurement: "Measurement") -> str:
    from ..report.benchmark import label

    return f"slimrt {label(measurement.provider)}" if measurement.runtime == "slimrt" else measurement.runtime
