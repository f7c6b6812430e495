"""Runs the tuner on a model, and brings back what it found."""

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .. import console
from ..errors import BuildError
from ..processes import call_runtime
from ..sources.conversion import ProviderChoice
from ..sources.references import trace_workloads
from ..sources.workloads import Workload
from ..workers import full_runtime


@dataclass(frozen=True)
class Request:
    table: Path
    seconds: float
    threads: int
    warmups: int
    providers: Sequence[ProviderChoice]


@dataclass(frozen=True)
class Comparison:
    """Median seconds. `bounds` are on `ratio`, after to before, or None if too few runs fitted in."""

    feed: str
    before_seconds: float
    after_seconds: float
    ratio: float
    bounds: tuple[float, float] | None


@dataclass(frozen=True)
class Tuned:
    records: Sequence[Sequence[str]]  # each one's op, kernel and config
    comparisons: Sequence[Comparison]
    unfinished: int


def tune(workload: Workload, shapes: Mapping[str, Sequence[int]], request: Request, scratch: Path) -> Tuned:
    start = time.monotonic()
    with console.step("Checking the inputs"):
        _, (reference,) = trace_workloads([workload], shapes, scratch)
    if not reference.task.feeds:
        raise BuildError(f"{reference.name} has no inputs that it accepts; give --inputs or --shape")
    seconds = max(request.seconds - (time.monotonic() - start), request.seconds / 2)

    def show_step(line: str) -> None:
        with suppress(ValueError, TypeError, IndexError):  # a user's provider may print too
            feed, activity = json.loads(line)
            elapsed = f"{time.monotonic() - start:3.0f} s of {request.seconds:g}"
            console.note(f"[{elapsed}] {reference.labels[feed]}: {activity}")

    result = call_runtime(
        "tune",
        full_runtime.tune,
        workload.model,
        reference.task.feeds,
        request.table,
        seconds,
        request.threads,
        request.warmups,
        request.providers,
        cwd=Path.cwd(),
        on_line=show_step,
    )
    comparisons = [
        Comparison(label, **figures) for label, figures in zip(reference.labels, result["comparisons"])
    ]
    return Tuned(result["records"], comparisons, result["unfinished"])
