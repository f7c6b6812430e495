"""Buffers as C sees them."""

from __future__ import annotations

import mmap
from ctypes import addressof, c_char

ALIGNMENT = 64
_MAPPED_FROM = 1 << 16  # a mapping is given back to the system when freed, but takes whole pages


def allocate(size: int) -> memoryview:
    """Aligned bytes that belong to this process alone, after a fork too."""
    if size >= _MAPPED_FROM:
        try:
            memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
        except OSError as error:
            raise MemoryError(f"cannot allocate {size} bytes") from error
        try:  # huge pages are quicker both to fill and to stream from
            memory.madvise(mmap.MADV_HUGEPAGE)
        except (AttributeError, OSError):
            pass
        return memoryview(memory)
    data = bytearray(size + ALIGNMENT)
    start = -addressof(c_char.from_buffer(data)) % ALIGNMENT
    return memoryview(data)[start : start + size]
