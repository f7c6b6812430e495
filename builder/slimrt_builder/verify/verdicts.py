"""Whether models run on the full runtime or on a wheel, and all that stands in their way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..catalogue.selection import has_numpy
from ..errors import BuildError
from ..outputs.wheel_reader import Wheel
from ..processes import call_runtime
from ..sources.ort_config import Operator
from ..sources.references import stage
from ..sources.replay import Task, replay
from ..sources.workloads import Workload
from ..workers import full_runtime
from .obstacles import find_obstacles
from .wheel import isolated_site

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


def survey(models: Sequence[Path]) -> list[Survey]:
    results = call_runtime("read the models", full_runtime.survey, [model.absolute() for model in models])
    surveys = []
    for model, found in zip(models, results):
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
            found.needed,
            found.unsupported,
            sorted({*found.needed} - wheel.components) if wheel and has_numpy(wheel.components) else [],
        )
        for workload, found in zip(workloads, survey([workload.model for workload in workloads]))
    ]
    for verdict, obstacles in zip(
        verdicts, find_obstacles([workload.model for workload in workloads], "host")
    ):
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
