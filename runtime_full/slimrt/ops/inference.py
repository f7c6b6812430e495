"""What shape rules ask about a node.

A rule fills in what it can prove about a node's outputs, dtypes first, and stops by raising Declined when it
needs something that is not known at load, or finds that the node cannot succeed. The helpers here do that for
it. What a rule writes must hold on every run in which the node succeeds.
"""

from __future__ import annotations

from ..dtypes import DTYPES, FORMATS
from ..engine.geometry import normalize_axis
from ..errors import Declined, require
from ..graph import MAX_RANK, OpenDim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from ..graph import Dim, Node, Shape, Value


_UNKNOWN = "it is not known at load"
_MAX_LIST_LENGTH = 4096
_MAX_ARITHMETIC_DEPTH = 16


def _input(node: Node, index: int) -> Value:
    if index < len(node.inputs) and (value := node.inputs[index]):
        return value
    raise Declined("an input is omitted")


def typed(node: Node, like: int | str = 0) -> Value:
    """Give the first output a dtype, or that of the input at an index, and return the output."""
    node.output.dtype = like if isinstance(like, str) else _input(node, like).dtype
    return node.output


def typed_by(node: Node, attribute: str, default: int = 1) -> Value:
    """Give the first output the dtype whose code is in `attribute`, and return the output."""
    code = node.attributes.get(attribute, default)
    require(0 < code <= len(DTYPES), "the element type is unknown")
    return typed(node, DTYPES[code - 1])


def dims(node: Node, index: int = 0, min_rank: int = 0) -> Shape:
    """The shape of an input."""
    shape = _input(node, index).shape
    if shape is None or len(shape) < min_rank:
        raise Declined(_UNKNOWN)
    return shape


def numbers(node: Node, index: int, attribute: str = "", default: Iterable[Any] = ()) -> tuple[Any, ...]:
    """The elements of a constant input, or of the attribute that held them in older opsets."""
    if not any(node.inputs[index : index + 1]):
        return tuple(node.attributes.get(attribute, default))
    constant = node.constant(index)
    if constant is None or constant.size > _MAX_LIST_LENGTH or FORMATS.get(constant.dtype, " ") == " ":
        raise Declined(_UNKNOWN)
    return constant.items()


def integers(node: Node, index: int, attribute: str = "", default: Iterable[int] = ()) -> tuple[int, ...]:
    """As `numbers`, for axes, sizes and indices."""
    found = numbers(node, index, attribute, default)
    require(float not in map(type, found), "integers are needed")
    return found


def scalar(node: Node, index: int) -> Any:
    """The one number in a constant input."""
    found = numbers(node, index)
    require(len(found) == 1, "one number is needed")
    return found[0]


def target_shape(node: Node, index: int) -> Shape:
    """The shape that an input spells out, as far as that is known."""
    return integers(node, index) if node.constant(index) else elements(_input(node, index))


def elements(value: Value | None, depth: int = 0) -> Shape:
    """What is known of each number in a short vector, by following exporters' arithmetic on shapes.

    No axis is taken to be too long for int32, through which some of them pass every size.
    """
    if value is None or value.shape is None or len(value.shape) > 1:
        raise Declined(_UNKNOWN)
    (length,) = value.shape or (1,)
    if not isinstance(length, int) or length > MAX_RANK:
        raise Declined(_UNKNOWN)
    if value.dtype in ("int32", "int64") and depth <= _MAX_ARITHMETIC_DEPTH:
        if value.constant:
            return value.constant.items()
        try:
            if value.producer:
                return _moved_elements(value.producer, depth + 1)
        except Declined:
            pass
    return (None,) * length


def _moved_elements(node: Node, depth: int) -> Shape:
    match node.op, node.inputs:
        case "Shape", _:
            return dims(node)[node.attributes.get("start") : node.attributes.get("end")]
        case "Cast" | "Squeeze" | "Unsqueeze" | "Reshape", [source, *_]:
            sizes = elements(source, depth)
            return tuple(None if type(size) is int and abs(size) >= 2**31 else size for size in sizes)
        case "Concat", parts:
            # Width counts as depth, or the work could multiply at every level.
            return tuple(size for part in parts for size in elements(part, depth + len(parts)))
        case "Gather", [source, _]:
            sizes = elements(source, depth)
            return tuple(sizes[normalize_axis(index, len(sizes))] for index in integers(node, 1))
        case "Slice", [source, *_]:
            match integers(node, 1, "starts"), integers(node, 2, "ends"), integers(node, 4):
                case [start], [end], [] | [1]:
                    return elements(source, depth)[start:end]
    raise Declined(_UNKNOWN)


def resized(shape: Shape, axes: Sequence[int], sizes: Sequence[Dim]) -> Shape:
    """The shape with other sizes on some axes."""
    require(len(axes) == len(sizes), "each axis needs one size")
    result = list(shape)
    for axis, size in zip(axes, sizes):
        result[normalize_axis(axis, len(shape))] = size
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
