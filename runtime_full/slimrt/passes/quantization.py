"""Passes on quantised graphs."""

from __future__ import annotations

from ..graph import Constant, Node, Value
from ..markers import rewrite
from .patterns import both_ways, is_row, scalar, sole_producer

# Each fused product, with the position of its bias among its inputs.
_BIAS_AT = {"com.microsoft.MatMulIntegerToFloat": 6, "com.microsoft.DynamicQuantizeMatMul": 4}


def _shared_grid(node: Node, op: str) -> tuple[Value | None, float, str, int] | None:
    """If `op` feeds the node and quantises alike: its input, the scale, the codes' dtype and their zero."""
    match node.inputs:
        case [Value(producer=Node(inputs=[x, scale, _]) as source), new_scale, _] if source.op == op:
            match source.constant(2), node.constant(2), scalar(scale):
                case Constant("int8" | "uint8" as dtype, ()) as old, Constant(shape=()) as new, float(step):
                    is_plain = (node.attributes | source.attributes).keys() <= {"axis"}
                    is_alike = new.dtype == dtype and new.items() == old.items() and scalar(new_scale) == step
                    if is_plain and is_alike and 1e-30 < step < 1e30:
                        return x, step, dtype, int(*old.items())
    return None


@rewrite(
    "pass/remove_requantization",
    level="basic",
    priority=140,
    on=["QuantizeLinear"],
    aliases=["DoubleQDQPairsRemover"],
)
def remove_requantization(node: Node) -> Value | None:
    """Codes that are dequantised and quantised alike come back unchanged."""
    grid = _shared_grid(node, "DequantizeLinear")
    return grid[0] if grid else None


@rewrite(
    "pass/fuse_quantization_pair",
    level="layout",
    priority=130,
    on=["DequantizeLinear"],
    creates=["slimrt.RoundToGrid"],
)
def fuse_quantization_pair(node: Node) -> Node | None:
    """Quantising and dequantising alike only rounds and clamps, which needs no integers."""
    match _shared_grid(node, "QuantizeLinear"), node.inputs[0]:
        case (Value(dtype="float32") as x, step, dtype, zero_point), Value(users=users) if len(users) == 1:
            low = (0 if dtype == "uint8" else -128) - zero_point
            return Node("slimrt.RoundToGrid", [x], {"step": step, "low": low, "high": low + 255})
    return None


def _is_single(value: Value | None) -> bool:
    return value is None or value.shape in ((), (1,))


@rewrite(
    "pass/fuse_integer_matmul",
    level="extended",
    priority=120,
    on=["Mul"],
    creates=["com.microsoft.MatMulIntegerToFloat"],
    aliases=["MatMulIntegerToFloatFusion"],
)
def fuse_integer_matmul(node: Node) -> Node | None:
    """An integer product, cast to float and multiplied by the product of its operands' scales."""
    for floats, scale in both_ways(node):
        match sole_producer(floats), scale.producer:
            case Node("Cast", [Value() as sums], {"to": 1}), Node("Mul") as scales:
                match sole_producer(sums):
                    case Node("MatMulInteger", [a, Value(shape=(_, _)) as b, *zero_points]):
                        for a_scale, b_scale in both_ways(scales):
                            per_column = _is_single(b_scale) or is_row(b_scale, b)
                            if per_column and all(map(_is_single, [a_scale, *zero_points[:1]])):
                                inputs = [a, b, a_scale, b_scale, *zero_points]
                                return Node("com.microsoft.MatMulIntegerToFloat", inputs)
    return None


@rewrite(
    "pass/fuse_dynamic_quantization",
    level="extended",
    priority=110,
    on=["com.microsoft.MatMulIntegerToFloat"],
    creates=["com.microsoft.DynamicQuantizeMatMul"],
    aliases=["DynamicQuantizeMatMulFusion"],
)
def fuse_dynamic_quantization(node: Node) -> Node | None:
    """Only where no other product shares the codes, which would then be worked out again."""
    match node.inputs:
        case [
            Value(producer=Node("DynamicQuantizeLinear", [x]) as source) as a,
            b,
            a_scale,
            b_scale,
            zero,
            *rest,
        ]:
            if source.outputs == [a, a_scale, zero] and len(a.users) == 1:
                return Node("com.microsoft.DynamicQuantizeMatMul", [x, b, b_scale, *rest])
    return None


@rewrite(
    "pass/fuse_integer_matmul_bias",
    level="extended",
    priority=100,
    on=["Add"],
    creates=["com.microsoft.DynamicQuantizeMatMul", "com.microsoft.MatMulIntegerToFloat"],
)
def fuse_integer_matmul_bias(node: Node) -> Node | None:
    for value, bias in both_ways(node):
        match sole_producer(value):
            case Node(op, [_, Value(shape=(_, _)) as b, *_] as inputs) if op in _BIAS_AT and is_row(bias, b):
                if len(inputs) <= _BIAS_AT[op]:
                    omitted = [None] * (_BIAS_AT[op] - len(inputs))
                    return Node(op, [*inputs, *omitted, bias])
    return None


def _biased_integer_conv(sums: Value) -> tuple[Node | None, Value | None]:
    """The node that makes the sums, and a vector that is then added along their channels, if any is."""
    match sole_producer(sums):
        case Node("Add", [Value(shape=(_, filters, *sizes)) as x, Value() as bias]) as add if (
            not add.attributes
        ):
            if bias.shape == (1, filters, *[1] * len(sizes)):
                return sole_producer(x), Node("Reshape", [bias, Value(Constant.of("int64", [-1]))]).output
    return sole_producer(sums), None


@rewrite(
    "pass/fuse_integer_conv", level="native", priority=80, on=["Mul"], creates=["slimrt.QConv", "Reshape"]
)
def fuse_integer_conv(node: Node) -> Node | None:
    """What the dynamic quantiser makes of a Conv: integer sums, cast to float and scaled."""
    for floats, scale in both_ways(node):
        match sole_producer(floats):
            case Node("Cast", [Value() as sums], {"to": 1}) if _is_single(scale):
                match _biased_integer_conv(sums):
                    case Node("ConvInteger", [x, w, Value() as x_zero, w_zero], attributes), bias:
                        one = Value(Constant.of("float32", [1], ()))
                        return Node("slimrt.QConv", [x, scale, x_zero, w, one, w_zero, bias], attributes)
    return None
