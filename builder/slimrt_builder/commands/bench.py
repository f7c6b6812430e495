"""Time levels and providers side by side, with onnxruntime where it is installed."""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from .. import console
from ..errors import BuildError
from .arguments import add_inputs, add_json, add_providers

if TYPE_CHECKING:
    from ..queries.benchmarking import Measurement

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
    parser.add_argument("--threads", type=int, default=1, metavar="N", help="(default: %(default)s)")
    parser.add_argument(
        "--seconds", type=float, default=0.5, help="how long to repeat each row's runs (default: %(default)s)"
    )
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..inputs.sources import gather_sources
    from ..queries.benchmarking import Plan, benchmark

    if arguments.threads < 1:
        raise BuildError("--threads must be at least 1")
    sources = gather_sources(arguments.models, arguments.inputs)
    if others := [*sources.traces, *sources.locks, *sources.configs]:
        raise BuildError(f"{others[0]} is not a model")
    levels = {name: _LEVELS[name] for name in arguments.level or _LEVELS}
    plan = Plan(levels, arguments.provider, arguments.threads, arguments.seconds)
    with tempfile.TemporaryDirectory(prefix="slimrt-") as scratch:
        measurements = benchmark(sources.workloads, dict(arguments.shape), plan, Path(scratch))
    if arguments.json:
        rows = [
            asdict(it) | {"provider": it.provider.name, "options": it.provider.options} for it in measurements
        ]
        console.show_json({"threads": plan.threads, "measurements": rows})
    else:
        for model, own in groupby(measurements, lambda it: it.model):
            console.show(f"{model}, on {console.counted(plan.threads, 'thread')}")
            _show([*own])
    # That onnxruntime cannot run a model is worth knowing, but is no failure of ours.
    return int(any(it.error for it in measurements if it.runtime == "slimrt"))


def _show(measurements: Sequence["Measurement"]) -> None:
    from ..sizes import format_bytes

    peer = next((it.latency_seconds for it in measurements if it.runtime == "onnxruntime"), None)
    rows = [
        (
            _label(it),
            it.level,
            _milliseconds(it.latency_seconds),
            f"{it.latency_seconds / peer:.2f}x" if peer else "",
            _milliseconds(it.load_seconds),
            format_bytes(it.peak_bytes) if it.peak_bytes else "",
        )
        for it in measurements
        if it.latency_seconds is not None and it.load_seconds is not None
    ]
    console.show_table(("", "level", "latency", "ratio" if peer else "", "load", "peak memory"), rows)
    for label, error in {_label(it): it.error for it in measurements if it.error}.items():
        console.warn(f"{label} was not timed: {error}")


def _label(measurement: "Measurement") -> str:
    if measurement.runtime != "slimrt":
        return measurement.runtime
    name, options = measurement.provider
    short = name.removesuffix("ExecutionProvider").lower() if ":" not in name else name
    return ",".join([f"slimrt {short}", *map("=".join, options.items())])


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.{3 if seconds < 1e-3 else 2 if seconds < 0.1 else 0}f} ms"
