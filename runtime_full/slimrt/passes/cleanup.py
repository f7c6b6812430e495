"""Passes that only take nodes away."""

from __future__ import annotations

from ..graph import Node, Value
from ..markers import rewrite


@rewrite(level="basic")
def remove_dead_code(node: Node) -> list[Value] | None:
    """A node whose results nobody reads."""
    return None if any(output.users for output in node.outputs) else []


@rewrite(level="basic")
def remove_identity(node: Node) -> Value | None:
    match node:
        case Node("Identity", [x]):
            return x
    return None
