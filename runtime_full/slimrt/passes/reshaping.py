"""Passes on shapes, and on the ops that only move elements about."""

from __future__ import annotations

from ..engine.geometry import normalize_axes
from ..graph import Constant, Node, Value
from ..markers import rewrite
from ..ops.inference import dims, elements, integers, numbers, product
from .patterns import sole_producer


@rewrite(
    "pass/fold_known_dimensions",
    level="basic",
    priority=90,
    on=["Gather", "Shape", "Size", "Slice"],
    aliases=["ConstantFolding"],
)
def fold_known_dimensions(node: Node) -> Value | None:
    """The parts of a shape that are the same on every run."""
    dtype = node.output.dtype
    if dtype not in ("int32", "int64"):
        return None
    sizes = (product(dims(node)),) if node.op == "Size" else elements(node.output)
    limit = 2**31 if dtype == "int32" else 2**63
    if not all(type(size) is int and -limit <= size < limit for size in sizes):
        return None
    return Value(Constant.of(dtype, sizes, None if node.output.shape else ()))


@rewrite("pass/fix_reshape_target", level="basic", priority=80, on=["Reshape"], aliases=["ReshapeFusion"])
def fix_reshape_target(node: Node) -> Node | None:
    """A computed shape whose every size is a number or the input's own, for which Reshape takes a 0."""
    x, target = node.inputs
    if node.constant(1):
        return None
    sizes = elements(target)
    if 0 in sizes and node.attributes.get("allowzero"):
        return None
    for axis, size in enumerate(sizes):
        if type(size) is not int and not (size and size in dims(node)[axis : axis + 1]):
            return None
    return Node(
        "Reshape", [x, Value(Constant.of("int64", [size if type(size) is int else 0 for size in sizes]))]
    )


@rewrite("pass/merge_reshapes", level="basic", priority=70, on=["Reshape"], aliases=["ReshapeFusion"])
def merge_reshapes(node: Node) -> Node | None:
    """Only the last of several reshapes counts, unless a 0 makes it depend on the one before."""
    match node.inputs:
        case [Value(producer=Node("Flatten" | "Reshape" | "Squeeze" | "Unsqueeze", [x, *_])), target]:
            if 0 not in numbers(node, 1):
                return Node("Reshape", [x, target])
    return None


@rewrite(
    "pass/remove_idle_movement",
    level="basic",
    priority=60,
    on=["Concat", "Expand", "Flatten", "Pad", "Reshape", "Slice", "Tile", "Transpose"],
    aliases=["EliminateSlice", "ExpandElimination", "NoopElimination"],
)
def remove_idle_movement(node: Node) -> Value | None:
    """A node that leaves every element where it is."""
    match node.op:
        case "Concat":
            is_idle = len(node.inputs) == 1
        case "Pad":
            is_idle = {*numbers(node, 1, "pads")} == {0}
        case "Transpose":
            is_idle = _permutation(node) == (*range(len(dims(node))),)
        case op:
            is_idle = dims(node) == node.output.shape and (op != "Slice" or {*numbers(node, 4)} <= {1})
    return node.inputs[0] if is_idle else None


def _permutation(transpose: Node) -> tuple[int, ...]:
    return transpose.attributes.get("perm") or (*range(len(dims(transpose)))[::-1],)


@rewrite(
    "pass/merge_transposes", level="basic", priority=50, on=["Transpose"], aliases=["TransposeOptimizer"]
)
def merge_transposes(node: Node) -> Node | Value | None:
    """Two transposes in a row are one, or none."""
    match node.inputs:
        case [Value(producer=Node("Transpose", [x]) as inner)]:
            first, second = _permutation(inner), _permutation(node)
            if sorted(first) == sorted(second) == [*range(len(first))]:
                order = [first[axis] for axis in second]
                return x if order == sorted(order) else Node("Transpose", [x], {"perm": tuple(order)})
    return None


@rewrite(
    "pass/fold_transpose_into_gemm", level="basic", priority=40, on=["Gemm"], aliases=["GemmTransposeFusion"]
)
def fold_transpose_into_gemm(node: Node) -> Node | None:
    for index, flag in enumerate(("transA", "transB")):
        match node.inputs[index]:
            case Value(producer=Node("Transpose", [x]) as transpose) if _permutation(transpose) == (1, 0):
                inputs = [*node.inputs[:index], x, *node.inputs[index + 1 :]]
                return Node("Gemm", inputs, node.attributes | {flag: int(not node.attributes.get(flag))})
    return None


def _zero_padding(pad: Node) -> list[int] | None:
    """A Pad's amounts as a window's `pads`, if it only adds zeros, and only along the spatial axes."""
    rank = len(dims(pad))
    axes = normalize_axes(integers(pad, 3, default=range(rank)), rank)
    amounts = integers(pad, 1, "pads")
    fill = numbers(pad, 2) or [pad.attributes.get("value", 0)]
    if not axes or len(amounts) != 2 * len(axes):
        return None
    if pad.attributes.get("mode", "constant") != "constant" or any(fill) or min(amounts) < 0:
        return None
    given = dict(zip(axes + [axis + rank for axis in axes], amounts))
    pads = [given.get(index, 0) for index in range(2 * rank)]
    return None if any(pads[:2] + pads[rank : rank + 2]) else pads[2:rank] + pads[rank + 2 :]


@rewrite(
    "pass/fold_pad_into_window",
    level="basic",
    priority=30,
    on=["AveragePool", "Conv"],
    aliases=["Pad_Fusion"],
)
def fold_pad_into_window(node: Node) -> Node | None:
    """Zeros around an image. A MaxPool's own padding is not zeros, so it keeps its Pad."""
    image, *weights = node.inputs
    pad, attribute = image and sole_producer(image), node.attributes.get
    if not pad or pad.op != "Pad" or attribute("auto_pad", "NOTSET") not in ("NOTSET", "VALID"):
        return None
    added = _zero_padding(pad)
    if not added or (attribute("auto_pad") == "VALID" and attribute("pads")):
        return None
    own = attribute("pads") or [0] * len(added)
    if len(own) != len(added):
        return None
    pads = tuple(map(sum, zip(added, own)))
    attributes = node.attributes | {"auto_pad": "NOTSET", "pads": pads}
    if node.op == "AveragePool":
        counts_zeros = attribute("count_include_pad") or not any(own)
        # onnxruntime refuses a pool whose padding is as long as its window.
        fits = all(amount < taps for amount, taps in zip(pads, node.attributes["kernel_shape"] * 2))
        if attribute("ceil_mode") or node.opset < 7 or not (counts_zeros and fits):
            return None
        attributes["count_include_pad"] = 1
    return Node(node.op, [pad.inputs[0], *weights], attributes)
