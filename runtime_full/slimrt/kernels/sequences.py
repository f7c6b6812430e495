"""Sequences, which are lists of tensors, and optionals, which are a value or None."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .shapes import axis_index, split_into

if TYPE_CHECKING:
    from ..executor import Body


def _index(position: Tensor, length: int, last: int) -> int:
    index: int = position.item()
    if not -length <= index <= last:
        raise IndexError(f"position {index} is out of range for a sequence of {length}")
    return index + length if index < 0 else index


@op("SequenceEmpty", since=11)
def sequence_empty(*, dtype: int | None = None) -> list[Tensor]:
    return []


@op("SequenceConstruct", since=11)
def sequence_construct(first: Tensor, /, *others: Tensor) -> list[Tensor]:
    return [first, *others]


@op("SequenceLength", since=11)
def sequence_length(sequence: list[Tensor], /) -> Tensor:
    return np.array(len(sequence), np.int64)


@op("SequenceAt", since=11)
def sequence_at(sequence: list[Tensor], position: Tensor, /) -> Tensor:
    return sequence[_index(position, len(sequence), len(sequence) - 1)]


@op("SequenceInsert", since=11)
def sequence_insert(sequence: list[Tensor], x: Tensor, position: Tensor | None = None, /) -> list[Tensor]:
    index = len(sequence) if position is None else _index(position, len(sequence), len(sequence))
    return [*sequence[:index], x, *sequence[index:]]


@op("SequenceErase", since=11)
def sequence_erase(sequence: list[Tensor], position: Tensor | None = None, /) -> list[Tensor]:
    index = _index(np.array(-1) if position is None else position, len(sequence), len(sequence) - 1)
    return sequence[:index] + sequence[index + 1 :]


@op("SplitToSequence", since=11)
def split_to_sequence(
    x: Tensor, split: Tensor | None = None, /, *, axis: int = 0, keepdims: int = 1
) -> list[Tensor]:
    """`split` is the size of each part or a size for all. Only without it does `keepdims` count."""
    length = x.shape[axis_index(axis, x.ndim)]
    sizes = 1 if split is None else split.tolist()
    if isinstance(sizes, int):
        if sizes < 1:
            raise ValueError(f"cannot split into parts of size {sizes}")
        sizes = [min(sizes, length - start) for start in range(0, length, sizes)]
    parts = split_into(x, axis, sizes)
    return [part.squeeze(axis) for part in parts] if split is None and not keepdims else list(parts)


@op("ConcatFromSequence", since=11)
def concat_from_sequence(sequence: list[Tensor], /, *, axis: int, new_axis: int = 0) -> Tensor:
    return np.stack(sequence, axis) if new_axis else np.concatenate(sequence, axis)


@op("SequenceMap", since=17)
def sequence_map(sequence: list[Tensor], /, *others: Any, body: Body) -> tuple[list[Tensor], ...]:
    """Other sequences are walked in step with the first; a tensor goes whole to every call."""
    columns = [other if isinstance(other, list) else [other] * len(sequence) for other in others]
    if any(len(column) != len(sequence) for column in columns):
        raise ValueError("the sequences differ in length")
    results = [body(*items) for items in zip(sequence, *columns)]
    return tuple([result[index] for result in results] for index in range(len(body.output_ports)))


@op("Optional", since=15)
def optional(value: Any = None, /, *, type: object = None) -> Any:
    return value


@op("OptionalHasElement", since=15)
def optional_has_element(value: Any = None, /) -> Tensor:
    return np.array(value is not None)


@op("OptionalGetElement", since=15)
def optional_get_element(value: Any, /) -> Any:
    if value is None:
        raise ValueError("the optional is empty")
    return value
