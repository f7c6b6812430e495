"""Runs workloads on the full runtime under trace. Its outputs are what a wheel must reproduce."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .. import console
from ..errors import BuildError
from ..targets import ON_NUMPY
from .feeds import read_feed
from .replay import Outcome, Task, replay
from .workloads import StoredFeed, Workload

SEEDED = "seeded inputs"
SEEDED_ADVICE = (
    "Those are made up, with 1 for each open size; give real ones with --inputs, or sizes with --shape."
)


@dataclass(frozen=True)
class Reference:
    """A model with the feeds that it accepted, what to call them, and the full runtime's outputs for each."""

    name: str
    task: Task
    labels: tuple[str, ...]
    outputs: tuple[Sequence[Any], ...]
    # For a native wheel, what the same feeds give with the numpy provider.
    fallback: Outcome | None = None
    output_names: Sequence[str] = ()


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
    try:
        outcomes = replay(
            "slimrt",
            tasks,
            scratch,
            shapes=shapes,
            trace_into=scratch / "traces",
            blocks=blocks,
            environment=environment,
        )
    except BuildError as error:  # as when made-up numbers, taken for sizes, use up the memory
        if any(task.feeds and not workload.feeds for workload, task in zip(workloads, tasks)):
            raise BuildError(f"{error}\nIt may have been the {SEEDED}. {SEEDED_ADVICE}") from None
        raise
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
    return [*folder.glob("*.csv")], [*map(_with_fallback, references, outcomes)]


def _with_fallback(reference: Reference, outcome: Outcome) -> Reference:
    """numpy's kernels may check more than those in C, and what they reject proves nothing about a wheel."""
    if reference.labels == (SEEDED,) and outcome.runs and (error := outcome.runs[0].error):
        console.warn(f"{reference.name} rejected {SEEDED}: {error}\n{SEEDED_ADVICE}")
        reference = replace(reference, task=replace(reference.task, feeds=()), labels=(), outputs=())
        outcome = replace(outcome, runs=())
    return replace(reference, fallback=outcome)


def stage(workload: Workload, folder: Path, *, seeded: bool = True) -> Task:
    """With `seeded`, a model that has no feeds and was not recorded is to get one that is made up."""
    folder.mkdir()
    staged = [folder / str(index) for index in range(len(workload.feeds))]
    for source, target in zip(workload.feeds, staged):
        target.write_bytes(pickle.dumps(read_feed(source, workload.model)))
    if seeded and not (staged or workload.recorded_as):
        staged = [folder / "seeded"]
    setup = workload.setup
    if setup.initializers:
        (folder / "initializers").write_bytes(pickle.dumps(read_feed(setup.initializers, workload.model)))
        setup = replace(setup, initializers=folder / "initializers")
    return Task(
        workload.model,
        tuple(staged),
        workload.level,
        workload.converted,
        no_numpy=workload.no_numpy,
        setup=setup,
        calls={path: workload.calls[feed] for feed, path in zip(workload.feeds, staged) if workload.calls},
    )


def _labels(workload: Workload) -> list[str]:
    return [str(feed) for feed in workload.feeds] or [SEEDED]


def _reference(workload: Workload, task: Task, outcome: Outcome) -> Reference:
    accepted = [index for index, run in enumerate(outcome.runs) if run.error is None]
    labels = _labels(workload)
    return Reference(
        workload.name,
        replace(task, feeds=tuple(task.feeds[index] for index in accepted)),
        tuple(labels[index] for index in accepted),
        tuple(outcome.runs[index].outputs for index in accepted),
        output_names=outcome.outputs,
    )


def _what_goes_unverified(workload: Workload, outcome: Outcome) -> str | None:
    if outcome.error is not None:
        return f"{workload.name} is traced but not verified, as its recording does not load: {outcome.error}"
    if not (outcome.runs or workload.is_sibling):
        return (
            f"only the loading of {workload.name} is verified: "
            "the program never ran it, or its inputs were too large to record"
        )
    if outcome.runs and all(run.error is not None for run in outcome.runs):
        return (
            f"{workload.name} rejected {' and '.join(_labels(workload))}: {outcome.runs[0].error}\n"
            "The trace holds what loading it needs. To run it too, give --inputs or --shape."
        )
    return None


def _refuse_what_does_not_fit(
    workloads: Sequence[Workload], outcomes: Sequence[Outcome], shapes: Mapping[str, Sequence[int]]
) -> None:
    accepted: set[StoredFeed] = set()
    refusals: dict[StoredFeed, str] = {}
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
