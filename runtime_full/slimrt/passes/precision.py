"""Runs float16 graphs in float32 between their ends. numpy converts slowly, and would at every node."""

from __future__ import annotations

from typing import Any

from ..arrays import to_array, to_constant
from ..graph import Node, Value
from ..markers import rewrite

_FLOAT32, _FLOAT16 = {"to": 1}, {"to": 10}


@rewrite(
    level="layout",
    on=[
        "Abs", "Add", "AveragePool", "BatchNormalization", "Cast", "Clip", "Concat", "Conv", "ConvTranspose",
        "Div", "Elu", "Erf", "Exp", "Expand", "Flatten", "Gelu", "Gemm", "GlobalAveragePool", "GlobalMaxPool",
        "HardSigmoid", "HardSwish", "InstanceNormalization", "LayerNormalization", "LeakyRelu", "MatMul",
        "MaxPool", "Mul", "Neg", "PRelu", "Pad", "Pow", "Reciprocal", "ReduceMax", "ReduceMean", "ReduceSum",
        "Relu", "Reshape", "Resize", "Shape", "Sigmoid", "Slice", "Softmax", "Split", "Sqrt", "Squeeze",
        "Sub", "Tanh", "Transpose", "Unsqueeze", "Where",
    ],
    creates=["Cast"],
)  # fmt: skip
def widen_float16(node: Node, memory: dict[Any, Any]) -> list[Value] | None:
    """A float32 run starts at a product, and takes in each node that follows.

    Each result is cast back, and the next node of the run reads past that cast. `memory` tells those
    casts from the model's own, which must still round, and holds the weights that are converted already.
    """
    halves = [value for value in node.inputs if value and value.dtype == "float16"]
    if not halves or not all(output.dtype for output in node.outputs):
        return None
    if node.op == "Cast":
        is_end = halves[0].producer in memory and node.output.dtype == "float32"
        return [_widened(halves[0], memory)] if is_end else None
    if node.op not in ("Conv", "ConvTranspose", "Gemm", "MatMul") and not any(
        value.producer in memory for value in halves
    ):
        return None
    inputs = [_widened(value, memory) if value in halves else value for value in node.inputs]
    results = Node(node.op, inputs, node.attributes, len(node.outputs)).outputs.copy()
    for index, output in enumerate(node.outputs):
        if output.dtype == "float16":
            cast = Node("Cast", [results[index]], _FLOAT16)
            memory[cast], results[index] = None, cast.output
    return results


def _widened(value: Any, memory: dict[Any, Any]) -> Any:
    if value.producer in memory:
        return value.producer.inputs[0]
    if not value.constant:
        return Node("Cast", [value], _FLOAT32).output
    if value not in memory:
        memory[value] = Value(to_constant(to_array(value.constant).astype("float32")))
    return memory[value]
