"""Works out dtypes and shapes without running anything, and without numpy.

A rule fills in what it can prove about a node's outputs, dtypes first, and stops by raising
LookupError when it needs something that is not known at load. The helpers here do that for it.
What a rule writes must hold on every run in which the node succeeds.
"""

from __future__ import annotations

from .. import components, registry
from ..errors import MALFORMED
from ..graph import MAX_RANK, OpenDim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..graph import Dim, Node, Shape, Value

_LONGEST_LIST = 4096
_DEEPEST_ARITHMETIC = 16


def infer(node: Node) -> list[Value]:
    """Fill in the node's outputs from its inputs, and return those of which it learnt something.

    A build that lacks the op's rule just knows less.
    """
    known = [(output.dtype, output.shape) for output in node.outputs]
    if rule := registry.SHAPE_RULES.get(node.op):
        try:
            components.need(rule)(node)
        except MALFORMED:
            pass  # a bad node may sit in a branch that is never taken; if it is, its kernel will say why
        for output, (_, shape) in zip(node.outputs, known):
            output.shape = _completed(output.shape, shape)
    return [output for output, facts in zip(node.outputs, known) if (output.dtype, output.shape) != facts]


def _completed(shape: Shape | None, known: Shape | None) -> Shape | None:
    """Each blank gets the size known before or a new open one, by which later nodes can tell equal sizes."""
    # No array has such a shape, and ranks and sizes can double at every node.
    if shape is None or len(shape) > MAX_RANK or not all(map(_is_possible, shape)):
        return known
    if known is None or len(known) != len(shape):
        known = (None,) * len(shape)
    return tuple(
        [(OpenDim(None) if old is None else old) if new is None else new for new, old in zip(shape, known)]
    )


def _is_possible(dim: object) -> bool:
    return 0 <= dim < 2**63 if type(dim) is int else dim is None or type(dim) is OpenDim


def typed(node: Node, like: int | str = 0) -> Value:
    """Give the first output a dtype, or that of the input at an index, and return the output."""
    source = None if isinstance(like, str) else node.inputs[like]
    node.output.dtype = source.dtype if source else str(like)
    return node.output


def dims(node: Node, index: int = 0) -> Shape:
    """The shape of an input."""
    value = node.inputs[index]
    if value is None or value.shape is None:
        raise LookupError
    return value.shape


def numbers(node: Node, index: int, attribute: str = "", default: Iterable[Any] = ()) -> tuple[Any, ...]:
    """The elements of a constant input, or of the attribute that held them in older opsets."""
    if not any(node.inputs[index : index + 1]):
        return tuple(node.attributes.get(attribute, default))
    constant = node.constant(index)
    if constant is None or constant.size > _LONGEST_LIST:
        raise LookupError
    return constant.items()


def target_shape(node: Node, index: int) -> Shape:
    """The shape that an input spells out, as far as that is known."""
    return numbers(node, index) if node.constant(index) else elements(node.inputs[index])


def elements(value: Value | None, depth: int = 0) -> Shape:
    """What is known of each number in a short vector, by following exporters' arithmetic on shapes.

    No axis is taken to be too long for int32, through which some of them pass every size.
    """
    if value is None or value.shape is None:
        raise LookupError
    (length,) = value.shape or (1,)
    if not isinstance(length, int) or length > MAX_RANK:
        raise LookupError
    if value.dtype in ("int32", "int64") and depth <= _DEEPEST_ARITHMETIC:
        if value.constant:
            return value.constant.items()
        try:
            if value.producer:
                return _moved_elements(value.producer, depth + 1)
        except MALFORMED:
            pass
    return (None,) * length


def _moved_elements(node: Node, depth: int) -> Shape:
    match node.op, node.inputs:
        case "Shape", _:
            return dims(node)[node.attributes.get("start") : node.attributes.get("end")]
        case "Cast" | "Squeeze" | "Unsqueeze" | "Reshape", [source, *_]:
            return tuple(
                None if type(it) is int and abs(it) >= 2**31 else it for it in elements(source, depth)
            )
        case "Concat", parts:
            # Width counts as depth, or the work could multiply at every level.
            return tuple(it for part in parts for it in elements(part, depth + len(parts)))
        case "Gather", [source, _]:
            return tuple(map(elements(source, depth).__getitem__, numbers(node, 1)))
        case "Slice", [source, *_] if numbers(node, 4) in ((), (1,)):
            return elements(source, depth)[slice(*numbers(node, 1, "starts"), *numbers(node, 2, "ends"))]
    raise LookupError


def from_front(axes: Iterable[int], rank: int) -> list[int]:
    """Axes with the negative ones counted from the front."""
    return [range(rank)[axis] for axis in axes]


def resized(shape: Shape, axes: Iterable[int], sizes: Iterable[Dim]) -> Shape:
    result = list(shape)
    for axis, size in zip(axes, sizes, strict=True):
        result[axis] = size
    return tuple(result)


def product(shape: Shape) -> Dim:
    size = 1
    for dim in shape:
        if not isinstance(dim, int):
            return dim if len(shape) == 1 else None
        size *= dim
    return size


def broadcast(*shapes: Shape) -> Shape:
    rank = max(map(len, shapes))
    return tuple(map(_broadcast_dim, zip(*[(1,) * (rank - len(shape)) + shape for shape in shapes])))


def _broadcast_dim(column: Shape) -> Dim:
    sizes = {*column} - {1}
    if len(sizes) < 2:
        return sizes.pop() if sizes else 1
    for size in sizes:
        if isinstance(size, int):
            return size
    # Either of two open dimensions may turn out to be 1, so the result can only inherit their name.
    names = {getattr(size, "name", None) for size in sizes}
    return OpenDim(names.pop()) if len(names) == 1 else None
