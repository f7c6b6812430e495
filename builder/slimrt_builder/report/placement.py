"""Which nodes of each model the native provider takes, and why it leaves the others to numpy."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .. import console
from ..errors import BuildError
from ..processes import ONE_THREAD, call_runtime
from ..sources.references import Reference
from ..targets import runtime_environment
from ..workers import full_runtime


class Placement(NamedTuple):
    """`left` counts the nodes that stay on numpy, by their op and the reason."""

    model: str
    groups: int
    native_nodes: int
    left: Counter[tuple[str, str]]

    @property
    def summary(self) -> str:
        nodes = console.counted(self.native_nodes + self.left.total(), "node")
        return f"{self.native_nodes:,} of {nodes} native, in {console.counted(self.groups, 'group')}"


def place(references: Sequence[Reference], target: str) -> list[Placement]:
    """Asked apart from the trace, which would otherwise put the writer of reports in the wheel."""
    if target == "any" or not references:
        return []
    models = [
        (reference.task.source("slimrt", in_wheel=False), reference.task.level) for reference in references
    ]
    environment = ONE_THREAD | runtime_environment(target)
    no_numpy = any(reference.task.no_numpy for reference in references)
    try:
        reports = call_runtime(
            "report the partition", full_runtime.place, models, no_numpy, environment=environment
        )
    except BuildError as error:  # it informs, and so never fails a build
        console.warn(str(error))
        return []
    return [_read(reference.name, report) for reference, report in zip(references, reports)]


def _read(model: str, report: Mapping[str, Any]) -> Placement:
    nodes = report["nodeStat"]
    left = Counter(
        (node["opType"], "; ".join(node["reasons"].values())) for node in nodes if node["group"] is None
    )
    return Placement(model, len(report["groups"]), len(nodes) - left.total(), left)
