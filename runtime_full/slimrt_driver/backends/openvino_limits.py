"""Nodes that OpenVINO compiles, but answers otherwise than onnxruntime or crashes on.

They were found by running onnx's node tests and slimrt's own cases on the CPU device of OpenVINO 2026.5.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from slimrt.arrays import to_array
from slimrt.graph import Constant, Node, Value

if TYPE_CHECKING:
    from slimrt.arrays import Tensor

# OpenVINO computes these as int32.
WIDE_INTEGERS = ("int64", "uint32", "uint64")

# Attributes that it reads past, with the value that it acts as if they had.
_IGNORED: dict[str, dict[str, object]] = {
    "Attention": {"left_window_size": -1, "right_window_size": -1},
    "MeanVarianceNormalization": {"epsilon": None},
    "Resize": {"antialias": 0, "exclude_outside": 0, "keep_aspect_ratio_policy": "stretch"},
    "RoiAlign": {"mode": "avg"},
    "SpaceToDepth": {"mode": "DCR"},
    "com.microsoft.Attention": {"scale": None, "mask_filter_value": -10000.0, "unidirectional": 0},
}
_ALWAYS_WRONG = {
    "BitShift": "saturates bits that should be shifted out",
    "DFT": "gets real transforms and the axis wrong",
    "NonMaxSuppression": "also drops boxes that only reach the threshold",
    "TopK": "orders ties at random",
    "Unique": "gets the unsorted order wrong",
    "com.microsoft.GroupQueryAttention": "gets it wrong, or crashes",
    "com.microsoft.MultiHeadAttention": "gets some forms of it wrong",
}


def known_difference(node: Node) -> str | None:
    """How OpenVINO's answer would differ, if it is known to."""
    fault = _of_types(node) or _ALWAYS_WRONG.get(node.op) or _of_attributes(node) or _of_op(node)
    return fault and f"OpenVINO {fault}"


def fits_int32(array: Tensor) -> bool:
    return not array.size or (int(array.min()) >= -(2**31) and int(array.max()) < 2**31)


def _of_types(node: Node) -> str | None:
    for value in filter(None, [*node.inputs, *node.outputs]):
        if value.dtype == "float64":
            return "computes float64 as float32"
        if value.shape is None and value not in node.outputs:
            return "needs to know the rank of each input"
        is_wide = value.dtype in WIDE_INTEGERS and node.op != "Slice"
        if is_wide and value.constant and not fits_int32(to_array(value.constant)):
            return "would cut a constant down to 32 bits"
    return None


def _of_attributes(node: Node) -> str | None:
    for name, assumed in _IGNORED.get(node.op, {}).items():
        if node.attributes.get(name, assumed) != assumed:
            return f"ignores {name}"
    return None


def _of_op(node: Node) -> str | None:
    match node:
        case Node("LSTM", [_, _, _, _, _, _, _, _]):
            return "ignores peepholes"
        case Node("Pad", [_, Value(constant=Constant() as pads), *_]) if min(pads.items(), default=0) < 0:
            return "crashes on negative pads"
        case Node("com.microsoft.FusedGemm", _, {"activation": str(name)}) if name not in (
            "Relu",
            "LeakyRelu",
        ):
            return "takes every activation for a rectifier"
    return None
