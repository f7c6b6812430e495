"""Measures one way to run one model, in a fresh process: `python timer.py JOB RESULT`.

It imports little, since all that it imports counts towards the peak of memory.
"""

import importlib
import json
import pickle
import sys
from pathlib import Path
from time import perf_counter
from typing import Any

from slimrt_builder.workers.converter import load_provider

_FEWEST_ROUNDS = 3


def measure(job: dict[str, Any]) -> dict[str, Any]:
    feeds = [pickle.loads(Path(path).read_bytes()) for path in job["feeds"]]
    runtime = importlib.import_module(job["runtime"])
    options = runtime.SessionOptions()
    options.graph_optimization_level = runtime.GraphOptimizationLevel(job["level"])
    options.intra_op_num_threads = job["threads"]
    options.log_severity_level = 4
    name, settings = job["provider"]
    providers = [(load_provider(name) if job["runtime"] == "slimrt" else name, settings)]
    start = perf_counter()
    # With fallback, a provider that fails would be credited with numpy's time.
    session = runtime.InferenceSession(job["model"], options, providers=providers, enable_fallback=0)
    load = perf_counter() - start
    latency = _latency(session, feeds, job["seconds"])
    return {"latency_seconds": latency, "load_seconds": load, "peak_bytes": _peak_bytes()}


def _latency(session: Any, feeds: list[Any], seconds: float) -> float:
    """The median, over rounds of all the feeds, of the time for one run."""

    def one_round() -> float:
        start = perf_counter()
        for feed in feeds:
            session.run(None, feed)
        return (perf_counter() - start) / len(feeds)

    one_round()  # runtimes plan and allocate on their first sight of a shape
    times: list[float] = []
    end = perf_counter() + seconds
    while len(times) < _FEWEST_ROUNDS or perf_counter() < end:
        times.append(one_round())
    return sorted(times)[len(times) // 2]


def _peak_bytes() -> int | None:
    """The largest resident size so far, where the platform tells it."""
    if sys.platform == "linux":  # whose getrusage would count the parent's peak too
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return None


def main(job_file: str, result_file: str) -> None:
    try:
        result = measure(json.loads(Path(job_file).read_bytes()))
    except Exception as error:
        result = {"error": str(error).strip() or repr(error)}
    Path(result_file).write_text(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
