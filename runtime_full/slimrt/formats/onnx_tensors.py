"""TensorProto in all its forms: raw, typed, external and sparse."""

from __future__ import annotations

import struct
from math import prod

from ..dtypes import bit_width, from_code
from ..errors import InvalidGraph
from ..graph import Constant
from .file_bytes import read_buffer
from .limits import check_length, checked_shape, stored_length
from .onnx_fields import SparseTensorProto, StringStringEntryProto, TensorProto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from .external_data import ExternalData
    from .protobuf import Message

    # From an initializer's name, dtype and shape to what the user supplies in its place, if anything.
    Supply: TypeAlias = Callable[[str, str, list[int]], Constant | None]

MAX_DENSIFIED_BYTES = 2**30  # for all of a model's sparse tensors together


def string_map(message: Message, number: int) -> dict[str, str]:
    return {
        entry.text(StringStringEntryProto.KEY): entry.text(StringStringEntryProto.VALUE)
        for entry in message.messages(number)
    }


class TensorReader:
    """Copies each tensor into a buffer of its own: raw_data has no alignment, and BLAS is slow without."""

    def __init__(self, external: ExternalData, supply: Supply | None) -> None:
        self._supply = supply
        self._external = external
        self._densified = 0

    def dense(self, tensor: Message, initializer: bool = False) -> Constant:
        name = tensor.text(TensorProto.NAME)
        label = f"tensor {name!r}"
        dtype = from_code(tensor.integer(TensorProto.DATA_TYPE))
        shape = checked_shape(tensor.integers(TensorProto.DIMS), label)
        if initializer and self._supply and (supplied := self._supply(name, dtype, shape)):
            return supplied
        data: bytes | tuple[str, ...]
        if dtype == "string":
            data = tuple(tensor.texts(TensorProto.STRING_DATA))
        elif tensor.integer(TensorProto.DATA_LOCATION):
            entries = string_map(tensor, TensorProto.EXTERNAL_DATA)
            data = self._external.read(entries, stored_length(dtype, shape), label)
        elif spans := tensor.spans(TensorProto.RAW_DATA):
            data = read_buffer(tensor.data, spans[-1])
        elif spans := tensor.spans(TensorProto.FLOAT_DATA) + tensor.spans(TensorProto.DOUBLE_DATA):
            data = b"".join([tensor.data[span] for span in spans])
        else:
            data = _from_integers(tensor, dtype)
        check_length(data, dtype, shape, label)
        return Constant(dtype, shape, data)

    def sparse(self, tensor: Message) -> Constant:
        values = self.dense(tensor.message(SparseTensorProto.VALUES))
        indices = self.dense(tensor.message(SparseTensorProto.INDICES))
        shape = checked_shape(tensor.integers(SparseTensorProto.DIMS), "a sparse tensor")
        if values.dtype == "string" or bit_width(values.dtype) < 8 or "int" not in indices.dtype:
            raise InvalidGraph(
                f"a sparse tensor cannot have {values.dtype} values at {indices.dtype} indices"
            )
        size, width = prod(shape), bit_width(values.dtype) // 8
        self._densified += size * width
        if self._densified > MAX_DENSIFIED_BYTES:
            raise InvalidGraph(
                f"sparse tensors would fill more than the limit of {MAX_DENSIFIED_BYTES} bytes"
            )
        axes = shape if len(indices.shape) == 2 else [size]
        if indices.size != values.size * len(axes):
            raise InvalidGraph(
                f"a sparse tensor has {values.size} values, but indices of shape {indices.shape}"
            )
        data, coordinates = bytearray(size * width), iter(indices.items())
        for item in range(values.size):
            at = 0
            for extent, coordinate in zip(axes, coordinates):
                if not 0 <= coordinate < extent:
                    raise InvalidGraph(f"a sparse tensor has an index outside its shape {shape}")
                at = at * extent + coordinate
            data[at * width : (at + 1) * width] = values.data[item * width : (item + 1) * width]
        return Constant(values.dtype, shape, data)


def _from_integers(tensor: Message, dtype: str) -> bytes:
    """Lay a tensor's field of integers out as raw_data."""
    fields = (TensorProto.INT32_DATA, TensorProto.INT64_DATA, TensorProto.UINT64_DATA)
    items = [item for field in fields for item in tensor.integers(field)]
    bits = bit_width(dtype)
    if bits == 6:  # the only narrow types that these fields hold unpacked
        stream = "".join(f"{item & 63:06b}" for item in reversed(items))
        return int(stream or "0", 2).to_bytes((len(stream) + 7) // 8, "little")
    bits = min(max(bits, 8), 64)
    code = {8: "B", 16: "H", 32: "I", 64: "Q"}[bits]
    return struct.pack(f"<{len(items)}{code}", *[item % 2**bits for item in items])
