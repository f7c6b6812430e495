"""Why a run is declined. That is left to numpy, and only a build without it raises the reason."""

from __future__ import annotations

from ...errors import Fail, InvalidArgument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...graph import Node


class Refusal(str):
    """A reason, with the class of error that numpy's kernels would raise for it."""

    kind: type[Exception]

    def __new__(cls, reason: str, kind: type[Exception] = Fail) -> Refusal:
        refusal = super().__new__(cls, reason)
        refusal.kind = kind
        return refusal


def of_planning(error: Exception) -> Refusal:
    return Refusal(str(error), InvalidArgument if isinstance(error, IndexError) else Fail)


def of_data(nodes: list[Node | None], succeeds: Callable[[int], bool]) -> Refusal:
    """C says only that a kernel refused its data. Which one shows by running just the first few steps."""
    from bisect import bisect_left

    node = nodes[bisect_left(range(len(nodes)), True, key=lambda last: not succeeds(last + 1))]
    assert node, "every step is part of a node"
    if node.op in ("Div", "Mod"):
        return Refusal(f"{node} failed: an integer is divided by zero")
    if node.op in ("RNN", "GRU", "LSTM"):
        return Refusal(f"{node} failed: a sequence length is out of range")
    return Refusal(f"{node} failed: an index is out of range", InvalidArgument)
