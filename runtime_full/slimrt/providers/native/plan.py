"""A plan: the calls that compute a stage for one set of input shapes, and where their operands lie."""

from __future__ import annotations

from array import array
from math import prod

from ... import itt
from ...buffers import address_of
from ...errors import Declined, InvalidArgument
from .arena import lay_out
from .calls.abi import MAX_ARGUMENTS, MAX_EPILOGUES, STATUS
from .threads import run_calls
from .timing import TimedCalls
from .views import ARENA, FIXED, ITEM_SIZES, Storage, View, dense_strides

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Sequence
    from typing import Any, Protocol, TypeVar

    from ...graph import Node
    from .arena import Arenas
    from .library import Library
    from .views import Ints

    T = TypeVar("T")

    class PlanSource(Protocol):
        """Makes the plans where there is a dispatch table. Those of another `version` are out of date."""

        version: int

        def new_plan(
            self, library: Library, threads: int, nodes: Sequence[Node | None], inputs: Sequence[View]
        ) -> Plan: ...


_MAX_BYTES = 1 << 44  # keeps every offset that a kernel can form far from overflow
_MAX_TASKS = 1 << 31
_MAX_BRIEF_ITEMS = 4096  # a call with no larger view is not worth reading the clock for
_TASKS_WORTH_A_THREAD = 8  # waking one takes about as long as a few tasks


class Plan:
    """What lowerings write to. Every pointer that C will get passes through `call`, and is checked there."""

    def __init__(self, library: Library, threads: int) -> None:
        self.library = library
        self.threads = threads
        # The result of the last call, with the length of its rows, while a formula can be fused into it.
        self.unfinished: tuple[View, int] | None = None
        self.node: Node | None = None  # whose calls are being written
        self.nodes: list[Node | None] = []  # one for each call
        self.tasks: list[int] = []  # likewise
        self.words: list[int] = []
        self.outputs: list[tuple[str, Ints]] = []  # the dtype and shape of each
        self._aliases: list[tuple[Storage, Storage, int]] = []
        self._memo: dict[object, Any] = {}
        self._last_call = 0
        self.calls = 0
        # For each storage: its number, and the first and last calls that use it. Number 0 is a null pointer.
        self.uses: dict[Storage, list[int]] = {Storage(0, FIXED): [0, 0, 0]}

    def lower(self, node: Node | None, lowering: Callable[..., T], arguments: list[Any]) -> T:
        """Write one step's calls. A tuned plan steps in here."""
        return lowering(self, *arguments)

    def setting(self, name: str, values: Ints) -> int:
        """The first of `values`, unless tuning found another quicker for this step. Any must be right."""
        return values[0]

    def new(self, dtype: str, shape: Ints, order: Sequence[int] | None = None) -> View:
        """Room in the arena, with the axes in memory in this order."""
        size = prod(shape) * ITEM_SIZES[dtype]
        if size > _MAX_BYTES or [length for length in shape if length < 0]:
            raise Declined(f"no tensor can have the shape {shape}")
        return View(dtype, shape, dense_strides(shape, order), Storage(size, ARENA))

    def memoize(self, function: Callable[..., T], views: Sequence[View | None], *others: Hashable) -> T:
        """`function(views, *others)`, which may look only at the views' dtypes, shapes and strides.

        Layers repeat, and working each kind out once is most of what keeps planning quick.
        """
        key = function, others, *[view and (view.dtype, view.shape, view.strides) for view in views]
        result: T | None = self._memo.get(key)
        if result is None:
            result = self._memo[key] = function(views, *others)
        return result

    def call(self, kernel: str, tasks: int, views: Sequence[View | None], numbers: Sequence[int]) -> None:
        """Add a call. The kernel may touch only the elements of `views`, and writes to the first.

        `views` and `numbers` come from the kernel's struct in abi.py.
        A call with an empty result is dropped, and one with another view that is empty is refused.
        """
        if views[0] and 0 not in views[0].shape:
            if not 0 < tasks < _MAX_TASKS:
                raise Declined("too many tasks")
            self.calls += 1
            self.nodes.append(self.node)
            self.tasks.append(tasks)
            self._last_call = len(self.words)
            self._write(kernel, tasks, views, numbers)
        self.unfinished = None

    def offer_epilogue(self, y: View, columns: int) -> None:
        """Say that the last call, which wrote all of the dense `y`, passes its tiles to `finish_tile`."""
        if 0 not in y.shape:
            self.unfinished = y, columns

    def may_alias(self, result: View, source: View) -> None:
        """Say that the last call, the first to write `result`, is right even if that lies on `source`.

        If they are an output and an input, which no later call reads, a caller may bind them to one buffer.
        """
        if result.shape == source.shape and result.fills_storage() and source.fills_storage():
            self._aliases.append((result.storage, source.storage, self.calls))

    def aliases(self) -> list[tuple[int, int]]:
        """The bases of each output and input that may share a buffer."""
        uses = self.uses
        return [
            (result.base, source.base)
            for result, source, call in self._aliases
            if result in uses and source in uses and uses[source][2] <= call <= uses[result][1]
        ]

    def fuse(self, kernel: str, views: Sequence[View | None], numbers: Sequence[int]) -> None:
        """Add an epilogue to the last call."""
        self._write(kernel, 0, views, numbers)
        self.words[self._last_call + 2] += 1
        if self.words[self._last_call + 2] == MAX_EPILOGUES:
            self.unfinished = None

    def _write(self, kernel: str, tasks: int, views: Sequence[View | None], numbers: Sequence[int]) -> None:
        # These run for every call, where `require` would show in the time that planning takes.
        if len(views) + len(numbers) > MAX_ARGUMENTS:
            raise Declined("too many axes")
        if not views[0] or views[0].storage.base != ARENA:
            raise Declined("inputs and weights are not for writing")
        words, uses, now = self.words, self.uses, self.calls
        brief_at = len(words) + 5
        words += (self.library.kernel(kernel), tasks, 0, len(views), len(numbers), True)
        for view in views:
            if view is None:
                words += (0, 0)
                continue
            if self._checked_size(view) > _MAX_BRIEF_ITEMS:
                words[brief_at] = False
            storage = view.storage
            use = uses.get(storage)
            if use is None:
                use = uses[storage] = [len(uses), now, now]
            use[2] = now
            words += (use[0], view.offset * ITEM_SIZES[view.dtype])
        words += numbers

    def _checked_size(self, view: View) -> float:
        """How many elements it has, if all lie within its storage."""
        low = high = view.offset
        for size, stride in zip(view.shape, view.strides, strict=True):
            if size < 1:
                raise Declined("an operand is empty")
            if stride < 0:
                low += (size - 1) * stride
            else:
                high += (size - 1) * stride
        if low < 0 or (high + 1) * ITEM_SIZES[view.dtype] > view.storage.size:
            raise Declined("an operand reaches outside its buffer")
        return prod(view.shape)

    def place(self) -> tuple[int, list[int]]:
        """The arena's size, and each storage's base and offset."""
        arena_size = self._lay_out(
            [
                (storage, first, last)
                for storage, (_, first, last) in self.uses.items()
                if storage.base == ARENA
            ]
        )
        places: list[int] = []
        for storage in self.uses:
            if storage.base == FIXED and storage.size and not storage.offset:
                storage.offset = address_of(storage.data)
            places += (storage.base, storage.offset)
        return arena_size, places

    def _lay_out(self, lifetimes: list[tuple[Storage, int, int]]) -> int:
        return lay_out(lifetimes, self.calls)

    def finish(self) -> CallList:
        arena_size, places = self.place()
        return CallList(
            self.library,
            array("q", [*self.words, 0]),
            array("q", places),
            [storage for storage in self.uses if storage.base == FIXED],
            self.nodes,
            arena_size,
            self.threads,
            self.tasks,
            self.outputs,
            self.aliases(),
        )


class CallList:
    """A finished plan. It holds no state of a run, so threads may run it at once."""

    def __init__(
        self,
        library: Library,
        words: array[int],
        places: array[int],
        fixed: object,
        nodes: list[Node | None],
        arena_size: int,
        threads: int,
        tasks: list[int],
        outputs: list[tuple[str, Ints]],
        aliases: list[tuple[int, int]],
    ) -> None:
        self._library = library
        self._words, self._places = words, places
        self._fixed = fixed  # kept alive for the addresses in `places`
        self._nodes = nodes
        self._threads = min(threads, 1 + (sum(tasks) - len(tasks)) // _TASKS_WORTH_A_THREAD)
        self.arena_size, self.outputs, self.aliases = arena_size, outputs, aliases
        self.nbytes = 8 * (len(words) + len(places))
        self.run_calls: Callable[[Library, int, int], int] = run_calls
        if itt.collector:
            self.run_calls = TimedCalls(library, words)

    def run(self, arenas: Arenas, addresses: Sequence[int]) -> None:
        """Run on the inputs and outputs at these addresses."""
        arena = arenas.borrow(self.arena_size)
        calls, places = self._words.buffer_info()[0], self._places.buffer_info()[0]
        state = array("q", (0, calls, places, 0, arena[1], *addresses))  # a `run_state` of runner.c
        status = self.run_calls(self._library, state.buffer_info()[0], self._threads)
        arenas.give_back(arena)
        if status:
            node = self._nodes[state[0]]
            assert node, "only the calls of nodes check their data"
            name, reason = [*STATUS.items()][status]
            raise Declined(reason, node, InvalidArgument) if name == "bad_index" else Declined(reason, node)
