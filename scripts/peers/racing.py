"""Measures deployments in turn, round after round, each time in a fresh process."""

import json
import marshal
import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from slimrt_builder.processes import ONE_THREAD
from slimrt_builder.report.peers import Race, Result

from .deployments import Deployment

_PROBE = Path(__file__).with_name("probe.py")


class Lap(NamedTuple):
    cold_start: float
    latency: float
    memory: int
    answer: Any


class CannotRun(Exception):
    pass


def stage_feed(archive: Path, staged: Path) -> Path:
    """In a form that a process can read without importing anything."""
    with np.load(archive) as feed:
        content = {
            name: (array.dtype.name, array.dtype.char, array.shape, array.tobytes())
            for name, array in feed.items()
        }
    staged.write_bytes(marshal.dumps(content))
    return staged


def race(model: str, deployments: Sequence[Deployment], python: Path, feed: Path, rounds: int) -> Race:
    """Answers are compared with those of the first deployment that runs."""
    laps: dict[Deployment, list[Lap]] = {deployment: [] for deployment in deployments}
    errors: dict[Deployment, str] = {}
    for _ in range(1 + rounds):  # the first writes the .pyc files and fills the disk cache
        for deployment in (deployment for deployment in deployments if deployment not in errors):
            try:
                laps[deployment].append(_lap(deployment, python, feed))
            except CannotRun as error:
                errors[deployment] = str(error)
    standard = next((lap[0].answer for lap in laps.values() if lap), None)
    results = [
        Result(deployment.name, deployment.version, deployment.closure_bytes, error=errors[deployment])
        if deployment in errors
        else _summarise(deployment, laps[deployment][1:], standard)
        for deployment in deployments
    ]
    results.sort(key=lambda result: result.closure_bytes)
    return Race(model, date.today().isoformat(), _machine(), platform.python_version(), rounds, results)


def _lap(deployment: Deployment, python: Path, feed: Path) -> Lap:
    command: list[str | Path] = [
        python,
        "-I",
        _PROBE,
        deployment.folder,
        deployment.runtime,
        deployment.model,
        feed,
    ]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SLIMRT_")}
    environment |= ONE_THREAD | {"ORT_DISABLE_TELEMETRY": "1"}
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log) as process:
            assert process.stdout
            process.stdout.readline()
            cold_start = time.perf_counter() - start
            figures = process.stdout.read()
        if process.returncode:
            log.seek(0)
            raise CannotRun(log.read().strip().rpartition("\n")[2] or f"exit status {process.returncode}")
    return Lap(cold_start, **json.loads(figures))


def _summarise(deployment: Deployment, laps: Sequence[Lap], standard: Any) -> Result:
    return Result(
        deployment.name,
        deployment.version,
        deployment.closure_bytes,
        cold_start_seconds=round(median(lap.cold_start for lap in laps), 5),
        peak_memory_bytes=round(median(lap.memory for lap in laps)),
        latency_seconds=round(median(lap.latency for lap in laps), 7),
        is_general=deployment.is_general,
        largest_difference=float(np.abs(np.array(laps[0].answer, float) - standard).max(initial=0)),
    )


def _machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, 'unnamed CPU')}, {platform.system()} {platform.machine()}"
