"""Shape rules that many families share."""

from __future__ import annotations

from ..dtypes import from_code
from ..markers import shape_rule
from .inference import broadcast, dims, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node, Shape


def _broadcast_inputs(node: Node) -> Shape:
    if "broadcast" in node.attributes:  # before opset 7 the first input set the shape
        return dims(node)
    return broadcast(*[dims(node, index) for index in range(len(node.inputs))])


@shape_rule("shape/same_shape")
def same_shape(node: Node) -> None:
    """But for a bias or a slope, which the kernels broadcast both ways, and a scale that sets the dtype."""
    output = typed(node, 1 if node.op in ("RMSNormalization", "SimplifiedLayerNormalization") else 0)
    output.shape = _broadcast_inputs(node) if node.op.endswith(("Gelu", "PRelu")) else dims(node)


@shape_rule("shape/arithmetic")
def infer_elementwise(node: Node) -> None:
    output = typed(node, 1 if node.op == "Where" else 0)
    output.shape = _broadcast_inputs(node)


@shape_rule("shape/comparison")
def infer_comparison(node: Node) -> None:
    output = typed(node, "bool")
    output.shape = _broadcast_inputs(node)


@shape_rule("shape/generated_like")
def infer_generated_like(node: Node) -> None:
    code = node.attributes.get("dtype")
    output = typed(node, from_code(code) if code else 0)
    output.shape = dims(node)


@shape_rule("shape/same_rank")
def same_rank(node: Node) -> None:
    output = typed(node)
    output.shape = (None,) * len(dims(node))


@shape_rule("shape/same_dtype")
def same_dtype(node: Node) -> None:
    typed(node)


@shape_rule("shape/same_dtypes")
def same_dtypes(node: Node, like: int = 0) -> None:
    """Give every output the dtype of the input at `like`."""
    dtype = typed(node, like).dtype
    for output in node.outputs:
        output.dtype = dtype
