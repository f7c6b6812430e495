"""What `arrays` does, for builds without numpy. A tensor of numbers is a memoryview."""

from __future__ import annotations

import sys
from array import array
from ctypes import (
    PYFUNCTYPE,
    Structure,
    addressof,
    c_char_p,
    c_int,
    c_ssize_t,
    c_void_p,
    py_object,
    pythonapi,
)
from itertools import chain
from math import prod
from struct import pack

from . import components, registry
from .dtypes import FORMATS, PLAIN_DTYPES, bit_width
from .errors import Fail, InvalidArgument
from .graph import MAX_RANK
from .markers import component

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from .graph import Constant, Port

_KINDS = {"efd": "float", "bhilqn": "int", "BHILQN": "uint"}
_Description = c_void_p * 12  # room for a Py_buffer, which starts with the address
# Indexing makes functions of our own. The attributes are shared with libraries that set their `argtypes`.
_get_buffer, _release_buffer = pythonapi["PyObject_GetBuffer"], pythonapi["PyBuffer_Release"]
_ANY_STRIDES = 0x18  # PyBUF_STRIDES


@component("arrays/plain", needs=["provider/native"])
class PlainArrays:
    """Feeds and weights are read-only, which is how `give` tells them from results."""

    tensor_type = memoryview
    kernels = registry.PLAIN_KERNELS

    @staticmethod
    def from_constant(constant: Constant) -> Any:
        if constant.dtype == "string":
            return components.need(registry.ARRAYS_PLAIN_OBJECTS).tensor_of(
                "string", constant.data, constant.shape
            )
        return shaped(memoryview(constant.data).toreadonly(), constant.dtype, constant.shape)

    @staticmethod
    def empty(dtype: str, shape: Sequence[int]) -> memoryview:
        """A writable, contiguous buffer for a provider to fill."""
        return shaped(bytearray(prod(shape) * bit_width(dtype) // 8), dtype, shape)

    def quiet(self) -> PlainArrays:
        """A context for running kernels. Those in C give no warnings, so it does nothing."""
        return self

    def __enter__(self) -> None: ...

    def __exit__(self, *error: object) -> None: ...

    @staticmethod
    def settle(result: Any) -> Any:
        """A kernel's result as a value: a provider may give any kind of buffer."""
        return result if isinstance(result, tuple | list | dict | None) else memoryview(result)

    def take(self, port: Port, feed: Any) -> Any:
        """Check a feed against its port, and return it contiguous and read-only."""
        if not port.dtype or port.dtype == "string":
            return components.need(registry.ARRAYS_PLAIN_OBJECTS).take(port, feed)
        view = _as_buffer(port.name, port.dtype, feed)
        shape = view.shape or ()
        if (dtype := dtype_of(view)) != port.dtype:
            raise InvalidArgument(f"input {port.name!r} is {dtype}, but the model takes {port.dtype}")
        port.check_shape(shape)
        if view.c_contiguous and not address_of(view) % view.itemsize:
            return view.toreadonly()
        if type(feed) is imported_ndarray():
            # An image with its channels moved first is common, and numpy gathers it far quicker.
            return shaped(memoryview(feed.copy()).toreadonly(), dtype, shape)
        return shaped(view.tobytes(), dtype, shape)

    def give(self, values: Sequence[Any]) -> list[Any]:
        """Outputs that share memory with nothing else."""
        outputs, given = [], set()
        for view in values:
            if type(view) is not memoryview:
                outputs.append(components.need(registry.ARRAYS_PLAIN_OBJECTS).give(view))
                continue
            is_shared = view.readonly or id(view.obj) in given
            given.add(id(view.obj))
            outputs.append(
                as_array(shaped(bytearray(view), dtype_of(view), view.shape or ()) if is_shared else view)
            )
        return outputs


def as_array(view: memoryview) -> Any:
    """One of numpy's over the same memory, if the program has imported it, and otherwise the view."""
    ndarray = imported_ndarray()
    return ndarray(view.shape, dtype_of(view), view) if ndarray else view


def imported_ndarray() -> Any:
    return getattr(sys.modules.get("numpy"), "ndarray", None)


def dtype_of(view: memoryview) -> str:
    """The runtime's name for a buffer's elements, or else their format as it is."""
    code = view.format.lstrip("@=<")
    for codes, kind in _KINDS.items():
        if len(code) == 1 and code in codes:
            return f"{kind}{view.itemsize * 8}"
    return "bool" if code == "?" else f"of the buffer format {view.format!r}"


def shaped(data: Any, dtype: str, shape: Sequence[int]) -> memoryview:
    """A flat buffer as a tensor."""
    if 0 in shape:
        return _without_elements(dtype, shape)
    if dtype == "float16" and sys.version_info < (3, 12):  # until when `cast` does not know it
        if not (ndarray := imported_ndarray()):
            raise Fail("a float16 tensor needs Python 3.12 or later, or a program that has imported numpy")
        return memoryview(ndarray(shape, dtype, data))
    tensor: memoryview = memoryview(data).cast("B").cast(FORMATS[dtype], tuple(shape))  # type: ignore[call-overload]
    return tensor


def buffer_of(dtype: str, numbers: Iterable[Any]) -> Any:
    if dtype == "float16":  # which no `array` holds
        return bytearray().join([pack("e", number) for number in numbers])
    return array(FORMATS[dtype], numbers)


def _without_elements(dtype: str, shape: Sequence[int]) -> memoryview:
    """`memoryview.cast` refuses a size of 0. The C API does not, and there is no memory to keep alive."""

    class Description(Structure):  # Py_buffer
        _fields_ = (
            ("buf", c_char_p),
            ("obj", c_void_p),
            ("len", c_ssize_t),
            ("itemsize", c_ssize_t),
            ("readonly", c_int),
            ("ndim", c_int),
            ("format", c_char_p),
            ("shape", c_void_p),
            ("strides_suboffsets_internal", c_void_p * 3),
        )

    code, sizes = PLAIN_DTYPES[dtype], (c_ssize_t * len(shape))(*shape)
    description = Description(code, None, 0, bit_width(dtype) // 8, 0, len(shape), code, addressof(sizes))
    from_buffer = PYFUNCTYPE(py_object, c_void_p)(("PyMemoryView_FromBuffer", pythonapi))
    view: memoryview = from_buffer(addressof(description))  # which copies the sizes
    return view


def _as_buffer(name: str, dtype: str, feed: Any) -> memoryview:
    if isinstance(feed, list):
        try:
            return _from_lists(feed, dtype)
        except (ValueError, TypeError, OverflowError) as error:
            raise RuntimeError(f"input {name!r} is not a list of {dtype}: {error}") from None
    try:
        return memoryview(feed)
    except (TypeError, ValueError):
        raise (Fail if feed is None else RuntimeError)(  # the classes are onnxruntime's
            f"input {name!r} must be an array or a list, not {type(feed).__name__}"
        ) from None


def _from_lists(feed: list[Any], dtype: str) -> memoryview:
    """Flatten one level at a time. Rows may be tuples or buffers too, and numbers convert as in numpy."""
    items, shape = feed, [len(feed)]
    while not (kinds := {*map(type, items)}) <= {float, int, bool}:
        rows = [item.tolist() if hasattr(item, "tolist") else item for item in items]
        sizes = {len(row) if isinstance(row, list | tuple) else -1 for row in rows}
        if sizes == {-1}:
            items = rows
            break
        if len(sizes) > 1 or len(shape) == MAX_RANK:
            raise ValueError(f"it has no regular shape after {shape}")
        shape += sizes
        items = [*chain.from_iterable(rows)]
    if dtype == "bool":
        return shaped(bytes(map(bool, items)), dtype, shape)
    number = float if "float" in dtype else int
    return shaped(buffer_of(dtype, items if kinds == {number} else map(number, items)), dtype, shape)


def address_of(buffer: Any) -> int:
    """Where the first element is, for as long as the buffer lives. ctypes has this only for writable ones."""
    description = _Description()
    _get_buffer(py_object(buffer), description, _ANY_STRIDES)
    address = description[0]
    _release_buffer(description)
    return address or 0
