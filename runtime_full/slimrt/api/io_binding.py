"""IOBinding: feeds that stay from run to run, and results that go into the caller's memory."""

from __future__ import annotations

from ..errors import Fail, InvalidArgument
from ..markers import component
from .values import OrtValue, memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..options import RunOptions
    from ..session import InferenceSession


class IOBinding:
    def __init__(self, session: InferenceSession) -> None:
        self._session = session
        self._feed: dict[str, Any] = {}
        self._buffers: dict[str, Any] = {}  # by output; None where each run allocates
        self._results: list[Any] = []

    def bind_cpu_input(self, name: str, arr_on_cpu: Any) -> None:
        self._feed[name] = arr_on_cpu

    def bind_ortvalue_input(self, name: str, ortvalue: OrtValue) -> None:
        self._feed[name] = ortvalue.numpy()

    def bind_input(
        self,
        name: str,
        device_type: str,
        device_id: int,
        element_type: Any,
        shape: Sequence[int],
        buffer_ptr: int,
    ) -> None:
        self._feed[name] = memory(device_type).allocate(shape, element_type, buffer_ptr)

    def bind_ortvalue_output(self, name: str, ortvalue: OrtValue) -> None:
        self._buffers[name] = ortvalue.numpy()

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
            self._buffers[name] = None
        elif element_type is None or shape is None:
            raise ValueError("buffer_ptr needs element_type and shape")
        else:
            self._buffers[name] = memory(device_type).allocate(shape, element_type, buffer_ptr)

    def get_outputs(self) -> list[OrtValue]:
        return [OrtValue(value) for value in self._results]

    def copy_outputs_to_cpu(self) -> list[Any]:
        return [self._copy(value) for value in self._results]

    def _copy(self, value: Any) -> Any:
        if isinstance(value, memoryview):  # in a build without numpy
            return self._session._arrays.give([value.toreadonly()])[0]
        return value if value is None else value.copy()

    def clear_binding_inputs(self) -> None:
        self._feed = {}

    def clear_binding_outputs(self) -> None:
        self._buffers, self._results = {}, []

    def synchronize_inputs(self) -> None:
        """The CPU has nothing in flight."""

    synchronize_outputs = synchronize_inputs


@component("api/io_binding")
def run_bound(session: InferenceSession, binding: IOBinding, options: RunOptions | None) -> None:
    if binding._session is not session:
        raise ValueError("the IOBinding is of another session")
    buffers = binding._buffers
    if not buffers:
        raise RuntimeError("the IOBinding has no output")
    try:
        results = session.run(list(buffers), binding._feed, options)
    except (Fail, InvalidArgument, ValueError) as error:
        raise RuntimeError(error) from error  # onnxruntime has one class here
    for index, (name, buffer) in enumerate(buffers.items()):
        if buffer is not None:
            if buffer.shape != results[index].shape:
                raise RuntimeError(f"output {name!r} has shape {results[index].shape}, not {buffer.shape}")
            memory().overwrite(buffer, results[index])
            results[index] = buffer
    binding._results = results
