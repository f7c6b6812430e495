"""The packing of 8-bit weights for products. c/byte_panels.h has the layout."""

from __future__ import annotations

from math import prod

from ....engine.geometry import ceil_div
from ....errors import require
from ..views import fixed_axes
from .abi import BATCH_AXES, BYTE_DEPTH_STEP, BYTE_PACKING, BYTE_PANEL_VECTORS
from .loops import dense

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import Ints, View


def flip_of(codes: View) -> int:
    """What makes these codes unsigned; see codes.h."""
    return 128 if codes.dtype == "int8" else 0


def packed_shape(plan: Plan, depth: int, columns: int) -> Ints:
    """Its panels, their rows, their width and 4."""
    width = BYTE_PANEL_VECTORS * plan.library.lanes
    return ceil_div(columns, width), ceil_div(depth, BYTE_DEPTH_STEP) * BYTE_DEPTH_STEP // 4 + 1, width, 4


class BytePanels:
    """The packing of matrices (..., depth, columns). The packed view keeps the dtype, for the codes' sign."""

    def __init__(self, transposed: bool = False) -> None:
        self.transposed = transposed

    def pack(self, plan: Plan, w: View) -> View:
        require(w.rank == 2 or (w.rank > 2 and not self.transposed), "a matrix must have two axes")
        w = w.permuted([1, 0]) if self.transposed else w
        packed = plan.new(w.dtype, w.shape[:-2] + packed_shape(plan, *w.shape[-2:]))
        _byte_pack(plan, packed, dense(plan, w) if w.rank - 2 > BATCH_AXES else w, unpacks=False)
        return packed

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        w = plan.new(packed.dtype, shape)
        _byte_pack(plan, packed, w.permuted([1, 0]) if self.transposed else w, unpacks=True)
        return w


def _byte_pack(plan: Plan, packed: View, w: View, *, unpacks: bool) -> None:
    to, source = (w, packed) if unpacks else (packed, w if w.size else None)
    numbers = BYTE_PACKING.numbers(
        batch=fixed_axes(BATCH_AXES, w.shape[:-2], w.strides[:-2]),
        depth=w.shape[-2],
        depth_step=w.strides[-2],
        columns=w.shape[-1],
        column_step=w.strides[-1],
        flip=flip_of(w),
        unpacks=unpacks,
    )
    plan.call("byte_pack", prod(packed.shape[:-3]), BYTE_PACKING.pointers(to=to, source=source), numbers)
