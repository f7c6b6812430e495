"""Descriptions of allocators. They keep what they are given, and change nothing: memory is always planned."""

from __future__ import annotations

from ..components import Extra

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class OrtMemoryInfo:
    device_mem_type = device_vendor_id = 0

    def __init__(self, name: str, allocator_type: int, device_id: int, mem_type: int, /) -> None:
        self.name, self.allocator_type, self.device_id, self.mem_type = (
            name,
            allocator_type,
            device_id,
            mem_type,
        )

    create_v2 = Extra()


class OrtArenaCfg:
    """It takes the first four fields in order, or any of them in a dict."""

    max_mem = 0
    arena_extend_strategy = initial_chunk_size_bytes = max_dead_bytes_per_chunk = -1
    initial_growth_chunk_size_bytes = max_power_of_two_extend_bytes = -1

    def __init__(self, *given: Any) -> None:
        fields = [name for name in vars(OrtArenaCfg) if name[0] != "_"]
        vars(self).update(given[0] if len(given) == 1 else zip(fields, given))
        if unknown := vars(self).keys() - fields:
            raise RuntimeError(f"Invalid OrtArenaCfg option: {min(unknown)}")
