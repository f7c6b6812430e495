"""Constants as views, and packing them once into the layouts that kernels read."""

from __future__ import annotations

from ...graph import Constant
from .loops import copy
from .memory import Arenas, address_of, allocate
from .plan import Plan
from .views import ARENA, FIRST_INPUT, FIXED, ITEM_SIZES, Storage, View, dense_strides

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from ...graph import Value
    from .library import Library
    from .views import Ints

    class Packing(Protocol):
        """A layout for one input of a lowering, which lists it in `packings` under the input's position."""

        def pack(self, plan: Plan, w: View) -> View: ...

        def unpack(self, plan: Plan, packed: View, shape: Ints) -> View: ...


class Packed:
    """What a lowering gets for an input that has a packing: the packed view, and the shape that it had."""

    __slots__ = ("shape", "view")

    def __init__(self, view: View, shape: Ints) -> None:
        self.view = view
        self.shape = shape


def constant_view(constant: Constant) -> View:
    data = memoryview(constant.data)
    if not data.c_contiguous or address_of(data) % ITEM_SIZES[constant.dtype]:
        data = memoryview(data.tobytes())
    return View(
        constant.dtype, constant.shape, dense_strides(constant.shape), Storage(data.nbytes, FIXED, data)
    )


def as_output(plan: Plan, view: View, base: int) -> None:
    """Have the plan leave the view's elements, in order, at one of the addresses that it is run with."""
    storage = view.storage
    fills_storage = storage.size == view.size * ITEM_SIZES[view.dtype] and view.is_dense()
    if storage.base != ARENA or not fills_storage:
        storage = copy(plan, plan.new(view.dtype, view.shape), view).storage
    storage.base = base


def evaluate(library: Library, compute: Callable[[Plan], View]) -> View:
    """Plan and run something that depends only on constants."""
    plan = Plan(library, 1)
    view = compute(plan)
    data = allocate(view.size * ITEM_SIZES[view.dtype])
    as_output(plan, view, FIRST_INPUT)
    plan.finish().run(Arenas(), [address_of(data)])
    return View(view.dtype, view.shape, dense_strides(view.shape), Storage(len(data), FIXED, data))


class PackedConstant(Constant):
    """A constant that is held only in packed form. Whoever asks for its data, as numpy may, gets a copy."""

    __slots__ = ("_restore",)

    def __init__(self, constant: Constant, restore: Callable[[], View]) -> None:
        self.dtype, self.shape, self._restore = constant.dtype, constant.shape, restore

    @property
    def data(self) -> Any:
        return self._restore().storage.data


def pack_constant(library: Library, value: Value, packing: Packing, release: bool) -> Packed:
    """With `release`, the value lets go of its unpacked data."""
    assert value.constant
    shape, original = value.constant.shape, constant_view(value.constant)
    packed = evaluate(library, lambda plan: packing.pack(plan, original))
    if release:
        value.constant = PackedConstant(
            value.constant, lambda: evaluate(library, lambda plan: packing.unpack(plan, packed, shape))
        )
    return Packed(packed, shape)
