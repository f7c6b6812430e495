"""`check`, and its result."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from .. import console
from ..catalogue.components import ONNX_READER
from ..cleanup import scratch_folder
from ..errors import BuildError
from ..lock import LOCK_FILE
from ..outputs.wheel import build_wheel
from ..outputs.wheel_reader import find_wheel, read_wheel
from ..settings import project_settings
from ..sources.kinds import gather_sources
from ..sources.workloads import Workload
from ..verify import vendored, verdicts
from ..verify.verdicts import Verdict
from .arguments import Paths, StrPath, as_paths, calling


@dataclass(frozen=True)
class Checked:
    """It is true if the check passed, which is when the command exits with 0."""

    passed: bool
    models: Sequence[Verdict] = ()
    wheel: Path | None = None
    # Each way in which a vendored folder is stale or edited, and the command that makes it anew.
    faults: Sequence[str] = ()
    rebuild: str = ""

    def __bool__(self) -> bool:
        return self.passed

    def to_json(self) -> dict[str, Any]:
        return {
            "runs": all(model.runs for model in self.models),
            "no_numpy": not any(model.needs_numpy for model in self.models),
            "wheel": self.wheel and str(self.wheel),
            "models": [
                asdict(model) | {"runs": model.runs, "no_numpy": not model.needs_numpy}
                for model in self.models
            ],
        } | (
            {"up_to_date": not self.faults, "faults": self.faults, "rebuild": self.rebuild}
            if self.rebuild
            else {}
        )


def check(
    models: Paths = (),
    *,
    wheel: StrPath | None = None,
    vendor: StrPath | None = None,
    inputs: Paths = (),
    no_numpy: bool = False,
    quiet: bool = True,
) -> Checked:
    """Whether the models run on the full runtime or a `wheel`, or whether a vendored folder is up to date."""
    with calling(quiet):
        if wheel and vendor:
            raise BuildError("give either --wheel or --vendor")
        sources = gather_sources(as_paths(models), as_paths(inputs))
        if others := [*sources.traces, *sources.locks, *sources.configs]:
            raise BuildError(
                f"{others[0]} is not an ONNX model; `slimrt diff` compares traces and lock files"
            )
        if vendor:
            result = _check_vendored(Path(vendor), sources.workloads)
        elif sources.workloads:
            found = find_wheel(Path(wheel)) if wheel else None
            with scratch_folder() as scratch:
                result = Checked(
                    True, verdicts.check(sources.workloads, found, scratch), found.path if found else None
                )
        else:
            raise BuildError("name a MODEL, or a folder with --vendor")
    failed = any(not model.runs or (no_numpy and model.needs_numpy) for model in result.models)
    return replace(result, passed=result.passed and not failed)


def _check_vendored(folder: Path, workloads: Sequence[Workload]) -> Checked:
    """A runtime that reads ONNX must run the models. Any other must have been built from them."""
    lock, files = vendored.read_vendored(folder)
    project = project_settings(folder.resolve())
    if "vendor" not in project or project["vendor"].resolve() != folder.resolve():
        project = {}
    to_run = workloads if ONNX_READER in lock.components else []
    declared = gather_sources([path for path in project.get("sources", ()) if path.exists()]).workloads
    wanted = [each.model for each in [*declared, *workloads] if not each.recorded_as and each not in to_run]
    faults = vendored.faults(folder, dict.fromkeys(wanted), project)
    results = []
    if to_run and not faults:
        with scratch_folder() as scratch:
            results = verdicts.check(to_run, read_wheel(build_wheel(lock, files, scratch)), scratch)
    if project.get("sources"):
        sources = []
    else:
        models = [*vendored.changed_models(folder, lock), *(workload.model for workload in workloads)]
        sources = [str(folder / LOCK_FILE), *dict.fromkeys(map(_shown, models)), "--vendor", str(folder)]
    return Checked(not faults, results, None, faults, console.command_line(["slimrt", "build", *sources]))


def _shown(path: Path) -> str:
    path = Path(os.path.abspath(path))
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
