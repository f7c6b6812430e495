"""Runs the tuner on a model, and brings back what it found."""

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .. import console
from ..converting import ProviderChoice
from ..errors import BuildError
from ..inputs.workloads import Workload
from ..processes import WORKERS, run_python
from ..traces.tracing import trace_workloads

_TUNER = WORKERS / "tuner.py"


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
    job = {
        "model": str(workload.model),
        "feeds": [str(feed) for feed in reference.task.feeds],
        "table": str(request.table),
        "seconds": max(request.seconds - (time.monotonic() - start), request.seconds / 2),
        "threads": request.threads,
        "warmups": request.warmups,
        "providers": request.providers,
    }
    job_file, result_file = scratch / "job.json", scratch / "result.json"
    job_file.write_text(json.dumps(job))

    def show_step(line: str) -> None:
        with suppress(ValueError, TypeError, IndexError):  # a user's provider may print too
            feed, activity = json.loads(line)
            elapsed = f"{time.monotonic() - start:3.0f} s of {request.seconds:g}"
            console.note(f"[{elapsed}] {reference.labels[feed]}: {activity}")

    run_python("tune", ["-P", _TUNER, job_file, result_file], Path.cwd(), {}, on_line=show_step)
    result = json.loads(result_file.read_bytes())
    comparisons = [Comparison(label, **it) for label, it in zip(reference.labels, result["comparisons"])]
    return Tuned(result["records"], comparisons, result["unfinished"])
