"""The arena: one block of working memory, in which temporaries that are never alive together share room."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from ...buffers import address_of
from .memory import ALIGNMENT, allocate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TypeAlias

    from .views import Storage

    # Ranges of bytes that do not touch, in order and flat: a start, an end, the next start, and so on.
    Spans: TypeAlias = list[int]

_MAX_PASSES = 32  # in search of a gap; without a limit, a badly fragmented arena takes quadratic time


def lay_out(lifetimes: Iterable[tuple[Storage, int, int]], calls: int) -> int:
    """Give each storage, the largest first, the lowest offset that is free from its first call to its last.

    Returns the arena's size. The storages to avoid are those that are alive at the first call, and those
    that are born by the last. Two segment trees over the calls hold both kinds as a few merged spans.
    """
    leaves = 1 << calls.bit_length()
    alive: dict[int, Spans] = {}  # by node: what is taken throughout its calls
    born: dict[int, Spans] = {}  # by node: what is first used in one of its calls
    total = 0
    for storage, first, last in sorted(lifetimes, key=lambda lifetime: -lifetime[0].size):
        size = storage.size + -storage.size % ALIGNMENT
        path = [(leaves + first) >> level for level in range(leaves.bit_length())]
        cover = _cover(leaves + first, leaves + last + 1)
        start = _lowest_gap([*filter(None, (*map(alive.get, path), *map(born.get, cover)))], size)
        for node in cover:
            _add(alive.setdefault(node, []), start, start + size)
        for node in path:
            if not _add(born.setdefault(node, []), start, start + size):
                break  # the nodes above hold all that this one does
        storage.offset, total = start, max(total, start + size)
    return total


def _cover(low: int, high: int) -> list[int]:
    """The fewest nodes whose leaves are those from `low` up to `high`. Node n has children 2n and 2n + 1."""
    nodes = []
    while low < high:
        if low % 2:
            nodes.append(low)
        if high % 2:
            nodes.append(high - 1)
        low, high = (low + 1) // 2, high // 2
    return nodes


def _lowest_gap(taken: list[Spans], size: int) -> int:
    offset = 0
    for _ in range(_MAX_PASSES):
        before = offset
        for spans in taken:
            start = bisect_right(spans, offset) & ~1  # of the first span that ends after the offset
            if start < len(spans) and spans[start] < offset + size:
                offset = spans[start + 1]
        if offset == before:
            return offset
    return max([spans[-1] for spans in taken])


def _add(spans: Spans, start: int, end: int) -> bool:
    """Merge a span in, and say whether any of it was new."""
    low, high = bisect_left(spans, start), bisect_right(spans, end)
    # An odd index is within a span, whose edge then serves.
    edges = [] if low % 2 else [start]
    if not high % 2:
        edges.append(end)
    is_new = spans[low:high] != edges
    spans[low:high] = edges
    return is_new


class Arenas:
    """Working memory that a session's runs borrow: one arena for each run at a time, whatever its plan."""

    def __init__(self) -> None:
        self._idle: list[tuple[memoryview, int]] = []

    def borrow(self, size: int) -> tuple[memoryview, int]:
        """An arena and its address."""
        try:
            if len((arena := self._idle.pop())[0]) >= size:
                return arena
            del arena  # before a larger one is made
            size += size // 2  # sizes that grow once go on growing, and pages take no memory until used
        except IndexError:
            pass
        memory = allocate(size)
        return memory, address_of(memory)

    def give_back(self, arena: tuple[memoryview, int]) -> None:
        self._idle.append(arena)
