"""What OpenVINO compiles, but then answers otherwise than onnxruntime, or crashes on.

These were found by running onnx's node tests and slimrt's own cases on the CPU device of OpenVINO 2026.5.
A reason reads on from "OpenVINO".
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from slimrt.arrays import to_array
from slimrt.graph import Graph, Node, Value

if TYPE_CHECKING:
    from slimrt.arrays import Tensor

_WIDE_INTEGERS = ("int64", "uint32", "uint64")  # computed as int32
_NARROW_INTEGERS = ("int8", "uint8", "int16", "uint16")
# On integers, these go by way of float32 or soon pass 32 bits. So do the reductions.
_INEXACT = {"Div", "Einsum", "Gemm", "MatMul", "Mod", "Mul", "PRelu", "Pow", "Relu"}
_SATURATING = {"Abs", "Add", "CumSum", "Neg", "Resize", "Sub"}

_ALWAYS_WRONG = {
    "BitShift": "keeps bits that should be shifted out",
    "DFT": "gets the axis and real transforms wrong",
    "NonMaxSuppression": "also drops boxes that only reach the threshold",
    "TopK": "orders ties otherwise",
    "Unique": "gets the unsorted order wrong",
    "com.microsoft.DynamicQuantizeLSTM": "does not quantise the input",
    "com.microsoft.DynamicQuantizeMatMul": "does not quantise the input",
    "com.microsoft.GroupQueryAttention": "gets the cache wrong, or crashes",
    "com.microsoft.MultiHeadAttention": "gets some forms of it wrong",
}
# Attributes that it gets right at this value alone; None stands for leaving it out.
_ONLY_VALUES: dict[str, dict[str, object]] = {
    "Attention": {"left_window_size": -1, "right_window_size": -1},
    "ConvTranspose": {"auto_pad": "NOTSET", "output_shape": None},
    "DequantizeLinear": {"block_size": 0},
    "LSTM": {"input_forget": 0},
    "MeanVarianceNormalization": {"epsilon": None},
    "Resize": {"antialias": 0, "exclude_outside": 0, "keep_aspect_ratio_policy": "stretch"},
    "RoiAlign": {"mode": "avg"},
    "SpaceToDepth": {"mode": "DCR"},
    "com.microsoft.Attention": {"scale": None, "unidirectional": 0},
}


def known_faults(nodes: Sequence[Node]) -> list[str | None]:
    """For each node, what OpenVINO would get wrong. The nodes are in running order."""
    sizes: set[Value] = set()  # all that is worked out from shapes and constants alone, and so is small
    filtered: set[Value] = set()  # all that follows a filter, and so may be empty though no input is
    faults = []
    for node in nodes:
        if node.op in ("Compress", "NonZero") or not filtered.isdisjoint(node.inputs):
            filtered.update(node.outputs)
        if node.op in ("Shape", "Size") or all(
            operand in sizes or operand.constant for operand in node.inputs if operand
        ):
            sizes.update(node.outputs)
        fault = _ALWAYS_WRONG.get(node.op) or _of_values(node) or _of_attributes(node) or _of_form(node)
        faults.append(fault or _of_origin(node, sizes, filtered))
    return faults


def _of_origin(node: Node, sizes: set[Value], filtered: set[Value]) -> str | None:
    match node:
        case Node("Flatten" | "ReduceMax" | "ReduceMin") if node.output in filtered:
            return "gets it wrong where a filter has left nothing"
        case Node("Pad", [_, Value(constant=None) as pads, *_]) if pads not in sizes:
            return "crashes on negative pads, and these come from the feed"
    return None if node.output in sizes else _of_integers(node)


def _of_values(node: Node) -> str | None:
    for value in filter(None, [*node.inputs, *node.outputs]):
        if value.dtype == "float64":
            return "computes float64 as float32"
        if value.shape is None and value.producer is not node:
            return "needs to know the rank of each input"
        if 0 in (value.shape or ()) and not value.constant and node.op != "Concat":
            return "is unreliable on empty tensors"
        if value.constant and _must_fit(value, [node]) and not _fits_int32(to_array(value.constant)):
            return "would cut a constant down to 32 bits"
    return None


def _of_attributes(node: Node) -> str | None:
    for name, only in _ONLY_VALUES.get(node.op, {}).items():
        if node.attributes.get(name, only) != only:
            return f"gets this {name} wrong"
    if node.op in ("HardSigmoid", "LRN", "Selu") and 0 in node.attributes.values():
        return "takes an attribute of 0 for its default"
    return None


def _of_integers(node: Node) -> str | None:
    dtype, source = node.output.dtype or "", node.inputs[0]
    if "int" not in dtype:
        return None
    if node.op in _INEXACT or node.op.startswith("Reduce"):
        return "is inexact on large integers"
    if node.op in _SATURATING and dtype in _NARROW_INTEGERS:
        return "saturates and rounds small integer types"
    if (
        node.op in ("Cast", "CastLike")
        and dtype in _WIDE_INTEGERS
        and source
        and "float" in str(source.dtype)
    ):
        return "cuts the result down to 32 bits"
    if node.op in ("ConvInteger", "MatMulInteger") and not _is_only_cast(node.output):
        return "sums integers in float32"
    return None


def _is_only_cast(sums: Value, *, may_add: bool = True) -> bool:
    """Sums that go on as floats, perhaps after a bias, would be rounded anyway."""
    return all(
        isinstance(user, Node)
        and (
            user.op == "Cast" or (user.op == "Add" and may_add and _is_only_cast(user.output, may_add=False))
        )
        for user in sums.users
    )


def _of_form(node: Node) -> str | None:
    match node:
        case Node("MaxPool") if len(node.outputs) > 1:
            return "gets the indices wrong"
        case Node("AveragePool", _, {"ceil_mode": 1, "count_include_pad": 1}):
            return "counts what hangs over the padding"
        case Node("AveragePool" | "LpPool" | "MaxPool", _, {"ceil_mode": 1}) if _may_start_in_padding(node):
            return "keeps a window that starts in the padding"
        case Node("GatherElements", [Value() as data, Value() as indices]) if not _match(node, data, indices):
            return "needs indices as large as the data, but for the axis"
        case Node("Split", [Value(shape=tuple(shape))], {"num_outputs": _}):
            is_fixed = isinstance(shape[node.attributes.get("axis", 0)], int)
            return None if is_fixed else "cannot split an open size unevenly"
        case Node("Pad") if min(node.attributes.get("pads") or _items(node, 1) or [0]) < 0:
            return "crashes on negative pads"
        case Node("Slice", [_, _, _, _, _]) if not _is_plain_slice(node):
            return "clamps the bounds of a backward slice otherwise"
        case Node("Clip", [x, *bounds], attributes) if x and "float" in (x.dtype or ""):
            is_bounded = len([*filter(None, bounds), *attributes]) == 2
            return None if is_bounded else "lets an infinity past an omitted bound"
        case Node("Range") if not (_items(node, 0) or (1,))[0] <= 0 < (_items(node, 2) or (0,))[0]:
            return "counts on from a start that is past the limit"
        case Node("Upsample", _, attributes):
            scales = attributes.get("scales") or _items(node, 1)
            return (
                None if scales and not any(scale % 1 for scale in scales) else "needs scales that are whole"
            )
        case Node("Tile", [Value(shape=(_, _, _, _, *_)), _]) if not _repeats_few_axes(node):
            return "may write nothing where three axes or more are repeated"
        case Node("LSTM", [_, _, _, _, _, _, _, _]):
            return "ignores peepholes"
        case Node("QuantizeLinear", [_, Value(shape=scale), *_]) if scale not in ((), (1,)):
            return "quantises correctly only with one scale"
        case Node("QuantizeLinear") if node.output.dtype not in ("int8", "uint8"):
            return "quantises correctly only to 8 bits"
        case Node("com.microsoft.Attention", _, {"mask_filter_value": value}) if value > -10000:
            return "always masks with -10000"
        case Node("com.microsoft.MatMulNBits", [_, _, _, _, Value(), *_]):
            return "crashes on group indices"
        case Node("com.microsoft.FusedGemm", _, {"activation": name}) if name not in ("Relu", "LeakyRelu"):
            return "takes every activation for a rectifier"
        case Node(op) if op.startswith("com.microsoft.QLinear"):
            return "truncates the result, and lets it wrap"
    return None


def _items(node: Node, index: int) -> tuple[float, ...]:
    """Empty unless the input is a constant."""
    constant = node.constant(index)
    return constant.items() if constant else ()


def _may_start_in_padding(pool: Node) -> bool:
    kernel = pool.attributes["kernel_shape"]
    strides, pads = pool.attributes.get("strides", [1] * len(kernel)), pool.attributes.get("pads")
    ends = pads[len(kernel) :] if pads else [0] * len(kernel)
    return any(end + stride > size for end, stride, size in zip(ends, strides, kernel))


def _match(gather: Node, data: Value, indices: Value) -> bool:
    pairs = [*zip(data.shape or (), indices.shape or ())]
    del pairs[gather.attributes.get("axis", 0)]
    return all(one is not None and one == other for one, other in pairs)


def _repeats_few_axes(tile: Node) -> bool:
    repeats = _items(tile, 1)
    return bool(repeats) and sum(count > 1 for count in repeats) < 3


def _is_plain_slice(node: Node) -> bool:
    """Forwards, or backwards from the last element."""
    starts, ends, steps = _items(node, 1), _items(node, 2), _items(node, 4)
    if min(steps, default=0) > 0:
        return True
    return bool(starts and ends and steps) and min(starts) >= -1 and max(ends) < 2**31 - 1


class InputGuard:
    """Turns away the inputs that OpenVINO would get wrong, so that the client answers for them."""

    def __init__(self, graph: Graph) -> None:
        readers = [[user for user in value.users if isinstance(user, Node)] for value in graph.inputs]
        self._narrowed = [at for at, value in enumerate(graph.inputs) if _must_fit(value, readers[at])]
        # A decoder's cache starts empty, but is only measured and added to.
        self._filled = [
            at for at, nodes in enumerate(readers) if {node.op for node in nodes} - {"Concat", "Shape"}
        ]

    def check(self, inputs: Sequence[Tensor]) -> None:
        if not all(inputs[at].size for at in self._filled):
            raise ValueError("an input is empty, and OpenVINO is unreliable on empty tensors")
        if not all(_fits_int32(inputs[at]) for at in self._narrowed):
            raise ValueError("an input has integers that OpenVINO would cut down to 32 bits")


def _must_fit(value: Value, readers: Sequence[Node]) -> bool:
    """OpenVINO clamps what does not, which does no harm to a Slice's bounds."""
    return value.dtype in _WIDE_INTEGERS and any(
        node.op != "Slice" or node.inputs[0] is value for node in readers
    )


def _fits_int32(array: Tensor) -> bool:
    return not array.size or (int(array.min()) >= -(2**31) and int(array.max()) < 2**31)
