"""A prepared model as the service runs it: from places in a client's buffer to places in it."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from slimrt.arrays import Tensor, to_array
from slimrt.graph import Graph, Port
from slimrt.providers.driver.memory import TensorBuffer
from slimrt.providers.driver.wire import MAX_TENSOR_BYTES, aligned, encode, span_of
from slimrt.providers.group import port_of

from .backend import PreparedModel
from .errors import BadInput, describe
from .graphs import CARRIED_DTYPES

_NAMES = {np.dtype(name): name for name in CARRIED_DTYPES}  # `dtype.name` takes microseconds
Row = tuple[str, tuple[int, ...], int]  # a tensor's dtype, shape and start


class ServedModel:
    """`compiled` is `graph` as the back end saw it. Only one with a `subject` can export a cache."""

    def __init__(self, prepared: PreparedModel, graph: Graph, compiled: Graph, subject: bytes | None) -> None:
        self.prepared = prepared
        self.subject = subject
        self.input_ports, self.output_ports = compiled.input_ports, [*map(port_of, graph.outputs)]
        self.computed = len(compiled.outputs)
        # A fusion may leave an output that is an input, a weight or another output.
        weights = {value: to_array(value.constant) for value in graph.outputs if value.constant}
        positions = {value: index for index, value in enumerate([*compiled.outputs, *graph.inputs, *weights])}
        self.weights, self.sources = [*weights.values()], [positions[value] for value in graph.outputs]
        self.is_direct = graph.outputs == compiled.outputs


class Slot:
    """Room for one output. `port` is the last that it was found to fit."""

    __slots__ = ("array", "end", "port", "row")

    def __init__(self, buffer: TensorBuffer, dtype: str, shape: Sequence[int], start: int) -> None:
        if dtype not in CARRIED_DTYPES:
            raise TypeError(f"tensors of {dtype!r} do not travel to a client")
        self.end = start + int(prod(shape)) * np.dtype(dtype).itemsize
        if self.end > MAX_TENSOR_BYTES:
            raise MemoryError(f"a run's tensors are beyond the limit of {MAX_TENSOR_BYTES} bytes")
        buffer.reserve(self.end)
        memory = buffer.view(start, self.end) if buffer.is_mapped and start < self.end else None
        self.array: Tensor = np.ndarray(shape, dtype, memory)
        self.row: Row = dtype, self.array.shape, start
        self.port: Port | None = None


class Call:
    """A model with its inputs' places, which can run again and again. Outputs follow them in the buffer."""

    def __init__(self, model: ServedModel, buffer: TensorBuffer, rows: Any) -> None:
        inputs, self._end = [], 0
        for port, row in zip(model.input_ports, rows, strict=True):
            expected = aligned(self._end)
            dtype, shape, start, self._end = span_of(port, *row)
            if start != expected:
                raise ValueError("each input must start at the first multiple of 64 after the one before")
            inputs.append(np.ndarray(shape, dtype, buffer.view(start, self._end).toreadonly()))
        self._model, self._buffer, self._inputs = model, buffer, tuple(inputs)
        self._slots: list[Slot] = []
        self._taken = 0
        self._rows: list[Row] | None = None
        self._reply = b""

    def run(self) -> bytes:
        """The text of the answer."""
        model, self._taken = self._model, 0
        try:
            outputs = model.prepared.run(self._inputs, self._allocate)
        except ValueError as error:
            raise BadInput(describe(error)) from error
        if len(outputs) != model.computed:
            raise ValueError(f"the back end gave {len(outputs)} outputs, not {model.computed}")
        if not model.is_direct:
            tensors = [*outputs, *self._inputs, *model.weights]
            outputs = [tensors[index] for index in model.sources]
        if (rows := [*map(self._place, outputs, model.output_ports)]) != self._rows:
            self._rows, self._reply = rows, encode(rows)
        return self._reply

    def _allocate(self, dtype: str, shape: Sequence[int]) -> Tensor:
        return self._take(dtype, tuple(shape)).array

    def _place(self, tensor: Tensor, port: Port) -> Row:
        for slot in self._slots[: self._taken]:
            if slot.array is tensor:
                break
        else:
            slot = self._take(_NAMES.get(tensor.dtype) or str(tensor.dtype), tensor.shape)
            slot.array[...] = tensor
        if slot.port is not port:
            dtype, shape, _ = slot.row
            if dtype != port.dtype or not port.admits(shape):
                raise ValueError(f"the back end gave {dtype} {shape} for {port.dtype} {port.shape}")
            slot.port = port
        if not self._buffer.is_mapped:
            self._buffer.write(slot.row[2], slot.end, slot.array)
        return slot.row

    def _take(self, dtype: str, shape: tuple[int, ...]) -> Slot:
        slots, index = self._slots, self._taken
        if index == len(slots) or slots[index].row[:2] != (dtype, shape):
            start = aligned(slots[index - 1].end if index else self._end)
            slots[index:] = [Slot(self._buffer, dtype, shape, start)]
        self._taken += 1
        return slots[index]
