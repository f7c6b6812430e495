"""Reads and writes the protobuf wire format, with no schema and without copying what is not asked for."""

from __future__ import annotations

import struct

from ..errors import InvalidProtobuf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    # A message to write, by field number. A list or a tuple is a repeated field, and None an absent one.
    Fields: TypeAlias = dict[int, Any]

_FIXED64, _DELIMITED, _FIXED32 = 1, 2, 5  # wire types; a varint is 0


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
    raise InvalidProtobuf(f"it is cut off or is not ONNX (bad number at byte {at})")


class Message:
    """The fields in `data[span]` by number: integers for varints, slices of `data` for all the rest."""

    __slots__ = ("data", "fields", "size")

    def __init__(self, data: Any, span: slice) -> None:
        self.data = data
        self.size: int = span.stop - span.start
        self.fields: dict[int, list[Any]] = {}
        fields, at, end = self.fields, span.start, span.stop
        while at < end:
            # Nearly every key and length is one byte, and this loop is most of a model's load time.
            key = data[at]
            if key < 0x80:
                at += 1
            else:
                key, at = _varint(data, at, end)
            wire = key & 7
            value: Any
            if wire & ~_DELIMITED:  # a fixed width, or not a wire type
                value = 4 if wire == _FIXED32 else 8 if wire == _FIXED64 else -1
            elif at < end and (value := data[at]) < 0x80:
                at += 1
            else:
                value, at = _varint(data, at, end)
            if key < 8 or (wire and not 0 <= value <= end - at):
                raise InvalidProtobuf(f"it is cut off or is not ONNX (bad field at byte {at})")
            if wire:  # all but varints are spans
                value = slice(at, at := at + value)
            fields.setdefault(key >> 3, []).append(value)

    def spans(self, number: int) -> list[slice]:
        spans = self.fields.get(number, [])
        for span in spans:
            if type(span) is not slice:
                raise InvalidProtobuf(f"it is not ONNX (field {number} holds a number in place of bytes)")
        return spans

    def integers(self, number: int) -> list[int]:
        """A repeated integer field, packed or not."""
        values = []
        for item in self.fields.get(number, ()):
            if type(item) is int:
                values.append(item)
                continue
            at = item.start
            while at < item.stop:
                value, at = _varint(self.data, at, item.stop)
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
        """An absent message reads as an empty one."""
        return Message(self.data, self.spans(number)[-1] if number in self.fields else slice(0, 0))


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
