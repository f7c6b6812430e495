"""IOBinding: feeds that stay from run to run, and results that go into the caller's memory."""

from __future__ import annotations

from functools import partial

from ..components import Extra
from ..errors import Fail, InvalidArgument
from ..markers import component
from .values import OrtValue, memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence
    from typing import Any

    from ..engine.options import RunOptions
    from .session import InferenceSession


class IOBinding:
    def __init__(self, session: InferenceSession) -> None:
        self._session = session
        self._feed: dict[str, Any] = {}
        self._buffers: dict[str, Any] = {}  # by output: the caller's memory, or None
        self._results: dict[str, Any] = {}  # of the last run, by output; the next writes to those that fit

    def bind_cpu_input(self, name: str, arr_on_cpu: Any) -> None:
        _check_name(name, self._session._inputs)
        self._feed[name] = arr_on_cpu

    def bind_ortvalue_input(self, name: str, ortvalue: OrtValue) -> None:
        self.bind_cpu_input(name, ortvalue.numpy())

    def bind_input(
        self,
        name: str,
        device_type: str,
        device_id: int,
        element_type: Any,
        shape: Sequence[int],
        buffer_ptr: int,
    ) -> None:
        self.bind_cpu_input(name, memory(device_type).allocate(shape, element_type, buffer_ptr))

    def bind_ortvalue_output(self, name: str, ortvalue: OrtValue) -> None:
        self._buffers[name] = self._results[name] = ortvalue.numpy()

    def bind_output(
        self,
        name: str,
        device_type: str = "cpu",
        device_id: int = 0,
        element_type: Any = None,
        shape: Sequence[int] | None = None,
        buffer_ptr: int | None = None,
    ) -> None:
        if buffer_ptr is None:
            self._buffers[name] = self._results[name] = None
        elif element_type is None or shape is None:
            raise ValueError("buffer_ptr needs element_type and shape")
        else:
            _check_name(name, self._session._output_positions)
            buffer = memory(device_type).allocate(shape, element_type, buffer_ptr)
            self._buffers[name] = self._results[name] = buffer

    def get_outputs(self) -> list[OrtValue]:
        return [OrtValue(value) for value in self._results.values()]

    get_outputs_as_ortvaluevector = Extra()

    def copy_outputs_to_cpu(self) -> list[Any]:
        return [self._copy(value) for value in self._results.values()]

    def _copy(self, value: Any) -> Any:
        if isinstance(value, memoryview):  # in a build without numpy
            return self._session._arrays.give([value.toreadonly()])[0]
        return value if value is None else value.copy()

    def clear_binding_inputs(self) -> None:
        self._feed = {}

    def clear_binding_outputs(self) -> None:
        self._buffers, self._results = {}, {}

    def synchronize_inputs(self) -> None:
        """The CPU has nothing in flight."""

    synchronize_outputs = synchronize_inputs


def _check_name(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise RuntimeError(f"Invalid name: {name}; the model has {list(known)}")


@component("api/io_binding")
def run_bound(session: InferenceSession, binding: IOBinding, options: RunOptions | None) -> None:
    if binding._session is not session:
        raise ValueError("the IOBinding is of another session")
    buffers = binding._buffers
    if not buffers:
        raise RuntimeError("the IOBinding has no output")
    run = partial(session.run, list(buffers), binding._feed, options)
    try:
        results = session._in_place.run(run, binding._feed, binding._results) if session._in_place else run()
    except (Fail, InvalidArgument, ValueError) as error:
        raise RuntimeError(error) from error  # onnxruntime has one class here
    for (name, buffer), result in zip(buffers.items(), results):
        earlier = binding._results[name]
        if result is earlier:  # it was written in place
            continue
        if buffer is not None:
            if buffer.shape != result.shape:
                raise RuntimeError(f"output {name!r} has shape {result.shape}, not {buffer.shape}")
            memory().overwrite(buffer, result)
        elif not hasattr(earlier, "shape") or earlier.shape != getattr(result, "shape", None):
            binding._results[name] = result
        elif not isinstance(earlier, memoryview):  # neither way needs a component
            earlier[...] = result
        elif earlier.nbytes:
            earlier.cast("B")[:] = result.cast("B")
