"""Which nodes of each model the native provider takes, and why it leaves the others to numpy."""

import json
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .. import console
from ..errors import BuildError
from ..processes import ONE_THREAD, WORKERS, run_python
from ..targets import runtime_environment
from ..traces.tracing import Reference

_PLACER = WORKERS / "placer.py"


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
    arguments = []
    for task in (reference.task for reference in references):
        arguments += [task.source("slimrt", in_wheel=False), "" if task.level is None else str(task.level)]
    with tempfile.TemporaryDirectory(prefix="slimrt-") as scratch:
        try:
            environment = ONE_THREAD | runtime_environment(target)
            run_python("report the partition", ["-P", _PLACER, *arguments], Path(scratch), environment)
        except BuildError as error:  # it informs, and so never fails a build
            console.warn(str(error))
            return []
        return [
            _read(reference.name, json.loads(Path(scratch, f"{index}.json").read_bytes()))
            for index, reference in enumerate(references)
        ]


def _read(model: str, report: Mapping[str, Any]) -> Placement:
    nodes = report["nodeStat"]
    left = Counter((it["opType"], "; ".join(it["reasons"].values())) for it in nodes if it["group"] is None)
    return Placement(model, len(report["groups"]), len(nodes) - left.total(), left)
