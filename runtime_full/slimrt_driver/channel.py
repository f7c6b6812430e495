"""The service's end of a connection: requests with their descriptors in, answers out."""

import os
import socket
import stat
from array import array
from time import monotonic
from typing import Any, BinaryIO, NamedTuple

from slimrt.providers.driver import wire

MAX_DESCRIPTORS = 2
_ROOM_FOR_DESCRIPTORS = socket.CMSG_SPACE(MAX_DESCRIPTORS * array("i").itemsize)
_CLOSE_ON_EXEC = int(getattr(socket, "MSG_CMSG_CLOEXEC", 0))
_TRUNCATED = int(socket.MSG_CTRUNC)  # arithmetic on the enum itself takes a microsecond


class Request(NamedTuple):
    verb: int
    body: Any
    # Closed after the answer, but for any that is taken out of the list.
    files: list[BinaryIO]


class Channel:
    """A client may be silent for ever between calls, but has `patience` seconds for each message."""

    def __init__(self, peer: socket.socket, patience: float) -> None:
        self._peer = peer
        self._patience = patience
        self._deadline: float | None = (
            monotonic() + patience
        )  # the first is due from the moment of connecting
        self._files: list[BinaryIO] = []
        self._number = 0

    def receive(self) -> Request:
        """Raises ValueError for what is malformed, and EOFError or OSError once the client is gone."""
        self.close_files()
        self._number = 0
        verb, self._number, body = wire.receive(self._read)
        self._deadline = None
        return Request(verb, body, self._files)

    def answer(self, outcome: int, body: Any) -> None:
        self._peer.settimeout(self._patience)
        wire.send(self._peer, outcome, self._number, body)

    def close_files(self) -> None:
        while self._files:
            self._files.pop().close()

    def _read(self) -> bytes:
        left = None if self._deadline is None else self._deadline - monotonic()
        if left is not None and left <= 0:
            raise TimeoutError("timed out")
        self._peer.settimeout(left)
        data, attached, flags, _ = self._peer.recvmsg(2**16, _ROOM_FOR_DESCRIPTORS, _CLOSE_ON_EXEC)
        if left is None:
            self._deadline = monotonic() + self._patience
        if attached or flags & _TRUNCATED:
            numbers = b"".join(content for _, kind, content in attached if kind == socket.SCM_RIGHTS)
            self._adopt(array("i", numbers).tolist(), bool(flags & _TRUNCATED))
        return data

    def _adopt(self, descriptors: list[int], had_more: bool) -> None:
        """Anything but a regular file could block a read for ever, or act on it as a device does."""
        regular = [it for it in descriptors if stat.S_ISREG(os.fstat(it).st_mode)]
        self._files += [open(it, "r+b", buffering=0) for it in regular]  # noqa: SIM115
        for descriptor in {*descriptors} - {*regular}:
            os.close(descriptor)
        if had_more or len(regular) < len(descriptors) or len(self._files) > MAX_DESCRIPTORS:
            raise ValueError(f"a message may carry at most {MAX_DESCRIPTORS} descriptors, of regular files")
