"""Decodes long repeated fields with a few operations on whole buffers. A forest has millions of items."""

from __future__ import annotations

import struct

from ..markers import component
from .onnx_fields import AttributeProto, AttributeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CONTINUED = bytes(range(0x80, 0x100))  # the bytes of a varint that more follow
_MAX_GROUPS = 10  # of seven bits, in a varint


@component("format/long_lists", needs=["format/onnx"])
class LongLists:
    """Only for data as serialisers write it. Any other gives None, and is then read field by field."""

    @staticmethod
    def integers(packed: bytes) -> tuple[int, ...] | None:
        return _combined(groups) if (groups := _groups(packed)) else None

    @staticmethod
    def attribute(data: bytes) -> dict[str, tuple[Any, ...]] | None:
        """From an AttributeProto that is a name, a key before each item, and the three bytes of its type."""
        start = 2 + data[1]
        if data[0] != AttributeProto.NAME << 3 | 2 or data[1] > 0x7F or data[2:4] == b"__":
            return None
        read = {AttributeType.FLOATS: _floats, AttributeType.INTS: _integers, AttributeType.STRINGS: _texts}
        items = read[data[-1]](data[start:-3])
        return {data[2:start].decode(errors="surrogateescape"): items} if items else None


def _floats(run: bytes) -> tuple[float, ...] | None:
    count, rest = divmod(len(run), 5)
    if rest or run[::5].count(AttributeProto.FLOATS << 3 | 5) != count:
        return None
    data = bytearray(run)
    del data[::5]
    return struct.unpack(f"<{count}f", data)


def _integers(run: bytes) -> tuple[int, ...] | None:
    """Keys are varints too, and so are every other one."""
    groups = _groups(run)
    if not groups or groups[0][::2].count(AttributeProto.INTS << 3) * 2 != len(groups[0]):
        return None
    if len(groups[0]) % 2 or any(group[::2].strip(b"\0") for group in groups[1:]):
        return None
    return _combined([group[1::2] for group in groups])


def _texts(run: bytes) -> tuple[str, ...] | None:
    """Cut at each byte that looks like a key. If every piece then starts with its length, they all were."""
    before, *pieces = run.split(bytes([AttributeProto.STRINGS << 3 | 2]))
    distinct = {*pieces}
    if before or not all(0 < len(piece) <= 0x80 and piece[0] == len(piece) - 1 for piece in distinct):
        return None
    texts = {piece: piece[1:].decode(errors="surrogateescape") for piece in distinct}
    return tuple(map(texts.__getitem__, pieces))


def _groups(data: bytes) -> list[bytes] | None:
    """The lowest seven bits of each varint, then the next seven of each, and so on.

    The data is one large number, so that an operation on that treats all its bytes at once.
    """
    if data.isascii():
        return [data]
    size = len(data)
    groups: list[bytes] = []
    whole, tops = int.from_bytes(data, "little"), int.from_bytes(b"\x80" * size, "little")
    inner = (whole & tops) << 8  # the top bit of each byte that starts no varint
    unfinished = tops ^ inner  # and of each that starts one which has another group
    while unfinished:
        if len(groups) == _MAX_GROUPS or data[-1] > 0x7F:
            return None
        bits = whole & (unfinished - (unfinished >> 7))
        groups.append((bits | inner).to_bytes(size, "little").translate(None, _CONTINUED))
        unfinished &= whole
        whole >>= 8
    return groups


def _combined(groups: list[bytes]) -> tuple[int, ...]:
    if len(groups) == 1:
        return tuple(groups[0])
    code, width = ("H", 2) if len(groups) == 2 else ("I", 4) if len(groups) < 5 else ("q", 8)
    lanes, whole = bytearray(len(groups[0]) * width), 0
    for index, group in enumerate(groups):
        # Of the last group there is room for one bit, the sign.
        lanes[::width] = group.translate(b"\0\1" * 0x80) if index == _MAX_GROUPS - 1 else group
        whole |= int.from_bytes(lanes, "little") << 7 * index
    return struct.unpack(f"<{len(groups[0])}{code}", whole.to_bytes(len(lanes), "little"))
