"""The core of attention, as the passes fuse it."""

from __future__ import annotations

from ....markers import lowers
from ..loops import loop_rows, with_contiguous_rows
from ..products import multiply, pack_panels
from ..views import broadcast_shape, known, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import View


@lowers("slimrt.Attention", kernels=["gemm", "pack", "softmax", "copy"])
def attention(
    plan: Plan, queries: View, keys: View, values: View, mask: View | None = None, /, *, scale: float = 1.0
) -> View:
    """Softmax(queries @ keys * scale + mask) @ values."""
    (rows, depth), (length, width) = queries.shape[-2:], values.shape[-2:]
    require(keys.shape[-2:] == (depth, length), "the inner sizes differ")
    batch = broadcast_shape([it.shape[:-2] for it in (queries, keys, values, mask) if it])
    scores = plan.new("float32", (*batch, rows, length))
    multiply(plan, scores, queries.broadcast((*batch, rows, depth)), pack_panels(plan, keys))
    operands = [scores, scores]
    if mask:
        operands.append(with_contiguous_rows(plan, mask.broadcast((*mask.shape[:-1], length))))
    loop_rows(plan, "softmax", operands, 0, known("float32", [scale]))
    # Laid out like the queries, the heads can be joined again with no copy.
    like_queries = queries.shape[:-2] == batch and 0 not in queries.strides
    order = [axis for axis in queries.order if axis < queries.rank - 1] + [queries.rank - 1]
    y = plan.new("float32", (*batch, rows, width), order if like_queries else None)
    multiply(plan, y, scores, pack_panels(plan, values))
    return y
