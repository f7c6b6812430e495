"""Calls that read or write at indices which are data. The kernels check each index."""

from __future__ import annotations

from math import prod

from ....engine.geometry import ceil_div, normalize_axis
from ....errors import require
from ..views import ITEM_SIZES, dense_strides, merge_axes
from .abi import GATHERING, LOCATION, SCATTERING
from .loops import TASK_ELEMENTS, dense, reshape
from .typed import cast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..plan import Plan
    from ..views import Ints, View


def gather(plan: Plan, x: View, indices: View, axis: int = 0) -> View:
    axis = normalize_axis(axis, x.rank)
    if not indices.shape and indices.storage.data is not None:
        (index,), size = indices.items(), x.shape[axis]
        if -size <= index < size:  # the kernel reports any other
            picked = x.sliced(axis, index % size, 1)
            return picked.permuted([*range(axis), *range(axis + 1, x.rank)])
    # With a vector of indices the result has the axes of x, and so can keep their order in memory.
    order = x.order if indices.rank == 1 and x.is_dense(x.order) else None
    x, indices = dense(plan, x, order), dense(plan, indices)
    y = plan.new(x.dtype, (*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]), order)
    if indices.size and not x.size:  # pieces of no bytes, so that the indices are still checked
        _gather_pieces(plan, plan.new(x.dtype, ()), None, indices, 1, x.shape[axis], 0)
    elif y.size:
        piece = x.strides[axis]
        _gather_pieces(plan, y, x, indices, y.size // (indices.size * piece), x.shape[axis], piece)
    return y


def _gather_pieces(
    plan: Plan, y: View, x: View | None, indices: View, outer: int, size: int, piece: int
) -> None:
    """x is (outer, size, piece), and y is (outer, indices, piece)."""
    task_pieces = ceil_div(TASK_ELEMENTS, piece) if piece else indices.size
    numbers = GATHERING.numbers(
        outer=outer,
        size=size,
        count=indices.size,
        piece_bytes=piece * ITEM_SIZES[y.dtype],
        index_bytes=ITEM_SIZES[indices.dtype],
        task_pieces=task_pieces,
    )
    tasks = ceil_div(outer * indices.size, task_pieces)
    plan.call("gather", tasks, GATHERING.pointers(y=y, x=x, indices=indices), numbers)


def locate(plan: Plan, indices: View, places: Ints, steps: Sequence[int], indexed: Sequence[Ints]) -> View:
    """An offset for each of the `places`. `indexed` has a size and a step for each index of a tuple."""
    offsets, nest = plan.new("int64", places), merge_axes(places, [steps]) or [(1, 0)]
    require(indices.size == offsets.size * len(indexed), "the indices do not fit")
    axes = [number for axis in (*nest, *indexed) for number in axis]
    numbers = LOCATION.numbers(
        count=offsets.size, task_count=TASK_ELEMENTS, rank=len(nest), tuple=len(indexed), axes=axes
    )
    indices = dense(plan, cast(plan, indices, "int64"))
    views = LOCATION.pointers(offsets=offsets, indices=indices if indexed else None)
    plan.call("locate", ceil_div(offsets.size, TASK_ELEMENTS), views, numbers)
    return offsets


def element_offsets(plan: Plan, shape: Ints, indices: View, axis: int) -> View:
    axis, steps = normalize_axis(axis, len(shape)), [*dense_strides(shape)]
    require(indices.rank == len(shape), "the indices have another rank")
    sizes = enumerate(zip(indices.shape, shape))
    require(all(other == axis or own <= whole for other, (own, whole) in sizes), "too many indices")
    step, steps[axis] = steps[axis], 0
    return locate(plan, indices, indices.shape, steps, [(shape[axis], step)])


def gather_elements(plan: Plan, x: View, indices: View, axis: int = 0) -> View:
    return gather(plan, reshape(plan, x, (x.size,)), element_offsets(plan, x.shape, indices, axis))


def scatter(plan: Plan, y: View, offsets: View, updates: View, pieces: Ints, *, adds: bool) -> None:
    """Write or add the updates to the dense `y`, which `pieces` shapes as the list that the offsets index."""
    if offsets.size:
        piece_bytes = prod(pieces[1:]) * ITEM_SIZES[y.dtype]
        numbers = SCATTERING.numbers(size=pieces[0], count=offsets.size, piece_bytes=piece_bytes, adds=adds)
        views = SCATTERING.pointers(y=y, updates=dense(plan, updates), indices=offsets)
        plan.call("scatter", 1, views, numbers)
