"""The form in which a compiled model leaves the service, and comes back.

A back end's cache is as good as code, and its loader trusts it. So the service signs what it exports,
with the graph that it was made from, and loads nothing else. Clients keep the files, but cannot forge one.
"""

import hmac
import struct
from collections.abc import Sequence

from slimrt.providers.driver.wire import aligned

_MAGIC = b"SLRTC\0\0\1"  # ends in the format's version
_HEADER = struct.Struct("<8s32s")  # the magic, and the signature of all that follows


def pack(buffers: Sequence[bytes | memoryview], key: bytes, subject: bytes) -> list[bytes | memoryview]:
    """A file's content, in pieces. `subject` says what the buffers were compiled from, and by whom."""
    views = [memoryview(buffer).cast("B") if memoryview(buffer).nbytes else b"" for buffer in buffers]
    pieces: list[bytes | memoryview] = [struct.pack(f"<{1 + len(views)}Q", len(views), *map(len, views))]
    end = _HEADER.size + len(pieces[0])
    for view in views:
        pieces += [bytes(aligned(end) - end), view]
        end = aligned(end) + len(view)
    return [_HEADER.pack(_MAGIC, _signature(key, subject, pieces)), *pieces]


def unpack(content: memoryview, key: bytes, subject: bytes) -> list[memoryview]:
    """Nothing in the file is parsed before its signature is found good."""
    expected = _HEADER.pack(_MAGIC, _signature(key, subject, [content[_HEADER.size :]]))
    if not hmac.compare_digest(bytes(content[: _HEADER.size]), expected):
        raise ValueError("the cache is damaged, or this service did not export it for this graph")
    (count,) = struct.unpack_from("<Q", content, _HEADER.size)
    buffers, end = [], _HEADER.size + 8 * (1 + count)
    for size in struct.unpack_from(f"<{count}Q", content, _HEADER.size + 8):
        start, end = aligned(end), aligned(end) + size
        buffers.append(content[start:end])
    return buffers


def _signature(key: bytes, subject: bytes, pieces: Sequence[bytes | memoryview]) -> bytes:
    signer = hmac.new(hmac.digest(key, subject, "sha256"), digestmod="sha256")
    for piece in pieces:
        signer.update(piece)
    return signer.digest()
