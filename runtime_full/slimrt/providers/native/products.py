"""Calls of the matrix product kernel, which convolutions and attention use too."""

from __future__ import annotations

from math import prod

from .loops import TASK_ELEMENTS, copy, reshape
from .views import fixed_axes, parts, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .library import Library
    from .plan import Plan
    from .views import Ints, View

_MOST_TASK_ROWS, _MOST_TILE_ROWS = 384, 8  # as in gemm.c
_TASK_PRODUCTS = 1 << 18  # a task should have this many multiplications, to be worth handing out
_CACHED_FLOATS = 1 << 15  # of x, that a task keeps in the second-level cache while the panels stream past
_BY_ROWS, _BY_COLUMNS = 1, 2


def panel_vectors(library: Library, columns: int) -> int:
    """How many vectors wide to make the panels: wide ones load less for each product, but may pad more."""
    vectors = parts(columns, library.lanes)
    costs = {1: 1.3, 2: 1.03, 3: 1.0} | ({4: 0.99} if library.registers == 32 else {})
    return min(costs, key=lambda width: parts(vectors, width) * width * costs[width])


def pack_panels(plan: Plan, w: View, vectors: int = 0) -> View:
    """Matrices (..., depth, columns) as (..., panels, depth, width)."""
    *batch, depth, columns = w.shape
    width = (vectors or panel_vectors(plan.library, columns)) * plan.library.lanes
    packed = plan.new("float32", (*batch, parts(columns, width), depth, width))
    panels, task_panels = prod(packed.shape[:-2]), parts(TASK_ELEMENTS, depth * width or 1)
    numbers = fixed_axes(3, batch, w.strides[:-2])
    numbers += (depth, w.strides[-2], columns, w.strides[-1], width, task_panels, panels)
    plan.call("pack", parts(panels, task_panels), [packed, w], numbers)
    return packed


def unpack_panels(plan: Plan, packed: View, columns: int) -> View:
    *batch, panels, depth, width = packed.shape
    axis = len(batch)
    rows = packed.permuted([*range(axis), axis + 1, axis, axis + 2])
    return reshape(plan, rows, (*batch, depth, panels * width)).sliced(-1, 0, columns)


def tile_rows(library: Library, width: int) -> int:
    """The rows whose sums fit in the registers, for panels of this width."""
    return min(_MOST_TILE_ROWS, (library.registers - 4) // (width // library.lanes))


def _tiling_settings(plan: Plan) -> Ints:
    """The most rows and panels of a task, the most depth of a pass, and how threads share the product.

    0 lets the shapes decide. No tiling changes a result.
    """
    tiles = (
        plan.setting("rows", (0, 24, 96, _MOST_TASK_ROWS)),
        plan.setting("panels", (0, 1, 4, 64)),
        plan.setting("depth", (1024, 128, 256, 4096)),
    )
    if plan.threads == 1:
        return (*tiles, 0, 0)
    return (*tiles, plan.setting("shares", (4, 0, 1, 12)), plan.setting("split", (0, _BY_ROWS, _BY_COLUMNS)))


def _tiling(library: Library, threads: int, matrices: int, rows: int, packed: Ints, settings: Ints) -> Ints:
    """A task's rows and panels, and a pass's depth."""
    (panels, depth, width), (most_rows, most_panels, most_depth, shares, split) = packed, settings
    tile = tile_rows(library, width)
    pass_depth = parts(depth, parts(depth, most_depth))
    # The result of a task stays in the cache too, for its epilogue.
    most_rows = most_rows or min(_MOST_TASK_ROWS, max(48, _CACHED_FLOATS // (pass_depth + panels * width)))
    row_tasks, column_tasks = parts(rows, most_rows), 1
    wanted = min(shares * threads, matrices * rows * panels * width * depth // _TASK_PRODUCTS)
    if (lacking := parts(wanted, matrices)) > row_tasks:
        # Threads share the smaller operand, and divide the larger.
        if split == _BY_ROWS or (not split and rows > panels * width):
            row_tasks = lacking
        else:
            column_tasks = parts(lacking, row_tasks)
    task_rows = min(_MOST_TASK_ROWS, parts(parts(rows, row_tasks), tile) * tile)
    most_panels = most_panels or max(1, _CACHED_FLOATS // (task_rows * width))
    return task_rows, min(parts(panels, column_tasks), most_panels), pass_depth


def multiply(plan: Plan, y: View, x: View, w: View, bias: View | None = None, depth_axes: int = 1) -> None:
    """y = x w + bias, for y (*batch, rows, columns) with contiguous columns, and a packed w.

    After its batch axes, x has any axes that make up the rows, then `depth_axes` that make up the depth.
    w and the bias (..., columns) are broadcast over the batch.
    """
    if 0 in y.shape:
        return
    settings = depth_axes, plan.library, plan.threads, _tiling_settings(plan)
    tasks, numbers = plan.recall(_product_numbers, [y, x, w, bias], *settings)
    if not tasks:
        x = copy(plan, plan.new("float32", x.shape), x)
        tasks, numbers = plan.recall(_product_numbers, [y, x, w, bias], *settings)
    plan.call("gemm", tasks, [y, x, w, bias], numbers)
    if y.is_dense() and y.storage.size == 4 * y.size:
        plan.offer_epilogue(y, y.shape[-1])


def _product_numbers(
    views: Sequence[Any], depth_axes: int, library: Library, threads: int, settings: Ints
) -> tuple[int, list[int]]:
    """The count of tasks and the numbers of a `product`; no tasks, if x must be made contiguous first."""
    y, x, w, bias = views
    *batch, rows, columns = y.shape
    panels, depth, width = w.shape[-3:]
    lead, split = len(batch), x.rank - depth_axes
    require(
        [*x.shape[:lead]] == batch
        and (prod(x.shape[lead:split]), prod(x.shape[split:])) == (rows, depth)
        and panels == parts(columns, width)
        and w.strides[-3:] == (depth * width, width, 1)
        and (y.strides[-1] == 1 or columns == 1),
        "the shapes of a product do not fit",
    )
    require(depth, "a product has no depth")
    taps = fixed_axes(3, x.shape[split:], x.strides[split:])
    if taps[-1] != 1 and taps[-2] > 1:
        return 0, []
    w_strides = w.broadcast((*batch, panels, depth, width)).strides
    bias_strides = bias.broadcast((*batch, columns)).strides if bias else [0] * lead + [1]
    require(bias_strides[-1] == 1 or columns == 1, "a bias must be contiguous")
    task_rows, task_panels, pass_depth = _tiling(library, threads, prod(batch), rows, w.shape[-3:], settings)
    numbers = fixed_axes(3, batch, y.strides, x.strides, w_strides, bias_strides)
    numbers += fixed_axes(3, x.shape[lead:split], x.strides[lead:split])
    numbers += (*taps[:-1], columns, y.strides[-2], width // library.lanes)
    numbers += (task_rows, task_panels, pass_depth)
    return prod(batch) * parts(rows, task_rows) * parts(panels, task_panels), numbers
