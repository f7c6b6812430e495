"""A plan: the calls that compute a stage for one set of input shapes, and where their operands lie."""

from __future__ import annotations

import struct
from array import array
from functools import lru_cache
from math import prod

from ... import itt
from .memory import ALIGNMENT, address_of
from .threads import run_calls
from .timing import TimedCalls
from .views import ARENA, FIXED, ITEM_SIZES, Storage, Unplannable, View, dense_strides, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Sequence
    from typing import Any, TypeVar

    from ...graph import Node
    from .library import Library
    from .memory import Arenas
    from .views import Ints

    T = TypeVar("T")

_MOST_BYTES = 1 << 44  # keeps every offset that a kernel can form far from overflow
_MOST_TASKS = 1 << 31
_MOST_ARGUMENTS, _MOST_EPILOGUES = 256, 3  # as in the C
_TASKS_WORTH_A_THREAD = 8  # waking one takes about as long as a few tasks


def as_double(number: float) -> int:
    """The number for a `double` field of a kernel's arguments."""
    return int.from_bytes(struct.pack("<d", number), "little", signed=True)


class Plan:
    """What lowerings write to. Every pointer that C will get passes through `call`, and is checked there."""

    def __init__(self, library: Library, threads: int) -> None:
        self.library = library
        self.threads = threads
        # The result of the last call, with the length of its rows, while a formula can be fused into it.
        self.unfinished: tuple[View, int] | None = None
        self._words: list[int] = []
        self._recalled: dict[object, Any] = {}
        self._last_call = 0
        self.calls = self._shared_tasks = 0
        # For each storage: its number, and the first and last calls that use it. Number 0 is a null pointer.
        self._uses: dict[Storage, list[int]] = {Storage(0, FIXED): [0, 0, 0]}

    def lower(self, node: Node | None, lowering: Callable[..., T], arguments: list[Any]) -> T:
        """Write one step's calls. A tuned plan steps in here."""
        return lowering(self, *arguments)

    def setting(self, name: str, values: Ints) -> int:
        """The first of `values`, unless tuning found another quicker for this step. Any must be right."""
        return values[0]

    def new(self, dtype: str, shape: Ints, order: Sequence[int] | None = None) -> View:
        """Room in the arena, with the axes in memory in this order."""
        size = prod(shape) * ITEM_SIZES[dtype]
        if size > _MOST_BYTES or (shape and min(shape) < 0):
            raise Unplannable(f"no tensor can have the shape {shape}")
        return View(dtype, shape, dense_strides(shape, order), Storage(size, ARENA))

    def recall(self, function: Callable[..., T], views: Sequence[View | None], *others: Hashable) -> T:
        """`function(views, *others)`, which may look only at the views' dtypes, shapes and strides.

        Layers repeat, and working each kind out once is most of what keeps planning quick.
        """
        key = function, others, *[view and (view.dtype, view.shape, view.strides) for view in views]
        result: T | None = self._recalled.get(key)
        if result is None:
            result = self._recalled[key] = function(views, *others)
        return result

    def call(self, kernel: str, tasks: int, views: Sequence[View | None], numbers: Sequence[int]) -> None:
        """Add a call. The kernel may touch only the elements of `views`, and writes to the first.

        A call with an empty result is dropped, and one with another view that is empty is refused.
        """
        if views[0] and 0 not in views[0].shape:
            require(0 < tasks < _MOST_TASKS, "too many tasks")
            self.calls += 1
            self._shared_tasks += tasks - 1
            self._last_call = len(self._words)
            self._write(kernel, tasks, views, numbers)
        self.unfinished = None

    def offer_epilogue(self, y: View, columns: int) -> None:
        """Say that the last call, which wrote all of the dense `y`, passes its tiles to `finish_tile`."""
        if 0 not in y.shape:
            self.unfinished = y, columns

    def fuse(self, kernel: str, views: Sequence[View | None], numbers: Sequence[int]) -> None:
        """Add an epilogue to the last call."""
        self._write(kernel, 0, views, numbers)
        self._words[self._last_call + 2] += 1
        if self._words[self._last_call + 2] == _MOST_EPILOGUES:
            self.unfinished = None

    def _write(self, kernel: str, tasks: int, views: Sequence[View | None], numbers: Sequence[int]) -> None:
        require(len(views) + len(numbers) <= _MOST_ARGUMENTS, "too many axes")
        require(views[0] and views[0].storage.base == ARENA, "inputs and weights are not for writing")
        words, uses, now = self._words, self._uses, self.calls
        words += (self.library.kernel(kernel), tasks, 0, len(views), len(numbers))
        for view in views:
            if view is None:
                words += (0, 0)
                continue
            use = uses.get(view.storage)
            if use is None:
                use = uses[view.storage] = [len(uses), now, now]
            use[2] = now
            words += (use[0], _checked_offset(view))
        words += numbers

    def finish(self) -> CallList:
        temporary = {storage: use for storage, use in self._uses.items() if storage.base == ARENA}
        arena_size = _lay_out(temporary, self.calls)
        places: list[int] = []
        for storage in self._uses:
            if storage.base == FIXED and storage.size and not storage.offset:
                storage.offset = address_of(storage.data)
            places += (storage.base, storage.offset)
        threads = min(self.threads, 1 + self._shared_tasks // _TASKS_WORTH_A_THREAD)
        fixed = [storage for storage in self._uses if storage.base == FIXED]
        return CallList(self.library, [*self._words, 0], places, fixed, arena_size, threads)


def _checked_offset(view: View) -> int:
    """Where the view starts, in bytes, once all its elements are known to lie within its storage."""
    (low, high), item = _reach(view.shape, view.strides), ITEM_SIZES[view.dtype]
    if view.offset + low < 0 or (view.offset + high + 1) * item > view.storage.size:
        raise Unplannable("an operand reaches outside its buffer")
    return view.offset * item


@lru_cache(256)
def _reach(shape: Ints, strides: Ints) -> tuple[int, int]:
    """How far the elements lie before and after the first."""
    low = high = 0
    for size, stride in zip(shape, strides, strict=True):
        if size < 1:
            raise Unplannable("an operand is empty")
        if stride < 0:
            low += (size - 1) * stride
        else:
            high += (size - 1) * stride
    return low, high


def _lay_out(uses: dict[Storage, list[int]], calls: int) -> int:
    """Give each storage, the largest first, the lowest offset that is free all its life; return the total."""
    taken: list[list[tuple[int, int]]] = [[] for _ in range(calls + 1)]
    total = 0
    for storage in sorted(uses, key=lambda it: -it.size):
        _, first, last = uses[storage]
        life, size, offset = taken[first : last + 1], storage.size + -storage.size % ALIGNMENT, 0
        for start, end in sorted({span for spans in life for span in spans}):
            if offset + size <= start:
                break
            offset = max(offset, end)
        for spans in life:
            spans.append((offset, offset + size))
        storage.offset, total = offset, max(total, offset + size)
    return total


class CallList:
    """A finished plan. It holds no state of a run, so threads may run it at once."""

    def __init__(
        self,
        library: Library,
        words: list[int],
        places: list[int],
        fixed: list[Storage],
        arena_size: int,
        threads: int,
    ) -> None:
        self._library = library
        self._words, self._places = array("q", words), array("q", places)
        self._fixed = fixed  # kept alive for the addresses in `places`
        self._threads = threads
        self.arena_size = arena_size
        self.run_calls: Callable[[Library, int, int, int, int], bool] = run_calls
        if itt.collector:
            self.run_calls = TimedCalls(library, words)

    def run(self, arenas: Arenas, addresses: Sequence[int]) -> bool:
        """Run on the inputs and outputs at these addresses. False means that a kernel refused its data."""
        arena = arenas.borrow(self.arena_size)
        bases = array("q", (0, arena[1], *addresses))
        calls, places = self._words.buffer_info()[0], self._places.buffer_info()[0]
        succeeded = self.run_calls(self._library, calls, places, bases.buffer_info()[0], self._threads)
        arenas.give_back(arena)
        return succeeded
