"""Reads and writes the protobuf wire format, with no schema and without copying what is not asked for."""

from __future__ import annotations

import struct

from .. import components, itt, registry
from ..errors import InvalidProtobuf
from .file_bytes import FileBytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from .long_lists import LongLists

    # A message to write, by field number. A list or a tuple is a repeated field, and None an absent one.
    Fields: TypeAlias = dict[int, Any]

_FIXED64, _DELIMITED, _GROUP, _FIXED32 = 1, 2, 3, 5  # wire types; a varint is 0
SMALL = 4096  # bytes
_MAX_GROUP_DEPTH = 100


def _varint(data: Any, at: int, end: int) -> tuple[int, int]:
    """The signed 64-bit integer at `at`, and the position after it."""
    value = shift = 0
    while at < end and shift < 70:
        byte = data[at]
        at += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return (value + 2**63) % 2**64 - 2**63 if shift == 63 else value, at
        shift += 7
    raise InvalidProtobuf("it is cut off or is not ONNX (bad number)")


class Message:
    """The fields in `data[span]` by number: integers for varints, slices of `data` for all the rest."""

    __slots__ = ("data", "fields", "size")

    def __init__(self, data: Any, span: slice) -> None:
        self.size: int = span.stop - span.start
        # One read serves a small message and all within it. A block build could cut an `if` here.
        is_read_whole = type(data) is FileBytes and self.size < SMALL
        data, span = (data[span], slice(0, self.size)) if is_read_whole else (data, span)
        self.data = data
        self.fields: dict[int, list[Any]] = {}
        fields, at, end = self.fields, span.start, span.stop
        groups: list[Any] = []  # those that are being skipped: each one's last key, and the fields around it
        while at < end:
            # Nearly every key and length is one byte, and this loop is most of a model's load time.
            key = data[at]
            if key < 0x80:
                at += 1
            else:
                key, at = _varint(data, at, end)
            wire = key & 7
            value: Any
            if wire & ~_DELIMITED:  # a fixed width, a group, or not a wire type
                if wire == _GROUP and len(groups) < _MAX_GROUP_DEPTH:
                    groups.append((key + 1, fields))
                    fields = {}
                    continue
                if groups and key == groups[-1][0]:
                    fields = groups.pop()[1]
                    continue
                value = 4 if wire == _FIXED32 else 8 if wire == _FIXED64 else -1
            elif at < end and (value := data[at]) < 0x80:
                at += 1
            else:
                value, at = _varint(data, at, end)
            if key < 8 or (wire and not 0 <= value <= end - at):
                raise InvalidProtobuf("it is cut off or is not ONNX (bad field)")
            if wire:  # all but varints are spans
                value = slice(at, at := at + value)
            fields.setdefault(key >> 3, []).append(value)
        if groups:
            raise InvalidProtobuf("it is cut off or is not ONNX (bad field)")

    def spans(self, number: int) -> list[slice]:
        spans = self.fields.get(number, [])
        for span in spans:
            if type(span) is not slice:
                raise InvalidProtobuf(f"it is not ONNX (field {number} holds a number in place of bytes)")
        return spans

    def integers(self, number: int) -> list[int]:
        """A repeated integer field, packed or not."""
        values: list[int] = []
        for item in self.fields.get(number, ()):
            if type(item) is int:
                values.append(item)
                continue
            packed, at = self.data[item], 0
            if len(packed) > SMALL and (lists := long_lists()) and (whole := lists.integers(packed)):
                values += whole
                continue
            while at < len(packed):
                value, at = _varint(packed, at, len(packed))
                values.append(value)
        return values

    def integer(self, number: int) -> int:
        value = self.fields.get(number, (0,))[-1]
        if type(value) is not int:
            raise InvalidProtobuf(f"it is not ONNX (field {number} holds bytes in place of a number)")
        return value

    def joined(self, number: int) -> bytes:
        """A repeated fixed-width field, packed or not, as one buffer."""
        return b"".join([self.data[span] for span in self.spans(number)])

    def texts(self, number: int) -> list[str]:
        return [self.data[span].decode(errors="surrogateescape") for span in self.spans(number)]

    def text(self, number: int) -> str:
        if number not in self.fields:
            return ""
        text: str = self.data[self.spans(number)[-1]].decode(errors="surrogateescape")
        return text

    def messages(self, number: int) -> list[Message]:
        return [Message(self.data, span) for span in self.spans(number)]

    def message(self, number: int) -> Message:
        """An absent message reads as an empty one, and one that occurs twice as both merged."""
        if len(spans := self.spans(number)) == 1:
            return Message(self.data, spans[0])
        data = self.joined(number)
        return Message(data, slice(0, len(data)))


def long_lists() -> type[LongLists] | None:
    """It changes only speed, so a build may do without it."""
    itt.see(registry.FORMAT_LONG_LISTS)
    found: type[LongLists] | None = components.find(registry.FORMAT_LONG_LISTS)
    return found


def encode(message: Fields) -> list[Any]:
    """The message as buffers to write one after another, so that weights are not copied."""
    chunks = []
    for number, field in message.items():
        for item in field if isinstance(field, list | tuple) else [field]:
            if isinstance(item, int):
                chunks.append(_varints(number << 3, item))
            elif isinstance(item, float):
                chunks.append(_varints(number << 3 | _FIXED32) + struct.pack("<f", item))
            elif item is not None:
                data = item.encode(errors="surrogateescape") if isinstance(item, str) else item
                parts = encode(data) if isinstance(data, dict) else [data]
                chunks += [_varints(number << 3 | _DELIMITED, sum(map(len, parts))), *parts]
    return chunks


def _varints(*values: int) -> bytes:
    data = []
    for value in values:
        value %= 2**64
        while value > 0x7F:
            data.append(value & 0x7F | 0x80)
            value >>= 7
        data.append(value)
    return bytes(data)
