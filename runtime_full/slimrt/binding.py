"""From a node to the function that computes it. A kernel's signature is its op's schema.

Inputs are positional and attributes are keyword-only. Three keywords are not attributes, and are
filled in for a kernel that names them: `outputs`, the number of the node's outputs; `node`; and, for a
tuned variant, `setting(name, values)`, which gives the value that was tuned, or else the first.
A kernel may be a class: `__init__` takes the keywords once, at load, and `__call__` takes the inputs.
"""

from __future__ import annotations

from functools import partial

from . import components, itt, registry
from .dtypes import EXTENDED, from_code
from .errors import InvalidGraph
from .graph import Constant, Graph

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .arrays import NumpyArrays
    from .graph import Model, Node

_DTYPE_ATTRIBUTES = ("to", "dtype", "output_dtype", "output_datatype")
_SUPPLIED = frozenset({"outputs", "node", "setting"})
_VARIADIC_FLAG = 0x04  # inspect.CO_VARARGS


class Schema:
    """What a kernel accepts, read from its code object: `inspect` is slow to import."""

    def __init__(self, kernel: Any) -> None:
        is_class = isinstance(kernel, type)
        run, configure = (kernel.__call__, kernel.__init__) if is_class else (kernel, kernel)
        inputs = run.__code__.co_argcount - is_class
        self.required_inputs = inputs - len(run.__defaults__ or ())
        self.most_inputs = float("inf") if run.__code__.co_flags & _VARIADIC_FLAG else inputs
        code = configure.__code__
        self.keywords = {*code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]}
        self.attributes = self.keywords - _SUPPLIED
        self.defaults = configure.__kwdefaults__ or {}
        self.required_attributes = self.attributes.difference(self.defaults)

    def check(self, node: Node) -> None:
        if unknown := node.attributes.keys() - self.attributes:
            raise InvalidGraph(f"{node} has an unknown attribute, {min(unknown)!r}")
        if absent := self.required_attributes - node.attributes.keys():
            raise InvalidGraph(f"{node} lacks its attribute {min(absent)!r}")
        for name, value in node.attributes.items():
            # Only a default tells a type. For the other attributes, the kernel fails on a wrong one.
            kind = type(self.defaults.get(name))
            if kind in (int, float, str, tuple) and type(value) not in (kind, int if kind is float else kind):
                raise InvalidGraph(f"{node} needs its attribute {name!r} to be of type {kind.__name__}")
        if len(node.inputs) > self.most_inputs:
            raise InvalidGraph(f"{node} has {len(node.inputs)} inputs, but takes at most {self.most_inputs}")
        if len(node.inputs) < self.required_inputs or None in node.inputs[: self.required_inputs]:
            raise InvalidGraph(f"{node} lacks one of its {self.required_inputs} required inputs")


_schemas: dict[Any, Schema] = {}


def _schema(kernel: Any) -> Schema:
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


def check_model(model: Model, label: str) -> None:
    """Refuse a model that this build cannot run, naming all that is missing, or one with a malformed node."""
    needed, unsupported = requirements(model)
    if unsupported:
        raise InvalidGraph(f"slimrt does not support {', '.join(sorted(unsupported))}")
    if missing := [component for component in needed if components.find(component) is None]:
        raise components.left_out(missing, label)
    if itt.collector:
        for component in sorted(needed):
            itt.see(component)
    for node in model.graph.walk():
        _schema(general_kernel(node)).check(node)


def general_kernel(node: Node) -> Any:
    """The node's general kernel, or None where this build has none."""
    component = components.kernel_id(node.op, node.opset)
    return component and components.find(component)


def default_kernel_id(node: Node) -> str:
    """The id of the first variant that accepts the node, or else of its general kernel."""
    general = components.kernel_id(node.op, node.opset)
    assert general, "nodes are checked when they are read or made"
    itt.see(general)
    variants = registry.VARIANTS.get(general, ())
    return next((name for name in variants if components.find(f"{name}?")(node)), general)


def bind(node: Node, arrays: NumpyArrays, chosen: str = "", setting: object = None) -> Callable[..., Any]:
    """A kernel for the node, with its attributes filled in. Subgraphs are left for the caller to pass."""
    chosen = chosen or default_kernel_id(node)
    kernel = components.find(chosen)
    keywords = {
        name: arrays.from_constant(value) if isinstance(value, Constant) else value
        for name, value in node.attributes.items()
        if not isinstance(value, Graph)
    }
    supplied = {"outputs": len(node.outputs), "node": node, "setting": setting}
    keywords |= {name: supplied[name] for name in _schema(kernel).keywords & _SUPPLIED}
    function: Callable[..., Any] = kernel
    if isinstance(kernel, type):
        function = kernel(**keywords)
    elif keywords:
        function = partial(kernel, **keywords)
    if itt.collector:
        itt.see(chosen)
        function = itt.probe(chosen, function)
    return function
