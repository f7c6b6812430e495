"""A model that the service holds."""

from __future__ import annotations

from ...errors import InvalidArgument
from .connection import Refused
from .wire import MAX_TENSOR_BYTES, RELEASE, RUN, aligned, decode, encode, span_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ...arrays import NumpyArrays
    from ...graph import Graph
    from .connection import Connection
    from .uploader import Uploader
    from .wire import Span


class RemoteModel:
    """A group, which is prepared once for each connection, and so outlives any of them."""

    def __init__(self, graph: Graph, uploader: Uploader, arrays: NumpyArrays) -> None:
        self._graph = graph
        self._uploader = uploader
        self._arrays = arrays
        self._connection: Connection | None = None
        self._number: int | str = ""  # the service's for it, or else its reason for refusing
        self._shapes: list[tuple[int, ...]] | None = None
        self._reply: bytes | None = None
        self._outputs: list[Span] = []

    def __del__(self) -> None:
        if self._connection and isinstance(self._number, int):
            self._connection.abandoned.append(self._number)

    def prepare(self, connection: Connection) -> None:
        if connection is not self._connection:
            while connection.abandoned:
                connection.call(RELEASE, {"model": connection.abandoned.pop()})
            try:
                self._number = self._uploader.prepare(connection, self._graph)
            except Refused as error:
                self._number = str(error)
            self._connection, self._shapes = connection, None
        if type(self._number) is str:
            raise Refused(self._number)

    def run(self, connection: Connection, inputs: Sequence[Any]) -> list[Any]:
        """Most calls have the shapes of the one before, and then no message is composed or checked again."""
        self.prepare(connection)
        buffer, outputs = connection.buffer, []
        if (shapes := [tensor.shape for tensor in inputs]) != self._shapes:
            self._lay_out(inputs)
            self._shapes = shapes
        for (start, end), tensor in zip(self._inputs, inputs):
            buffer.write(start, end, tensor)
        if (reply := connection.exchange(RUN, self._request)) != self._reply:
            rows = zip(self._graph.output_ports, decode(reply), strict=True)
            self._outputs, self._reply = [span_of(port, *row) for port, row in rows], reply
        for dtype, shape, start, end in self._outputs:
            data = buffer.view(start, end)  # first, since it checks the bounds
            outputs.append(output := self._arrays.empty(dtype, shape))
            if data:
                memoryview(output).cast("B")[:] = data  # type: ignore[arg-type]
        return outputs

    def _lay_out(self, inputs: Sequence[Any]) -> None:
        rows, places, end = [], [], 0
        for port, tensor in zip(self._graph.input_ports, inputs):
            start = aligned(end)
            end = start + tensor.nbytes
            rows.append((port.dtype, tensor.shape, start))
            places.append((start, end))
        if end > MAX_TENSOR_BYTES:
            raise InvalidArgument(f"the inputs are beyond a driver's limit of {MAX_TENSOR_BYTES} bytes")
        self._inputs, self._request = places, encode({"model": self._number, "inputs": rows})
