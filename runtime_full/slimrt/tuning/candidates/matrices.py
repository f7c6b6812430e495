"""Cuts and joins constant matrices, and vectors as their one row, with no numpy."""

from __future__ import annotations

from array import array
from itertools import cycle
from operator import mul

from ...dtypes import bit_width
from ...graph import Constant

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def _rows(matrix: Constant) -> list[memoryview]:
    data, width = memoryview(matrix.data).cast("B"), matrix.shape[-1] * bit_width(matrix.dtype) // 8
    return [data[start : start + width] for start in range(0, len(data), width)]


def join_columns(parts: Sequence[Constant]) -> Constant:
    data = b"".join([piece for row in zip(*map(_rows, parts)) for piece in row])
    return Constant(parts[0].dtype, (*parts[0].shape[:-1], sum(part.shape[-1] for part in parts)), data)


def take_columns(matrix: Constant, first: int, count: int) -> Constant:
    item = bit_width(matrix.dtype) // 8
    data = b"".join([row[first * item : (first + count) * item] for row in _rows(matrix)])
    return Constant(matrix.dtype, (*matrix.shape[:-1], count), data)


def broadcast_row(row: Constant, width: int) -> Constant:
    """From one number, or from `width` of them."""
    return Constant(row.dtype, (width,), bytes(row.data) * (width // row.size))


def transpose(floats: Constant) -> Constant:
    items, columns = array("f", bytes(floats.data)), floats.shape[1]
    return Constant(
        "float32", floats.shape[::-1], b"".join([items[column::columns] for column in range(columns)])
    )


def scale_columns(floats: Constant, factors: Constant) -> Constant:
    """By a vector with a float32 for each column, or with one for all."""
    products = array("f", map(mul, array("f", bytes(floats.data)), cycle(factors.items())))
    return Constant("float32", floats.shape, products.tobytes())
