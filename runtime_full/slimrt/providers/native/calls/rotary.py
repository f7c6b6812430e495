"""The call that turns pairs of features by the angles of their tokens' positions."""

from __future__ import annotations

from ....engine.geometry import ceil_div
from ....errors import require
from .abi import NUMBERING, ROTATION, ROTATION_AXIS
from .loops import TASK_ELEMENTS, dense, with_contiguous_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import Ints, View


def rotate_heads(
    plan: Plan,
    x: View,
    cos: View,
    sin: View,
    pairs: int,
    positions: View | None = None,
    *,
    numbering: str = "each",
    interleaved: int = 0,
    second_angle: int = 0,
) -> View:
    """`x` is (batch, heads, tokens, width). The angles are rows that broadcast over it, or else tables, whose
    rows are chosen by `positions` that broadcast to (batch, tokens)."""
    batch, heads, tokens, width = x.shape
    require(cos.shape == sin.shape and cos.rank, "the sines and cosines differ in shape")
    require(
        0 <= 2 * pairs <= width and second_angle + pairs <= cos.shape[-1], "the angles do not fit the heads"
    )
    x, cos, sin = with_contiguous_rows(plan, x), dense(plan, cos), dense(plan, sin)
    y = plan.new("float32", x.shape, [0, 2, 1, 3] if x.strides[1] < x.strides[2] else None)
    angle_steps: Ints
    if positions:
        require(cos.rank == 2, "a table of angles must be a matrix")
        require(
            positions.dtype == ("int32" if numbering == "last_key" else "int64"),
            "the positions' dtype is wrong",
        )
        entry_step, token_step = positions.broadcast((batch, tokens)).strides
        table, angle_steps, position_steps = cos.shape, (0, 0, 0), (entry_step, 0, token_step)
    else:
        table, position_steps = (1, 0), (0, 0, 0)
        angle_steps = cos.broadcast((batch, heads, tokens, cos.shape[-1])).strides
    axes = ROTATION_AXIS.numbers(
        size=x.shape, y=y.strides, x=x.strides, angles=angle_steps, positions=position_steps
    )
    task_tokens = ceil_div(TASK_ELEMENTS, heads * width or 1)
    numbers = ROTATION.numbers(
        **dict(zip(("batch", "heads", "tokens"), zip(*axes))),
        table=table,
        width=width,
        pairs=pairs,
        interleaved=interleaved,
        second_angle=second_angle,
        numbering=NUMBERING.index(numbering),
        task_tokens=task_tokens,
    )
    pointers = ROTATION.pointers(y=y, x=x, cos=cos, sin=sin, positions=positions)
    plan.call("rotary", batch * ceil_div(tokens, task_tokens), pointers, numbers)
    return y
