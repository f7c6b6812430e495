"""Templates: plans made on symbolic sizes, from which a plan for new sizes takes only some arithmetic.

The lowerings and the checks of `Plan.call` are the usual ones. Their comparisons are the template's guards,
so a plan comes from a template only if each check holds for its very sizes.
"""

from __future__ import annotations

import struct
from array import array
from itertools import islice
from math import inf, prod

from ...buffers import address_of
from ...engine.interrupts import is_interrupt
from ...errors import Declined
from ...markers import component
from .cache import Cache
from .inputs import input_view
from .memory import ALIGNMENT
from .plan import CallList, Plan
from .symbols import Symbol, Tape, evaluate
from .views import FIRST_INPUT, FIXED, Storage, View, dense_strides, known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Sequence
    from typing import Any

    from .library import Library
    from .stage import Stage

# A template takes as long to make as three plans, and is in vain if its guards seldom hold. So it has a
# price, which is higher if a size was specialised. A plan earns 1, or the reward if it came from a template.
_PRICE, _SURCHARGE, _REWARD, _MAX_CREDIT = 32, 64, 16, 192
_MAX_BYTES = 1 << 24
_MAX_OPEN_ITEMS = 8  # of an input whose elements decide shapes


@component("provider/native_templates", needs=["provider/native"])
class Templates:
    """A stage's templates, and when to make another."""

    def __init__(self) -> None:
        self._templates = Cache(_MAX_BYTES)
        self._first: list[int] = []  # the sizes of the first run
        self._open: set[int] = set()  # the positions of those that have changed since
        self._credit = _MAX_CREDIT

    def plan(self, stage: Stage, buffers: list[memoryview]) -> CallList | None:
        """None leaves these inputs to be planned as they are."""
        kinds: list[object] = []
        sizes: list[int] = []
        for buffer, decides in zip(buffers, stage.decides_shapes):
            if not buffer.c_contiguous:
                return None
            sizes += buffer.shape or ()
            contents: Any = decides and buffer.tobytes()
            if contents and _has_open_items(buffer):
                items = memoryview(contents).cast(buffer.format[-1])  # type: ignore[call-overload]
                sizes += items
                contents = len(items)
            kinds += (buffer.format, buffer.ndim, contents)
        kind = tuple(kinds)
        kept: list[Template] = [*self._templates.entries]
        for template in reversed(kept):
            if template.kind == kind and (calls := template.instantiate(sizes)):
                self._templates.get(template)
                self._credit = min(self._credit + _REWARD, _MAX_CREDIT)
                return calls
        if len(sizes) != len(self._first):
            self._first, self._open = sizes, set()
        changed = {at for at, (size, first) in enumerate(zip(sizes, self._first)) if size != first}
        self._open = changed = self._open | changed
        self._credit = min(self._credit + 1, _MAX_CREDIT)
        if not changed or self._credit < _PRICE:
            return None
        self._credit -= _PRICE
        plan = SymbolicPlan(stage.provider.library, stage.provider.threads)
        symbols = plan.symbols(sizes, changed)
        try:
            template = Template(stage, plan, buffers, kind, symbols)
            if any(type(symbol) is Symbol and not symbol.tape for symbol in symbols):
                self._credit -= _SURCHARGE
        except (Declined, TypeError) as error:
            # Planning on ints will say so again, unless only a symbol was to blame.
            if is_interrupt(error):
                raise
            return None
        finally:
            plan.tape.close()
        self._templates.put(template, template, template.nbytes)
        return template.instantiate(sizes)


def _has_open_items(buffer: memoryview) -> bool:
    return buffer.format[-1] in "ilq" and 0 < buffer.nbytes <= _MAX_OPEN_ITEMS * buffer.itemsize


class SymbolicPlan(Plan):
    def __init__(self, library: Library, threads: int) -> None:
        super().__init__(library, threads)
        self.tape = Tape()

    def symbols(self, sizes: list[int], changing: set[int]) -> list[Any]:
        """Equal sizes share a symbol. Lowerings treat 0 and 1 apart, so those are best left as they are."""
        shared = {
            size: self.tape.symbol(size)
            for size in {size for at, size in enumerate(sizes) if at in changing} - {0, 1}
        }
        return [shared.get(size, size) if at in changing else size for at, size in enumerate(sizes)]

    def memoize(self, function: Callable[..., Any], views: Sequence[View | None], *others: Hashable) -> Any:
        layouts = [view and (view.dtype, _key(view.shape), _key(view.strides)) for view in views]
        key = function, _key(others), *layouts
        if key not in self._memo:
            self._memo[key] = function(views, *others)
        return self._memo[key]

    def _checked_size(self, view: View) -> float:
        """An open size counts as large, since asking would leave a guard."""
        key = view.dtype, _key((view.storage.size, view.offset, *view.shape, *view.strides))
        if key not in self._memo:
            size: Any = super()._checked_size(view)
            self._memo[key] = inf if type(size) is Symbol else size
        return self._memo[key]  # type: ignore[no-any-return]

    def _lay_out(self, lifetimes: list[tuple[Storage, int, int]]) -> Any:
        """Temporaries take turns in blocks, each as large as its largest. That is right for any sizes."""
        blocks: list[_Block] = []
        for storage, first, last in lifetimes:
            size = _value(storage.size)
            free = [block for block in blocks if block.last < first]
            # The smallest that is large enough, or else the largest.
            block = min(free, key=lambda block: (block.size < size, abs(block.size - size)), default=None)
            if not block:
                blocks.append(block := _Block())
            block.storages.append(storage)
            block.size, block.last = max(block.size, size), last
        end = 0
        for block in blocks:
            size = 0
            for storage in block.storages:
                storage.offset = end
            for needed in {self.tape.slot(storage.size): storage.size for storage in block.storages}.values():
                size = self.tape.compute(max, size, needed)
            end = self.tape.compute(_aligned_end, end, size)
        return end


class _Block:
    def __init__(self) -> None:
        self.storages: list[Storage] = []
        self.size = self.last = 0


def _aligned_end(start: int, size: int) -> int:
    return start + size + -size % ALIGNMENT


def _value(size: Any) -> Any:
    return size.value if type(size) is Symbol else size


def _key(items: tuple[Any, ...]) -> tuple[Any, ...]:
    """Hashing a symbol would specialise it."""
    return tuple(
        [
            (Symbol, item.slot)
            if type(item) is Symbol and item.tape
            else _key(item)
            if type(item) is tuple
            else item
            for item in items
        ]
    )


class _Words:
    """An array for C, with the places in it that depend on the sizes."""

    def __init__(self, tape: Tape, words: list[Any]) -> None:
        self._open = [(at, tape.slot(word)) for at, word in enumerate(words) if type(word) is Symbol]
        self._words = array("q", [0 if type(word) is Symbol else word for word in words])
        self.nbytes = 8 * len(words) + 100 * len(self._open)

    def filled(self, slots: list[Any]) -> array[int]:
        words = self._words[:]
        for at, slot in self._open:
            words[at] = slots[slot]
        return words


class Template:
    def __init__(
        self, stage: Stage, plan: SymbolicPlan, buffers: list[memoryview], kind: object, sizes: list[Any]
    ) -> None:
        self.kind, tape = kind, plan.tape
        self._sizes = [*map(tape.slot, sizes)]
        self._symbols = {slot: at for at, slot in enumerate(self._sizes) if type(sizes[at]) is Symbol}
        stage.write(plan, _inputs(stage, buffers, sizes))
        # What C reads of values that were folded from the sizes: each plan needs its own bytes of those.
        self._tables = []
        for index, storage in enumerate(plan.uses):
            if type(items := storage.data) is tuple:
                code = "q" if storage.size == 8 * len(items) else "i"
                self._tables.append((2 * index + 1, f"{len(items)}{code}", [*map(tape.slot, items)]))
                storage.data = b""
        arena_size, places = plan.place()
        self._arena_size = tape.slot(arena_size)
        self._words, self._places = _Words(tape, [*plan.words, 0]), _Words(tape, places)
        self._tasks = [*map(tape.slot, plan.tasks)]
        self._outputs = [(dtype, [*map(tape.slot, shape)]) for dtype, shape in plan.outputs]
        self._constants, self._instructions = tape.constants, tape.instructions
        self._library, self._threads, self._nodes = plan.library, plan.threads, plan.nodes
        self._fixed = [storage for storage in plan.uses if storage.base == FIXED]
        self._aliases = plan.aliases()
        self.nbytes = self._words.nbytes + self._places.nbytes + 100 * len(tape.instructions)

    def instantiate(self, sizes: list[int]) -> CallList | None:
        """The plan for these sizes, if the guards hold."""
        slots = self._constants.copy()
        read = slots.__getitem__
        for slot, at in self._symbols.items():
            slots[slot] = sizes[at]
        if [*map(read, self._sizes)] != sizes or not evaluate(self._instructions, slots):
            return None
        places, tables = self._places.filled(slots), []
        for at, code, items in self._tables:
            tables.append(struct.pack(code, *map(read, items)))
            places[at] = address_of(tables[-1])
        return CallList(
            self._library,
            self._words.filled(slots),
            places,
            (self._fixed, tables),
            self._nodes,
            slots[self._arena_size],
            self._threads,
            [*map(read, self._tasks)],
            [(dtype, tuple(map(read, shape))) for dtype, shape in self._outputs],
            self._aliases,
        )


def _inputs(stage: Stage, buffers: list[memoryview], sizes: list[Any]) -> list[View]:
    views, rest = [], iter(sizes)
    for index, (buffer, dtype, decides) in enumerate(zip(buffers, stage.dtypes, stage.decides_shapes)):
        view = input_view(dtype, buffer, FIRST_INPUT + index, decides)
        shape = tuple(islice(rest, buffer.ndim))
        if not decides:
            storage = Storage(prod(shape) * buffer.itemsize, FIRST_INPUT + index)
            view = View(dtype, shape, dense_strides(shape), storage)
        elif shape == view.shape and _has_open_items(buffer):  # comparing leaves guards
            view = known(dtype, [*islice(rest, view.size)], view.shape)
        views.append(view)
    return views
