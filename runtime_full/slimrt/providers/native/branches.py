"""If. Its condition is read while planning, so a plan holds just the calls of one branch."""

from __future__ import annotations

from ...errors import require
from ...markers import lowers
from .planner import Planner
from .schedule import schedule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Graph, Node
    from .library import Library
    from .plan import Plan
    from .views import View


@lowers("If-1", id="native/lowers/Branching", takes="bool", reads=[0])
class Branching:
    """`captures` are the outer values that its branches use, and `reads` those that decide shapes there."""

    def __init__(self, *, then_branch: Graph, else_branch: Graph, node: Node) -> None:
        self.captures = [*dict.fromkeys(node.reads({})[1:])]
        self._branches = []
        for branch in else_branch, then_branch:
            require(not branch.inputs and len(branch.outputs) == len(node.outputs), "a branch does not fit")
            steps, *later = schedule(branch, fuse=True) or [[]]
            require(not later, "a value that a branch computes decides a shape")
            self._branches.append((steps, branch.outputs))
        deciding = {value for steps, _ in self._branches for step in steps for value in step.reads}
        self.reads = [value for value in self.captures if value in deciding]

    def bind(self, library: Library) -> None:
        """Pack the branches' weights, which is too much work for a node that is only being offered."""
        self._planners = [
            Planner(steps, self.captures, outputs, library, keep_views=True)
            for steps, outputs in self._branches
        ]
        del self._branches

    def __call__(self, plan: Plan, condition: View, /, *captures: View) -> tuple[View, ...]:
        (holds,) = condition.items()
        return tuple(self._planners[holds].plan(plan, captures))
