"""The members that the API's classes declare as `Extra`. Each is taken from the subclass here."""

from __future__ import annotations

import os

from ...engine.options import OrtMemType, SessionOptions
from ...errors import Fail, add_status
from ...providers.protocol import Fallback
from ...providers.selection import choose_providers
from ..allocators import OrtMemoryInfo
from ..io_binding import IOBinding
from ..session import InferenceSession
from ..values import OrtDevice, OrtValue
from .devices import OrtEpAssignedSubgraph, OrtEpDevice, cpu_memory
from .raw import OrtValueVector, RawSession

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ...engine.options import RunOptions


class SessionMembers(InferenceSession):
    @property
    def _sess(self) -> RawSession:
        return RawSession(self)

    def create_ortvalue_from_shape_and_type(
        self,
        shape: Sequence[int],
        element_type: Any,
        device_type: str,
        device_id: int = 0,
        vendor_id: int = -1,
    ) -> OrtValue:
        return OrtValue.ortvalue_from_shape_and_type(shape, element_type, device_type)

    def get_input_epdevices(self) -> list[OrtEpDevice]:
        return [OrtEpDevice() for _ in self._inputs_meta]

    def get_input_memory_infos(self) -> list[OrtMemoryInfo]:
        return [cpu_memory() for _ in self._inputs_meta]

    def get_output_memory_infos(self) -> list[OrtMemoryInfo]:
        return [cpu_memory() for _ in self._outputs_meta]

    def get_provider_graph_assignment_info(self) -> list[OrtEpAssignedSubgraph]:
        if (assignment := self._sess_options._extras.get("assignment")) is None:
            key = "session.record_ep_graph_assignment_info"
            raise add_status(Fail(f'Session configuration entry {key!r} must be set to "1"'))
        return [OrtEpAssignedSubgraph(*share) for share in assignment]

    def get_tuning_results(self) -> list[Any]:
        """Those of onnxruntime's TunableOp, which no CPU has. slimrt's own are in its dispatch table."""
        return []

    def run_with_ortvaluevector(
        self,
        run_options: RunOptions | None,
        feed_names: Sequence[str],
        feeds: OrtValueVector,
        fetch_names: Sequence[str],
        fetches: OrtValueVector,
        fetch_devices: Sequence[OrtDevice],
    ) -> None:
        """Where `fetches` has values already, the results go into their memory."""
        results = self.run_with_ort_values(
            fetch_names, dict(zip(feed_names, feeds, strict=True)), run_options
        )
        if not fetches:
            fetches.extend(results)
        else:
            for fetch, result in zip(fetches, results, strict=True):
                fetch.update_inplace(result.numpy())


class OptionsMembers(SessionOptions):
    """session/config.py acts on these. Each makes a new container, since copies share the old one."""

    def add_external_initializers_from_files_in_memory(
        self, names: Sequence[str], buffers: Sequence[Any], lengths: Sequence[int], /
    ) -> None:
        if not len(names) == len(buffers) == len(lengths):
            raise RuntimeError("each name must have one buffer and one length")
        files = dict(self._extras.get("files", {}))
        for name, buffer, length in zip(map(os.path.normpath, names), buffers, lengths):
            content = buffer if isinstance(buffer, bytes) else memoryview(buffer).tobytes()
            if not 0 <= length <= len(content):
                raise RuntimeError(f"the buffer for {name!r} has {len(content)} bytes, not {length}")
            if name in files:
                raise RuntimeError(f"the file {name!r} is already added")
            files[name] = content[:length]
        self._extras["files"] = files

    def add_provider(self, name: str, options: dict[str, str], /) -> None:
        choose_providers([(name, options)], None, Fallback(), True)  # which refuses an unknown one
        self._extras["providers"] = [*self._extras.get("providers", ()), (name, options)]

    def add_provider_for_devices(self, devices: Sequence[OrtEpDevice], options: dict[str, str], /) -> None:
        self.add_provider(devices[0].ep_name, options)

    def has_providers(self) -> bool:
        return "providers" in self._extras

    def set_provider_selection_policy(self, policy: int, /) -> None:
        """Each policy finds only the CPU."""
        self._extras.setdefault("providers", [])

    def set_load_cancellation_flag(self, value: bool, /) -> None:
        """It stops loads that start later, and none that is under way."""
        self._extras["canceled"] = value


class BindingMembers(IOBinding):
    def get_outputs_as_ortvaluevector(self) -> OrtValueVector:
        return OrtValueVector(self.get_outputs())


class ValueMembers(OrtValue):
    """One class is both onnxruntime's wrapper and what that wraps."""

    @property
    def _ortvalue(self) -> OrtValue:
        return self

    def _get_c_value(self) -> OrtValue:
        return self


class DeviceMembers(OrtDevice):
    @staticmethod
    def cpu() -> int:
        return 0

    default_memory = cpu

    def _get_c_device(self) -> OrtDevice:
        return self


class MemoryInfoMembers(OrtMemoryInfo):
    @staticmethod
    def create_v2(
        name: str,
        device_type: int,
        vendor_id: int,
        device_id: int,
        device_mem_type: int,
        alignment: int,
        allocator_type: int,
        /,
    ) -> OrtMemoryInfo:
        info = OrtMemoryInfo(name, allocator_type, device_id, OrtMemType.DEFAULT)
        info.device_mem_type, info.device_vendor_id = device_mem_type, vendor_id
        return info


MEMBERS: dict[type, type] = {
    InferenceSession: SessionMembers,
    IOBinding: BindingMembers,
    OrtDevice: DeviceMembers,
    OrtMemoryInfo: MemoryInfoMembers,
    OrtValue: ValueMembers,
    SessionOptions: OptionsMembers,
}
