"""What every reader refuses, before it allocates anything of that size."""

from __future__ import annotations

from math import prod

from ..dtypes import bit_width
from ..errors import InvalidGraph
from ..graph import MAX_RANK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sized

    from ..graph import Constant, Port

MAX_NESTING = 64  # subgraphs and function calls together
MAX_TYPE_NESTING = 8
MAX_ELEMENTS = 2**48


def check_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise InvalidGraph(f"subgraphs and functions are nested deeper than the limit of {MAX_NESTING}")


def check_type_depth(depth: int) -> None:
    if depth > MAX_TYPE_NESTING:
        raise InvalidGraph(f"a type is nested deeper than the limit of {MAX_TYPE_NESTING}")


def check_rank(dims: Sized, label: str) -> None:
    if len(dims) > MAX_RANK:
        raise InvalidGraph(f"{label} has {len(dims)} dimensions; the limit is {MAX_RANK}")


def checked_shape(dims: list[int], label: str) -> list[int]:
    check_rank(dims, label)
    if min(dims, default=0) < 0:
        raise InvalidGraph(f"{label} has a negative dimension in its shape {dims}")
    if prod(filter(None, dims)) >= MAX_ELEMENTS:  # even an empty array needs strides that fit
        raise InvalidGraph(f"{label} has the shape {dims}, beyond the limit of {MAX_ELEMENTS} elements")
    return dims


def stored_length(dtype: str, shape: list[int]) -> int:
    """The number of bytes that hold such a tensor, or of strings."""
    return prod(shape) if dtype == "string" else (prod(shape) * bit_width(dtype) + 7) // 8


def check_length(data: Sized, dtype: str, shape: list[int], label: str) -> None:
    if len(data) != (expected := stored_length(dtype, shape)):
        unit = "strings" if dtype == "string" else "bytes"
        raise InvalidGraph(f"{label} holds {len(data)} {unit}, but {dtype} of shape {shape} is {expected}")


def check_default(default: Constant, port: Port) -> None:
    if default.dtype != port.dtype or not port.admits(default.shape):
        raise InvalidGraph(f"the initializer {port.name!r} does not fit the input of that name")
