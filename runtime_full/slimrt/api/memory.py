"""The arrays behind OrtValues."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from ..arrays import Tensor, numpy_dtype, to_constant
from ..markers import component


@component("api/memory", needs=["arrays/numpy"])
class Memory:
    """An `element_type` is one of numpy's, or a number from TensorProto.DataType."""

    to_constant = staticmethod(to_constant)
    from_dlpack = staticmethod(np.from_dlpack)

    @staticmethod
    def share(array: Any) -> Tensor:
        """The array itself where it is contiguous."""
        if not isinstance(array, np.ndarray) or array.dtype.kind in "OSUT":
            raise RuntimeError("an OrtValue must be an array of numbers")
        return np.asarray(array, order="C")

    @staticmethod
    def reinterpret(array: Any, element_type: int) -> Tensor:
        shared, dtype = Memory.share(array), numpy_dtype(element_type)
        if shared.itemsize != dtype.itemsize:
            raise RuntimeError(f"{shared.dtype} and {dtype} differ in width")
        return shared.view(dtype)

    @staticmethod
    def allocate(shape: Sequence[int], element_type: Any, address: int | None = None) -> Tensor:
        """A new tensor, or one over the memory at `address`, which the caller must keep alive."""
        dtype = numpy_dtype(element_type) if isinstance(element_type, int) else np.dtype(element_type)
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
