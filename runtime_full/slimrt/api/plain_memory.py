"""The tensors behind OrtValues, in a build without numpy."""

from __future__ import annotations

import sys
from ctypes import c_char
from math import prod

from ..buffers import PlainArrays, address_of, as_array, dtype_of, shaped
from ..dtypes import PLAIN_DTYPES, bit_width, from_code
from ..errors import refusing
from ..graph import Constant
from ..markers import component

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


@component("arrays/plain_memory", needs=["arrays/plain"])
class PlainMemory:
    """As `Memory`. What it makes is one of numpy's arrays if the program has imported that."""

    address_of = staticmethod(address_of)

    @staticmethod
    def dtype_of(tensor: Any) -> str:
        return dtype_of(memoryview(tensor))

    @staticmethod
    def to_constant(tensor: Any) -> Constant:
        view = memoryview(tensor)
        return Constant(dtype_of(view), view.shape or (), view.cast("B") if view.nbytes else b"")

    @staticmethod
    def from_dlpack(tensor: Any) -> Any:
        return getattr(sys.modules.get("numpy"), "from_dlpack", refusing("DLPack without numpy"))(tensor)

    @staticmethod
    def share(tensor: Any) -> Any:
        try:
            view = memoryview(tensor)
            dtype = _plain(dtype_of(view))
        except (TypeError, ValueError):
            raise RuntimeError("an OrtValue must be an array of numbers") from None
        if not view.c_contiguous:
            return as_array(shaped(bytearray(view), dtype, view.shape or ()))
        return tensor if hasattr(tensor, "dtype") else as_array(view)

    @staticmethod
    def reinterpret(tensor: Any, element_type: int) -> Any:
        view, dtype = memoryview(PlainMemory.share(tensor)), _plain(from_code(element_type))
        if view.itemsize * 8 != bit_width(dtype):
            raise RuntimeError(f"{dtype_of(view)} and {dtype} differ in width")
        return as_array(shaped(view, dtype, view.shape or ()))

    @staticmethod
    def allocate(shape: Sequence[int], element_type: Any, address: int | None = None) -> Any:
        if isinstance(element_type, int):
            element_type = from_code(element_type)
        elif numpy := sys.modules.get("numpy"):
            element_type = numpy.dtype(element_type).name
        dtype = _plain(element_type)
        if address is None:
            return as_array(PlainArrays.empty(dtype, shape))
        return as_array(
            shaped((c_char * (prod(shape) * bit_width(dtype) // 8)).from_address(address), dtype, shape)
        )

    @staticmethod
    def overwrite(target: Any, data: Any) -> None:
        to, source = memoryview(target), memoryview(data)
        if (dtype_of(source), source.nbytes) != (dtype_of(to), to.nbytes):
            raise RuntimeError(
                f"{dtype_of(source)} of shape {source.shape} does not fit {dtype_of(to)} of shape {to.shape}"
            )
        if to.nbytes:
            to.cast("B")[:] = source.tobytes()


def _plain(dtype: str) -> str:
    if dtype not in PLAIN_DTYPES:
        raise RuntimeError(f"without numpy, an OrtValue cannot be {dtype}")
    return dtype
