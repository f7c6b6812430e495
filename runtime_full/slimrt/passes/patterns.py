"""Helpers that rules share for matching. Each returns None or False where it finds no match."""

from __future__ import annotations

from itertools import islice
from math import isclose

from ..graph import Constant, Node, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_PRODUCT_DEPTH = 4
_MAX_FACTOR = 1e8  # the deepest product of such factors is still a normal float32
_MAX_SEARCHED_NODES = 32
# Ops with a step or a pole, and those that pass an element on to them.
_STEPS = (
    "Cast", "Ceil", "Equal", "Floor", "Greater", "GreaterOrEqual", "Less", "LessOrEqual", "Log", "Mod",
    "QuantizeLinear", "Reciprocal", "Round", "Sign", "Sqrt",
)  # fmt: skip
_CARRIERS = (
    "Abs", "Add", "Clip", "Concat", "Div", "Expand", "Flatten", "Gather", "Max", "Min", "Mul", "Neg",
    "Relu", "Reshape", "Slice", "Split", "Squeeze", "Sub", "Transpose", "Unsqueeze", "Where",
)  # fmt: skip


def both_ways(node: Node) -> tuple[list[Any], ...]:
    """The operands of a commutative op, in each order. Before opset 7, attributes made the order matter."""
    return () if node.attributes else (node.inputs, node.inputs[::-1])


def sole_producer(value: Value) -> Node | None:
    """The node that makes the value, if it is read just once: only then does a fusion save that node."""
    return value.producer if len(value.users) == 1 and len(*value.users.values()) == 1 else None


def scalar(value: Value | None, beside: Value | None = None) -> float | None:
    """The number in a float32 constant of one element, of no higher rank than the value `beside` it."""
    match value:
        case Value(constant=Constant("float32", shape) as constant) if constant.size == 1:
            if len(shape) <= len((beside and beside.shape) or ()):
                return float(*constant.items())
    return None


def near(number: float | None, exact: float) -> bool:
    """Equal but for the digits that exporters drop."""
    return number is not None and isclose(number, exact, rel_tol=2e-6)


def with_scalar(node: Node | None, op: str) -> tuple[Any, Any]:
    """x and k, if the node is `op(x, k)` for a number k; Add and Mul may have them either way round."""
    if node and node.op == op:
        for x, other in both_ways(node)[: 2 if op in ("Add", "Mul") else 1]:
            if (number := scalar(other, x)) is not None:
                return x, number
    return None, None


def scaled(node: Node | None) -> tuple[Any, Any]:
    """x and k, if the node multiplies x by the number k, or divides it by 1 / k."""
    x, divisor = with_scalar(node, "Div")
    x, factor = (x, 1 / divisor) if divisor else with_scalar(node, "Mul")
    return (x, factor) if x and 1 / _MAX_FACTOR < abs(factor) < _MAX_FACTOR else (None, None)


def factors(value: Value, depth: int = 0) -> tuple[float, list[Any]]:
    """A value as a number times other values, however its products are bracketed.

    Values with several users are not taken apart, so the input of an activation is one factor.
    """
    node = value.producer if len(value.users) == 1 or not depth else None
    if not node or node.op not in ("Mul", "Div", "Pow") or depth == _MAX_PRODUCT_DEPTH:
        return 1, [value]
    x, number = scaled(node)
    if x:
        rest, terms = factors(x, depth + 1)
        return number * rest, terms
    if node.op == "Mul" and not node.attributes:
        (first, left), (second, right) = (factors(term, depth + 1) for term in node.inputs if term)
        return first * second, left + right
    x, exponent = with_scalar(node, "Pow")
    return 1, [x] * int(exponent) if exponent in (2, 3) else [value]


def feeds_step(node: Node) -> bool:
    """Whether its result soon reaches an op such as Floor or Log, where the last digit matters."""
    reached = [node]
    for source in islice(reached, _MAX_SEARCHED_NODES):  # the list grows as it is read
        for user in (user for output in source.outputs for user in output.users if isinstance(user, Node)):
            if user.op in _STEPS:
                return True
            if user.op in _CARRIERS:
                reached.append(user)
    return False


def is_row(vector: Value, like: Value) -> bool:
    """A vector with one element for each place along the last axis of `like`."""
    return bool(like.shape) and vector.shape == (like.shape or ())[-1:]


def reduction(value: Value | None, op: str) -> tuple[Value | None, int] | None:
    """What `op` reduced to make the value, and along which axis, if that was a single one and it was kept."""
    node = value.producer if value else None
    if not node or node.op != op or not node.attributes.get("keepdims", 1):
        return None
    given = node.constant(1)
    axes = given.items() if given else node.attributes.get("axes", ())
    return (node.inputs[0], axes[0]) if len(axes) == 1 else None
