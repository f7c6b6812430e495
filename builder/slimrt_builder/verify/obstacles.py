"""What keeps a model from running on the native provider alone, as it must with `--no-numpy`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .. import console
from ..cleanup import scratch_folder
from ..errors import BuildError
from ..lock import Lock
from ..outputs.distributions import installed_bytes
from ..processes import ONE_THREAD, call_runtime
from ..sources.kinds import Sources
from ..sources.references import stage
from ..sources.replay import Outcome, replay
from ..sources.siblings import at_other_levels, find_siblings
from ..sources.workloads import Workload
from ..targets import runtime_environment
from ..workers import full_runtime

_MAX_LISTED, _MAX_IN_PASSING = 20, 3
_LISTED_NODE = re.compile(r"^  (.+)", re.MULTILINE)


def find_obstacles(models: Sequence[Path], target: str) -> list[list[str]]:
    """For each model, the nodes and ports that need numpy, each with the reason."""
    paths, environment = [model.absolute() for model in models], ONE_THREAD | runtime_environment(target)
    return list(
        call_runtime("partition the models", full_runtime.find_obstacles, paths, environment=environment)
    )


def listed(obstacles: Sequence[str], limit: int = _MAX_LISTED) -> str:
    lines = list(obstacles[:limit])
    if rest := obstacles[limit:]:
        lines.append(f"and {len(rest)} more, which `slimrt check --json` lists")
    return "\n".join(f"  {line}" for line in lines)


def refuse_obstacles(sources: Sources, lock: Lock) -> None:
    """Raise unless the models are known to run on what the lock has."""
    if not (lock.no_numpy and sources.workloads):
        return
    with console.step("Looking for nodes that need numpy"):
        found = _obstacles_by_name(sources.workloads, lock.target)
    if refusals := [f"{name} needs numpy for:\n{listed(obstacles)}" for name, obstacles in found.items()]:
        raise BuildError(
            "\n".join([*refusals, "Build without --no-numpy, or with --numpy to override a setting."])
        )


def advice_on_numpy(workloads: Sequence[Workload], target: str) -> str:
    """For a build that has numpy: whether it could do without, and what that would save or what needs it."""
    is_program = any(workload.recorded_as for workload in workloads)
    try:
        found = _obstacles_by_name([replace(each, no_numpy=is_program) for each in workloads], target)
    except BuildError as error:  # it informs, and so never fails a build
        return f"Whether --no-numpy would work is not known: {error}"
    siblings = {workload.name for workload in workloads if workload.is_sibling}
    if blocked := [name for name in found if name not in siblings]:
        nodes = [f"{name}: {obstacle}" for name in blocked for obstacle in found[name]]
        return f"--no-numpy would not work, as these need numpy:\n{listed(nodes, _MAX_IN_PASSING)}"
    saving = console.format_bytes(installed_bytes(["numpy"]))
    advice = f"--no-numpy would work, and would save numpy's {saving} wherever nothing else needs that."
    return (
        f"{advice} It would leave out {', '.join(found)}, which the program did not load."
        if found
        else advice
    )


def keep_siblings(sources: Sources, lock: Lock) -> None:
    """Add the other models of the program's packages that this build can load, and say which it cannot."""
    if not (siblings := find_siblings(sources.workloads)):
        return
    with console.step("Looking at the other models in the program's packages"):
        outcomes = _outcomes_apart(siblings, lock.target)
    errors = {sibling.name: outcome.error for sibling, outcome in zip(siblings, outcomes) if outcome.error}
    for name, error in errors.items():
        if nodes := _LISTED_NODE.findall(error):
            problem = f"needs numpy, which this build has not, for:\n{listed(nodes, _MAX_IN_PASSING)}"
        else:
            problem = f"does not load, and is left out: {error}"
        console.warn(f"{name}, which the program did not load but has in its package, {problem}")
    kept = [sibling for sibling in siblings if sibling.name not in errors]
    sources.workloads += kept
    if names := [f"  {name}" for name in dict.fromkeys(sibling.name for sibling in kept)]:
        console.note("\n".join(["Also kept what these models in the program's packages need:", *names]))


def keep_other_levels(sources: Sources, lock: Lock) -> None:
    """With no numpy to fall back on, a wheel needs C kernels for the nodes that a lower level leaves in."""
    if loads := at_other_levels([workload for workload in sources.workloads if workload.no_numpy]):
        for load, outcome in zip(loads, _outcomes_apart(loads, lock.target)):
            if obstacles := _obstacles_in(outcome):
                problem = f"At optimisation level {load.level}, {load.name} would need numpy for"
                console.note(f"{problem}:\n{listed(obstacles, _MAX_IN_PASSING)}")
            else:
                sources.workloads.append(load)


def _obstacles_by_name(workloads: Sequence[Workload], target: str) -> dict[str, list[str]]:
    """Those of each model that has any. Models that are not to be converted are loaded as they were."""
    if any(workload.no_numpy for workload in workloads):
        found = [*map(_obstacles_in, _outcomes(workloads, target))]
    else:
        found = find_obstacles([workload.converted or workload.model for workload in workloads], target)
    return {workload.name: obstacles for workload, obstacles in zip(workloads, found) if obstacles}


def _obstacles_in(outcome: Outcome) -> list[str]:
    if outcome.error is not None:
        return _LISTED_NODE.findall(outcome.error) or [f"the model does not load: {outcome.error}"]
    return [*dict.fromkeys(f"a run: {run.error}" for run in outcome.runs if run.error is not None)]


def _outcomes(workloads: Sequence[Workload], target: str) -> list[Outcome]:
    """Outside any trace. Only recorded feeds are run, since only those are known to fit."""
    tried = [workload if workload.recorded_as else replace(workload, feeds=()) for workload in workloads]
    with scratch_folder() as scratch:
        tasks = [stage(workload, scratch / str(index), seeded=False) for index, workload in enumerate(tried)]
        return replay("slimrt", tasks, scratch, environment=runtime_environment(target))


def _outcomes_apart(workloads: Sequence[Workload], target: str) -> list[Outcome]:
    """As `_outcomes`, but a model that ends the process, as by its size, takes no other with it."""
    try:
        return _outcomes(workloads, target)
    except BuildError as error:
        if len(workloads) == 1:
            return [Outcome(error=str(error))]
    return [outcome for workload in workloads for outcome in _outcomes_apart([workload], target)]
