"""Puts the large initializers of a model that is being written into a file beside it."""

from __future__ import annotations

import os

from ..errors import InvalidArgument
from ..system import write_atomically
from .onnx_fields import StringStringEntryProto, TensorProto
from .onnx_writer import tensor_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..graph import Constant, Model
    from .onnx_writer import Initializer
    from .protobuf import Fields

_ALIGNMENT = 64


class DataWriter:
    """For the model at `path`, which will call the file `location`."""

    def __init__(self, path: str, location: str, min_size: int) -> None:
        if os.path.isabs(location) or os.path.normpath(location).split(os.sep)[0] == "..":
            raise InvalidArgument(f"the data file {location!r} must be inside the folder of {path}")
        self._path = os.path.join(os.path.dirname(path), location)
        if os.path.realpath(self._path) == os.path.realpath(path):
            raise InvalidArgument(f"the data file {location!r} is the model's own file")
        self._location = location
        self._min_size = min_size
        self._chunks: list[Any] = []
        self._size = 0

    def begin(self) -> Initializer:
        self._chunks, self._size = [], 0
        return self._add

    def write(self, model: Model) -> None:
        if os.path.realpath(self._path) in map(os.path.realpath, model.stamps):
            raise InvalidArgument(f"writing {self._path} would destroy the model that is being loaded")
        chunks, self._chunks = self._chunks, []
        if chunks:
            write_atomically(self._path, chunks)

    def _add(self, constant: Constant, name: str) -> Fields:
        fields, length = tensor_fields(constant, name), len(constant.data)
        if constant.dtype == "string" or length < max(self._min_size, 1):
            return fields
        padding = bytes(-self._size % _ALIGNMENT)
        entries = {"location": self._location, "offset": self._size + len(padding), "length": length}
        self._chunks += [padding, fields.pop(TensorProto.RAW_DATA)]
        self._size += len(padding) + length
        return fields | {
            TensorProto.DATA_LOCATION: 1,
            TensorProto.EXTERNAL_DATA: [
                {StringStringEntryProto.KEY: key, StringStringEntryProto.VALUE: str(value)}
                for key, value in entries.items()
            ],
        }
