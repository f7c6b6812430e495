"""Passes that only take nodes away."""

from __future__ import annotations

from ..dtypes import EXTENDED
from ..markers import rewrite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node, Value


@rewrite(level="basic")
def remove_dead_code(node: Node) -> list[Value] | None:
    """A node whose results nobody reads."""
    return None if node.is_used else []


@rewrite(level="basic", on=["Cast", "Dropout", "Identity"])
def remove_identity(node: Node) -> Value | None:
    """Identity, and the nodes that amount to it: a Cast to the same type and Dropout outside training."""
    match node.op, node.inputs:
        case "Identity", [x]:
            return x
        case "Cast", [x] if x and x.dtype and x.dtype == node.output.dtype and x.dtype not in EXTENDED:
            return x  # casts to the narrow floats saturate, so they are left
        case "Dropout", [x, *_]:
            training = node.constant(2)
            if len(node.inputs) < 3 or (training and not any(training.data)):
                return x
    return None
