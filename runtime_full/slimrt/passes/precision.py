"""Runs float16 graphs in float32 between their ends. The C kernels need that, and numpy converts slowly."""

from __future__ import annotations

from ..graph import Node, Value
from ..markers import rewrite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..engine.rewriter import Evaluator

_FLOAT32, _FLOAT16 = {"to": 1}, {"to": 10}
# These take float16 as it is, so they join a run but start none.
_MOVERS = (
    "Concat", "DepthToSpace", "Expand", "Flatten", "Pad", "Reshape", "Shape", "Slice", "SpaceToDepth",
    "Split", "Squeeze", "Tile", "Transpose", "Unsqueeze", "Where",
)  # fmt: skip
# These would turn the last digit into a different answer, so they read what was rounded.
_STEPS = (
    "ArgMax", "ArgMin", "Ceil", "Equal", "Floor", "Greater", "GreaterOrEqual", "Hardmax", "IsInf", "IsNaN",
    "Less", "LessOrEqual", "Mod", "NonZero", "OneHot", "Round", "Shrink", "Sign", "ThresholdedRelu", "TopK",
)  # fmt: skip


@rewrite(
    "pass/widen_float16",
    level="layout",
    priority=190,
    on=["Abs", "Acos", "Acosh", "Add", "AffineGrid", "ArgMax", "ArgMin", "Asin", "Asinh", "Atan", "Atanh",
        "Attention", "AveragePool", "BatchNormalization", "Cast", "CausalConvWithState", "Ceil", "Celu",
        "Clip", "Col2Im", "Concat", "Conv", "ConvTranspose", "Cos", "Cosh", "CumProd", "CumSum", "DFT",
        "DeformConv", "DepthToSpace", "Div", "Dropout", "Einsum", "Elu", "Equal", "Erf", "Exp", "Expand",
        "Expm1", "Flatten", "Floor", "GRU", "GeGLU", "Gelu", "Gemm", "GlobalAveragePool", "GlobalLpPool",
        "GlobalMaxPool", "Greater", "GreaterOrEqual", "GridSample", "GroupNormalization", "GroupedMatMul",
        "HardSigmoid", "HardSwish", "Hardmax", "InstanceNormalization", "IsInf", "IsNaN", "LRN", "LSTM",
        "LayerNormalization", "LeakyRelu", "Less", "LessOrEqual", "LinearAttention", "Log", "Log1p",
        "LogCumSumExp", "LogSoftmax", "LpNormalization", "LpPool", "MatMul", "Max", "MaxPool", "MaxRoiPool",
        "Mean", "MeanVarianceNormalization", "Min", "Mish", "Mod", "Mul", "Multinomial", "Neg",
        "NegativeLogLikelihoodLoss", "NonZero", "OneHot", "PRelu", "Pad", "Pow", "RMSNormalization", "RNN",
        "Reciprocal", "ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceLogSumExp", "ReduceMax", "ReduceMean",
        "ReduceMin", "ReduceProd", "ReduceSum", "ReduceSumSquare", "Relu", "Reshape", "Resize", "RoiAlign",
        "RotaryEmbedding", "Round", "STFT", "Selu", "Shape", "Shrink", "Sigmoid", "Sign",
        "SimplifiedLayerNormalization", "Sin", "Sinh", "Slice", "Softmax", "SoftmaxCrossEntropyLoss",
        "Softplus", "Softsign", "SpaceToDepth", "Split", "Sqrt", "Squeeze", "Sub", "Sum", "SwiGLU", "Swish",
        "Tan", "Tanh", "ThresholdedRelu", "Tile", "TopK", "Transpose", "Unsqueeze", "Upsample", "Where",
        "com.microsoft.Attention", "com.microsoft.BiasGelu", "com.microsoft.EmbedLayerNormalization",
        "com.microsoft.FastGelu", "com.microsoft.FusedConv", "com.microsoft.FusedGemm",
        "com.microsoft.FusedMatMul", "com.microsoft.GatherBlockQuantized", "com.microsoft.Gelu",
        "com.microsoft.GroupQueryAttention", "com.microsoft.MatMulNBits",
        "com.microsoft.MultiHeadAttention", "com.microsoft.QuickGelu", "com.microsoft.RotaryEmbedding",
        "com.microsoft.SkipLayerNormalization", "com.microsoft.SkipSimplifiedLayerNormalization"],
    creates=["Cast"],
)  # fmt: skip
def widen_float16(node: Node, memory: dict[Any, Any], *, evaluator: Evaluator) -> list[Value] | None:
    """A float32 run starts at a node that computes, and takes in each node that follows.

    Each result is cast back, and the next node of the run reads past that cast. `memory` tells those
    casts from the model's own, which must still round, and holds the weights that are converted already.
    """
    halves = [value for value in node.inputs if value and value.dtype == "float16"]
    if not halves or not all(output.dtype or not output.users for output in node.outputs):
        return None
    if node.op == "Cast":
        is_end = halves[0].producer in memory and node.output.dtype == "float32"
        feeds_step = any(getattr(user, "op", "") in _STEPS for user in node.output.users)
        return [_widened(halves[0], memory, evaluator)] if is_end and not feeds_step else None
    if node.op in _MOVERS and not any(value.producer in memory for value in halves):
        return None
    inputs = [
        _widened(value, memory, evaluator, rounds=node.op in _STEPS) if value in halves else value
        for value in node.inputs
    ]
    results = Node(node.op, inputs, node.attributes, len(node.outputs), opset=node.opset).outputs.copy()
    for index, output in enumerate(node.outputs):
        if output.dtype == "float16":
            cast = Node("Cast", [results[index]], _FLOAT16)
            memory[cast] = None
            results[index] = cast.output
    return results


def _widened(value: Any, memory: dict[Any, Any], evaluator: Evaluator, rounds: bool = False) -> Any:
    if value.producer in memory and not rounds:
        return value.producer.inputs[0]
    if not value.constant:
        return Node("Cast", [value], _FLOAT32).output
    if value not in memory:
        memory[value] = Value(evaluator.widen(value.constant))
    return memory[value]
