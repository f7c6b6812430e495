"""The arrays behind OrtValues."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from ..arrays import Tensor, numpy_dtype, to_constant
from ..markers import component


def _dtype(element_type: Any) -> np.dtype[Any]:
    return numpy_dtype(element_type) if isinstance(element_type, int) else np.dtype(element_type)


@component("api/memory")
class Memory:
    """An `element_type` is one of numpy's, or a number from TensorProto.DataType."""

    from_dlpack = staticmethod(np.from_dlpack)
    to_constant = staticmethod(to_constant)

    @staticmethod
    def share(array: Any, element_type: int | None = None) -> Tensor:
        """The array itself where it is contiguous; `element_type` reads its bits as another type."""
        if not isinstance(array, np.ndarray) or array.dtype.kind in "OSUT":
            raise RuntimeError("an OrtValue must be made from an array of numbers")
        return np.asarray(array, order="C").view(_dtype(element_type or array.dtype))

    @staticmethod
    def allocate(shape: Sequence[int], element_type: Any, address: int | None = None) -> Tensor:
        """A new tensor, or one over the memory at `address`, which the caller must keep alive."""
        dtype = _dtype(element_type)
        if address is None:
            return np.zeros(shape, dtype)
        from ctypes import c_char

        buffer: Any = (c_char * (prod(shape) * dtype.itemsize)).from_address(address)
        return np.frombuffer(buffer, dtype).reshape(shape)

    @staticmethod
    def overwrite(target: Tensor, data: Any) -> None:
        array = np.asarray(data)
        if (array.dtype, array.size) != (target.dtype, target.size):
            raise RuntimeError(
                f"{array.dtype} of shape {array.shape} does not fit {target.dtype} of shape {target.shape}"
            )
        target[...] = array.reshape(target.shape)
