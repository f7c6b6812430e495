"""A prepared model as the service runs it: from places in a client's buffer to places in it."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from slimrt.arrays import Tensor, to_array
from slimrt.graph import Graph, Port
from slimrt.providers.driver.memory import TensorBuffer
from slimrt.providers.driver.wire import MAX_TENSOR_BYTES, aligned, span_of

from .backend import PreparedModel
from .errors import BadInput, describe
from .graphs import CARRIED_DTYPES

_NAMES = {np.dtype(name): name for name in CARRIED_DTYPES}  # `dtype.name` takes microseconds


class ServedModel:
    """`compiled` is `graph` as the back end saw it. Only one with a `subject` can export a cache."""

    def __init__(self, prepared: PreparedModel, graph: Graph, compiled: Graph, subject: bytes | None) -> None:
        self.prepared = prepared
        self.subject = subject
        self._input_ports, self._output_ports = compiled.input_ports, compiled.output_ports
        self._dtypes = [np.dtype(port.dtype) for port in compiled.output_ports]
        # A fusion may leave an output that is an input, a weight or another output.
        weights = [it for it in graph.outputs if it.constant]
        self._weights = [to_array(it.constant) for it in weights if it.constant]
        positions = {value: index for index, value in enumerate([*compiled.outputs, *graph.inputs, *weights])}
        self._sources = [positions[value] for value in graph.outputs]
        # Most calls have the shapes of the one before, and so the same views.
        self._last_rows: Any = None
        self._inputs: list[Tensor] = []
        self._end = 0

    def run(self, buffer: TensorBuffer, rows: Any) -> list[Any]:
        """Both `rows` and the result have `[dtype, shape, start]` for each tensor."""
        if rows is None or rows != self._last_rows or not buffer.is_mapped:
            self._take(buffer, rows)
        space = Space(buffer, self._end)
        try:
            outputs = self.prepared.run(tuple(self._inputs), space.allocate)
        except ValueError as error:
            raise BadInput(describe(error)) from error
        if len(outputs) != len(self._output_ports):
            raise ValueError(f"the back end gave {len(outputs)} outputs, not {len(self._output_ports)}")
        tensors = [*map(_checked, outputs, self._output_ports, self._dtypes), *self._inputs, *self._weights]
        return [space.place(tensors[index]) for index in self._sources]

    def _take(self, buffer: TensorBuffer, rows: Any) -> None:
        inputs, last_end = [], 0
        for port, row in zip(self._input_ports, rows, strict=True):
            dtype, shape, start, end = span_of(port, *row)
            if start != aligned(last_end):
                raise ValueError("each input must start at the first multiple of 64 after the one before")
            inputs.append(
                np.ndarray(shape, dtype, buffer.view(start, end).toreadonly() if start < end else b"")
            )
            last_end = end
        self._last_rows, self._inputs, self._end = rows, inputs, last_end


def _checked(output: Any, port: Port, dtype: np.dtype[Any]) -> Tensor:
    tensor: Tensor = np.asarray(output)
    if tensor.dtype != dtype or not port.admits(tensor.shape):
        raise ValueError(
            f"the back end gave {tensor.dtype} of shape {tensor.shape} for {port.dtype} of shape {port.shape}"
        )
    return tensor


class Space:
    """The part of a buffer that lies after one call's inputs."""

    __slots__ = ("_allocated", "_buffer", "_end")

    def __init__(self, buffer: TensorBuffer, end: int) -> None:
        self._buffer = buffer
        self._end = end
        self._allocated: dict[int, tuple[Tensor, int]] = {}  # holds each array, so that its id stays its own

    def allocate(self, dtype: str | np.dtype[Any], shape: Sequence[int]) -> Tensor:
        size = prod(shape) * np.dtype(dtype).itemsize
        if not (size and self._buffer.is_mapped):
            return np.empty(shape, dtype)
        start = self._claim(size)
        self._buffer.reserve(self._end)
        array: Tensor = np.ndarray(shape, dtype, self._buffer.view(start, self._end))
        self._allocated[id(array)] = array, start
        return array

    def place(self, tensor: Tensor) -> tuple[str, tuple[int, ...], int]:
        if id(tensor) in self._allocated:
            start = self._allocated[id(tensor)][1]
        else:
            start = self._claim(tensor.nbytes)
            self._buffer.write(start, self._end, tensor)
        return _NAMES[tensor.dtype], tensor.shape, start

    def _claim(self, size: int) -> int:
        start = aligned(self._end)
        if start + size > MAX_TENSOR_BYTES:
            raise MemoryError(f"a run's tensors are beyond the limit of {MAX_TENSOR_BYTES} bytes")
        self._end = start + size
        return start
