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

from slimrt_builder.workers.full_runtime import load_provider

_MIN_ROUNDS = 3


def measure(job: dict[str, Any]) -> dict[str, Any]:
    feeds = [pickle.loads(Path(path).read_bytes()) for path in job["feeds"]]
    runtime = importlib.import_module(job["runtime"])
    options = runtime.SessionOptions()
    options.graph_optimization_level = runtime.GraphOptimizationLevel(job["level"])
    options.intra_op_num_threads = job["threads"]
    options.log_severity_level = 4
    name, settings = job["provider"]
    provider = load_provider(name) if job["runtime"] == "slimrt" else name

    def load(**more: str) -> Any:
        # With fallback, a provider that fails would be credited with numpy's time.
        return runtime.InferenceSession(
            job["model"], options, [(provider, settings | more)], enable_fallback=0
        )

    start = perf_counter()
    session = load()
    result: dict[str, Any] = {"load_seconds": perf_counter() - start}
    result |= {"latency_seconds": _latency(session, feeds, job["seconds"]), "peak_bytes": _peak_bytes()}
    if report_file := job["report_file"]:
        del session
        load(report_file=report_file)  # apart, so that writing it counts towards neither time nor memory
        result |= _placement(json.loads(Path(report_file).read_bytes()))
    return result


def _placement(report: dict[str, Any]) -> dict[str, int]:
    """What the first provider took."""
    everything, device, *_ = report["deviceStat"]
    groups = sum(group["device"] == device["name"] for group in report["groups"])
    return {"groups": groups, "device_nodes": device["nodeNum"], "nodes": everything["nodeNum"]}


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
    while len(times) < _MIN_ROUNDS or perf_counter() < end:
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
