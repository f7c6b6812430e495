"""One connection to a device service, and the calls that go over it. It serves one thread at a time."""

from __future__ import annotations

import os
import socket
from time import monotonic

from ...errors import InvalidArgument
from .memory import SEAL_SHRINK, TensorBuffer, seal, shared_file
from .wire import BAD_INPUT, DONE, FAILED, HELLO, RUN, aligned, receive, send, span_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, BinaryIO

    from ...arrays import NumpyArrays
    from ...graph import Graph


class Refused(Exception):
    """The device said no, in good form. After any other error, a connection is of no more use."""


class Connection:
    def __init__(self, timeout: float) -> None:
        self.process = os.getpid()
        # The service's number for each prepared graph, or its reason for refusing one.
        self.models: dict[Graph, int | str] = {}
        self._timeout = timeout
        self._calls = 0
        self._socket = socket.socket(socket.AF_UNIX)
        file = shared_file()
        self._buffer = TensorBuffer(file, seal(file, SEAL_SHRINK))

    def open(self, path: str) -> Any:
        """Connect, and return what the service says of itself."""
        self._socket.settimeout(self._timeout)
        self._socket.connect(path)
        try:
            device = self.call(HELLO, {}, self._buffer.file)
        except (Refused, InvalidArgument) as error:
            raise OSError(error) from None
        # It changes with whatever could change the device's answers.
        self.fingerprint = str(device["fingerprint"])
        self.has_cache = device["capabilities"]["model_cache"]
        return device

    def close(self) -> None:
        """The service then releases this client's models."""
        with self._socket, self._buffer.file:
            try:
                if self.process == os.getpid():  # a forked child may hold it open, or be the one to close it
                    self._socket.shutdown(socket.SHUT_RDWR)
            except OSError:
                pass

    def call(self, verb: int, request: Any, *files: BinaryIO, timeout: float = 0) -> Any:
        """The time limit is for the whole call, however slowly its answer drips in."""
        peer, timeout = self._socket, timeout or self._timeout
        deadline = monotonic() + timeout

        def read() -> bytes:
            if (left := deadline - monotonic()) <= 0:
                raise TimeoutError("timed out")
            peer.settimeout(left)
            return peer.recv(2**16)

        self._calls = (self._calls + 1) % 2**32
        peer.settimeout(timeout)
        send(peer, verb, self._calls, request, [file.fileno() for file in files])
        outcome, number, reply = receive(read)
        if number == self._calls:
            if outcome == DONE:
                return reply
            if outcome in (FAILED, BAD_INPUT):
                raise (Refused if outcome == FAILED else InvalidArgument)(f"{reply!s:.999}")
        raise ValueError(f"its answer to call {self._calls} is {[outcome, number, reply]!r:.200}")

    def run(self, model: int, graph: Graph, inputs: Sequence[Any], arrays: NumpyArrays) -> list[Any]:
        rows, end, outputs = [], 0, []
        for port, tensor in zip(graph.input_ports, inputs):
            start = aligned(end)
            end = start + tensor.nbytes
            self._buffer.write(start, end, tensor)
            rows.append((port.dtype, tensor.shape, start))
        reply = self.call(RUN, {"model": model, "inputs": rows})
        for port, row in zip(graph.output_ports, reply, strict=True):
            dtype, shape, start, end = span_of(port, *row)
            data = self._buffer.view(start, end) if start < end else None
            outputs.append(output := arrays.empty(dtype, shape))
            if data:
                memoryview(output).cast("B")[:] = data  # type: ignore[arg-type]
        return outputs
