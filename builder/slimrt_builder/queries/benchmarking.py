"""Times models at each level and on each provider, beside onnxruntime."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import console
from ..converting import ProviderChoice, is_converted
from ..errors import BuildError
from ..inputs.workloads import Workload
from ..packing.distributions import has_real_onnxruntime
from ..processes import THREAD_VARIABLES, WORKERS, run_python
from ..traces.tracing import Reference, trace_workloads

_DEFAULT_LEVEL = 99
_NUMPY = ProviderChoice("NumpyExecutionProvider", {})
_CPU = ProviderChoice("CPUExecutionProvider", {})
_TIMER = WORKERS / "timer.py"
_LIST_PROVIDERS = "import slimrt; open('providers', 'w').write(' '.join(slimrt.get_available_providers()))"


@dataclass(frozen=True)
class Plan:
    levels: Mapping[str, int]  # of optimisation, by name
    # With none, every built-in one is timed. numpy always is.
    providers: Sequence[ProviderChoice]
    threads: int
    seconds: float


@dataclass(frozen=True)
class Measurement:
    """`level` is "converted" for a .slim file. With `error`, there are no figures."""

    model: str
    runtime: str
    provider: ProviderChoice
    level: str
    latency_seconds: float | None = None
    load_seconds: float | None = None
    peak_bytes: int | None = None
    error: str | None = None


def benchmark(
    workloads: Sequence[Workload], shapes: Mapping[str, Sequence[int]], plan: Plan, scratch: Path
) -> list[Measurement]:
    """One at a time, so that they do not disturb each other."""
    with console.step("Checking the inputs"):
        _, references = trace_workloads(workloads, shapes, scratch)
    if unfed := [it.name for it in references if not it.task.feeds]:
        raise BuildError(f"{unfed[0]} has no inputs that it accepts; give --inputs or --shape")
    others = plan.providers or _built_in_providers(scratch)
    providers = [_NUMPY, *(it for it in others if it not in (_NUMPY, ProviderChoice("numpy", {})))]
    measurements = []
    for reference in references:
        with console.step(f"Timing {reference.name}"):
            cases = _cases(reference, providers, [*plan.levels])
            measurements += [_measured(case, reference, plan, scratch) for case in cases]
    return measurements


def _built_in_providers(scratch: Path) -> list[ProviderChoice]:
    """But for the CPU's, which stands for the others."""
    run_python("list the providers", ["-P", "-c", _LIST_PROVIDERS], scratch, {})
    return [ProviderChoice(it, {}) for it in (scratch / "providers").read_text().split() if it != _CPU.name]


def _cases(
    reference: Reference, providers: Sequence[ProviderChoice], levels: Sequence[str]
) -> Iterator[Measurement]:
    is_onnx = not is_converted(reference.task.model)
    for provider in providers:
        for level in levels if is_onnx else ["converted"]:
            yield Measurement(reference.name, "slimrt", provider, level)
    if is_onnx and has_real_onnxruntime():
        yield Measurement(reference.name, "onnxruntime", _CPU, "all")


def _measured(case: Measurement, reference: Reference, plan: Plan, scratch: Path) -> Measurement:
    job = {
        "runtime": case.runtime,
        "provider": case.provider,
        "level": plan.levels.get(case.level, _DEFAULT_LEVEL),
        "model": str(reference.task.model),
        "feeds": [str(feed) for feed in reference.task.feeds],
        "threads": plan.threads,
        "seconds": plan.seconds,
    }
    job_file, result_file = scratch / "job.json", scratch / "result.json"
    job_file.write_text(json.dumps(job))
    threads = dict.fromkeys(THREAD_VARIABLES, str(plan.threads))
    try:
        run_python("finish", ["-P", _TIMER, job_file, result_file], Path.cwd(), threads)
    except BuildError as error:
        return replace(case, error=str(error))
    return replace(case, **json.loads(result_file.read_bytes()))
