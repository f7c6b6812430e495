"""Sequences, which are lists of tensors, and optionals, which are a value or None."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..dtypes import DTYPES
from ..engine.control_flow import only_integer
from ..engine.geometry import normalize_axis
from ..errors import require
from ..markers import op, plain, shape_rule
from ..plain_values import shape_of, tensor_of
from . import plain_blocks
from .containers import held_dtype, sequence_type, tensor_type
from .inference import dims, typed
from .joining import split_into, split_sizes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..engine.executor import Body
    from ..graph import Node
    from ..plain_values import Plain


def _index(index: int, length: int, last: int) -> int:
    if not -length <= index <= last:
        raise IndexError(f"position {index} is out of range for a sequence of {length}")
    return index + length if index < 0 else index


@shape_rule("shape/container")
def infer_container(node: Node) -> None:
    """A sequence, a map or an optional has no dtype, so that no provider takes it for a tensor."""


@shape_rule("shape/sequence")
def infer_sequence(node: Node) -> None:
    """The dtype of its tensors, where all that it is made from agree."""
    count = {"SequenceConstruct": len(node.inputs), "SequenceInsert": 2}.get(node.op, 1)
    code = node.attributes.get("dtype", 1)
    require(code in range(1, len(DTYPES) + 1), "the element type is unknown")
    dtypes = {*map(held_dtype, node.inputs[:count])} or {DTYPES[code - 1]}
    node.output.type = sequence_type(dtypes.pop() if len(dtypes) == 1 else None)


@op("SequenceEmpty", since=11, shape=infer_sequence, needs=[])
def sequence_empty(*, dtype: int | None = None) -> list[Tensor]:
    return []


@op("SequenceConstruct", since=11, shape=infer_sequence, needs=[])
def sequence_construct(first: Tensor, /, *others: Tensor) -> list[Tensor]:
    return [first, *others]


@shape_rule("shape/sequence_length")
def infer_sequence_length(node: Node) -> None:
    typed(node, "int64").shape = ()


@op("SequenceLength", since=11, shape=infer_sequence_length)
def sequence_length(sequence: list[Tensor], /) -> Tensor:
    return np.array(len(sequence), np.int64)


@plain("SequenceLength-11", id="plain/sequence_length")
def plain_sequence_length(sequence: list[Plain], /) -> Plain:
    return tensor_of("int64", [len(sequence)], ())


@shape_rule("shape/from_sequence")
def infer_from_sequence(node: Node) -> None:
    node.output.dtype = held_dtype(node.inputs[0])


@op("SequenceAt", since=11, shape=infer_from_sequence, needs=[])
def sequence_at(sequence: list[Tensor], position: Tensor, /) -> Tensor:
    return sequence[_index(only_integer(position), len(sequence), len(sequence) - 1)]


@op("SequenceInsert", since=11, shape=infer_sequence, needs=[])
def sequence_insert(sequence: list[Tensor], x: Tensor, position: Tensor | None = None, /) -> list[Tensor]:
    length = len(sequence)
    index = length if position is None else _index(only_integer(position), length, length)
    return [*sequence[:index], x, *sequence[index:]]


@op("SequenceErase", since=11, shape=infer_sequence, needs=[])
def sequence_erase(sequence: list[Tensor], position: Tensor | None = None, /) -> list[Tensor]:
    index = _index(-1 if position is None else only_integer(position), len(sequence), len(sequence) - 1)
    return sequence[:index] + sequence[index + 1 :]


def _part_sizes(length: int, split: Any) -> list[int]:
    """`split` is the size of each part or a size for all."""
    sizes: int | list[int] = 1 if split is None else split.tolist()
    if isinstance(sizes, list):
        return sizes
    if sizes < 1:
        raise ValueError(f"cannot split into parts of size {sizes}")
    return [min(sizes, length - start) for start in range(0, length, sizes)]


@op("SplitToSequence", since=11, shape=infer_sequence)
def split_to_sequence(
    x: Tensor, split: Tensor | None = None, /, *, axis: int = 0, keepdims: int = 1
) -> list[Tensor]:
    """Only without `split` does `keepdims` count."""
    parts = split_into(x, axis, _part_sizes(x.shape[normalize_axis(axis, x.ndim)], split))
    return [part.squeeze(axis) for part in parts] if split is None and not keepdims else list(parts)


@plain("SplitToSequence-11", id="plain/split_to_sequence")
def plain_split_to_sequence(
    x: Plain, split: Plain | None = None, /, *, axis: int = 0, keepdims: int = 1
) -> list[Plain]:
    length = shape_of(x)[normalize_axis(axis, len(shape_of(x)))]
    sizes = _part_sizes(length, split)
    return plain_blocks.split(
        x, axis, split_sizes(length, sizes, len(sizes)), split is not None or bool(keepdims)
    )


@op("ConcatFromSequence", since=11, shape=infer_from_sequence)
def concat_from_sequence(sequence: list[Tensor], /, *, axis: int, new_axis: int = 0) -> Tensor:
    return np.stack(sequence, axis) if new_axis else np.concatenate(sequence, axis)


@plain("ConcatFromSequence-11", id="plain/concat_from_sequence")
def plain_concat_from_sequence(sequence: list[Plain], /, *, axis: int, new_axis: int = 0) -> Plain:
    return plain_blocks.join(sequence, axis, bool(new_axis))


@shape_rule("shape/sequence_map")
def infer_sequence_map(node: Node) -> None:
    """It runs before the body is inferred, to type the body's inputs, and again after that."""
    for body in node.subgraphs:
        for outer, inner in zip(node.inputs, body.inputs):
            inner.dtype = held_dtype(outer)
        for inner, output in zip(body.outputs, node.outputs):
            output.type = sequence_type(inner.dtype)


@op("SequenceMap", since=17, shape=infer_sequence_map, needs=[])
def sequence_map(sequence: list[Tensor], /, *others: Any, body: Body) -> tuple[list[Tensor], ...]:
    """Other sequences are walked in step with the first; a tensor goes whole to every call."""
    columns = [other if isinstance(other, list) else [other] * len(sequence) for other in others]
    if any(len(column) != len(sequence) for column in columns):
        raise ValueError("the sequences differ in length")
    results = [body(*items) for items in zip(sequence, *columns)]
    return tuple([result[index] for result in results] for index in range(len(body.output_ports)))


@shape_rule("shape/optional")
def infer_optional(node: Node) -> None:
    if not node.inputs:
        node.output.type = f"optional({node.attributes.get('type', '')})"
    elif value := node.inputs[0]:
        node.output.type = f"optional({tensor_type(value.dtype) or value.type})"


@op("Optional", since=15, shape=infer_optional, needs=[])
def optional(value: Any = None, /, *, type: object = None) -> Any:
    return value


@shape_rule("shape/has_element")
def infer_has_element(node: Node) -> None:
    typed(node, "bool").shape = ()


@op("OptionalHasElement", since=15, shape=infer_has_element)
def optional_has_element(value: Any = None, /) -> Tensor:
    return np.array(value is not None)


@plain("OptionalHasElement-15", id="plain/optional_has_element")
def plain_optional_has_element(value: Any = None, /) -> Plain:
    return tensor_of("bool", [value is not None], ())


@shape_rule("shape/element")
def infer_element(node: Node) -> None:
    """From opset 18 on, its input need not be an optional."""
    value = node.inputs[0]
    if value and "seq(" in value.type:
        node.output.type = sequence_type(held_dtype(value))
    else:
        node.output.dtype = held_dtype(value)
        node.output.shape = dims(node)


@op("OptionalGetElement", since=15, shape=infer_element, needs=[])
def optional_get_element(value: Any, /) -> Any:
    if value is None:
        raise ValueError("the optional is empty")
    return value
