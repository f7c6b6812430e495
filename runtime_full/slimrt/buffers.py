"""What `arrays` does, for builds without numpy. Every value of a run is a memoryview."""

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
from math import prod

from .api.values import OrtValue
from .dtypes import FORMATS, bit_width
from .errors import Fail, InvalidArgument
from .graph import MAX_RANK
from .markers import component
from .providers.native.memory import address_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .graph import Constant, Port

# Each with its format, which C holds on to. Before Python 3.12 a memoryview cannot be one of float16.
PLAIN_DTYPES = {dtype: code.encode() for dtype, code in FORMATS.items() if code not in " e"}
_KINDS = {"efd": "float", "bhilqn": "int", "BHILQN": "uint"}


@component("arrays/plain")
class PlainArrays:
    """Feeds and weights are read-only, which is how `give` tells them from results."""

    tensor_type = memoryview

    @staticmethod
    def from_constant(constant: Constant) -> memoryview:
        return shaped(bytes(constant.data), constant.dtype, constant.shape)

    @staticmethod
    def empty(dtype: str, shape: Sequence[int]) -> memoryview:
        """A writable, contiguous buffer for a provider to fill."""
        return shaped(bytearray(prod(shape) * bit_width(dtype) // 8), dtype, shape)

    def quiet(self) -> PlainArrays:
        """A context for running kernels. Those in C give no warnings, so it does nothing."""
        return self

    def __enter__(self) -> None: ...

    def __exit__(self, *error: object) -> None: ...

    settle = memoryview

    def take(self, port: Port, feed: Any) -> memoryview:
        """Check a feed against its port, and return it contiguous and read-only."""
        assert port.dtype, "a model with other ports is refused at load"
        view = _as_buffer(port.name, port.dtype, feed.numpy() if isinstance(feed, OrtValue) else feed)
        shape = view.shape or ()
        if (dtype := dtype_of(view)) != port.dtype:
            raise InvalidArgument(f"input {port.name!r} is {dtype}, but the model takes {port.dtype}")
        port.check_shape(shape)
        if view.c_contiguous and not address_of(view) % view.itemsize:
            return view.toreadonly()
        return shaped(view.tobytes(), dtype, shape)

    def give(self, values: Sequence[memoryview]) -> list[Any]:
        """Outputs that share memory with nothing else: numpy's arrays, if the program has imported it."""
        ndarray = getattr(sys.modules.get("numpy"), "ndarray", None)
        outputs, given = [], set()
        for view in values:
            dtype, shape = dtype_of(view), view.shape or ()
            is_shared = view.readonly or id(view.obj) in given
            given.add(id(view.obj))
            own = shaped(bytearray(view), dtype, shape) if is_shared else view
            outputs.append(ndarray(shape, dtype, own) if ndarray else own)
        return outputs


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
    tensor: memoryview = memoryview(data).cast("B").cast(FORMATS[dtype], tuple(shape))  # type: ignore[call-overload]
    return tensor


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
    while not {*map(type, items)} <= {float, int, bool}:
        rows = [it.tolist() if hasattr(it, "tolist") else it for it in items]
        sizes = {len(it) if isinstance(it, list | tuple) else -1 for it in rows}
        if sizes == {-1}:
            items = rows
            break
        if len(sizes) > 1 or len(shape) == MAX_RANK:
            raise ValueError(f"it has no regular shape after {shape}")
        shape += sizes
        items = [item for row in rows for item in row]
    if dtype == "bool":
        return shaped(bytes(map(bool, items)), dtype, shape)
    return shaped(array(FORMATS[dtype], map(float if "float" in dtype else int, items)), dtype, shape)
