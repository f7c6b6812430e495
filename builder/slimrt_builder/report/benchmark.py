"""Times models at each level and on each provider, beside onnxruntime."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import console
from ..errors import BuildError
from ..outputs.distributions import has_real_onnxruntime
from ..processes import THREAD_VARIABLES, WORKERS, call_runtime, run_python
from ..sources.conversion import LEVELS, ProviderChoice, convert, is_converted
from ..sources.references import Reference, trace_workloads
from ..sources.workloads import Workload
from ..workers import full_runtime

_DEFAULT_LEVEL = 99
_NUMPY = ProviderChoice("NumpyExecutionProvider", {})
_CPU = ProviderChoice("CPUExecutionProvider", {})
_TIMER = WORKERS / "timer.py"


@dataclass(frozen=True)
class Plan:
    levels: Mapping[str, int]  # of optimisation, by name
    # With none, every built-in one is timed. numpy always is, but the CPU's stands in for it beside a driver.
    providers: Sequence[ProviderChoice]
    threads: int
    seconds: float
    # Whether to convert each ONNX model at each level and for each provider, and time those files too.
    converts: bool = False
    driver: ProviderChoice | None = None


@dataclass(frozen=True)
class Measurement:
    """`level` is "converted" for a given .slim file. With `error`, there are no figures.

    The counts of groups and nodes are those of the provider, and come only with a plan that `converts`.
    """

    model: str
    runtime: str
    provider: ProviderChoice
    level: str
    latency_seconds: float | None = None
    load_seconds: float | None = None
    peak_bytes: int | None = None
    error: str | None = None
    groups: int | None = None
    device_nodes: int | None = None
    nodes: int | None = None


def benchmark(
    workloads: Sequence[Workload], shapes: Mapping[str, Sequence[int]], plan: Plan, scratch: Path
) -> list[Measurement]:
    """One at a time, so that they do not disturb each other."""
    with console.step("Checking the inputs"):
        _, references = trace_workloads(workloads, shapes, scratch)
    if unfed := [reference.name for reference in references if not reference.task.feeds]:
        raise BuildError(f"{unfed[0]} has no inputs that it accepts; give --inputs or --shape")
    if plan.driver:
        baseline, others = _CPU, [*plan.providers, plan.driver]
    else:
        baseline = _NUMPY
        others = [
            provider for provider in plan.providers or _built_in_providers() if label(provider) != "numpy"
        ]
    measurements = []
    for reference in references:
        with console.step(f"Timing {reference.name}"):
            files = _files(reference.task.model, others, plan, scratch)
            for case, file in _cases(reference, [baseline, *others], files):
                measurements.append(_measured(case, file, reference, plan, scratch))
    return measurements


def label(provider: ProviderChoice) -> str:
    """Its short name, with the options that can tell it from another row's."""
    name = provider.name if ":" in provider.name else provider.name.removesuffix("ExecutionProvider").lower()
    return ",".join(
        [name, *(f"{key}={option}" for key, option in provider.options.items() if key != "socket")]
    )


def _built_in_providers() -> list[ProviderChoice]:
    """But for the CPU's, which stands for the others."""
    names = call_runtime("list the providers", full_runtime.list_providers)
    return [ProviderChoice(name, {}) for name in names if name != _CPU.name]


def _files(model: Path, providers: Sequence[ProviderChoice], plan: Plan, scratch: Path) -> dict[str, Path]:
    """The file to load for each row's `level`. One that is converted here is named for how."""
    if is_converted(model):
        return {"converted": model}
    files = dict.fromkeys(plan.levels, model)
    if plan.converts:
        recipes: dict[str, tuple[str, list[ProviderChoice]]] = {
            f"{level}.slim": (level, []) for level in LEVELS
        }
        recipes |= {f"{label(provider)}.slim": ("extended", [provider]) for provider in providers}
        for number, (name, (level, aware_of)) in enumerate(recipes.items()):
            files[name] = scratch / f"{number}.slim"
            convert({model: files[name]}, level, aware_of)
    return files


def _cases(
    reference: Reference, providers: Sequence[ProviderChoice], files: Mapping[str, Path]
) -> Iterator[tuple[Measurement, Path]]:
    for provider in providers:
        for level, file in files.items():
            yield Measurement(reference.name, "slimrt", provider, level), file
    if not is_converted(reference.task.model) and has_real_onnxruntime():
        yield Measurement(reference.name, "onnxruntime", _CPU, "all"), reference.task.model


def _measured(case: Measurement, file: Path, reference: Reference, plan: Plan, scratch: Path) -> Measurement:
    is_counted = plan.converts and case.provider not in (_NUMPY, _CPU)
    job = {
        "runtime": case.runtime,
        "provider": case.provider,
        "level": plan.levels.get(case.level, _DEFAULT_LEVEL),
        "model": str(file),
        "feeds": [str(feed) for feed in reference.task.feeds],
        "threads": plan.threads,
        "seconds": plan.seconds,
        "report_file": str(scratch / "partition.json") if is_counted else None,
    }
    job_file, result_file = scratch / "job.json", scratch / "result.json"
    job_file.write_text(json.dumps(job))
    threads = dict.fromkeys(THREAD_VARIABLES, str(plan.threads))
    try:
        run_python("finish", ["-P", _TIMER, job_file, result_file], Path.cwd(), threads)
    except BuildError as error:
        return replace(case, error=str(error))
    return replace(case, **json.loads(result_file.read_bytes()))
