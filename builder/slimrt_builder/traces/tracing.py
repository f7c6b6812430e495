"""Runs workloads on the full runtime under trace. Its outputs are what a wheel must reproduce."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .. import console
from ..errors import BuildError
from ..inputs.feeds import read_feed
from ..inputs.workloads import Workload
from ..replay import Outcome, Task, replay
from ..targets import ON_NUMPY


@dataclass(frozen=True)
class Reference:
    """A model with the feeds that it accepted, what to call them, and the full runtime's outputs for each."""

    name: str
    task: Task
    labels: tuple[str, ...]
    outputs: tuple[Sequence[Any], ...]
    # For a native wheel, what the same feeds give with the numpy provider.
    fallback: Outcome | None = None


def trace_workloads(
    workloads: Sequence[Workload],
    shapes: Mapping[str, Sequence[int]],
    scratch: Path,
    *,
    blocks: bool = False,
    environment: Mapping[str, str] | None = None,
) -> tuple[Path, list[Reference]]:
    """The trace, written in `scratch`, and a reference for each workload that loads."""
    tasks = [stage(workload, scratch / f"feeds-{index}") for index, workload in enumerate(workloads)]
    outcomes = replay(
        "slimrt",
        tasks,
        scratch,
        shapes=shapes,
        trace_into=scratch / "traces",
        blocks=blocks,
        environment=environment,
    )
    _refuse_what_does_not_fit(workloads, outcomes, shapes)
    references = []
    for workload, task, outcome in zip(workloads, tasks, outcomes):
        if warning := _what_goes_unverified(workload, outcome):
            console.warn(warning)
        if outcome.error is None:
            references.append(_reference(workload, task, outcome))
    (trace,) = (scratch / "traces").glob("*.csv")
    return trace, references


def trace_fallback(
    references: Sequence[Reference], scratch: Path, *, blocks: bool
) -> tuple[list[Path], list[Reference]]:
    """Run again on numpy, as a native wheel does wherever its library cannot be loaded."""
    folder, tasks = scratch / "fallback-traces", [reference.task for reference in references]
    outcomes = replay("slimrt", tasks, scratch, trace_into=folder, blocks=blocks, environment=ON_NUMPY)
    return [*folder.glob("*.csv")], [
        replace(it, fallback=outcome) for it, outcome in zip(references, outcomes)
    ]


def stage(workload: Workload, folder: Path) -> Task:
    folder.mkdir()
    staged = [folder / str(index) for index in range(len(workload.feeds))]
    for source, target in zip(workload.feeds, staged):
        target.write_bytes(pickle.dumps(read_feed(source, workload.model)))
    seeded = [] if workload.recorded_as else [folder / "seeded"]
    return Task(workload.model, tuple(staged or seeded), workload.level, workload.converted)


def _labels(workload: Workload) -> list[str]:
    return [str(feed) for feed in workload.feeds] or ["seeded inputs"]


def _reference(workload: Workload, task: Task, outcome: Outcome) -> Reference:
    accepted = [index for index, run in enumerate(outcome.runs) if run.error is None]
    labels = _labels(workload)
    return Reference(
        workload.name,
        replace(task, feeds=tuple(task.feeds[index] for index in accepted)),
        tuple(labels[index] for index in accepted),
        tuple(outcome.runs[index].outputs for index in accepted),
    )


def _what_goes_unverified(workload: Workload, outcome: Outcome) -> str | None:
    if outcome.error is not None:
        return f"{workload.name} is traced but not verified, as its recording does not load: {outcome.error}"
    if not outcome.runs:
        return (
            f"only the loading of {workload.name} is verified: "
            "the program never ran it, or its inputs were too large to record"
        )
    if all(run.error is not None for run in outcome.runs):
        return (
            f"{workload.name} rejected {' and '.join(_labels(workload))}: {outcome.runs[0].error}\n"
            "The trace holds what loading it needs. To run it too, give --inputs or --shape."
        )
    return None


def _refuse_what_does_not_fit(
    workloads: Sequence[Workload], outcomes: Sequence[Outcome], shapes: Mapping[str, Sequence[int]]
) -> None:
    accepted: set[Path] = set()
    refusals: dict[Path, str] = {}
    for workload, outcome in zip(workloads, outcomes):
        # A program may have given its session more than the model's files, such as weights from memory.
        if outcome.error is not None and not workload.recorded_as:
            raise BuildError(outcome.error.replace(str(workload.model.absolute()), str(workload.model)))
        for feed, run in zip(workload.feeds, outcome.runs):
            if run.error is None:
                accepted.add(feed)
            else:
                refusals.setdefault(feed, f"{feed} does not fit {workload.model}: {run.error}")
    if refused := [message for feed, message in refusals.items() if feed not in accepted]:
        raise BuildError(refused[0])
    inputs = sorted({name for outcome in outcomes for name in outcome.inputs})
    if unknown := shapes.keys() - inputs:
        raise BuildError(
            f"--shape names {min(unknown)!r}, but the inputs of {workloads[0].model} are {inputs}"
        )
