"""Calls of the 8-bit matrix product, and the packing of its weights. c/byte_panels.h has the layout."""

from __future__ import annotations

from math import prod

from .loops import copy, dense
from .views import fixed_axes, parts, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .plan import Plan
    from .views import Ints, View

_PANEL_VECTORS = 2  # as in byte_panels.h
_TILE_ROWS, _MOST_TASK_ROWS = 6, 192  # as in byte_gemm.c
_TASK_PRODUCTS = 1 << 19  # a task should have this many multiplications, to be worth handing out
_CACHED_BYTES = 1 << 17  # of x, and as many of y, that a task keeps in the second-level cache


def flip_of(codes: View) -> int:
    """What makes these codes unsigned; see codes.h."""
    return 128 if codes.dtype == "int8" else 0


class BytePanels:
    """The packing of a matrix (depth, columns). The packed view keeps the dtype, to tell the codes' sign."""

    def pack(self, plan: Plan, w: View) -> View:
        (depth, columns), width = w.shape, _PANEL_VECTORS * plan.library.lanes
        packed = plan.new(w.dtype, (parts(columns, width), parts(depth, 4), width, 4))
        numbers = (depth, w.strides[0], columns, w.strides[1], flip_of(w), False)
        plan.call("byte_pack", packed.shape[0], [packed, w], numbers)
        return packed

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        w, (depth, columns) = plan.new(packed.dtype, shape), shape
        plan.call("byte_pack", packed.shape[0], [w, packed], (depth, columns, columns, 1, flip_of(w), True))
        return w


class Codes:
    """One side of a product: real = (view - zero) * scale. The right side may have those for each column."""

    __slots__ = ("scale", "view", "zero")

    def __init__(self, view: View, zero: View | None, scale: View | None = None) -> None:
        require(not zero or zero.dtype == view.dtype, "a zero point's dtype is not that of its codes")
        self.view, self.zero, self.scale = view, zero, scale


def step_of(parameter: View | None, columns: int) -> int:
    """How far apart its values for two columns are."""
    require(
        not parameter or (parameter.rank < 2 and parameter.size in (1, columns)),
        "a scale or zero point does not fit",
    )
    return parameter.strides[0] if parameter and parameter.size > 1 else 0


def new_product(plan: Plan, x: Codes, w_scale: View | None, shape: Ints, bias: View | None) -> View:
    """Room for a result: float32 where both sides have scales, and otherwise int32."""
    require(
        bool(x.scale) == bool(w_scale)
        and all(it.size == 1 for it in (x.zero, x.scale) if it)
        and (not bias or bias.shape == shape[-1:]),
        "a scale, zero point or bias does not fit",
    )
    return plan.new("float32" if x.scale else "int32", shape)


def _cut(plan: Plan, rows: int, panels: int, depth: int, width: int) -> tuple[int, int]:
    """A task's rows and panels. Each task widens its rows anew, so tasks are wide rather than tall."""
    most_rows = min(_MOST_TASK_ROWS, max(24, _CACHED_BYTES // max(2 * depth, 4 * panels * width)))
    row_tasks = parts(rows, plan.setting("rows", (0, 12, 48, _MOST_TASK_ROWS)) or most_rows)
    shares = plan.setting("shares", (2, 0, 1, 6)) if plan.threads > 1 else 0
    wanted = min(shares * plan.threads, rows * panels * width * depth // _TASK_PRODUCTS)
    task_rows = parts(parts(rows, row_tasks), _TILE_ROWS) * _TILE_ROWS
    return task_rows, parts(panels, parts(wanted or 1, row_tasks))


def multiply_bytes(
    plan: Plan, x: Codes, w: Codes, columns: int, bias: View | None = None, depth_axes: int = 1
) -> View:
    """The last `depth_axes` of x make up the depth, and give way to the columns; w is packed."""
    codes, split = x.view, x.view.rank - depth_axes
    y = new_product(plan, x, w.scale, (*codes.shape[:split], columns), bias)
    (panels, quads, width, _), depth, rows = w.view.shape, prod(codes.shape[split:]), prod(y.shape[:-1])
    require((panels, quads) == (parts(columns, width), parts(depth, 4)), "the shapes of a product do not fit")
    if not y.size:
        return y
    taps = fixed_axes(3, codes.shape[split:], codes.strides[split:])
    if taps[-1] != 1 and taps[-2] > 1:
        codes, taps = copy(plan, plan.new(codes.dtype, codes.shape), codes), [1, 0, 1, 0, depth, 1]
    task_rows, task_panels = _cut(plan, rows, panels, depth, width)
    scratch = plan.new("int16", (plan.threads, task_rows, 4 * quads))
    numbers = fixed_axes(3, codes.shape[:split], codes.strides[:split])
    numbers += (*taps[:-1], columns, flip_of(codes), flip_of(w.view))
    numbers += (step_of(w.zero, columns), step_of(w.scale, columns), task_rows, task_panels)
    views = [y, scratch, codes, w.view, x.zero, w.zero, x.scale, w.scale, bias and dense(plan, bias)]
    plan.call("byte_gemm", parts(rows, task_rows) * parts(panels, task_panels), views, numbers)
    if x.scale:
        plan.offer_epilogue(y, columns)
    return y
