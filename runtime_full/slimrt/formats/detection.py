"""From a path or bytes to a model. The content tells the format, whatever the file is called."""

from __future__ import annotations

import os

from .. import components, registry
from ..build_info import EMBEDDED
from ..errors import InvalidProtobuf, NoSuchFile
from ..system import stamp
from .embedded import locate
from .file_bytes import CHANGED, FileBytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO, TypeVar

    from ..graph import Model
    from .external_data import OpenData
    from .onnx_tensors import Supply

    T = TypeVar("T")

_SLIM_MARK = b'{"__metadata__":{"slimrt":'  # after the eight bytes of the header's length
_ORT_MARK = b"\0\0ORTM"  # the top of a small offset, which tells it from ONNX whose producer is ORTModule


def read_model(source: str | bytes, supply: Supply | None = None, open_data: OpenData | None = None) -> Model:
    """The model as its file has it, whether or not this build can run it."""
    if isinstance(source, str) and source in EMBEDDED:
        source = locate(source)
    if isinstance(source, bytes):
        return _read(source, None, supply, open_data)
    if os.path.isdir(source):
        raise NoSuchFile("it is a folder; name the model file in it")
    try:
        with open(source, "rb") as file:
            return _read_file(file, supply, open_data)
    except OSError as error:
        embedded = f"; the embedded models are {list(EMBEDDED)}" if EMBEDDED else ""
        raise NoSuchFile(f"{error.strerror}{embedded}") from error


def _read_file(file: BinaryIO, supply: Supply | None, open_data: OpenData | None) -> Model:
    """The model keeps nothing of its files, and is refused if it could be a mix of two."""
    if not file.seekable():
        return _read(file.read(), file, supply, open_data)
    before = stamp(file.fileno())
    model = _read(FileBytes(file), file, supply, open_data)
    # A file that another was renamed over is still whole, but external data is opened by name.
    is_overwritten = stamp(file.fileno())[:2] != before[:2]
    if is_overwritten or any(stamp(path)[:3] != old[:3] for path, old in model.stamps.items()):
        raise InvalidProtobuf(CHANGED)
    model.stamps[file.name] = before
    return model


def _read(data: Any, file: BinaryIO | None, supply: Supply | None, open_data: OpenData | None) -> Model:
    start = data[0 : min(len(data), 64)]
    if start.startswith(b"version https://git-lfs."):
        raise InvalidProtobuf("it is a Git LFS pointer and not the model; fetch that with `git lfs pull`")
    if start.startswith(_SLIM_MARK, 8):
        return _reader(registry.FORMAT_SLIM, file)(data)
    if start.startswith(_ORT_MARK, 2):
        return _reader(registry.FORMAT_ORT, file)(data, supply)
    return _reader(registry.FORMAT_ONNX, file)(data, file, supply, open_data)


def _reader(component: components.Id[T], file: BinaryIO | None) -> T:
    if not components.find(component):
        raise components.left_out([component], file.name if file else "")
    return components.need(component)
