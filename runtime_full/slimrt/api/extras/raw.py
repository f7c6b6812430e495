"""The objects of onnxruntime's extension module, which some libraries call to spare its wrappers' cost."""

from __future__ import annotations

from ..io_binding import IOBinding
from ..values import OrtValue, memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from ...engine.options import RunOptions
    from ..session import InferenceSession

# The extension's session has attributes where its wrapper has methods.
_GETTERS = {
    "get_profiling_start_time_ns": "get_profiling_start_time_ns",
    "input_epdevices": "get_input_epdevices",
    "input_meminfos": "get_input_memory_infos",
    "inputs_meta": "get_inputs",
    "model_meta": "get_modelmeta",
    "output_meminfos": "get_output_memory_infos",
    "outputs_meta": "get_outputs",
    "overridable_initializers": "get_overridable_initializers",
    "session_options": "get_session_options",
}


class OrtValueVector(list[OrtValue]):
    def push_back(self, value: OrtValue, /) -> None:
        self.append(value)

    def push_back_batch(
        self,
        tensors: Sequence[object],
        addresses: Sequence[int],
        element_types: Sequence[Any],
        shapes: Sequence[Sequence[int]],
        devices: Sequence[object],
        /,
    ) -> None:
        """The values are views of the memory at `addresses`, which the caller must keep alive."""
        for shape, element_type, address in zip(shapes, element_types, addresses, strict=True):
            self.append(OrtValue(memory().allocate(shape, element_type, address)))

    def element_type_at(self, index: int, /) -> int:
        return self[index].element_type()

    def dlpack_at(self, index: int, /) -> Any:
        return self[index].__dlpack__()

    def to_dlpacks(self, to_tensor: Callable[[Any], Any] | None) -> list[Any]:
        capsules = [value.__dlpack__() for value in self]
        return [*map(to_tensor, capsules)] if to_tensor else capsules

    def reserve(self, size: int, /) -> None:
        """A list grows as it needs to."""

    def shrink_to_fit(self) -> None:
        """And it shrinks."""


class RawSession:
    """What a session has as `_sess`."""

    def __init__(self, session: InferenceSession) -> None:
        self._session = session

    def __getattr__(self, name: str) -> Any:
        session = vars(self).get("_session")  # a copy has none at first
        return getattr(session, _GETTERS[name])() if name in _GETTERS else getattr(session, name)

    def run_with_ort_values(
        self, feed: Mapping[str, OrtValue], output_names: Sequence[str], run_options: RunOptions | None, /
    ) -> OrtValueVector:
        return OrtValueVector(self._session.run_with_ort_values(output_names, feed, run_options))


class SessionIOBinding(IOBinding):
    """Where its wrapper takes a device's type and number, this takes an OrtDevice."""

    def __init__(self, session: RawSession | InferenceSession, /) -> None:
        super().__init__(session._session if isinstance(session, RawSession) else session)

    def bind_input(self, name: str, /, *where: Any) -> None:
        """`where` is an array; or a device, an element type, a shape and an address."""
        if len(where) == 1:
            self.bind_cpu_input(name, *where)
        else:
            super().bind_input(name, "cpu", 0, *where[1:])

    def bind_output(self, name: str, /, *where: Any) -> None:
        """`where` is a device, and perhaps an element type, a shape and an address."""
        super().bind_output(name, "cpu", 0, *where[1:])
