"""Calls of the matrix product kernel, which convolutions and attention use too."""

from __future__ import annotations

from math import prod

from ....engine.geometry import ceil_div
from ....errors import require
from ..views import broadcast_shape, filled, fixed_axes, merge_axes, opaque, rows_and_taps
from .abi import (
    BATCH_AXES,
    BATCH_AXIS,
    GEMM_MAX_TASK_ROWS,
    GEMM_MAX_TILE_ROWS,
    PACKING,
    PRODUCT,
)
from .loops import TASK_ELEMENTS, copy, dense, reshape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..library import Library
    from ..plan import Plan
    from ..views import Ints, View

_TASK_PRODUCTS = 1 << 18  # a task should have this many multiplications, to be worth handing out
_CACHED_FLOATS = 1 << 15  # of x, that a task keeps in the second-level cache while the panels stream past
_BY_ROWS, _BY_COLUMNS = 1, 2


@opaque
def panel_vectors(library: Library, columns: int) -> int:
    """How many vectors wide to make the panels: wide ones load less for each product, but may pad more."""
    vectors = ceil_div(columns, library.lanes)
    costs = {1: 1.3, 2: 1.03, 3: 1.0} | ({4: 0.99} if library.registers == 32 else {})
    return min(costs, key=lambda width: ceil_div(vectors, width) * width * costs[width])


def pack_panels(plan: Plan, w: View, vectors: int = 0) -> View:
    """Matrices (..., depth, columns) as (..., panels, depth, width)."""
    require(w.rank > 1, "a matrix must have two axes")
    *batch, depth, columns = w.shape
    width = (vectors or panel_vectors(plan.library, columns)) * plan.library.lanes
    packed = plan.new("float32", (*batch, ceil_div(columns, width), depth, width))
    if not packed.size:
        return packed
    if len(batch) > BATCH_AXES:
        w = dense(plan, w)
    panels, task_panels = prod(packed.shape[:-2]), ceil_div(TASK_ELEMENTS, depth * width or 1)
    numbers = PACKING.numbers(
        batch=fixed_axes(BATCH_AXES, batch, w.strides[:-2]),
        depth=(depth, w.strides[-2]),
        columns=(columns, w.strides[-1]),
        width=width,
        task_panels=task_panels,
        all_panels=panels,
    )
    plan.call("pack", ceil_div(panels, task_panels), PACKING.pointers(packed=packed, w=w), numbers)
    return packed


def unpack_panels(plan: Plan, packed: View, columns: int) -> View:
    *batch, panels, depth, width = packed.shape
    axis = len(batch)
    rows = packed.permuted([*range(axis), axis + 1, axis, axis + 2])
    return reshape(plan, rows, (*batch, depth, panels * width)).sliced(-1, 0, columns)


def tile_rows(library: Library, width: int) -> int:
    """The rows whose sums fit in the registers, for panels of this width."""
    return min(GEMM_MAX_TILE_ROWS, (library.registers - 4) // (width // library.lanes))


def _tiling_settings(plan: Plan) -> Ints:
    """The most rows and panels of a task, the most depth of a pass, and how threads share the product.

    0 lets the shapes decide. No tiling changes a result.
    """
    tiles = (
        plan.setting("rows", (0, 24, 96, GEMM_MAX_TASK_ROWS)),
        plan.setting("panels", (0, 1, 4, 64)),
        # AVX-512 reads weights faster than the second-level cache gives them, so a pass must fit the first.
        plan.setting("depth", (128, 256, 1024, 4096) if plan.library.lanes == 16 else (1024, 128, 256, 4096)),
    )
    if plan.threads == 1:
        return (*tiles, 0, 0)
    return (*tiles, plan.setting("shares", (4, 0, 1, 12)), plan.setting("split", (0, _BY_ROWS, _BY_COLUMNS)))


@opaque
def _tiling(library: Library, threads: int, matrices: int, rows: int, packed: Ints, settings: Ints) -> Ints:
    """A task's rows and panels, and a pass's depth."""
    (panels, depth, width), (max_rows, max_panels, max_depth, shares, split) = packed, settings
    tile = tile_rows(library, width)
    pass_depth = depth if rows == 1 else ceil_div(depth, ceil_div(depth, max_depth))
    # The result of a task stays in the cache too, for its epilogue.
    max_rows = max_rows or min(GEMM_MAX_TASK_ROWS, max(48, _CACHED_FLOATS // (pass_depth + panels * width)))
    row_tasks, column_tasks = ceil_div(rows, max_rows), 1
    wanted = min(shares * threads, matrices * rows * panels * width * depth // _TASK_PRODUCTS)
    if (lacking := ceil_div(wanted, matrices)) > row_tasks:
        # Threads share the smaller operand, and divide the larger.
        if split == _BY_ROWS or (not split and rows > panels * width):
            row_tasks = lacking
        else:
            column_tasks = ceil_div(lacking, row_tasks)
    task_rows = min(GEMM_MAX_TASK_ROWS, ceil_div(ceil_div(rows, row_tasks), tile) * tile)
    max_panels = max_panels or max(1, _CACHED_FLOATS // (task_rows * width))
    return task_rows, min(ceil_div(panels, column_tasks), max_panels), pass_depth


def multiply(plan: Plan, y: View, x: View, w: View, bias: View | None = None, depth_axes: int = 1) -> None:
    """y = x w + bias, for y (*batch, rows, columns) with contiguous columns, and a packed w.

    After its batch axes, x has any axes that make up the rows, then `depth_axes` that make up the depth.
    w and the bias (..., columns) are broadcast over the batch.
    """
    if 0 in y.shape:
        return
    if 0 in x.shape:  # a sum of no products
        if bias:
            bias = bias.strided((*bias.shape[:-1], 1, bias.shape[-1]), (*bias.strides[:-1], 0, 1))
        copy(plan, y, bias or filled("float32", 0, ()))
        return
    if y.rank - 2 > BATCH_AXES:
        batch = y.shape[:-2]
        w, bias = w.broadcast(batch + w.shape[-3:]), bias and bias.broadcast(batch + y.shape[-1:])
        if len(merge_axes(batch, [view.strides for view in (y, x, w, bias) if view])) > BATCH_AXES:
            for index in range(batch[0]):
                multiply(plan, y.at(index), x.at(index), w.at(index), bias and bias.at(index), depth_axes)
            return
    settings = depth_axes, plan.library, plan.threads, _tiling_settings(plan)
    tasks, numbers = plan.memoize(_product_numbers, [y, x, w, bias], *settings)
    if not tasks:
        x = copy(plan, plan.new("float32", x.shape), x)
        tasks, numbers = plan.memoize(_product_numbers, [y, x, w, bias], *settings)
    plan.call("gemm", tasks, PRODUCT.pointers(y=y, x=x, w=w, bias=bias), numbers)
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
        and panels == ceil_div(columns, width)
        and w.strides[-3:] == (depth * width, width, 1)
        and (y.strides[-1] == 1 or columns == 1),
        "the shapes of a product do not fit",
    )
    nest = rows_and_taps(x, lead, split)
    if not nest:
        return 0, []
    w_strides = w.broadcast((*batch, panels, depth, width)).strides
    bias_strides = bias.broadcast((*batch, columns)).strides if bias else [0] * lead + [1]
    require(bias_strides[-1] == 1 or columns == 1, "a bias must be contiguous")
    task_rows, task_panels, pass_depth = _tiling(library, threads, prod(batch), rows, w.shape[-3:], settings)
    axes = BATCH_AXIS.numbers(size=batch, y=y.strides, x=x.strides, w=w_strides, bias=bias_strides)
    numbers = PRODUCT.numbers(
        batch=fixed_axes(BATCH_AXES, *axes),
        **nest,
        columns=columns,
        y_step=y.strides[-2],
        vectors=width // library.lanes,
        task_rows=task_rows,
        task_panels=task_panels,
        pass_depth=pass_depth,
    )
    return prod(batch) * ceil_div(rows, task_rows) * ceil_div(panels, task_panels), numbers


class Panels:
    """The packing of a product's right side. A vector is one column."""

    def __init__(self, transposed: bool = False) -> None:
        self.transposed = transposed

    def pack(self, plan: Plan, w: View) -> View:
        require(w.rank == 2 or not self.transposed, "only a matrix can be transposed")
        if w.rank == 1:
            w = w.strided((*w.shape, 1), (*w.strides, 1))
        return pack_panels(plan, w.permuted([1, 0]) if self.transposed else w)

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        if self.transposed:
            return unpack_panels(plan, packed, shape[0]).permuted([1, 0])
        return unpack_panels(plan, packed, shape[-1] if len(shape) > 1 else 1)


def batched_product(plan: Plan, x: View, w: View, columns: int, bias: View | None = None) -> View:
    """x (..., rows, depth) times the packed w, with their batches broadcast."""
    if w.rank == 3:
        y = plan.new("float32", (*x.shape[:-1], columns))
        multiply(plan, y.strided((prod(x.shape[:-1]), columns), (columns, 1)), x, w, bias)
    else:
        require(x.rank > 1, "a matrix must have two axes")
        batch = broadcast_shape([x.shape[:-2], w.shape[:-3]])
        y = plan.new("float32", (*batch, x.shape[-2], columns))
        multiply(plan, y, x.broadcast((*batch, *x.shape[-2:])), w, bias)
    return y
