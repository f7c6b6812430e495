"""Rules for ops with subgraphs. Each runs before them, to type their inputs, and again after them."""

from __future__ import annotations

from ..markers import infers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..graph import Node, Value


def _copy_dtypes(sources: Sequence[Value | None], targets: Sequence[Value]) -> None:
    for source, target in zip(sources, targets):
        target.dtype = source.dtype if source else None


@infers("Loop")
def loop(node: Node) -> None:
    """Only dtypes: a carried value may change its shape on every trip."""
    (body,), carried = node.subgraphs, node.inputs[2:]
    body.inputs[0].dtype, body.inputs[1].dtype = "int64", "bool"
    _copy_dtypes(carried, body.inputs[2:])
    _copy_dtypes([*carried, *body.outputs[1 + len(carried) :]], node.outputs)


@infers("Scan")
def scan(node: Node) -> None:
    (body,) = node.subgraphs
    _copy_dtypes(node.inputs[node.opset < 9 :], body.inputs)  # opset 8 has the lengths first
    _copy_dtypes(body.outputs, node.outputs)


@infers("If")
def branches(node: Node) -> None:
    """Only what both branches agree on."""
    first, second = node.subgraphs
    for output, one, other in zip(node.outputs, first.outputs, second.outputs):
        if one.dtype == other.dtype:
            output.dtype = one.dtype
        if one.shape is not None and other.shape is not None and len(one.shape) == len(other.shape):
            output.shape = tuple(a if a == b else None for a, b in zip(one.shape, other.shape))
