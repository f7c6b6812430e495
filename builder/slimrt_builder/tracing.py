"""Runs workloads on the full runtime under trace. Its outputs are what a wheel must reproduce."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import console
from .errors import BuildError
from .feeds import read_feed
from .replay import Outcome, Task, replay
from .sources import Workload


@dataclass(frozen=True)
class Reference:
    """A model with the feeds that it accepted, what to call them, and the full runtime's outputs for each."""

    task: Task
    labels: tuple[str, ...]
    outputs: tuple[Sequence[Any], ...]


def trace_workloads(
    workloads: Sequence[Workload], shapes: Mapping[str, Sequence[int]], scratch: Path
) -> tuple[Path, list[Reference]]:
    """The trace, written in `scratch`, and a reference for each workload."""
    tasks = [_stage(workload, scratch / f"feeds-{index}") for index, workload in enumerate(workloads)]
    outcomes = replay("slimrt", tasks, scratch, shapes=shapes, trace_into=scratch / "traces")
    _refuse_what_does_not_fit(workloads, outcomes, shapes)
    references = []
    for workload, task, outcome in zip(workloads, tasks, outcomes):
        labels = [str(feed) for feed in workload.feeds] or ["seeded inputs"]
        accepted = [index for index, run in enumerate(outcome.runs) if run.error is None]
        if not accepted:
            console.warn(
                f"{workload.model} rejected {' and '.join(labels)}: {outcome.runs[0].error}\n"
                "The trace holds what loading it needs. To run it too, give --inputs or --shape."
            )
        references.append(
            Reference(
                Task(task.model, tuple(task.feeds[index] for index in accepted)),
                tuple(labels[index] for index in accepted),
                tuple(outcome.runs[index].outputs for index in accepted),
            )
        )
    (trace,) = (scratch / "traces").glob("*.csv")
    return trace, references


def _stage(workload: Workload, folder: Path) -> Task:
    folder.mkdir()
    staged = [folder / str(index) for index in range(len(workload.feeds))]
    for source, target in zip(workload.feeds, staged):
        target.write_bytes(pickle.dumps(read_feed(source, workload.model)))
    return Task(workload.model, tuple(staged or [folder / "seeded"]))


def _refuse_what_does_not_fit(
    workloads: Sequence[Workload], outcomes: Sequence[Outcome], shapes: Mapping[str, Sequence[int]]
) -> None:
    accepted: set[Path] = set()
    refusals: dict[Path, str] = {}
    for workload, outcome in zip(workloads, outcomes):
        if outcome.error is not None:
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
