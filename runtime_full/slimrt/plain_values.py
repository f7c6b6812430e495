"""What kernels in plain Python work on, in a build without numpy.

A tensor of numbers is a contiguous memoryview, and one of strings is `Strings`. As with numpy, a sequence
is a list, a map is a dict, and an empty optional is None.
"""

from __future__ import annotations

import struct
from itertools import chain
from math import prod

from .buffers import PlainArrays, buffer_of, dtype_of, imported_ndarray, shaped
from .dtypes import FORMATS, from_onnx_name
from .errors import Fail, InvalidArgument
from .graph import MAX_RANK, Port
from .markers import component

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any, TypeAlias

    Plain: TypeAlias = "memoryview | Strings"


class Strings(tuple[str, ...]):
    """A tensor of strings: its elements, flat, and its shape."""

    shape: tuple[int, ...]


def shape_of(x: Plain) -> tuple[int, ...]:
    return x.shape or ()


def element_type(x: Plain) -> str:
    return "string" if isinstance(x, Strings) else dtype_of(x)


def items_of(x: Plain) -> Sequence[Any]:
    """The elements, flat."""
    if isinstance(x, Strings):
        return x
    return struct.unpack(f"{x.nbytes // x.itemsize}{FORMATS[dtype_of(x)]}", x)


def tensor_of(dtype: str, items: Iterable[Any], shape: Sequence[int]) -> Plain:
    """A new tensor of these elements. Floats are rounded to `dtype`, and integers must fit it."""
    if dtype == "string":
        strings = Strings(items)
        strings.shape = tuple(shape)
        assert len(strings) == prod(shape)
        return strings
    return shaped(bytearray(map(bool, items)) if dtype == "bool" else buffer_of(dtype, items), dtype, shape)


def nested(items: Sequence[Any], shape: Sequence[int]) -> Any:
    """Flat elements as lists within lists, as `tolist` gives them."""
    rows: list[Any] = [*items]
    for axis in range(len(shape) - 1, 0, -1):
        size = shape[axis]
        rows = [rows[row * size : (row + 1) * size] for row in range(prod(shape[:axis]))]
    return rows if shape else rows[0]


@component("arrays/plain_objects", needs=["arrays/plain"])
class PlainObjects:
    """What `PlainArrays` does, for the values that are no buffers: strings, sequences, maps and optionals."""

    tensor_of = staticmethod(tensor_of)

    @staticmethod
    def take(port: Port, feed: Any) -> Any:
        if port.dtype:
            strings = _take_strings(port.name, feed)
            port.check_shape(shape_of(strings))
            return strings
        kind, _, inner = port.type[:-1].partition("(")
        dtype = from_onnx_name(inner[7:-1]) if inner.startswith("tensor(") else None
        element, take = Port(port.name, inner, dtype), PlainArrays().take
        if kind == "optional":
            return None if feed is None else take(element, feed)
        if kind == "seq" and isinstance(feed, list | tuple):
            return [take(element, item) for item in feed]
        if kind == "map" and isinstance(feed, dict):
            return dict(feed)
        raise InvalidArgument(
            f"input {port.name!r} is a {type(feed).__name__}, but the model takes {port.type}"
        )

    @staticmethod
    def give(value: Any) -> Any:
        """Strings are nested lists, or one of numpy's arrays if the program has imported that."""
        if isinstance(value, Strings):
            if not (ndarray := imported_ndarray()):
                return nested(value, value.shape)
            strings = ndarray(len(value), object)
            strings[:] = value
            return strings.reshape(value.shape)
        if isinstance(value, list) and value and not isinstance(value[0], dict):
            # Read-only, so that each is copied: another output may hold the same tensor.
            return PlainArrays().give([x.toreadonly() if isinstance(x, memoryview) else x for x in value])
        return value


def _take_strings(name: str, feed: Any) -> Plain:
    """From lists within lists, one of numpy's arrays, or a lone string, which is a scalar."""
    if hasattr(feed, "dtype") and hasattr(feed, "ravel"):
        if feed.dtype.kind not in "OSUT":
            raise InvalidArgument(f"input {name!r} is {feed.dtype}, but the model takes string")
        items, shape = feed.ravel().tolist(), feed.shape
    elif isinstance(feed, list | str):
        items, shape = [feed], ()
        while any(isinstance(item, list | tuple) for item in items):
            sizes = {len(item) if isinstance(item, list | tuple) else -1 for item in items}
            if len(sizes) > 1 or len(shape) == MAX_RANK:
                raise RuntimeError(f"input {name!r} has no regular shape after {[*shape]}")
            items, shape = [*chain.from_iterable(items)], (*shape, *sizes)
    else:
        raise (Fail if feed is None else RuntimeError)(  # the classes are onnxruntime's
            f"input {name!r} must be an array or a list, not {type(feed).__name__}"
        )
    if {*map(type, items)} != {str}:
        items = [item.decode() if isinstance(item, bytes) else str(item) for item in items]
    return tensor_of("string", items, shape)
