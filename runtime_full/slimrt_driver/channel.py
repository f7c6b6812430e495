"""The service's end of a connection: requests with their descriptors in, answers out."""

import os
import socket
import stat
from array import array
from time import monotonic
from typing import BinaryIO

from slimrt.providers.driver import wire

MAX_DESCRIPTORS = 2
_ROOM_FOR_DESCRIPTORS = socket.CMSG_SPACE(MAX_DESCRIPTORS * array("i").itemsize)
_CLOSE_ON_EXEC = int(getattr(socket, "MSG_CMSG_CLOEXEC", 0))
_TRUNCATED = int(socket.MSG_CTRUNC)  # arithmetic on the enum itself takes a microsecond


class Channel:
    """A client may be silent for ever between calls, but has `patience` seconds for each message."""

    def __init__(self, peer: socket.socket, patience: float) -> None:
        self._peer = peer
        self._patience = patience
        self._deadline: float | None = monotonic() + patience  # the first is due from the start
        self._files: list[BinaryIO] = []
        self._number = 0

    def receive(self) -> tuple[int, bytes, list[BinaryIO]]:
        """A verb, its text, and files that `answer` closes unless they are taken out of the list.

        Raises ValueError for what is malformed, and EOFError or OSError once the client is gone.
        """
        self._number = 0
        verb, self._number, text = wire.receive(self._read)
        self._deadline = None
        return verb, text, self._files

    def answer(self, outcome: int, text: bytes) -> None:
        if self._files:
            self.close_files()
        wire.send(self._peer, outcome, self._number, text)

    def close_files(self) -> None:
        while self._files:
            self._files.pop().close()

    def _read(self) -> bytes:
        if self._deadline:
            self._peer.settimeout(max(self._deadline - monotonic(), 0))
        try:
            data, attached, flags, _ = self._peer.recvmsg(2**16, _ROOM_FOR_DESCRIPTORS, _CLOSE_ON_EXEC)
        except (TimeoutError, BlockingIOError):
            raise ValueError(f"a message took more than {self._patience} seconds to arrive") from None
        if self._deadline:
            self._peer.settimeout(None)  # waiting with a timeout takes a second system call
        else:
            self._deadline = monotonic() + self._patience
        if not data:
            raise EOFError
        if attached or flags & _TRUNCATED:
            numbers = b"".join(content for _, kind, content in attached if kind == socket.SCM_RIGHTS)
            self._adopt(array("i", numbers).tolist(), bool(flags & _TRUNCATED))
        return data

    def _adopt(self, descriptors: list[int], had_more: bool) -> None:
        """Anything but a regular file could block a read for ever, or act on it as a device does."""
        regular = [descriptor for descriptor in descriptors if stat.S_ISREG(os.fstat(descriptor).st_mode)]
        self._files += [open(descriptor, "r+b", buffering=0) for descriptor in regular]  # noqa: SIM115
        for descriptor in {*descriptors} - {*regular}:
            os.close(descriptor)
        if had_more or len(regular) < len(descriptors) or len(self._files) > MAX_DESCRIPTORS:
            raise ValueError(f"a message may carry at most {MAX_DESCRIPTORS} descriptors, of regular files")
