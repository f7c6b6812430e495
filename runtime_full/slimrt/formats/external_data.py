"""The weights that an ONNX model keeps in other files."""

from __future__ import annotations

import os

from .. import itt
from ..errors import InvalidGraph, NoSuchFile
from ..system import stamp
from .file_bytes import FileBytes, read_buffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO, TypeAlias

    # It is given the model's path, which is empty for one that came as bytes.
    OpenData: TypeAlias = Callable[[str], "ExternalData"]


class ExternalData:
    """The files in a model's folder or below, for one reading of that model."""

    def __init__(self, model: str) -> None:
        # Links may lead where the model's own file really is: model caches keep both in a store of blobs.
        self._homes = [os.path.dirname(model), os.path.dirname(os.path.realpath(model))] if model else []
        self._ranges: dict[tuple[object, int, int], bytes] = {}
        self._bytes_read: dict[object, int] = {}
        self.stamps: dict[str, tuple[int, ...]] = {}  # of the files, from before they were read

    def read(self, entries: dict[str, str], size: int, label: str) -> bytes:
        """Tensors that name one range share it, and overlaps cannot multiply a file without bound."""
        location = entries.get("location", "")
        where = f"{label} has its data in {location!r}"
        if os.path.isabs(location) or "\0" in location or os.path.normpath(location).split(os.sep)[0] == "..":
            raise InvalidGraph(f"{where}, which is outside the model's folder")
        offset, length = entries.get("offset", "0"), entries.get("length", "0")
        with self._open(location, where) as file:
            if not (offset.isdecimal() and length.isdecimal()) or int(length) not in (0, size):
                raise InvalidGraph(
                    f"{where} at offset {offset!r} with length {length!r}, but needs {size} bytes"
                )
            key, available = (file.name, int(offset), size), file.seek(0, os.SEEK_END)
            if int(offset) + size > available:
                raise InvalidGraph(f"{where}, which is too short for {size} bytes at offset {offset}")
            if key not in self._ranges:
                self._bytes_read[file.name] = self._bytes_read.get(file.name, 0) + size
                if self._bytes_read[file.name] > 2 * available:
                    raise InvalidGraph(f"{where}, where tensors overlap to more than twice the file's size")
                self._ranges[key] = read_buffer(FileBytes(file), slice(int(offset), int(offset) + size))
        return self._ranges[key]

    def _open(self, location: str, where: str) -> BinaryIO:
        if not self._homes:
            raise InvalidGraph(f"{where}, so the model must be loaded from its path and not from bytes")
        path = os.path.realpath(os.path.join(self._homes[0], location))
        if not any(path.startswith(os.path.join(os.path.realpath(home), "")) for home in self._homes):
            raise InvalidGraph(f"{where}, which is outside the model's folder")
        if not os.path.isfile(path):
            raise NoSuchFile(f"{where}, which is missing")
        if itt.collector:
            itt.collector.read_data(location, path)
        self.stamps.setdefault(path, stamp(path))
        return open(path, "rb")


class GivenData(ExternalData):
    """The user's `files` in memory, by their normalised names, and a `folder` in place of the model's."""

    def __init__(self, model: str, folder: str, files: dict[str, bytes]) -> None:
        super().__init__(model)
        self._files = files
        if folder:
            self._homes = [folder]

    def _open(self, location: str, where: str) -> BinaryIO:
        from io import BytesIO

        name = os.path.normpath(location)
        if name not in self._files:
            if self._files and not self._homes:
                raise NoSuchFile(f"{where}, which is none of the files in memory, {list(self._files)}")
            return super()._open(location, where)
        if itt.collector:
            itt.collector.read_data(location, self._files[name])
        file = BytesIO(self._files[name])
        file.name = name
        return file
