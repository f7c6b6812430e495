"""Calls of the sparse 8-bit product, and the packing of its weights. c/sparse_steps.h has the layout."""

from __future__ import annotations

from itertools import accumulate
from math import prod

from ....engine.geometry import ceil_div
from ....errors import require
from ..views import known
from ..weights import evaluate
from .abi import (
    NARROW_STRIP,
    SPARSE_CHUNK,
    SPARSE_PACKING,
    SPARSE_PANEL_COLUMNS,
    SPARSE_PRODUCT,
    SPARSE_TILE_VECTORS,
    WIDE_STRIP,
)
from .byte_panels import flip_of
from .byte_products import new_product, step_of
from .loops import dense, reshape, with_contiguous_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..plan import Plan
    from ..views import View
    from ..weights import Packed
    from .byte_products import Codes

MAX_DEPTH = 1 << 16  # a step holds its depths in 16 bits
_WIDE_STEP_COST = 2.4  # in narrow steps
_TASK_STEPS = 1 << 11  # a task should have this many, to be worth handing out


class SparseSteps:
    """The packing of a matrix (depth, columns) as (steps, 1 + the width of a strip) of int32.

    `zeros` has each column's zero point, and `kept` is how many weights differ from theirs.
    """

    def __init__(self, zeros: bytes, kept: int) -> None:
        self._zeros, self._kept = zeros, kept

    def pack(self, plan: Plan, w: View) -> View:
        width, counts = WIDE_STRIP, self._count_steps(plan, w, WIDE_STRIP)
        if sum(counts) * _WIDE_STEP_COST > (self._kept + w.shape[1]) / 2:
            width, counts = NARROW_STRIP, self._count_steps(plan, w, NARROW_STRIP)
        starts = [*accumulate(counts, initial=ceil_div(len(counts) + 1, 1 + width))]
        return self._call(plan, plan.new("int32", (starts[-1], 1 + width)), w, width, known("int32", starts))

    def _count_steps(self, plan: Plan, w: View, width: int) -> Sequence[int]:
        strips = ceil_div(w.shape[1], width)
        counts = evaluate(
            plan.library, lambda own: self._call(own, own.new("int32", (strips,)), w, width, None)
        )
        return memoryview(counts.storage.data).cast("i")

    def _call(self, plan: Plan, to: View, w: View, width: int, starts: View | None) -> View:
        depth, columns = w.shape
        require(depth <= MAX_DEPTH and columns == len(self._zeros), "the weights do not fit their packing")
        views = SPARSE_PACKING.pointers(
            to=to, w=dense(plan, w), zeros=known("uint8", self._zeros), starts=starts
        )
        numbers = SPARSE_PACKING.numbers(depth=depth, columns=columns, width=width, flip=flip_of(w))
        plan.call("sparse_pack", ceil_div(columns, width), views, numbers)
        return to


def _task_columns(plan: Plan, tiles: int, steps: int, columns: int) -> int:
    """Each task transposes its tile anew, so columns are divided only where threads would lack tiles."""
    wanted = 1 if plan.threads == 1 else min(2 * plan.threads, tiles * steps // _TASK_STEPS)
    return (
        ceil_div(ceil_div(columns, SPARSE_PANEL_COLUMNS), ceil_div(wanted or 1, tiles)) * SPARSE_PANEL_COLUMNS
    )


def multiply_sparse(plan: Plan, x: Codes, w: Packed, w_scale: View | None, bias: View | None) -> View:
    """As `multiply_bytes`, for a w that `SparseSteps` packed."""
    require(x.view.shape[-1:] == w.shape[:1], "the inner sizes differ")
    outer, (depth, columns) = x.view.shape[:-1], w.shape
    y, rows = new_product(plan, x, w_scale, (*outer, columns), bias), prod(outer)
    if not y.size:
        return y
    codes = with_contiguous_rows(plan, reshape(plan, x.view, (rows, depth)))
    w_scale, tile_rows = w_scale and dense(plan, w_scale), SPARSE_TILE_VECTORS * plan.library.lanes
    scratch = plan.new("int16", (plan.threads, ceil_div(depth, SPARSE_CHUNK) * SPARSE_CHUNK, tile_rows))
    tiles, (steps, step_words) = ceil_div(rows, tile_rows), w.view.shape
    task_columns = _task_columns(plan, tiles, steps, columns)
    numbers = SPARSE_PRODUCT.numbers(
        rows=rows,
        row_step=codes.strides[0],
        depth=depth,
        columns=columns,
        width=step_words - 1,
        x_flip=flip_of(codes),
        scale_step=step_of(w_scale, columns),
        task_columns=task_columns,
    )
    views = SPARSE_PRODUCT.pointers(
        y=y,
        scratch=scratch,
        x=codes,
        w=w.view,
        x_zero=x.zero,
        x_scale=x.scale,
        w_scales=w_scale,
        bias=bias and dense(plan, bias),
    )
    plan.call("sparse_gemm", tiles * ceil_div(columns, task_columns), views, numbers)
    if x.scale:
        plan.offer_epilogue(y, columns)
    return y
