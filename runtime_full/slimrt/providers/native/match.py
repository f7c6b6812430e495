"""From a node to the components that can run it natively. As with kernels, a signature is the op's schema."""

from __future__ import annotations

from functools import partial
from math import prod

from ... import components, itt, registry
from ...engine.schema import schema_of
from ...errors import Declined, require
from .calls.formulas import Formula, Term
from .views import ITEM_SIZES, MAX_FOLDED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ...graph import Node, Value

_INTEGERS = ("uint8", "int8", "uint16", "int16", "uint32", "int32", "int64")  # those that int64 holds
_FAMILIES = {
    "any": ITEM_SIZES,
    "plain": ("bool", *_INTEGERS, "float32", "float64"),
    "integer": _INTEGERS,
    "index": ("int32", "int64"),
    "byte": ("uint8", "int8"),
}


class Match:
    """A component set up for one node. `kind` is its marker's name, and `reads` what that says."""

    __slots__ = ("component", "function", "kind", "reads")

    def __init__(self, node: Node, component: str, kind: str, takes: str, reads: tuple[int, ...]) -> None:
        self.component, self.kind, self.reads = component, kind, reads
        families = takes.split()
        for position, value in enumerate(node.inputs):
            family = families[min(position, len(families) - 1)]
            if value and value.dtype not in (_FAMILIES.get(family) or family.split("|")):
                raise Declined(f"its input {position} is {value.dtype or 'of unknown type'}, not {family}")
        self.function = _configured(components.find(component), node)
        if kind == "formula":
            self._try_formula(node)

    def _try_formula(self, node: Node) -> None:
        variables = variables_of(node)
        Formula(
            lambda *terms: self.function(*formula_operands(node, dict(zip(variables, terms)))), len(variables)
        )

    def use(self) -> Callable[..., Any]:
        itt.see(self.component)
        return self.function


def _configured(definition: Any, node: Node) -> Callable[..., Any]:
    wanted = schema_of(definition).keywords
    if (unknown := node.attributes.keys() - wanted) and not schema_of(definition).is_open:
        raise Declined(f"its attribute {min(unknown)!r} is not supported")
    supplied = {"node": node, "outputs": len(node.outputs)}
    keywords = node.attributes | {name: supplied[name] for name in wanted & supplied.keys()}
    if isinstance(definition, type):
        return definition(**keywords)  # type: ignore[no-any-return]
    return partial(definition, **keywords) if keywords else definition


def is_scalar(value: Value) -> bool:
    return value.constant is not None and value.constant.size == 1


def variables_of(node: Node) -> list[Value]:
    """The inputs that a formula reads from memory."""
    return [*dict.fromkeys(value for value in node.inputs if value and not is_scalar(value))]


def formula_operands(node: Node, terms: dict[Value, Term]) -> list[Any]:
    """Constants of one element become floats; but one operand at least is a term."""
    operands = [
        value and (float(value.constant.items()[0]) if value.constant and is_scalar(value) else terms[value])
        for value in node.inputs
    ]
    if not any(isinstance(operand, Term) for operand in operands):
        operands[0] = Term("fill", p=operands[0])  # type: ignore[arg-type]
    return operands


def matches(node: Node) -> tuple[Match | None, Match | None, str]:
    """What computes the node in C, what folds it while planning, and why there is neither."""
    found: dict[bool, Match] = {}
    reason = ""
    for component, kind, takes, reads in registry.LOWERINGS.get(
        components.kernel_id(node.op, node.opset), ()
    ):
        try:
            if kind == "last_resort" and components.find(registry.ARRAYS_NUMPY):
                break
            if (kind == "folds") not in found:
                require(
                    kind != "folds" or _may_be_small(node, reads), "it is too large to fold while planning"
                )
                found[kind == "folds"] = Match(node, component, kind, takes, reads)
        except Declined as error:
            reason = reason if reason and kind in ("folds", "last_resort") else str(error)
    return found.get(False), found.get(True), reason or f"this build has no native {node.op}"


def _may_be_small(node: Node, positions: tuple[int, ...]) -> bool:
    """A guess, from inferred shapes, at whether the node computes on shapes and not on data."""
    for position, value in enumerate(node.inputs):
        if value and value.shape is not None and (position in positions or -1 in positions):
            sizes = [size for size in value.shape if isinstance(size, int)]
            if prod(sizes) > MAX_FOLDED or len(sizes) < len(value.shape) > 1:
                return False
    return True


def is_surely_small(node: Node, positions: tuple[int, ...]) -> bool:
    """Whether a fold alone is reason enough to take the node: its inputs are a few whole numbers."""
    return all(
        value.constant
        or (
            value.dtype != "float32" and value.shape is not None and len(value.shape) < 2 and _is_fixed(value)
        )
        for position, value in enumerate(node.inputs)
        if value and (position in positions or -1 in positions)
    )


def _is_fixed(value: Value) -> bool:
    return all(isinstance(size, int) and size <= 8 for size in value.shape or ())
