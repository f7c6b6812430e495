"""Runs a model that the service holds."""

from __future__ import annotations

from ...errors import InvalidArgument
from .wire import MAX_TENSOR_BYTES, RUN, aligned, decode, encode, span_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ...arrays import NumpyArrays
    from ...graph import Graph
    from .connection import Connection
    from .wire import Span


class RemoteModel:
    """Most calls have the shapes of the one before, and then neither message is composed or checked again."""

    def __init__(self, number: int, graph: Graph, arrays: NumpyArrays) -> None:
        self._number = number
        self._graph = graph
        self._arrays = arrays
        self._shapes: list[tuple[int, ...]] | None = None
        self._reply: bytes | None = None
        self._outputs: list[Span] = []

    def run(self, connection: Connection, inputs: Sequence[Any]) -> list[Any]:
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
