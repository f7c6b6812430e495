"""Checks nodes against their kernels. A kernel's signature is its op's schema."""

from __future__ import annotations

from array import array

from .. import components, itt, registry
from ..dtypes import EXTENDED, from_code
from ..errors import InvalidGraph
from ..graph import Constant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..graph import Model, Node

_DTYPE_ATTRIBUTES = ("to", "dtype", "output_dtype", "output_datatype")
_ACCEPTED: dict[type, Any] = {int: int, float: (int, float), str: str, tuple: (tuple, array)}
SUPPLIED = frozenset({"outputs", "node", "setting"})  # the keywords of a kernel that are not attributes
_VARIADIC_FLAG, _OPEN_FLAG = 0x04, 0x08  # inspect.CO_VARARGS and CO_VARKEYWORDS


class Schema:
    """What a kernel accepts, read from its code object: `inspect` is slow to import."""

    def __init__(self, kernel: Any) -> None:
        is_class = isinstance(kernel, type)
        run, configure = (kernel.__call__, kernel.__init__) if is_class else (kernel, kernel)
        inputs = run.__code__.co_argcount - (1 if is_class else 0)
        self.required_inputs = inputs - len(run.__defaults__ or ())
        self.max_inputs = float("inf") if run.__code__.co_flags & _VARIADIC_FLAG else inputs
        code = configure.__code__
        self.keywords = {*code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]}
        self.attributes = self.keywords - SUPPLIED
        self.is_open = code.co_flags & _OPEN_FLAG  # it takes any other attribute too
        self.defaults = configure.__kwdefaults__ or {}
        self.required_attributes = self.attributes.difference(self.defaults)

    def check(self, node: Node) -> None:
        if not self.is_open and (unknown := node.attributes.keys() - self.attributes):
            raise InvalidGraph(f"{node} has an unknown attribute, {min(unknown)!r}")
        if absent := self.required_attributes - node.attributes.keys():
            raise InvalidGraph(f"{node} lacks its attribute {min(absent)!r}")
        for name, value in node.attributes.items():
            # Only a default tells a type. For the other attributes, the kernel fails on a wrong one.
            kind = type(self.defaults.get(name))
            if not isinstance(value, _ACCEPTED.get(kind, object)):
                raise InvalidGraph(f"{node} needs its attribute {name!r} to be of type {kind.__name__}")
        if len(node.inputs) > self.max_inputs:
            raise InvalidGraph(f"{node} has {len(node.inputs)} inputs, but takes at most {self.max_inputs}")
        if len(node.inputs) < self.required_inputs or None in node.inputs[: self.required_inputs]:
            raise InvalidGraph(f"{node} lacks one of its {self.required_inputs} required inputs")


_schemas: dict[Any, Schema] = {}


def schema_of(kernel: Any) -> Schema:
    if kernel not in _schemas:
        _schemas[kernel] = Schema(kernel)
    return _schemas[kernel]


def requirements(model: Model) -> tuple[set[str], set[str]]:
    """The ids that the model needs to be right on any input, and its ops that no build has."""
    graph = model.graph
    needed, unsupported = set(), set()
    dtypes = {port.dtype for port in graph.input_ports + graph.output_ports}
    dtypes.update(value.dtype for value in graph.outputs)
    for node in graph.walk():
        if kernel := components.kernel_id(node.op, node.opset):
            needed.add(kernel)
        else:
            unsupported.add(_unsupported(node))
        dtypes.update(value.dtype for value in node.inputs if value)
        for name, attribute in node.attributes.items():
            if isinstance(attribute, Constant):
                dtypes.add(attribute.dtype)
            elif name in _DTYPE_ATTRIBUTES and isinstance(attribute, int) and attribute:
                dtypes.add(from_code(attribute))
    if dtypes & EXTENDED:
        needed.add("dtype/ml_dtypes")
    return needed, unsupported


def _unsupported(node: Node) -> str:
    ranges = registry.KERNELS.get(node.domain, {}).get(node.op.rpartition(".")[2])
    known = f"; it knows opsets {ranges[0][0]} to {ranges[-1][1]}" if ranges else ""
    return f"{node.op} (opset {node.opset}{known})"


def supported_requirements(model: Model) -> set[str]:
    """The ids that the model needs. Raises if no build has one of its ops."""
    needed, unsupported = requirements(model)
    if unsupported:
        raise InvalidGraph(f"slimrt does not support {', '.join(sorted(unsupported))}")
    if itt.collector:
        for component in sorted(needed):
            itt.see(component)
    return needed


def check_model(model: Model, label: str) -> None:
    """Refuse a model that this build cannot run, naming all that is missing, or one with a malformed node."""
    needed = supported_requirements(model)
    if missing := [component for component in needed if components.find(component) is None]:
        raise components.left_out(missing, label)
    for node in model.graph.walk():
        schema_of(general_kernel(node)).check(node)


def general_kernel(node: Node) -> Any:
    """The node's general kernel, or None where this build has none."""
    component = components.kernel_id(node.op, node.opset)
    return component and components.find(component)
