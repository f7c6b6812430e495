"""A run's inputs as views."""

from __future__ import annotations

from math import prod

from ...dtypes import FORMATS
from ...errors import require
from .views import FIXED, ITEM_SIZES, Storage, View, dense_strides

_C_LONGS = {"l": "iq", "L": "IQ"}  # their width differs between systems


def input_view(dtype: str, buffer: memoryview, base: int, decides_shapes: bool) -> View:
    """A view of the buffer as it really is, whose storage spans just its elements."""
    item, code, shape = buffer.itemsize, buffer.format.lstrip("@=<"), buffer.shape or ()
    require(
        item == ITEM_SIZES[dtype] and FORMATS[dtype] in _C_LONGS.get(code, code), f"an input is not {dtype}"
    )
    if decides_shapes:
        return View(dtype, shape, dense_strides(shape), Storage(buffer.nbytes, FIXED, buffer.tobytes()))
    require(not any(stride % item for stride in buffer.strides or ()), "an input is not aligned")
    strides = tuple([stride // item for stride in buffer.strides or ()])
    reaches = [(size - 1) * stride for size, stride in zip(shape, strides)]
    before = -sum([reach for reach in reaches if reach < 0])
    storage = Storage(prod(shape) and (sum(map(abs, reaches)) + 1) * item, base)
    storage.offset = -before * item
    return View(dtype, shape, strides, storage, before)
