"""Ops that make a tensor from a description of it."""

from __future__ import annotations

from math import ceil, inf

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..engine.geometry import normalize_axis
from ..errors import Declined, require
from ..markers import folds, lowers, op, shape_rule
from ..providers.native.calls.formulas import Formula
from ..providers.native.calls.reductions import progression
from ..providers.native.calls.typed import cast
from ..providers.native.views import ITEM_SIZES, checked_shape, known, listed, only_item
from .inference import dims, scalar, target_shape, typed
from .precision import narrow
from .shape_rules import infer_generated_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Constant, Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


@shape_rule("shape/constant_of_shape")
def infer_constant_of_shape(node: Node) -> None:
    value = node.attributes.get("value")
    output = typed(node, value.dtype if value else "float32")
    output.shape = target_shape(node, 0)


@op("ConstantOfShape", since=9, shape=infer_constant_of_shape)
def constant_of_shape(shape: Tensor, /, *, value: Tensor | None = None) -> Tensor:
    return np.full(shape.tolist(), np.float32(0) if value is None else value.reshape(()))


@folds("ConstantOfShape-9", id="native/folds/ConstantOfShape", takes="int64")
@lowers("ConstantOfShape-9", id="native/lowers/ConstantOfShape", takes="int64", reads=[0])
class ConstantOfShapeLowering:
    def __init__(self, *, value: Constant | None = None) -> None:
        require(
            not value or (value.dtype in ITEM_SIZES and value.size == 1), "its value is not one plain number"
        )
        self._value = known(value.dtype, value.items(), ()) if value else known("float32", [0], ())

    def __call__(self, plan: Plan, shape: View, /) -> View:
        return self._value.broadcast(checked_shape(listed(shape)))


def range_length(start: float, limit: float, delta: float) -> int:
    """How many numbers Range gives."""
    require(delta, "delta is 0")
    span = limit - start
    if isinstance(span, int):
        return max(-(-span // delta), 0)  # type: ignore[return-value]
    count = span / delta
    require(abs(count) < inf, "the range has no end")
    return max(ceil(count), 0)


@shape_rule("shape/range_of")
def infer_range(node: Node) -> None:
    output = typed(node)
    output.shape = (None,)
    if output.dtype in ("int32", "int64"):  # with floats, rounding decides the length
        output.shape = (range_length(scalar(node, 0), scalar(node, 1), scalar(node, 2)),)


@op("Range", since=11, shape=infer_range)
def range_(start: Tensor, limit: Tensor, delta: Tensor, /, *, stash_type: int = 1) -> Tensor:
    """Floats are worked out in float64, which is at least as exact as any `stash_type`."""
    first, step = start.item(), delta.item()
    return narrow(np.arange(range_length(first, limit.item(), step), dtype=np.int64) * step + first, start)


@lowers(
    "Range-11", id="native/lowers/range", takes="float32|int32|int64", reads=[0, 1, 2],
    needs=["c/accumulate", "c/typed", "c/copy", "c/formula"],
)  # fmt: skip
def lower_range(plan: Plan, start: View, limit: View, delta: View, /) -> View:
    require(start.dtype == limit.dtype == delta.dtype, "the dtypes differ")
    first, step = only_item(start), only_item(delta)
    count = range_length(first, only_item(limit), step)
    if start.dtype != "float32":
        return cast(plan, progression(plan, first, count, step), start.dtype)
    counted = cast(plan, progression(plan, 0, count), "float32")
    return Formula(lambda index: index * step + first, 1)(plan, counted)


@op("EyeLike", since=9, shape=infer_generated_like)
def eye_like(x: Tensor, /, *, dtype: int | None = None, k: int = 0) -> Tensor:
    if x.ndim != 2:
        raise ValueError(f"the input must be a matrix, not of shape {list(x.shape)}")
    return np.eye(x.shape[0], x.shape[1], k, x.dtype if dtype is None else numpy_dtype(dtype))


def one_hot_depth(depth: float) -> int:
    if not 1 <= depth < inf:
        raise Declined(f"needs a positive depth, not {depth}")
    return int(depth)


@shape_rule("shape/one_hot")
def infer_one_hot(node: Node) -> None:
    output, shape = typed(node, 2), dims(node)
    axis = normalize_axis(node.attributes.get("axis", -1), len(shape) + 1)
    depth = one_hot_depth(scalar(node, 1)) if node.constant(1) else None
    output.shape = (*shape[:axis], depth, *shape[axis:])


@op("OneHot", since=9, shape=infer_one_hot)
def one_hot(indices: Tensor, depth: Tensor, values: Tensor, /, *, axis: int = -1) -> Tensor:
    """An index that is out of range gives a row with nothing on."""
    classes, axis = one_hot_depth(depth.item()), normalize_axis(axis, indices.ndim + 1)
    if values.shape != (2,):
        raise ValueError(f"needs two values, not {values.tolist()}")
    chosen = np.expand_dims(indices.astype(np.int64), axis)
    labels = np.arange(classes).reshape(-1, *[1] * (indices.ndim - axis))
    return np.where(np.where(chosen < 0, chosen + classes, chosen) == labels, values[1:], values[:1])
