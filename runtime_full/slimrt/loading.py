"""From a path or bytes to a checked model, with errors that name the file."""

from __future__ import annotations

import os

from . import components
from .binding import check_model
from .embedded import locate
from .embedded_names import EMBEDDED
from .errors import MALFORMED, Fail, InvalidGraph, InvalidProtobuf, LeftOut, NoSuchFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from .formats.onnx_tensors import Supply
    from .graph import Model

_SLIM_MARK = b'{"__metadata__":{"slimrt":'  # after the eight bytes of the header's length


def read_model(source: str | bytes, supply: Supply | None = None) -> Model:
    """The model as its file has it, whether or not this build can run it."""
    if isinstance(source, str) and source in EMBEDDED:
        source = locate(source)
    if isinstance(source, bytes):
        return _read(source, None, supply)
    if os.path.isdir(source):
        raise NoSuchFile("it is a folder; name the model file in it")
    try:
        with open(source, "rb") as file:
            return _read(_contents(file), file, supply)
    except OSError as error:
        embedded = f"; the embedded models are {list(EMBEDDED)}" if EMBEDDED else ""
        raise NoSuchFile(f"{error.strerror}{embedded}") from error


def _contents(file: BinaryIO) -> Any:
    """A mapping where the platform and the file allow one, so that only the pages in use are read."""
    try:
        import mmap

        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (ImportError, OSError, ValueError):
        return file.read()


def _read(data: Any, file: BinaryIO | None, supply: Supply | None) -> Model:
    """The content tells the format, whatever the file is called."""
    start = data[:64]
    if start.startswith(b"version https://git-lfs."):
        raise InvalidProtobuf("it is a Git LFS pointer and not the model; fetch that with `git lfs pull`")
    is_slim = start.startswith(_SLIM_MARK, 8)
    reader = "format/slim" if is_slim else "format/onnx"
    if not components.find(reader):
        raise components.left_out([reader], file.name if file else "")
    model: Model = components.need(reader)(*([data] if is_slim else [data, file, supply]))
    return model


def load_model(source: str | bytes, supply: Supply | None = None) -> Model:
    model = read_model(source, supply)
    if components.has_numpy():  # otherwise the partition tells what can run
        check_model(model, "" if isinstance(source, bytes) else source)
    return model


class naming:
    """Puts the model's name on whatever goes wrong in a `with` block, and gives it one of our types."""

    def __init__(self, source: str | bytes) -> None:
        self._label = "the model" if isinstance(source, bytes) else source

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, LeftOut) or not isinstance(error, Exception):
            return
        if isinstance(error, Fail | InvalidGraph | InvalidProtobuf | NoSuchFile):
            error.args = (f"cannot load {self._label}: {error}",)
        elif isinstance(error, MemoryError):
            raise Fail(f"cannot load {self._label}: out of memory") from error
        elif isinstance(error, MALFORMED):
            raise InvalidGraph(f"cannot load {self._label}: a node is malformed: {error}") from error
