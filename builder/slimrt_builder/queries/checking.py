"""Whether models run on the full runtime or on a wheel, and all that stands in their way."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import BuildError
from ..inputs.ort_config import Operator
from ..inputs.workloads import Workload
from ..packing.no_numpy import find_obstacles
from ..packing.wheels import Wheel
from ..processes import WORKERS, run_python
from ..replay import Task, replay
from ..selection import has_numpy
from ..traces.tracing import stage
from ..verify import isolated_site

_SURVEYOR = WORKERS / "surveyor.py"
_LEFT_OUT = re.compile(r"that this build left out: (.*)\.\n")


@dataclass(frozen=True)
class Survey:
    needed: list[str]
    unsupported: list[str]
    operators: list[Operator]


@dataclass
class Verdict:
    model: str
    needed: list[str]
    # Ops that no build of slimrt has.
    unsupported: list[str]
    # Components and blocks that the wheel left out.
    missing: list[str]
    errors: list[str] = field(default_factory=list)
    feeds: int = 0
    # The nodes and ports that keep it from a --no-numpy build, each with the reason.
    needs_numpy: list[str] = field(default_factory=list)

    @property
    def runs(self) -> bool:
        return not (self.unsupported or self.missing or self.errors)


def survey(models: Sequence[Path], scratch: Path) -> list[Survey]:
    result = scratch / "surveys.json"
    run_python("read the models", ["-P", _SURVEYOR, result, *(it.absolute() for it in models)], scratch, {})
    surveys = []
    for model, found in zip(models, json.loads(result.read_bytes())):
        if "error" in found:
            raise BuildError(found["error"].replace(str(model.absolute()), str(model)))
        surveys.append(
            Survey(found["needed"], found["unsupported"], [*map(Operator._make, found["operators"])])
        )
    return surveys


def check(workloads: Sequence[Workload], wheel: Wheel | None, scratch: Path) -> list[Verdict]:
    """A model that lacks nothing is then loaded, and run on its feeds if it has any."""
    verdicts = [
        Verdict(
            str(workload.model),
            it.needed,
            it.unsupported,
            sorted({*it.needed} - wheel.components) if wheel and has_numpy(wheel.components) else [],
        )
        for workload, it in zip(workloads, survey([it.model for it in workloads], scratch))
    ]
    for verdict, obstacles in zip(verdicts, find_obstacles([it.model for it in workloads], "host", scratch)):
        verdict.needs_numpy = obstacles
    hopeful = [(workload, verdict) for workload, verdict in zip(workloads, verdicts) if verdict.runs]
    if not hopeful:
        return verdicts
    tasks = [
        stage(workload, scratch / f"feeds-{index}") if workload.feeds else Task(workload.model, ())
        for index, (workload, _) in enumerate(hopeful)
    ]
    site = [isolated_site(wheel.path, wheel.requires, scratch / "site")] if wheel else []
    outcomes = replay(
        wheel.package if wheel else "slimrt",
        tasks,
        scratch,
        only_path=site,
        components=wheel.components if wheel else (),
    )
    for (workload, verdict), outcome in zip(hopeful, outcomes):
        verdict.feeds = len(outcome.runs)
        errors = [f"{feed}: {run.error}" for feed, run in zip(workload.feeds, outcome.runs) if run.error]
        for error in filter(None, [outcome.error, *errors]):
            if left_out := _LEFT_OUT.search(error):
                verdict.missing = sorted({*verdict.missing, *left_out[1].split(", ")})
            else:
                verdict.errors.append(error)
    return verdicts
