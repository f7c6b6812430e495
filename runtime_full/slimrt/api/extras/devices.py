"""Devices, and which nodes each provider has. The only device that a program can choose is the CPU."""

from __future__ import annotations

from ...build_info import VERSION
from ...engine.options import OrtAllocatorType, OrtMemType
from ...providers.selection import CPU
from ..allocators import OrtMemoryInfo
from .enums import OrtHardwareDeviceType


class OrtHardwareDevice:
    type = OrtHardwareDeviceType.CPU
    device_id = vendor_id = 0
    vendor = ""

    @property
    def metadata(self) -> dict[str, str]:
        return {}


class OrtEpDevice:
    ep_name, ep_vendor = CPU, "slimrt"
    device = OrtHardwareDevice()

    @property
    def ep_metadata(self) -> dict[str, str]:
        return {"version": VERSION}

    @property
    def ep_options(self) -> dict[str, str]:
        return {}

    def memory_info(self, memory_type: int, /) -> OrtMemoryInfo:
        return cpu_memory()


class OrtEpAssignedNode:
    def __init__(self, name: str, op: str) -> None:
        self.name = name
        self.domain, _, self.op_type = op.rpartition(".")


class OrtEpAssignedSubgraph:
    def __init__(self, ep_name: str, nodes: list[tuple[str, str]]) -> None:
        self.ep_name = ep_name
        self._nodes = nodes

    def get_nodes(self) -> list[OrtEpAssignedNode]:
        return [OrtEpAssignedNode(*node) for node in self._nodes]


def cpu_memory() -> OrtMemoryInfo:
    return OrtMemoryInfo("Cpu", OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, OrtMemType.DEFAULT)


def get_ep_devices() -> list[OrtEpDevice]:
    return [OrtEpDevice()]
