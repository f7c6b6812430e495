"""Compares the full runtime's answers, which a wheel must reproduce, with onnxruntime's."""

import json
import math
import pickle
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from .. import console
from ..errors import BuildError
from ..outputs.distributions import has_real_onnxruntime
from ..processes import WORKERS
from ..sources.conversion import is_converted, is_ort
from ..sources.references import SEEDED, Reference
from ..sources.replay import Run, Task, replay
from ..targets import runtime_environment
from ..workers.peer import LATENCY_INTO, NO_ONNXRUNTIME, THIS_PYTHON
from .comparison import APART, Gap, is_far, measure_gap


@dataclass(frozen=True)
class Comparison:
    """One model beside onnxruntime. A figure that was not measured is None.

    The latencies are rough, from a few runs of the first feed on one thread, so show them as "about".
    """

    name: str
    line: str
    relative_error: float | None = None
    latency_seconds: float | None = None
    onnxruntime_latency_seconds: float | None = None


class _NoOnnxruntime(Exception):
    """The interpreter has none, or only a slimrt wheel under that name."""


@dataclass(frozen=True)
class _Runtime:
    package: str
    python: str
    environment: Mapping[str, str]
    scratch: Path

    def run(self, task: Task, *, timed: bool = False) -> tuple[Sequence[Run], float | None]:
        """The run of each feed, and if `timed`, the first one's latency. It is an error if all fail."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            file = Path(folder, "latency")
            (outcome,) = replay(
                self.package,
                [task],
                Path(folder),
                launcher=[WORKERS / "peer.py", self.package, self.python],
                environment={**self.environment, LATENCY_INTO: str(file) if timed else ""},
            )
            latency = json.loads(file.read_bytes()) if file.exists() else None
        if all(run.error for run in outcome.runs):
            raise BuildError(str(outcome.error or outcome.runs[0].error).partition("\n")[0])
        return outcome.runs, latency


def compare_with_onnxruntime(
    references: Sequence[Reference],
    scratch: Path,
    pythons: Sequence[str | Path] = (),
    *,
    allow_difference: bool = False,
    target: str | None = None,
) -> list[Comparison]:
    """Each model beside the first onnxruntime that `pythons` or this interpreter has; nothing if none has.

    Answers that are far from it with no excuse are an error. `target` is what the references were run for.
    """
    references = [each for each in references if each.outputs and not is_converted(each.task.model)]
    ours = _Runtime("slimrt", THIS_PYTHON, runtime_environment(target) if target else {}, scratch)
    candidates = [str(Path(python).absolute()) for python in pythons]
    for python in [*candidates, THIS_PYTHON] if has_real_onnxruntime() else candidates:
        theirs = _Runtime("onnxruntime", python, {}, scratch)
        try:
            return [_compare(reference, ours, theirs, allow_difference) for reference in references]
        except _NoOnnxruntime:
            continue
    return []


def _compare(reference: Reference, ours: _Runtime, theirs: _Runtime, allow_difference: bool) -> Comparison:
    name, task = reference.name, reference.task
    is_timed = reference.labels != (SEEDED,)  # whose sizes are not those of real work
    try:
        runs, their_latency = theirs.run(task, timed=is_timed)
    except BuildError as error:
        if NO_ONNXRUNTIME in str(error):
            raise _NoOnnxruntime from None
        return Comparison(name, f"onnxruntime cannot run {name}: {error}")
    our_latency = None
    if their_latency:
        with suppress(BuildError):  # a figure for the report is not worth a build
            one_thread = replace(task, feeds=task.feeds[:1], setup=replace(task.setup, options=()))
            _, our_latency = ours.run(one_thread, timed=True)

    # A feed that onnxruntime rejects says nothing against our answers.
    expected = [actual if run.error else run.outputs for actual, run in zip(reference.outputs, runs)]
    gaps = [[*map(measure_gap, *outputs)] for outputs in zip(reference.outputs, expected)]
    overall = measure_gap([*map(list, reference.outputs)], [*map(list, expected)])
    relative_error, line = _summary(name, overall)
    notes = [line]
    if rejected := sum(run.error is not None for run in runs):
        notes.append(f"it rejected {rejected} of the {len(runs)} feeds")
    for finding, excuse in _findings(reference, gaps, ours, theirs) if is_far(overall) else ():
        if not (excuse or allow_difference):
            raise BuildError(
                f"{finding}. Nothing was written. To accept these answers, give --allow-difference."
            )
        reason = excuse or "allowed by --allow-difference"
        console.warn(f"{finding}; {reason}")
        notes.append(reason)
    return Comparison(name, "; ".join(dict.fromkeys(notes)), relative_error, our_latency, their_latency)


def _summary(name: str, gap: Gap) -> tuple[float | None, str]:
    """The relative error, if it is finite, and a line that gives it."""
    is_noise = gap.error > max(gap.error_above_floor, APART)
    error = gap.error_above_floor if is_noise else gap.error
    figure = f"{error:.2g}" if math.isfinite(error) else "infinite"
    line = f"Relative error against onnxruntime on {name}: {figure}"
    line += ", apart from outputs that are all but zero" if is_noise else ""
    line += "; some integers or strings differ" if gap.is_discrete_different else ""
    return error if math.isfinite(error) else None, line


def _findings(
    reference: Reference, gaps: Sequence[Sequence[Gap]], ours: _Runtime, theirs: _Runtime
) -> Iterator[tuple[str, str | None]]:
    """For each cause of a far output, what to tell the user, and its excuse. `gaps` are by run and output."""
    # onnx takes over a second to import, and few builds get here.
    from onnx.checker import ValidationError

    from .divergence import Divergence, Search
    from .excerpts import Excerpts

    try:
        folder = Path(tempfile.mkdtemp(dir=ours.scratch))
        excerpts = Excerpts(_as_onnx(reference.task, ours, folder), folder)
    except (BuildError, OSError, ValueError, ValidationError) as error:
        yield f"{reference.name} is far from onnxruntime, and cannot be searched for the node: {error}", None
        return
    found: list[Divergence] = []
    for output, by_run in zip(excerpts.outputs, zip(*gaps)):
        run, gap = max(enumerate(by_run), key=lambda entry: entry[1].error_above_floor)
        if not is_far(gap) or any(known.value in excerpts.upstream([output]) for known in found):
            continue
        size = f"by {gap.error_above_floor:.0%}" if gap.error_above_floor < 1e3 else "altogether"
        finding = (
            f"output {output!r} of {reference.name} differs from onnxruntime's {size} "
            f"on {reference.labels[run]}"
        )
        if output not in excerpts.producers:
            yield f"{finding}, though no node computes it", None
            continue
        task = replace(reference.task, feeds=reference.task.feeds[run : run + 1])
        found.append(Search(excerpts, partial(_run_both, task, ours, theirs)).locate(output))
        yield f"{finding}. They part at {found[-1].place}", found[-1].excuse


def _as_onnx(task: Task, ours: _Runtime, folder: Path) -> Path:
    """The task's model, which the runtime writes out with no passes if it is a .ort file."""
    if not is_ort(task.model):
        return task.model
    model = folder.absolute() / "model.onnx"
    setup = replace(task.setup, optimized=str(model))
    ours.run(replace(task, feeds=task.feeds[:1], level=0, converted=None, no_numpy=False, setup=setup))
    return model


def _run_both(
    task: Task, ours: _Runtime, theirs: _Runtime, model: Path, given: Mapping[str, Any]
) -> tuple[Sequence[Any], Sequence[Any]]:
    feed = model.with_suffix(".feed")
    feed.write_bytes(pickle.dumps(pickle.loads(task.feeds[0].read_bytes()) | dict(given)))
    # An excerpt has its weights in a file beside it, and may have nodes that only numpy can run.
    setup = replace(task.setup, from_bytes=False, optimized="")
    task = replace(task, model=model, feeds=(feed,), converted=None, no_numpy=False, setup=setup)
    with ThreadPoolExecutor() as pool:
        actual, expected = pool.map(lambda runtime: runtime.run(task)[0][0], (ours, theirs))
    return actual.outputs, expected.outputs
