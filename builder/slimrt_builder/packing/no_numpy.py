"""`--no-numpy`: wheels with no dependencies, for models that the native provider runs alone."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .. import console
from ..converting import ProviderChoice
from ..errors import BuildError
from ..inputs.sources import Sources
from ..lock import Lock
from ..processes import ONE_THREAD, WORKERS, run_python
from ..targets import runtime_environment
from ..traces.tracing import Reference
from .embedding import embed

_OBSTRUCTED = WORKERS / "obstructed.py"
_MOST_LISTED = 20


def find_obstacles(models: Sequence[Path], target: str, scratch: Path) -> list[list[str]]:
    """For each model, the nodes and ports that need numpy, each with the reason."""
    result = scratch / "obstacles.json"
    arguments: list[str | Path] = ["-P", _OBSTRUCTED, result, *(it.absolute() for it in models)]
    run_python("partition the models", arguments, scratch, ONE_THREAD | runtime_environment(target))
    return list(json.loads(result.read_bytes()))


def listed(obstacles: Sequence[str]) -> str:
    lines = list(obstacles[:_MOST_LISTED])
    if rest := obstacles[_MOST_LISTED:]:
        lines.append(f"and {len(rest)} more, which `slimrt check --json` lists")
    return "\n".join(f"  {line}" for line in lines)


def native_models(sources: Sources, lock: Lock, scratch: Path, *, embedded: bool) -> dict[str, Path]:
    """Each model by name, converted for the native provider. One that needs numpy is refused."""
    unproved = [
        *sources.traces,
        *sources.configs,
        *(path for path, it in sources.locks.items() if not it.no_numpy),
    ]
    if unproved and not sources.workloads:
        raise BuildError(
            f"--no-numpy needs models, and {unproved[0]} holds none; name them too, or trace with --record"
        )
    if not embedded and not sources.workloads and not any(it.models for it in sources.locks.values()):
        return {}  # a lock file alone, whose models were written when it was
    files = embed(sources, scratch / "models", lock.target, [ProviderChoice("native", {})])
    names = {it.converted: it.name for it in sources.workloads if it.converted}
    with console.step("Looking for nodes that need numpy"):
        found = find_obstacles([*names], lock.target, scratch)
    if refusals := [
        f"{name} needs numpy for:\n{listed(it)}" for name, it in zip(names.values(), found) if it
    ]:
        raise BuildError(
            "\n".join([*refusals, "Build without --no-numpy, or with --numpy to override a setting."])
        )
    return files


def warn_of_lost_api(lock: Lock) -> None:
    """Verification replays only runs, so it would not show that the program calls more."""
    if lost := sorted(it for it in lock.needed - lock.components if it.startswith("api/")):
        console.warn(f"the traced program uses {', '.join(lost)}, which --no-numpy leaves out")


def loaded_by_path(references: Sequence[Reference]) -> list[Reference]:
    """For a wheel whose converted models lie beside it, and so are not known to it by name."""
    return [
        replace(it, task=replace(it.task, model=it.task.converted or it.task.model, converted=None))
        for it in references
    ]
