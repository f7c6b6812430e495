"""Constants as views, and packing them once into the layouts that kernels read."""

from __future__ import annotations

from ...buffers import address_of
from ...errors import require
from ...graph import Constant
from .arena import Arenas
from .calls.loops import copy
from .memory import allocate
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
    require(constant.dtype in ITEM_SIZES, "its dtype is not supported")
    data = memoryview(constant.data)
    if not data.c_contiguous or address_of(data) % ITEM_SIZES[constant.dtype]:
        data = memoryview(data.tobytes())
    return View(
        constant.dtype, constant.shape, dense_strides(constant.shape), Storage(data.nbytes, FIXED, data)
    )


def as_output(plan: Plan, view: View, base: int) -> None:
    """Have the plan leave the view's elements, in order, at one of the addresses that it is run with."""
    storage = view.storage
    if storage.base != ARENA or not view.fills_storage():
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


class LazyConstant(Constant):
    """A constant that is held in another form. Whoever asks for its data, as numpy may, gets a copy."""

    __slots__ = ("_restore", "packed")

    def __init__(self, constant: Constant, restore: Callable[[], View]) -> None:
        self.dtype, self.shape, self._restore = constant.dtype, constant.shape, restore
        self.packed: dict[object, Packed] = {}

    @property
    def data(self) -> Any:
        return self._restore().storage.data


def packing_key(packing: Packing) -> tuple[object, ...]:
    return type(packing), *vars(packing).values()


def pack_constant(library: Library, constant: Constant, packing: Packing) -> Packed:
    shape = constant.shape
    if constant.dtype in ("int4", "uint4"):  # no view has such items, so the packing gets their bytes
        constant = Constant("uint8", [len(constant.data)], constant.data)
    return Packed(evaluate(library, lambda plan: packing.pack(plan, constant_view(constant))), shape)


def pack_weights(library: Library, value: Value, packing: Packing) -> Packed:
    """If all its users are alike, as in an If's two branches, they share this, and the original goes."""
    assert value.constant
    constant, key = value.constant, (library, packing_key(packing))
    if type(constant) is LazyConstant and key in constant.packed:
        return constant.packed[key]
    packed = pack_constant(library, constant, packing)
    if len({(getattr(user, "op", ""), at) for user, places in value.users.items() for at in places}) == 1:
        value.constant = LazyConstant(
            constant, lambda: evaluate(library, lambda plan: packing.unpack(plan, packed.view, packed.shape))
        )
        value.constant.packed[key] = packed
    return packed
