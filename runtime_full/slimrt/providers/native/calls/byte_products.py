"""Calls of the 8-bit matrix product."""

from __future__ import annotations

from math import prod

from ....engine.geometry import ceil_div
from ....errors import require
from ..views import broadcast_shape, opaque, rows_and_taps
from .abi import BATCH_AXIS, BYTE_MAX_TASK_ROWS, BYTE_PRODUCT
from .byte_panels import flip_of, packed_shape
from .loops import copy, dense, pad, reshape, with_contiguous_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    from ....engine.geometry import Sliding
    from ..plan import Plan
    from ..views import Ints, View

    Grid: TypeAlias = tuple[View, View]  # the scale and the zero point of a result that is quantised

_TASK_PRODUCTS = 1 << 20  # a task should have this many multiplications, to be worth handing out
_CACHED_BYTES = 1 << 17  # of x, and as many of y, that a task keeps in the second-level cache


class Codes:
    """One side of a product: real = (view - zero) * scale. The right side may have those for each column."""

    __slots__ = ("scale", "view", "zero")

    def __init__(self, view: View, zero: View | None, scale: View | None = None) -> None:
        require(not zero or zero.dtype == view.dtype, "a zero point's dtype is not that of its codes")
        self.view, self.zero, self.scale = view, zero, scale

    def viewed(self, view: View) -> Codes:
        return Codes(view, self.zero, self.scale)


def step_of(parameter: View | None, columns: int) -> int:
    """1 if it has a value for each column, and 0 if it has one for all."""
    require(
        not parameter or parameter.size == 1 or parameter.shape in ((columns,), (1, columns)),
        "a scale or zero point does not fit",
    )
    return bool(parameter and parameter.size > 1)


def new_product(
    plan: Plan, x: Codes, w_scale: View | None, shape: Ints, bias: View | None, grid: Grid | None = None
) -> View:
    """Room for a result: codes on the grid, or else float32 where both sides have scales, or else int32."""
    require(
        bool(x.scale) == bool(w_scale)
        and all(view.size == 1 for view in (x.zero, x.scale, *(grid or ())) if view)
        and (not bias or bias.shape == shape[-1:]),
        "a scale, zero point or bias does not fit",
    )
    return plan.new(grid[1].dtype if grid else "float32" if x.scale else "int32", shape)


def padded_image(plan: Plan, x: Codes, window: Sliding, sizes: Ints) -> View:
    """An image (N, ..., C) amid its zero point, with these spatial sizes and contiguous channels."""
    if sizes == window.sizes:
        return with_contiguous_rows(plan, x.view)
    shape = x.view.shape[0], *sizes, x.view.shape[-1]
    return pad(plan, x.view, (0, *window.before, 0), shape, x.zero and x.zero.strided((), ()))


def call_product(
    plan: Plan,
    kernel: str,
    tasks: int,
    y: View,
    x: Codes,
    w: Codes,
    bias: View | None,
    grid: Grid | None,
    scratch: View | None,
    **numbers: Any,
) -> None:
    """Call a kernel of byte_results.h. An int32 bias joins the sums, and one of floats the scaled ones."""
    columns, (y_scale, y_zero) = y.shape[-1], grid or (None, None)
    w_zeros, w_scales, bias = [view and dense(plan, view) for view in (w.zero, w.scale, bias)]
    is_offset = bias and bias.dtype == "int32"
    views = BYTE_PRODUCT.pointers(
        y=y,
        scratch=scratch,
        x=x.view if x.view.size else None,
        w=w.view,
        x_zero=x.zero,
        w_zeros=w_zeros,
        y_zero=y_zero,
        x_scale=x.scale,
        w_scales=w_scales,
        y_scale=y_scale,
        offsets=bias if is_offset else None,
        bias=None if is_offset else bias,
    )
    fields = BYTE_PRODUCT.numbers(
        **numbers,
        y_step=columns,
        scratch_step=scratch.strides[0] if scratch else 0,
        x_flip=flip_of(x.view),
        w_flip=flip_of(w.view),
        y_flip=flip_of(y),
        zero_step=step_of(w_zeros, columns),
        scale_step=step_of(w_scales, columns),
    )
    plan.call(kernel, tasks, views, fields)


@opaque
def _cut(
    matrices: int, rows: int, panels: int, depth: int, width: int, tile: int, max_rows: int, max_tasks: int
) -> tuple[int, int]:
    """A task's rows and panels. Each task gathers its rows anew, so tasks are wide rather than tall."""
    max_rows = max_rows or min(BYTE_MAX_TASK_ROWS, max(48, _CACHED_BYTES // max(depth, 4 * panels * width)))
    task_rows = ceil_div(ceil_div(rows, ceil_div(rows, max_rows)), tile) * tile
    # With few rows, the time goes into reading the weights.
    wanted = min(max_tasks, matrices * max(rows, 16) * panels * width * depth // _TASK_PRODUCTS)
    return task_rows, ceil_div(panels, ceil_div(wanted or 1, matrices * ceil_div(rows, task_rows)))


def multiply_stacks(
    plan: Plan,
    y: View,
    x: Codes,
    w: Codes,
    bias: View | None,
    grid: Grid | None,
    depth_axes: int,
    groups: int,
) -> View:
    """Fill y from x (matrices, *rows, *depth) and the packed w (matrices, ...).

    The products lie side by side in y's columns if there are as many `groups`, and else one after another.
    """
    if not y.size:
        return y
    matrices, split, columns = x.view.shape[0], x.view.rank - depth_axes, y.shape[-1] // groups
    rows, depth = prod(x.view.shape[1:split]), prod(x.view.shape[split:])
    panels, quads, width, _ = shape = packed_shape(plan, depth, columns)
    require(w.view.shape == (matrices, *shape), "the shapes of a product do not fit")
    if not depth:  # a sum of no products
        x, split = x.viewed(x.view.strided((matrices, rows, 0), (0, 0, 1))), 2
    if not (nest := rows_and_taps(x.view, 1, split)):
        x = x.viewed(copy(plan, plan.new(x.view.dtype, x.view.shape), x.view))
        nest = rows_and_taps(x.view, 1, split)
        assert nest
    has_amx = plan.library.instruction_set("byte_gemm") == "amx"
    tile = 32 if has_amx else 8 if plan.library.registers == 32 else 6  # as in byte_tiles.h
    max_rows = plan.setting("rows", (0, 12, 48, BYTE_MAX_TASK_ROWS))
    shares = plan.setting("shares", (2, 0, 1, 6)) if plan.threads > 1 else 0
    task_rows, task_panels = _cut(matrices, rows, panels, depth, width, tile, max_rows, shares * plan.threads)
    # Rows may be widened, and the last is written in whole vectors.
    scratch = plan.new("int16", (plan.threads, task_rows + 1, 4 * (quads - 1) or 1))
    batch = BATCH_AXIS.numbers(
        size=matrices,
        y=columns if groups > 1 else rows * columns,
        x=x.view.strides[0],
        w=w.view.strides[0],
        bias=columns if groups > 1 else 0,
    )
    tasks = matrices * ceil_div(rows, task_rows) * ceil_div(panels, task_panels)
    cut = {"batch": batch, "columns": columns, "task_rows": task_rows, "task_panels": task_panels}
    call_product(plan, "byte_gemm", tasks, y, x, w, bias, grid, scratch, **nest, **cut)
    if groups == 1:
        plan.offer_epilogue(y, columns)
    return y


def _as_stack(plan: Plan, view: View, batch: Sequence[int], axes: int) -> View:
    """Broadcast over the batch, which becomes one axis before its last `axes`."""
    inner = view.shape[-axes:]
    return reshape(plan, view.broadcast((*batch, *inner)), (prod(batch), *inner))


def multiply_bytes(
    plan: Plan, x: Codes, w: Codes, columns: int, bias: View | None = None, grid: Grid | None = None
) -> View:
    """As MatMul, for a w that `BytePanels` packed."""
    left, batch = x.view, w.view.shape[:-4]
    require(left.shape, "a scalar is not a matrix")
    if batch:
        batch = broadcast_shape([left.shape[:-2], batch])
        shape, left = (*batch, *left.shape[-2:-1], columns), _as_stack(plan, left, batch, min(left.rank, 2))
    else:
        shape, left = (*left.shape[:-1], columns), left.broadcast((1, *left.shape))
    y, right = new_product(plan, x, w.scale, shape, bias, grid), _as_stack(plan, w.view, batch, 4)
    return multiply_stacks(plan, y, x.viewed(left), w.viewed(right), bias, grid, 1, 1)
