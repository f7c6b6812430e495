"""Messages between a client and a device service. docs/formats.md describes them.

Both sides use this module, and neither trusts the other: whatever is malformed raises ValueError.
"""

from __future__ import annotations

import json
import socket
from math import prod
from struct import Struct

from ...dtypes import bit_width
from ...graph import MAX_RANK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, BinaryIO, TypeAlias

    from ...graph import Port

    # A tensor's dtype and shape, and where it starts and ends in the shared buffer.
    Span: TypeAlias = tuple[str, list[int], int, int]

PROTOCOL_VERSION = 1
HELLO, SUPPORTED, PREPARE, LOAD_CACHE, EXPORT_CACHE, RUN, RELEASE = range(1, 8)
DONE, FAILED, BAD_INPUT, DISMISSED = range(128, 132)

MAX_MESSAGE_BYTES = 2**24
MAX_TENSOR_BYTES = 2**32  # of one run's inputs and outputs together
SMALL_WEIGHT_BYTES = 1024  # larger weights are sent only to be compiled

_MAGIC = b"SLRT"
_HEADER = Struct("<4sHHII")  # the magic, the version, a verb or an outcome, the call's number, the length
_HEADER_BYTES = 16
_NO_SIGPIPE = int(getattr(socket, "MSG_NOSIGNAL", 0))  # a program may have given SIGPIPE its default back


def encode(body: Any) -> bytes:
    return json.dumps(body).encode()


def decode(text: bytes) -> Any:
    try:
        return json.loads(text.decode())
    except RecursionError:
        raise ValueError("a message is nested too deeply") from None


def send(peer: socket.socket, kind: int, number: int, text: bytes, files: Sequence[BinaryIO] = ()) -> None:
    message = _HEADER.pack(_MAGIC, PROTOCOL_VERSION, kind, number, len(text)) + text
    if files:
        descriptors = Struct(f"{len(files)}i").pack(*[file.fileno() for file in files])
        rights = socket.SOL_SOCKET, socket.SCM_RIGHTS, descriptors
        message = message[peer.sendmsg([message], [rights], _NO_SIGPIPE) :]
    if message:
        peer.sendall(message, _NO_SIGPIPE)


def receive(read: Callable[[], bytes]) -> tuple[int, int, bytes]:
    """The kind, number and text of one message. The sides take turns, so nothing may follow it.

    `read` gives the bytes that have come, at least one, or raises.
    """
    data = read()
    while len(data) < _HEADER_BYTES and _MAGIC.startswith(data[:4]):
        data += read()
    magic, version, kind, number, length = _HEADER.unpack_from(data.ljust(_HEADER_BYTES))
    if magic != _MAGIC:
        raise ValueError("the peer does not speak slimrt's driver protocol")
    if version != PROTOCOL_VERSION:
        raise ValueError(f"the peer speaks version {version} of the protocol, not {PROTOCOL_VERSION}")
    if length > MAX_MESSAGE_BYTES:
        raise ValueError(f"a message of {length} bytes is beyond the limit of {MAX_MESSAGE_BYTES}")
    text = data[_HEADER_BYTES:]
    if len(text) != length:
        longer = bytearray(text)
        while len(longer) < length:
            longer += read()
        if len(text := bytes(longer)) > length:
            raise ValueError("more follows a message")
    return kind, number, text


def aligned(offset: int) -> int:
    """Tensors and weights start at cache lines."""
    return offset + -offset % 64


def span_of(port: Port, dtype: Any, shape: Any, start: Any) -> Span:
    """Where a tensor lies, if it fits its port and the limits."""
    if (
        dtype == port.dtype
        and type(shape) is list
        and len(shape) <= MAX_RANK
        and all(type(number) is int and number >= 0 for number in (start, *shape))
        and port.admits(shape)
        and (end := start + prod(shape) * bit_width(dtype) // 8) <= MAX_TENSOR_BYTES
    ):
        return dtype, shape, start, end
    raise ValueError(
        f"{[dtype, shape, start]!r:.99} is not a {port.type} of shape {port.shape}, or too large"
    )
