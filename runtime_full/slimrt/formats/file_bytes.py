"""Reading a model's files, which another process may overwrite at any moment."""

from __future__ import annotations

import os

from ..errors import InvalidProtobuf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

CHANGED = "it changed while it was being read"
_MAPPED_FROM = 1 << 17


class FileBytes:
    """A file that is indexed and sliced like bytes. A mapping would kill the process if the file shrank."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self._size = file.seek(0, os.SEEK_END)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, where: Any) -> Any:
        is_span = type(where) is slice
        size = where.stop - where.start if is_span else 1
        self.file.seek(where.start if is_span else where)
        if len(data := self.file.read(size)) < size:
            raise InvalidProtobuf(CHANGED)
        return data if is_span else data[0]


def read_buffer(data: bytes | memoryview | FileBytes, span: slice) -> Any:
    """A slice that need not be bytes. Page faults are most of a read's cost, so it asks for huge pages.

    A mapping also goes back to the system once its weights are packed, where the heap would keep the hole.
    """
    size = span.stop - span.start
    if not isinstance(data, FileBytes) or size < _MAPPED_FROM:
        return data[span]
    try:
        from mmap import ACCESS_COPY, MADV_HUGEPAGE, mmap

        memory = mmap(-1, size, access=ACCESS_COPY)
        memory.madvise(MADV_HUGEPAGE)
    except (ImportError, OSError):
        return data[span]
    data.file.seek(span.start)
    if data.file.readinto(memory) < size:  # type: ignore[attr-defined]
        raise InvalidProtobuf(CHANGED)
    return memoryview(memory).toreadonly()
