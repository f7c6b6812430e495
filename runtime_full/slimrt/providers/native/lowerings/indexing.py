"""Gathers and scatters by element or by tuple, which all start by finding flat offsets; and Tile."""

from __future__ import annotations

from math import prod

from ....markers import lowers
from ..loops import TASK_ELEMENTS, copy, dense, reshape
from ..views import ITEM_SIZES, checked_axis, dense_strides, merge_axes, parts, require
from .gather import gather
from .layout import listed
from .typed import cast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ....graph import Node
    from ..plan import Plan
    from ..views import Ints, View


def _locate(plan: Plan, indices: View, places: Ints, steps: Sequence[int], indexed: Sequence[Ints]) -> View:
    """An offset for each of the `places`. `indexed` has a size and a step for each index of a tuple."""
    offsets, nest = plan.new("int64", places), merge_axes(places, [steps]) or [(1, 0)]
    require(indices.size == offsets.size * len(indexed), "the indices do not fit")
    numbers = [offsets.size, TASK_ELEMENTS, len(nest), len(indexed)]
    numbers += [number for axis in (*nest, *indexed) for number in axis]
    indices = dense(plan, cast(plan, indices, "int64"))
    plan.call("locate", parts(offsets.size, TASK_ELEMENTS), [offsets, indices], numbers)
    return offsets


def _element_offsets(plan: Plan, shape: Ints, indices: View, axis: int) -> View:
    axis, steps = checked_axis(axis, len(shape)), [*dense_strides(shape)]
    sizes = zip(indices.shape, shape, strict=True)
    require(all(it == axis or own <= whole for it, (own, whole) in enumerate(sizes)), "too many indices")
    step, steps[axis] = steps[axis], 0
    return _locate(plan, indices, indices.shape, steps, [(shape[axis], step)])


def _tuple_offsets(plan: Plan, shape: Ints, indices: View, batch: int = 0) -> tuple[View, Ints]:
    """Offsets that count pieces, and the shape of a tensor as a list of those pieces."""
    places, end = indices.shape[:-1], batch + indices.shape[-1]
    require(0 <= batch <= len(places) and end <= len(shape), "the tuples do not fit")
    require(places[:batch] == shape[:batch], "the batches differ")
    steps = dense_strides(shape[:end])
    indexed = [*zip(shape[batch:end], steps[batch:])]
    offsets = _locate(plan, indices, places, [*steps[:batch], *[0] * (len(places) - batch)], indexed)
    return offsets, (prod(shape[:end]), *shape[end:])


@lowers("GatherElements", takes="any index", kernels=["locate", "gather", "typed", "copy"])
def gather_elements(plan: Plan, x: View, indices: View, /, *, axis: int = 0) -> View:
    return gather(plan, reshape(plan, x, (x.size,)), _element_offsets(plan, x.shape, indices, axis))


@lowers("GatherND", takes="any index", kernels=["locate", "gather", "typed", "copy"])
def gather_tuples(plan: Plan, x: View, indices: View, /, *, batch_dims: int = 0) -> View:
    offsets, pieces = _tuple_offsets(plan, x.shape, indices, batch_dims)
    return gather(plan, reshape(plan, x, pieces), offsets)


@lowers("ScatterElements", "ScatterND", takes="any index any", kernels=["locate", "scatter", "typed", "copy"])
class Scatter:
    def __init__(self, *, axis: int = 0, reduction: str = "none", node: Node) -> None:
        self._axis, self._by_tuples, self._adds = axis, node.op == "ScatterND", reduction == "add"
        is_float = node.inputs[0] and node.inputs[0].dtype == "float32"
        require(reduction == "none" or (self._adds and is_float), f"its reduction is {reduction}")

    def __call__(self, plan: Plan, x: View, indices: View, updates: View, /) -> View:
        if self._by_tuples:
            offsets, pieces = _tuple_offsets(plan, x.shape, indices)
        else:
            offsets, pieces = _element_offsets(plan, x.shape, indices, self._axis), (x.size,)
        require(
            (updates.dtype, updates.shape) == (x.dtype, offsets.shape + pieces[1:]), "the updates do not fit"
        )
        require(x.size or not offsets.size, "the indices would go unchecked")
        y = copy(plan, plan.new(x.dtype, x.shape), x)
        if offsets.size:
            numbers = (pieces[0], offsets.size, prod(pieces[1:]) * ITEM_SIZES[x.dtype], self._adds)
            plan.call("scatter", 1, [y, dense(plan, updates), offsets], numbers)
        return y


@lowers("Tile", takes="any int64", reads=[1], kernels=["copy"])
def tile(plan: Plan, x: View, repeats: View, /) -> View:
    axes = [*zip(listed(repeats), x.shape, x.strides, strict=True)]
    require(all(count >= 0 for count, _, _ in axes), "a count is negative")
    copies = x.strided(
        tuple([it for count, size, _ in axes for it in (count, size)]),
        tuple([it for _, _, stride in axes for it in (0, stride)]),
    )
    return reshape(plan, copies, tuple([count * size for count, size, _ in axes]))
