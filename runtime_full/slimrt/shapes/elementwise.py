"""Rules for ops that keep or broadcast the shape of their inputs, and for reductions."""

from __future__ import annotations

from ..dtypes import from_code
from ..markers import infers
from . import broadcast, dims, from_front, numbers, resized, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node, Shape


@infers(
    "BatchNormalization", "Ceil", "Clip", "Erf", "Exp", "Floor", "Gelu", "HardSigmoid", "HardSwish",
    "Identity", "LayerNormalization", "LeakyRelu", "Log", "Neg", "Not", "Reciprocal", "Relu", "Sigmoid",
    "Softmax", "Sqrt", "Tanh", "com.microsoft.FastGelu", "com.microsoft.Gelu", "com.microsoft.QuickGelu",
)  # fmt: skip
def same_shape(node: Node) -> None:
    output = typed(node)
    output.shape = dims(node)


@infers(
    "Abs", "Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "BitwiseNot", "Celu", "Cos", "Cosh", "CumProd",
    "CumSum", "Dropout", "Elu", "Expm1", "GroupNormalization", "Hardmax", "InstanceNormalization", "LRN",
    "Log1p", "LogCumSumExp", "LogSoftmax", "LpNormalization", "MeanVarianceNormalization", "Mish", "PRelu",
    "RMSNormalization", "ReverseSequence", "RotaryEmbedding", "Round", "Scatter", "ScatterElements",
    "ScatterND", "Selu", "Shrink", "Sign", "Sin", "Sinh", "Softplus", "Softsign", "Swish", "Tan",
    "TensorScatter", "ThresholdedRelu", "Trilu", "SimplifiedLayerNormalization",
    "com.microsoft.BiasGelu", "com.microsoft.RotaryEmbedding", "slimrt.RoundToGrid",
)  # fmt: skip
def same_shape_rare(node: Node) -> None:
    """Apart from `same_shape` because a build's registry lists every op of the rules that it keeps."""
    same_shape(node)


def _broadcast_inputs(node: Node) -> Shape:
    if "broadcast" in node.attributes:  # before opset 7 the first input set the shape
        return dims(node)
    return broadcast(*[dims(node, index) for index in range(len(node.inputs))])


@infers(
    "Add", "And", "BitShift", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "Div", "Max", "Mean", "Min", "Mod",
    "Mul", "Or", "Pow", "Sub", "Sum", "Where", "Xor",
)  # fmt: skip
def arithmetic(node: Node) -> None:
    output = typed(node, 1 if node.op == "Where" else 0)
    output.shape = _broadcast_inputs(node)


@infers("Equal", "Greater", "GreaterOrEqual", "IsInf", "IsNaN", "Less", "LessOrEqual")
def comparison(node: Node) -> None:
    output = typed(node, "bool")
    output.shape = _broadcast_inputs(node)


@infers("Cast", "CastLike")
def cast(node: Node) -> None:
    output = typed(node, from_code(node.attributes["to"]) if node.op == "Cast" else 1)
    output.shape = dims(node)


@infers("Bernoulli", "EyeLike", "RandomNormalLike", "RandomUniformLike")
def generated_like(node: Node) -> None:
    code = node.attributes.get("dtype")
    output = typed(node, from_code(code) if code else 0)
    output.shape = dims(node)


@infers("QuantizeLinear", "com.microsoft.QuantizeLinear")
def quantize(node: Node) -> None:
    code = node.attributes.get("output_dtype")
    output = typed(node, 2 if len(node.inputs) > 2 else from_code(code) if code else "uint8")
    output.shape = dims(node)


@infers("DequantizeLinear", "com.microsoft.DequantizeLinear")
def dequantize(node: Node) -> None:
    code = node.attributes.get("output_dtype")
    output = typed(node, from_code(code) if code else 1)
    output.shape = dims(node)


@infers("DynamicQuantizeLinear")
def dynamic_quantize(node: Node) -> None:
    for output, dtype in zip(node.outputs[1:], ("float32", "uint8")):
        output.dtype, output.shape = dtype, ()
    output = typed(node, "uint8")
    output.shape = dims(node)


def _reduced(node: Node, axes: tuple[int, ...]) -> Shape:
    shape = dims(node)
    gone = from_front(axes, len(shape))
    if node.attributes.get("keepdims", 1):
        return resized(shape, gone, [1] * len(gone))
    return tuple(dim for axis, dim in enumerate(shape) if axis not in gone)


@infers(
    "ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceLogSumExp", "ReduceMax", "ReduceMean", "ReduceMin",
    "ReduceProd", "ReduceSum", "ReduceSumSquare",
)  # fmt: skip
def reduction(node: Node) -> None:
    output = typed(node)
    axes = numbers(node, 1, "axes")
    if not axes and not node.attributes.get("noop_with_empty_axes"):
        axes = tuple(range(len(dims(node))))
    output.shape = _reduced(node, axes)


@infers("ArgMax", "ArgMin")
def arg_reduction(node: Node) -> None:
    output = typed(node, "int64")
    output.shape = _reduced(node, (node.attributes.get("axis", 0),))


@infers("TopK")
def top_k(node: Node) -> None:
    values, indices = typed(node), node.outputs[1]
    indices.dtype = "int64"
    count = numbers(node, 1) if node.constant(1) else [node.attributes.get("k")]
    values.shape = indices.shape = resized(dims(node), [node.attributes.get("axis", -1)], count)
