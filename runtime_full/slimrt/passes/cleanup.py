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
_MAX_COMPARED_SIZE = 64


@rewrite("pass/remove_dead_code", level="basic", priority=320)
def remove_dead_code(node: Node) -> list[Value] | None:
    """A node whose results nobody reads."""
    return None if node.is_used else []


@rewrite(
    "pass/remove_identity",
    level="basic",
    priority=310,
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


@rewrite("pass/inline_constant_branch", level="basic", priority=300, on=["If"], aliases=["ConstantFolding"])
def inline_constant_branch(node: Node) -> list[Value] | None:
    condition = node.constant(0)
    if not condition or condition.size != 1:
        return None
    outputs: list[Value] = node.attributes["then_branch" if any(condition.items()) else "else_branch"].outputs
    return outputs


def _key(item: Any) -> Any:
    """Equal for equal inputs or attributes. Weights are not worth reading, and -0.0 is not 0.0."""
    constant = getattr(item, "constant", item)
    if type(constant) is Constant and constant.dtype != "string" and constant.size <= _MAX_COMPARED_SIZE:
        return constant.dtype, constant.shape, bytes(constant.data)
    if type(item) is tuple and len(item) > _MAX_COMPARED_SIZE:
        return id(item)
    return repr(item) if type(item) in (float, tuple) else item


def _signature(node: Node) -> tuple[Any, ...]:
    attributes = frozenset(zip(node.attributes, map(_key, node.attributes.values())))
    return node.op, node.opset, len(node.outputs), attributes, *map(_key, node.inputs)


@rewrite(
    "pass/merge_common_subexpressions",
    level="basic",
    priority=290,
    aliases=["CommonSubexpressionElimination"],
)
def merge_common_subexpressions(node: Node, memory: dict[int, Node]) -> list[Value] | None:
    """A node that does what an earlier one does. A stored signature would keep old weights alive."""
    signature = _signature(node)
    twin = memory.get(hash(signature))
    if twin and twin.is_used and _signature(twin) == signature and not node.op.startswith(RANDOM):
        return twin.outputs
    memory[hash(signature)] = node
    return None
