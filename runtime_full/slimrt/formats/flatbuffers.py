"""Reads FlatBuffers tables, with no schema, checking every offset."""

from __future__ import annotations

import struct

from ..errors import InvalidProtobuf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Parts may be shared, as names are, so a small file can stand for a vast tree.
MAX_EXPANSION = 8  # times the file's size
_SLACK = 2**20  # bytes
_TABLE_BYTES = 32  # what a table is charged, which can be four bytes


class FlatBuffer:
    """`data` is bytes or FileBytes."""

    def __init__(self, data: Any) -> None:
        self._data = data
        self._size = len(data)
        self._allowance = MAX_EXPANSION * self._size + _SLACK

    def root(self) -> Table:
        return Table(self, self.follow(0))

    def charge(self, cost: int) -> None:
        self._allowance -= cost
        if self._allowance < 0:
            raise InvalidProtobuf(
                f"its parts expand to more than the limit of {MAX_EXPANSION} times its size"
            )

    def span(self, start: int, size: int) -> slice:
        if not 0 <= start <= start + size <= self._size:
            raise InvalidProtobuf("it is a .ort file that is cut off or damaged")
        return slice(start, start + size)

    def read(self, span: slice) -> bytes:
        content: bytes = self._data[span]
        return content

    def numbers(self, code: str, start: int, count: int = 1) -> tuple[int, ...]:
        return struct.unpack(f"<{count}{code}", self.read(self.span(start, count * struct.calcsize(code))))

    def follow(self, at: int) -> int:
        """An offset is unsigned and counts from its own place, so no file can spell a cycle."""
        return at + self.numbers("I", at)[0]

    def vector(self, at: int, width: int) -> slice:
        """Where the items are of the vector, or the string, that the offset at `at` leads to."""
        start = self.follow(at)
        span = self.span(start + 4, self.numbers("I", start)[0] * width)
        self.charge(span.stop - span.start)
        return span


class Table:
    """Its fields are known by number. What is absent reads as empty, and so does the table at None."""

    __slots__ = ("_buffer", "_offsets", "_start")

    def __init__(self, buffer: FlatBuffer, start: int | None) -> None:
        buffer.charge(_TABLE_BYTES)
        self._buffer = buffer
        self._start = start or 0
        self._offsets: tuple[int, ...] = ()
        if start is not None:
            vtable = start - buffer.numbers("i", start)[0]
            fields = buffer.numbers("H", vtable)[0] // 2 - 2  # after its own size and the table's
            self._offsets = buffer.numbers("H", vtable + 4, min(fields, _TABLE_BYTES // 2))

    def __contains__(self, field: int) -> bool:
        return field < len(self._offsets) and self._offsets[field] > 0

    def integer(self, field: int, code: str = "q", default: int = 0) -> int:
        return self._buffer.numbers(code, self._place(field))[0] if field in self else default

    def span(self, field: int, width: int = 1) -> slice:
        return self._buffer.vector(self._place(field), width) if field in self else slice(0, 0)

    def content(self, field: int, width: int = 1) -> bytes:
        """A string, or a vector of items that are `width` bytes wide."""
        return self._buffer.read(self.span(field, width))

    def integers(self, field: int) -> tuple[int, ...]:
        content = self.content(field, 8)
        return struct.unpack(f"<{len(content) // 8}q", content)

    def strings(self, field: int) -> list[bytes]:
        return [self._buffer.read(self._buffer.vector(at, 1)) for at in self._items(field)]

    def table(self, field: int) -> Table:
        return Table(self._buffer, self._buffer.follow(self._place(field)) if field in self else None)

    def tables(self, field: int) -> list[Table]:
        return [Table(self._buffer, self._buffer.follow(at)) for at in self._items(field)]

    def _place(self, field: int) -> int:
        return self._start + self._offsets[field]

    def _items(self, field: int) -> range:
        span = self.span(field, 4)
        return range(span.start, span.stop, 4)
