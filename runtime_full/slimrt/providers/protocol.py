"""What a provider must answer. Any object that does may be passed in a session's `providers`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..graph import Graph, Node


class Provider(Protocol):
    """Runs parts of a graph. docs/providers.md has an example.

    It may also have `defaults`, a dict of options; `configure(options)`, which is called first;
    `attach(arrays, session_options)`, which is called before `prepare`; `checks_shapes`, true if it
    takes every size from real buffers, so that it can be shown what a converted file says about shapes;
    `takes_subgraphs`, true to be offered nodes such as If whole; and `early_passes`, the ids of layout
    passes to run before it is offered any.
    `repays_a_call(nodes, work)` may turn down a group that is only part of a graph.
    `supports_all(nodes)` answers for a graph's nodes at once, where each question is costly. A provider
    that reports failures by itself keeps their list as `failures`, and so shares the one warning.
    """

    name: str

    def supports(self, node: Node) -> bool | str:
        """True to take the node; otherwise False, or the reason why not."""

    def prepare(self, group: Graph) -> Any:
        """Get ready to run a graph of supported nodes. The result comes back to `run`."""

    def run(self, prepared: Any, inputs: Sequence[Any]) -> Sequence[Any] | None:
        """The group's outputs as new arrays, or None to leave the call to numpy. Threads call it at once.

        It has not failed if numpy refuses the inputs too. To blame them where fallback is off, it
        raises InvalidArgument.
        """
