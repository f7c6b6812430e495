"""Buffers as C sees them."""

from __future__ import annotations

import mmap
from ctypes import addressof, c_char, c_void_p, py_object, pythonapi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ALIGNMENT = 64
_MAPPED_FROM = 1 << 16  # a mapping is given back to the system when freed, but takes whole pages
_Description = c_void_p * 12  # room for a Py_buffer, which starts with the address
_ANY_STRIDES = 0x18  # PyBUF_STRIDES


def address_of(buffer: Any) -> int:
    """Where the first element is, for as long as the buffer lives. ctypes has this only for writable ones."""
    description = _Description()
    pythonapi.PyObject_GetBuffer(py_object(buffer), description, _ANY_STRIDES)
    address = description[0]
    pythonapi.PyBuffer_Release(description)
    return address or 0


def allocate(size: int) -> memoryview:
    """Aligned bytes that belong to this process alone, after a fork too."""
    if size >= _MAPPED_FROM:
        try:
            return memoryview(mmap.mmap(-1, size, access=mmap.ACCESS_COPY))
        except OSError as error:
            raise MemoryError(f"cannot allocate {size} bytes") from error
    data = bytearray(size + ALIGNMENT)
    start = -addressof(c_char.from_buffer(data)) % ALIGNMENT
    return memoryview(data)[start : start + size]


class Arenas:
    """Working memory that a session's runs borrow: one arena for each run at a time, whatever its plan."""

    def __init__(self) -> None:
        self._idle: list[tuple[memoryview, int]] = []

    def borrow(self, size: int) -> tuple[memoryview, int]:
        """An arena and its address."""
        try:
            if len((arena := self._idle.pop())[0]) >= size:
                return arena
            del arena  # before a larger one is made
        except IndexError:
            pass
        memory = allocate(size)
        return memory, address_of(memory)

    def give_back(self, arena: tuple[memoryview, int]) -> None:
        self._idle.append(arena)
