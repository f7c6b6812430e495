"""Calls of the sparse 8-bit product, and the packing of its weights. c/sparse_steps.h has the layout."""

from __future__ import annotations

from itertools import accumulate
from math import prod

from .byte_products import flip_of, new_product, step_of
from .loops import dense, reshape, with_contiguous_rows
from .views import known, parts, require
from .weights import evaluate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .byte_products import Codes
    from .plan import Plan
    from .views import View
    from .weights import Packed

MOST_DEPTH = 1 << 16  # a step holds its depths in 16 bits
_WIDE, _NARROW = 4, 1  # as in sparse_steps.h
_TILE_VECTORS, _PANEL_COLUMNS, _CHUNK = 2, 16, 16  # as in sparse_gemm.c
_WIDE_STEP_COST = 2.4  # in narrow steps
_TASK_STEPS = 1 << 11  # a task should have this many, to be worth handing out


class SparseSteps:
    """The packing of a matrix (depth, columns) as (steps, 1 + the width of a strip) of int32.

    `zeros` has each column's zero point, and `kept` is how many weights differ from theirs.
    """

    def __init__(self, zeros: bytes, kept: int) -> None:
        self._zeros, self._kept = zeros, kept

    def pack(self, plan: Plan, w: View) -> View:
        width, counts = _WIDE, self._count_steps(plan, w, _WIDE)
        if sum(counts) * _WIDE_STEP_COST > (self._kept + w.shape[1]) / 2:
            width, counts = _NARROW, self._count_steps(plan, w, _NARROW)
        starts = [*accumulate(counts, initial=parts(len(counts) + 1, 1 + width))]
        return self._call(plan, plan.new("int32", (starts[-1], 1 + width)), w, width, known("int32", starts))

    def _count_steps(self, plan: Plan, w: View, width: int) -> Sequence[int]:
        strips = parts(w.shape[1], width)
        counts = evaluate(plan.library, lambda it: self._call(it, it.new("int32", (strips,)), w, width, None))
        return memoryview(counts.storage.data).cast("i")

    def _call(self, plan: Plan, to: View, w: View, width: int, starts: View | None) -> View:
        depth, columns = w.shape
        require(depth <= MOST_DEPTH and columns == len(self._zeros), "the weights do not fit their packing")
        views = [to, dense(plan, w), known("uint8", self._zeros), starts]
        plan.call("sparse_pack", parts(columns, width), views, (depth, columns, width, flip_of(w)))
        return to


def _task_columns(plan: Plan, tiles: int, steps: int, columns: int) -> int:
    """Each task transposes its tile anew, so columns are divided only where threads would lack tiles."""
    wanted = 1 if plan.threads == 1 else min(2 * plan.threads, tiles * steps // _TASK_STEPS)
    return parts(parts(columns, _PANEL_COLUMNS), parts(wanted or 1, tiles)) * _PANEL_COLUMNS


def multiply_sparse(plan: Plan, x: Codes, w: Packed, w_scale: View | None, bias: View | None) -> View:
    """As `multiply_bytes`, for a w that `SparseSteps` packed."""
    require(x.view.shape[-1:] == w.shape[:1], "the inner sizes differ")
    outer, (depth, columns) = x.view.shape[:-1], w.shape
    y, rows = new_product(plan, x, w_scale, (*outer, columns), bias), prod(outer)
    if not y.size:
        return y
    codes = with_contiguous_rows(plan, reshape(plan, x.view, (rows, depth)))
    w_scale, tile_rows = w_scale and dense(plan, w_scale), _TILE_VECTORS * plan.library.lanes
    scratch = plan.new("int16", (plan.threads, parts(depth, _CHUNK) * _CHUNK, tile_rows))
    tiles, (steps, step_words) = parts(rows, tile_rows), w.view.shape
    task_columns = _task_columns(plan, tiles, steps, columns)
    numbers = [rows, codes.strides[0], depth, columns, step_words - 1, flip_of(codes)]
    numbers += (step_of(w_scale, columns), task_columns)
    views = [y, scratch, codes, w.view, x.zero, x.scale, w_scale, bias and dense(plan, bias)]
    plan.call("sparse_gemm", tiles * parts(columns, task_columns), views, numbers)
    if x.scale:
        plan.offer_epilogue(y, columns)
    return y
