"""Softmax and LogSoftmax that an exporter has spelled out. One kernel is faster, and keeps more digits."""

from __future__ import annotations

from ..graph import Node, Value
from ..markers import rewrite
from .patterns import feeds_step, reduction


def _normaliser(total: Value | None, opset: int) -> tuple[Value, Value, Value | None, int] | None:
    """If `total` is the sum of exp(x - max(x)) along an axis: that exp, that difference, x and the axis."""
    match reduction(total, "ReduceSum"):
        case (Value(producer=Node("Exp", [Value(producer=Node("Sub", [x, peak])) as shifted])) as exp, axis):
            # Before opset 13, the fused ops take in every axis from theirs on.
            if reduction(peak, "ReduceMax") == (x, axis) and (opset >= 13 or axis == -1):
                return exp, shifted, x, axis
    return None


@rewrite("pass/fuse_softmax", level="basic", priority=20, on=["Div"], creates=["Softmax"])
def fuse_softmax(node: Node) -> Node | None:
    """A kernel may give 0 for a denormal result, which a Log after it would turn into an infinity."""
    match node:
        case Node("Div", [dividend, total]) if found := _normaliser(total, node.opset):
            exp, _, x, axis = found
            return Node("Softmax", [x], {"axis": axis}) if dividend is exp and not feeds_step(node) else None
    return None


@rewrite("pass/fuse_log_softmax", level="basic", priority=10, on=["Sub"], creates=["LogSoftmax"])
def fuse_log_softmax(node: Node) -> Node | None:
    match node:
        case Node("Sub", [minuend, Value(producer=Node("Log", [total]))]) if found := _normaliser(
            total, node.opset
        ):
            _, shifted, x, axis = found
            return Node("LogSoftmax", [x], {"axis": axis}) if minuend is shifted else None
    return None
