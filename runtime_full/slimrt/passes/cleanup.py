"""Passes that only take nodes away."""

from __future__ import annotations

from ..dtypes import EXTENDED
from ..graph import Constant
from ..markers import rewrite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..graph import Node, Value

# Prefixes of the ops whose results are not a function of their inputs.
RANDOM = ("Random", "Bernoulli", "Multinomial", "Dropout")
_LARGEST_COMPARED = 64


@rewrite(level="basic")
def remove_dead_code(node: Node) -> list[Value] | None:
    """A node whose results nobody reads."""
    return None if node.is_used else []


@rewrite(
    level="basic",
    on=["Cast", "Dropout", "Identity"],
    aliases=["EliminateIdentity", "EliminateDropout", "CastElimination"],
)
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


@rewrite(level="basic", on=["If"], aliases=["ConstantFolding"])
def inline_constant_branch(node: Node) -> list[Value] | None:
    if condition := node.constant(0):
        (is_true,) = condition.items()
        outputs: list[Value] = node.attributes["then_branch" if is_true else "else_branch"].outputs
        return outputs
    return None


def _key(item: Any) -> Any:
    """Equal for equal inputs or attributes. Weights are not worth reading, and -0.0 is not 0.0."""
    constant = getattr(item, "constant", item)
    if type(constant) is Constant and constant.dtype != "string" and constant.size <= _LARGEST_COMPARED:
        return constant.dtype, constant.shape, bytes(constant.data)
    return repr(item) if type(item) in (float, tuple) else item


def _signature(node: Node) -> tuple[Any, ...]:
    attributes = frozenset(zip(node.attributes, map(_key, node.attributes.values())))
    return node.op, node.opset, len(node.outputs), attributes, *map(_key, node.inputs)


@rewrite(level="basic", aliases=["CommonSubexpressionElimination"])
def merge_common_subexpressions(node: Node, memory: dict[int, Node]) -> list[Value] | None:
    """A node that does what an earlier one does. A stored signature would keep old weights alive."""
    signature = _signature(node)
    twin = memory.get(hash(signature))
    if twin and twin.is_used and _signature(twin) == signature and not node.op.startswith(RANDOM):
        return twin.outputs
    memory[hash(signature)] = node
    return None
