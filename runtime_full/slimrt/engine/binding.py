"""From a node to the function that computes it. A kernel's signature is its op's schema.

Inputs are positional and attributes are keyword-only. Three keywords are not attributes, and are
filled in for a kernel that names them: `outputs`, the number of the node's outputs; `node`; and, for a
tuned variant, `setting(name, values)`, which gives the value that was tuned, or else the first.
A kernel may be a class: `__init__` takes the keywords once, at load, and `__call__` takes the inputs.
"""

from __future__ import annotations

from functools import partial

from .. import components, itt, registry
from ..errors import Declined
from ..graph import Constant, Graph
from .schema import SUPPLIED, schema_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..arrays import NumpyArrays
    from ..graph import Node

# What a kernel's set-up raises for attributes or weights that it cannot use. The load then names the node.
SETUP_ERRORS = (Declined, ArithmeticError, LookupError, ValueError)


def default_kernel_id(node: Node, arrays: NumpyArrays) -> str:
    """The node's plain kernel where there is no numpy; else a variant that accepts it, or its general one."""
    general = components.kernel_id(node.op, node.opset)
    assert general, "nodes are checked when they are read or made"
    itt.see(general)
    if general in arrays.kernels:
        return arrays.kernels[general]
    variants = registry.VARIANTS.get(general, ())
    return next((name for name in variants if components.find(f"{name}?")(node)), general)


def bind(node: Node, arrays: NumpyArrays, chosen: str = "", setting: object = None) -> Callable[..., Any]:
    """A kernel for the node, with its attributes filled in. Subgraphs are left for the caller to pass."""
    chosen = chosen or default_kernel_id(node, arrays)
    kernel = components.find(chosen)
    keywords = {
        name: arrays.from_constant(value) if isinstance(value, Constant) else value
        for name, value in node.attributes.items()
        if not isinstance(value, Graph)
    }
    supplied = {"outputs": len(node.outputs), "node": node, "setting": setting}
    keywords |= {name: supplied[name] for name in schema_of(kernel).keywords & SUPPLIED}
    function: Callable[..., Any] = kernel
    if isinstance(kernel, type):
        function = kernel(**keywords)
    elif keywords:
        function = partial(kernel, **keywords)
    if itt.collector:
        itt.see(chosen)
        function = itt.probe(chosen, function)
    return function
