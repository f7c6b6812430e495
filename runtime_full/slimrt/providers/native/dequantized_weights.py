"""Quantised weights that a float op reads are dequantised at load, and not in each run.

This is no pass, because a converted model must keep them at a byte each.
"""

from __future__ import annotations

from ...errors import Declined
from ...graph import Constant, Graph, Node, Value
from ...markers import component
from .match import matches
from .plan import Plan
from .weights import LazyConstant, constant_view, evaluate, pack_constant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .library import Library
    from .views import View
    from .weights import Packed, Packing


@component("native/dequantized_weights", needs=["provider/native"])
def dequantize_weights(group: Graph, library: Library) -> None:
    for graph in [part for part in group.parts() if isinstance(part, Graph)]:
        graph.nodes = [node for node in graph.nodes if not _replace(node, library)]


def _operand(library: Library, value: Value | None, packing: Packing | None) -> View | Packed | None:
    if not value or not value.constant:
        return None
    return pack_constant(library, value.constant, packing) if packing else constant_view(value.constant)


def _replace(node: Node, library: Library) -> bool:
    """The new constant makes its floats only when asked, so they never all exist beside their packed form."""
    if not node.op.endswith("DequantizeLinear") or any(value and not value.constant for value in node.inputs):
        return False
    if not all(isinstance(user, Node) for user in node.output.users) or not (match := matches(node)[0]):
        return False
    lowering = match.use()
    packings = getattr(lowering, "packings", {})
    operands = [_operand(library, value, packings.get(at)) for at, value in enumerate(node.inputs)]

    def dequantize(plan: Plan) -> View:
        floats: View = lowering(plan, *operands)
        return floats

    try:
        unmade = Constant("float32", dequantize(Plan(library, 1)).shape, None)
    except Declined:  # the node stays, to fail if it ever runs
        return False
    node.output.replace_with(Value(LazyConstant(unmade, lambda: evaluate(library, dequantize))))
    node.unlink()
    return True
