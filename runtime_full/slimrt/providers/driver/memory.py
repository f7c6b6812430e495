"""Memory that two processes share.

Touching a mapping past its file's end kills the process, so only a file that is sealed against shrinking
is ever mapped. Where the system has no seals, the same bytes are read and written by system calls.
"""

from __future__ import annotations

import os
from mmap import mmap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

SEAL_SHRINK, SEAL_WRITE = 2, 8  # Linux's numbers, which `fcntl` lacks elsewhere


def shared_file() -> BinaryIO:
    """An empty file without a name."""
    try:
        return open(os.memfd_create("slimrt", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING), "r+b")
    except (AttributeError, OSError):
        from tempfile import TemporaryFile

        return TemporaryFile()


def seal(file: BinaryIO, seals: int) -> bool:
    """Forbid these changes for ever, and say whether that could be done."""
    import fcntl

    file.flush()
    try:
        fcntl.fcntl(file, fcntl.F_ADD_SEALS, seals)
    except (AttributeError, OSError):
        return False
    return True


class TensorBuffer:
    """Carries a connection's inputs and outputs. Either side may make it longer."""

    def __init__(self, file: BinaryIO, may_map: bool) -> None:
        self._mapping: Any = b""
        self.file = file
        self.is_mapped = may_map

    def close(self) -> None:
        self._mapping = b""
        self.file.close()

    def reserve(self, end: int) -> None:
        if end > os.fstat(self.file.fileno()).st_size:
            self.file.truncate(1 << (end - 1).bit_length())  # pages cost nothing until they are used

    def view(self, start: int, end: int) -> memoryview:
        """These bytes themselves where the file is mapped, and otherwise a copy."""
        if not self.is_mapped:
            view = memoryview(os.pread(self.file.fileno(), end - start, start))
        else:
            if start < end > len(self._mapping):
                self._mapping = mmap(self.file.fileno(), 0)
            view = memoryview(self._mapping)[start:end]
        if len(view) < end - start:
            raise ValueError("a tensor lies outside the shared buffer")
        return view

    def write(self, start: int, end: int, tensor: Any) -> None:
        try:
            self._mapping[start:end] = tensor
        except (
            IndexError,
            TypeError,
            ValueError,
        ):  # the mapping is short or absent, or the tensor has strides
            self._write_slowly(start, end, tensor)

    def _write_slowly(self, start: int, end: int, tensor: Any) -> None:
        if start < end:
            data = memoryview(tensor if memoryview(tensor).c_contiguous else tensor.copy()).cast("B")
            self.reserve(end)
            if self.is_mapped:
                self.view(start, end)[:] = data
            elif os.pwrite(self.file.fileno(), data, start) != end - start:
                raise OSError("the shared buffer is full")
