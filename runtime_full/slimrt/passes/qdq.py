"""Turns nodes between DequantizeLinear and QuantizeLinear into ops on the codes, for the native provider.

A product first takes its operands' codes, and then the QuantizeLinear after it. Ops that only move or pick
elements change places with those nodes, until pairs of them meet and become tables.
"""

from __future__ import annotations

from math import isclose

from ..graph import Constant, Node, Value
from ..markers import rewrite
from .patterns import sole_producer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BYTES = ("uint8", "int8")
# Each element of their results is one of the input's, picked in an order that quantising keeps.
_KEEP_SIZE = (
    "Concat", "DepthToSpace", "Flatten", "MaxPool", "Reshape", "SpaceToDepth", "Squeeze", "Transpose",
    "Unsqueeze",
)  # fmt: skip


def grid_of(node: Node | None, op: str, axis: int | None = None) -> list[Any] | None:
    """The constant, positive scale and the 8-bit zero point of such a node: single ones, or along `axis`."""
    if not node or node.op != op or node.attributes.get("block_size") or node.attributes.get("precision"):
        return None
    x, scale, zero, *_ = *node.inputs, None, None
    real, codes = (x, node.output) if op == "QuantizeLinear" else (node.output, x)
    if not (real and codes and scale and scale.constant) or (zero and not zero.constant):
        return None
    if (real.dtype, scale.dtype) != ("float32",) * 2 or codes.dtype not in BYTES:
        return None
    count, shape = scale.constant.size, codes.shape or ()
    if count != 1:
        is_along = axis is not None and shape and (node.attributes.get("axis", 1) - axis) % len(shape) == 0
        if not is_along or scale.shape != (shape[axis or 0],):
            return None
    zero = zero or Value(Constant(codes.dtype, scale.constant.shape, bytes(count)))
    is_plain = len(scale.constant.shape) < 2 and zero.dtype == codes.dtype and zero.shape in (scale.shape, ())
    return [scale, zero] if is_plain and all(0 < step < 1e30 for step in scale.constant.items()) else None


def _codes(value: Value | None, axis: int | None = None) -> list[Any] | None:
    """The codes, the scale and the zero point that a value was dequantised from."""
    node = value.producer if value else None
    grid = grid_of(node, "DequantizeLinear", axis)
    return [node.inputs[0], *grid] if node and grid else None


def _integer_bias(bias: Value, x: list[Any], w: list[Any], columns: object) -> Value | None:
    """The int32 codes of a bias that is on the scale of the sums, and so can join them."""
    match bias.producer:
        case Node("DequantizeLinear", [Value(dtype="int32") as codes, *_]) as node if codes.shape == (
            columns,
        ):
            scales, zero = node.constant(1), node.constant(2)
            if scales and (len(node.inputs) < 3 or (zero and not any(zero.items()))):
                (x_scale,), w_scales = x[1].constant.items(), w[1].constant.items()
                pairs = zip(scales.items(), w_scales)
                if scales.size == len(w_scales) and all(
                    isclose(a, x_scale * b, rel_tol=1e-5) for a, b in pairs
                ):
                    return codes
    return None


@rewrite(
    "pass/fuse_dequantized_conv",
    level="native",
    priority=90,
    on=["Conv"],
    creates=["slimrt.QConv", "Add", "Reshape"],
    aliases=["QDQSelectorActionTransformer"],
)
def fuse_dequantized_conv(node: Node) -> Node | None:
    image, filters, bias, *_ = *node.inputs, None, None
    x, w = _codes(image), _codes(filters, 0)
    if not (x and w and w[0].shape):
        return None
    if not bias or (offsets := _integer_bias(bias, x, w, w[0].shape[0])):
        return Node("slimrt.QConv", [*x, *w, bias and offsets], node.attributes)
    along_channels = Value(Constant.of("int64", [-1] + [1] * len(w[0].shape[2:])))
    y = Node("slimrt.QConv", [*x, *w], node.attributes).output
    return Node("Add", [y, Node("Reshape", [bias, along_channels]).output])


@rewrite(
    "pass/fuse_dequantized_gemm",
    level="native",
    priority=89,
    on=["Gemm"],
    creates=["com.microsoft.QGemm", "Add"],
    aliases=["QDQSelectorActionTransformer"],
)
def fuse_dequantized_gemm(node: Node) -> Node | None:
    left, right, bias, *_ = *node.inputs, None, None
    attributes, axis = dict(node.attributes), 0 if node.attributes.get("transB") else 1
    a, b, beta = _codes(left), _codes(right, axis), attributes.pop("beta", 1)
    if not (a and b and len(b[0].shape or ()) == 2) or (bias and beta != 1):
        return None
    offsets = bias and attributes.get("alpha", 1) == 1 and _integer_bias(bias, a, b, b[0].shape[axis])
    product = Node("com.microsoft.QGemm", [*a, *b, offsets or None], attributes)
    return Node("Add", [product.output, bias]) if bias and not offsets else product


@rewrite(
    "pass/fuse_dequantized_matmul",
    level="native",
    priority=88,
    on=["MatMul"],
    creates=["com.microsoft.MatMulIntegerToFloat"],
    aliases=["QDQSelectorActionTransformer"],
)
def fuse_dequantized_matmul(node: Node) -> Node | None:
    match _codes(node.inputs[0]), _codes(node.inputs[-1], -1):
        case [a, a_scale, a_zero], [b, b_scale, b_zero]:
            return Node("com.microsoft.MatMulIntegerToFloat", [a, b, a_scale, b_scale, a_zero, b_zero])
    return None


def _quantized_source(node: Node) -> tuple[Node | None, list[Any]]:
    """What only this QuantizeLinear reads, if that has one scale; and its scale and zero point."""
    grid, x = grid_of(node, "QuantizeLinear"), node.inputs[0]
    return (sole_producer(x), grid) if grid and x else (None, [])


@rewrite(
    "pass/fuse_requantization",
    level="native",
    priority=87,
    on=["QuantizeLinear"],
    creates=["slimrt.QConv", "com.microsoft.QGemm", "QLinearMatMul"],
    aliases=["QDQSelectorActionTransformer"],
)
def fuse_requantization(node: Node) -> Node | None:
    match _quantized_source(node):
        case Node(op, inputs, attributes), grid if (
            op in ("slimrt.QConv", "com.microsoft.QGemm") and len(inputs) < 8
        ):
            return Node(op, [*inputs, None][:7] + grid, attributes)
        case Node(op, [a, b, a_scale, b_scale, Value() as a_zero, Value() as b_zero]), grid if (
            op == "com.microsoft.MatMulIntegerToFloat"
        ):
            return Node("QLinearMatMul", [a, a_scale, a_zero, b, b_scale, b_zero, *grid])
    return None


@rewrite(
    "pass/fuse_quantized_arithmetic",
    level="native",
    priority=84,
    on=["QuantizeLinear"],
    creates=["com.microsoft.QLinearAdd", "com.microsoft.QLinearMul"],
    aliases=["QDQSelectorActionTransformer"],
)
def fuse_quantized_arithmetic(node: Node) -> Node | None:
    source, grid = _quantized_source(node)
    if source and source.op in ("Add", "Mul") and not source.attributes:
        a, b = map(_codes, source.inputs)
        if a and b and a[0].dtype == b[0].dtype == node.output.dtype:
            return Node(f"com.microsoft.QLinear{source.op}", [*a, *b, *grid])
    return None


def _like(node: Node, inputs: list[Value | None]) -> Node:
    return Node(node.op, inputs, node.attributes, len(node.outputs), opset=node.opset, name=node.name)


@rewrite(
    "pass/quantize_before_clipping",
    level="native",
    priority=83,
    on=["QuantizeLinear"],
    creates=["DequantizeLinear", "Relu", "Clip"],
    aliases=["ReluQuantRewrite", "ClipQuantRewrite"],
)
def quantize_before_clipping(node: Node) -> Node | None:
    """Rounding to the grid first changes no code. The op before then gives codes, for a table to clip."""
    source, grid = _quantized_source(node)
    if source and source.op in ("Relu", "Clip") and (x := source.inputs[0]) and (maker := sole_producer(x)):
        is_sum = maker.op in ("Add", "Mul") and all(map(_codes, maker.inputs))
        is_product = maker.op in ("slimrt.QConv", "com.microsoft.QGemm", "com.microsoft.MatMulIntegerToFloat")
        if is_sum or is_product:
            rounded = Node("DequantizeLinear", [_like(node, [x, *grid]).output, *grid]).output
            return _like(node, [_like(source, [rounded, *source.inputs[1:]]).output, *grid])
    return None


@rewrite(
    "pass/quantize_before_moving",
    level="native",
    priority=82,
    on=["QuantizeLinear"],
    creates=[
        "Concat", "DepthToSpace", "Flatten", "MaxPool", "Reshape", "SpaceToDepth", "Squeeze", "Transpose",
        "Unsqueeze",
    ],
    aliases=["QDQPropagationTransformer"],
)  # fmt: skip
def quantize_before_moving(node: Node) -> Node | None:
    source, grid = _quantized_source(node)
    if not source or source.op not in _KEEP_SIZE or len(source.outputs) > 1:
        return None
    count = len(source.inputs) if source.op == "Concat" else 1
    codes = [_like(node, [x, *grid]).output for x in source.inputs[:count]]
    return _like(source, [*codes, *source.inputs[count:]])


@rewrite(
    "pass/concatenate_codes",
    level="native",
    priority=79,
    on=["com.microsoft.QLinearConcat"],
    creates=["Concat", "DequantizeLinear", "QuantizeLinear"],
)
def concatenate_codes(node: Node) -> Node | None:
    """Each part is brought to the result's scale first, which takes a table or nothing."""
    grid, parts = node.inputs[:2], [node.inputs[start : start + 3] for start in range(2, len(node.inputs), 3)]
    parameters = [*grid, *(value for part in parts for value in part[1:])]
    if not all(value and value.constant and value.constant.size == 1 for value in parameters):
        return None
    codes = [Node("QuantizeLinear", [Node("DequantizeLinear", part).output, *grid]).output for part in parts]
    return Node("Concat", codes, node.attributes)


def _picks_nearest(resize: Node) -> bool:
    can_extrapolate = resize.attributes.get("coordinate_transformation_mode") == "tf_crop_and_resize"
    return resize.attributes.get("mode", "nearest") == "nearest" and not can_extrapolate


@rewrite(
    "pass/dequantize_after_picking",
    level="native",
    priority=81,
    on=["Expand", "Gather", "Resize", "Shape", "Slice", "Split", "Tile"],
    creates=["DequantizeLinear"],
    aliases=["QDQPropagationTransformer"],
)
def dequantize_after_picking(node: Node) -> list[Value] | None:
    """Where the result is quantised again, or is picked from weights."""
    if not (codes := _codes(node.inputs[0])):
        return None
    if node.op == "Resize" and not _picks_nearest(node):
        return None
    x, *grid = codes
    picked = _like(node, [x, *node.inputs[1:]]).outputs
    if node.op == "Shape":
        return picked
    readers = {getattr(user, "op", "") for output in node.outputs for user in output.users}
    if readers == {"QuantizeLinear"} or (x.constant and node.op == "Gather"):
        return [Node("DequantizeLinear", [part, *grid]).output for part in picked]
    return None
