"""One connection to a device service, and the calls that go over it. It serves one thread at a time."""

from __future__ import annotations

import os
import socket
from time import monotonic

from ...errors import InvalidArgument
from .memory import SEAL_SHRINK, TensorBuffer, seal, shared_file
from .wire import BAD_INPUT, DONE, FAILED, HELLO, MAX_MESSAGE_BYTES, decode, encode, receive, send

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, BinaryIO


_SLACK_SECONDS = 0.01  # saves a system call for each quick answer


class Refused(Exception):
    """The device said no, in good form. After any other error, a connection is of no more use."""


class Connection:
    def __init__(self, timeout: float) -> None:
        self.process = os.getpid()
        self.abandoned: list[int] = []  # models to release; a finalizer must not make a call itself
        self._timeout = timeout
        self._calls = 0
        if not hasattr(socket, "AF_UNIX"):
            raise OSError("drivers need Unix sockets, which this Python lacks")
        self._socket = socket.socket(socket.AF_UNIX)
        file = shared_file()
        self.buffer = TensorBuffer(file, seal(file, SEAL_SHRINK))

    def open(self, path: str) -> Any:
        """Connect, and return what the service says of itself."""
        self._socket.settimeout(self._timeout)
        self._socket.connect(path)
        try:
            device = self.call(HELLO, {}, self.buffer.file)
        except (Refused, InvalidArgument) as error:
            raise OSError(error) from None
        # It changes with whatever could change the device's answers.
        self.fingerprint = str(device["fingerprint"])
        self.has_cache = device["capabilities"]["model_cache"]
        return device

    def close(self) -> None:
        """The service then releases this client's models."""
        self.buffer.close()
        with self._socket:
            try:
                if self.process == os.getpid():  # a forked child may hold it open, or be the one to close it
                    self._socket.shutdown(socket.SHUT_RDWR)
            except OSError:
                pass

    def call(self, verb: int, request: Any, *files: BinaryIO, timeout: float = 0) -> Any:
        if len(text := encode(request)) > MAX_MESSAGE_BYTES:
            raise Refused(f"the graph takes more than the limit of {MAX_MESSAGE_BYTES} bytes to describe")
        return decode(self.exchange(verb, text, files, timeout))

    def exchange(
        self, verb: int, request: bytes, files: Sequence[BinaryIO] = (), timeout: float = 0
    ) -> bytes:
        """The time limit is for the whole call, however slowly its answer drips in."""
        timeout = timeout or self._timeout
        self._deadline = monotonic() + timeout
        if self._socket.gettimeout() != timeout:
            self._socket.settimeout(timeout)
        self._calls = (self._calls + 1) % 2**32
        try:
            send(self._socket, verb, self._calls, request, files)
        except BrokenPipeError:
            pass  # the service may have said why
        outcome, number, reply = receive(self._read)
        if number == self._calls:
            if outcome == DONE:
                return reply
            if outcome in (FAILED, BAD_INPUT):
                raise (Refused if outcome == FAILED else InvalidArgument)(f"{decode(reply)!s:.999}")
        raise ValueError(f"its answer to call {self._calls} is {[outcome, number, reply[:200]]}")

    def _read(self) -> bytes:
        left = self._deadline - monotonic()
        if left <= 0:
            raise TimeoutError("timed out")
        if left < (self._socket.gettimeout() or 0) - _SLACK_SECONDS:
            self._socket.settimeout(left)
        if data := self._socket.recv(2**16):
            return data
        raise EOFError("the connection was closed")
