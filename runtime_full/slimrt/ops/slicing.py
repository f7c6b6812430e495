"""Ops that keep a window or a triangle of a tensor."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import ceil_div, normalize_axes
from ..errors import Declined, require
from ..markers import folds, lowers, op, shape_rule
from ..providers.native.calls.reductions import progression
from ..providers.native.calls.typed import compute, where
from ..providers.native.views import known, listed, only_item
from .inference import dims, integers, resized, typed
from .padding import blank
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..graph import Dim, Node, Shape
    from ..providers.native.plan import Plan
    from ..providers.native.views import Ints, View

_TO_THE_END = (2**31 - 1, 2**63 - 1)
_WHOLE = slice(0, _TO_THE_END[1], 1)


def slice_bounds(
    shape: Shape, starts: Sequence[int], ends: Sequence[int], axes: Sequence[int], steps: Sequence[int]
) -> list[slice]:
    """What Slice keeps of each axis, as Python's slices."""
    axes, steps = axes or range(len(starts)), steps or [1] * len(starts)
    require(
        len(starts) == len(ends) == len(axes) == len(steps), "starts, ends, axes and steps differ in length"
    )
    require(all(steps), "a slice step cannot be zero")
    bounds = [_WHOLE] * len(shape)
    for axis, start, end, step in zip(normalize_axes(axes, len(shape)), starts, ends, steps):
        if step < 0 and isinstance(size := shape[axis], int):
            # Unlike Python, ONNX moves a start before the front to the first element. The largest end
            # would select nothing, but onnxruntime reads it as "all the way" and exporters rely on that.
            bounds[axis] = slice(max(start, -size), None if end in _TO_THE_END else end, step)
        else:
            bounds[axis] = slice(start, end, step)
    return bounds


def _sliced(dim: Dim, bounds: slice) -> Dim:
    if isinstance(dim, int):
        return len(range(dim)[bounds])
    return dim if bounds.start == 0 and bounds.step == 1 and bounds.stop >= _TO_THE_END[0] else None


@shape_rule("shape/slice_of")
def infer_slice(node: Node) -> None:
    output, shape = typed(node), dims(node)
    output.shape = (None,) * len(shape)
    axes = integers(node, 3, "axes") or range(len(integers(node, 1, "starts")))
    output.shape = resized(shape, axes, [None] * len(axes))
    bounds = slice_bounds(
        shape, integers(node, 1, "starts"), integers(node, 2, "ends"), axes, integers(node, 4)
    )
    output.shape = tuple(map(_sliced, shape, bounds))


@op("Slice", since=10, shape=infer_slice)
def slice_(
    x: Tensor, starts: Tensor, ends: Tensor, axes: Tensor | None = None, steps: Tensor | None = None, /
) -> Tensor:
    bounds = slice_bounds(
        x.shape,
        starts.tolist(),
        ends.tolist(),
        () if axes is None else axes.tolist(),
        () if steps is None else steps.tolist(),
    )
    return x[tuple(bounds)]


@op("Slice", since=1, shape=infer_slice)
def slice_fixed(
    x: Tensor, /, *, starts: Sequence[int], ends: Sequence[int], axes: Sequence[int] = ()
) -> Tensor:
    return x[tuple(slice_bounds(x.shape, starts, ends, axes, ()))]


@folds("Slice-1", "Slice-10", id="native/folds/slice", takes="any index")
@lowers(
    "Slice-1", "Slice-10", "DynamicSlice-1", id="native/lowers/slice", takes="any index", reads=[1, 2, 3, 4]
)
def lower_slice(
    plan: Plan,
    x: View,
    first: View | None = None,
    last: View | None = None,
    chosen: View | None = None,
    steps: View | None = None,
    /,
    *,
    starts: Sequence[int] = (),
    ends: Sequence[int] = (),
    axes: Sequence[int] = (),
) -> View:
    bounds = slice_bounds(
        x.shape, listed(first, starts), listed(last, ends), listed(chosen, axes), listed(steps)
    )
    for axis, (size, kept) in enumerate(zip(x.shape, bounds)):
        if kept is not _WHOLE:
            x = x.sliced(axis, *_start_and_count(size, kept), kept.step)
    return x


def _start_and_count(size: int, kept: slice) -> tuple[int, int]:
    """As of `range(size)[kept]`, which would specialise a symbolic size."""
    low, high = (0, size) if kept.step > 0 else (-1, size - 1)
    start, stop = [
        low if bound is None else max(bound + size, low) if bound < 0 else min(bound, high)
        for bound in (kept.start, kept.stop)
    ]
    return start, max(ceil_div(stop - start, kept.step), 0)


def _matrix_shape(shape: Ints) -> Ints:
    if len(shape) < 2:
        raise Declined(f"the input must have at least two axes, not shape {list(shape)}")
    return shape[-2:]


@op("Trilu", since=14, shape=same_shape)
def trilu(x: Tensor, k: Tensor | None = None, /, *, upper: int = 1) -> Tensor:
    rows, columns = _matrix_shape(x.shape)
    diagonals = np.arange(columns, dtype=np.int64) - np.arange(rows)[:, None]
    boundary = 0 if k is None else k.item()
    return np.where(diagonals >= boundary if upper else diagonals <= boundary, x, np.array(blank(x), x.dtype))


@lowers(
    "Trilu-14", id="native/lowers/triangle", takes="any int64", reads=[1],
    needs=["c/accumulate", "c/typed", "c/copy", "c/where"],
)  # fmt: skip
def lower_trilu(plan: Plan, x: View, k: View | None = None, /, *, upper: int = 1) -> View:
    rows, columns = _matrix_shape(x.shape)
    shift = only_item(k) if k else 0
    across = progression(plan, 0, columns)
    diagonal = progression(plan, max(-rows, min(shift, columns)), rows).strided((rows, 1), (1, 1))
    is_kept = compute(plan, "LessOrEqual", *(diagonal, across) if upper else (across, diagonal), dtype="bool")
    return where(plan, is_kept, x, known(x.dtype, [0], ()))
