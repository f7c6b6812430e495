"""What a provider is. docs/api.md has an example."""

from __future__ import annotations

from ..errors import Declined, EPFail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    from ..arrays import NumpyArrays
    from ..engine.options import SessionOptions
    from ..graph import Graph, Model, Node


class Provider:
    """Runs parts of a graph. A session takes any object with a `name`, `supports`, `prepare` and `run`.

    All else is optional, and has its default here.
    """

    name: str
    # Options of its own, and other defaults for those that every provider has.
    defaults: Mapping[str, Any] = {}
    # True if it takes every size from real buffers, so it can be shown what a converted file says of shapes.
    checks_shapes = False
    # True to be offered nodes such as If whole.
    takes_subgraphs = False
    # The ids of layout passes to run before it is offered any node.
    early_passes: Sequence[str] = ()
    # The level of the passes that are for its groups alone.
    pass_level = ""
    # A built-in provider says no only by raising Declined, and all else that it raises is a bug.
    is_built_in = False
    _has_warned = False

    def begin(self, model: Model) -> None:
        """For built-in ones: gets the whole model, before any provider claims from it."""

    def configure(self, options: Mapping[str, Any]) -> None:
        """Gets all its options, before it is offered any node."""

    def supports(self, node: Node) -> bool | str:
        """True to take the node; otherwise False, or the reason why not."""
        return False

    def supports_all(self, nodes: Sequence[Node]) -> Iterable[bool | str]:
        """Answers for a graph's nodes at once, where each question is costly."""
        return map(self.supports, nodes)

    def repays_a_call(self, nodes: int, work: int) -> bool:
        """False turns down a group that is only part of a graph."""
        return True

    def attach(self, arrays: NumpyArrays, options: SessionOptions) -> None:
        """Gets what makes the session's tensors, and its options, before `prepare`."""

    def prepare(self, group: Graph) -> Any:
        """Get ready to run a graph of supported nodes. The result comes back to `run`."""
        return group

    def run(self, prepared: Any, inputs: Sequence[Any]) -> Sequence[Any]:
        """The group's outputs as new arrays. Threads call it at once.

        It raises Declined to leave the call to numpy; a user's provider may return None for that. To blame
        the inputs where fallback is off, it raises InvalidArgument.
        """
        raise Declined(f"{self.name} runs nothing", error=EPFail)

    def warn_of(self, declined: Declined) -> None:
        """Only a provider's first failure is worth a warning."""
        if isinstance(declined, Failed) and not self._has_warned:
            from warnings import warn

            self._has_warned = True
            warn(f"{declined}; falling back to the CPU", RuntimeWarning, stacklevel=2)


class Failed(Declined):
    """The provider tried and failed. That is worth a warning, or an error if fallback is off."""


class Fallback:
    """Whether numpy `exists` to take what providers decline, and `is_enabled` for what they fail at."""

    def __init__(self, exists: bool = True, is_enabled: bool = True) -> None:
        self.exists = exists
        self.is_enabled = is_enabled

    def check(self, declined: Declined) -> None:
        """Raise the proper error, unless numpy may answer."""
        if not self.exists or (isinstance(declined, Failed) and not self.is_enabled):
            raise declined.error(str(declined)) from declined.__cause__


def refusal(node: Node, answer: bool | str) -> str:
    """Why a provider that gives this answer leaves the node. It is empty where the provider takes it."""
    return "" if answer and not isinstance(answer, str) else str(answer or f"{node.op} is not supported")
