"""What a stage keeps from run to run: bounded by bytes, and dropped by least recent use."""

from __future__ import annotations

from collections import OrderedDict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MIN_BYTES = 1 << 14  # that an entry counts for, which covers its key
_MIN_ENTRIES = 4  # that are kept, however large


class Cache:
    """It has no lock, which a fork or an interrupt could leave taken. Each step on its dicts is atomic."""

    def __init__(self, max_bytes: int) -> None:
        self.entries: OrderedDict[Any, Any] = OrderedDict()  # the most recently used is last
        self._sizes: dict[object, int] = {}
        self._max_bytes = max_bytes

    def get(self, key: object) -> Any:
        try:
            self.entries.move_to_end(key)
        except KeyError:
            return None
        return self.entries.get(key)

    def put(self, key: object, value: object, nbytes: int) -> None:
        self._sizes[key], self.entries[key] = max(nbytes, _MIN_BYTES), value
        while len(self.entries) > _MIN_ENTRIES and sum(self._sizes.values()) > self._max_bytes:
            try:
                self._sizes.pop(self.entries.popitem(last=False)[0])
            except KeyError:  # other threads got there first
                break
