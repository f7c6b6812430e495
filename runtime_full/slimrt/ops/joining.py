"""Concat and Split."""

from __future__ import annotations

from itertools import accumulate

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import ceil_div, normalize_axis
from ..errors import Declined, require
from ..markers import folds, lowers, op, shape_rule
from ..providers.native.calls import loops
from ..providers.native.views import known, listed, parts_to_join
from .inference import dims, integers, resized, typed
from .layout import along

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


@shape_rule("shape/concat")
def infer_concat(node: Node) -> None:
    """The kernel passes over empty inputs of any shape, so no input that may be empty speaks for the rest."""
    output, axis = typed(node), node.attributes["axis"]
    shapes = [dims(node, index) for index in range(len(node.inputs))]
    candidates = [shape for shape in shapes if 0 not in shape]
    filled = [shape for shape in candidates if all(isinstance(dim, int) for dim in shape)]
    deciding = filled or candidates or shapes
    require(len({*map(len, deciding)}) == 1, "the ranks differ")
    common = tuple(sizes[0] if len({*sizes}) == 1 else None for sizes in zip(*deciding))
    output.shape = common = resized(common, [axis], [None])
    # Where a part's other axes are the result's, passing over it changes nothing.
    parts = candidates if filled else shapes
    if common.count(None) == 1 and all(resized(shape, [axis], [None]) == common for shape in parts):
        lengths = [length for shape in parts if isinstance(length := shape[axis], int)]
        output.shape = resized(common, [axis], [sum(lengths) if len(lengths) == len(parts) else None])


@op("Concat", since=4, shape=infer_concat)
def concat(first: Tensor, /, *others: Tensor, axis: int) -> Tensor:
    parts = [first, *others]
    try:
        return np.concatenate(parts, axis)
    except ValueError:
        # Exported caches start as empty tensors of any shape, which onnxruntime passes over.
        return np.concatenate([part for part in parts if part.size] or parts, axis)


@lowers("Concat-4", id="native/lowers/concat", takes="any", needs=["c/copy"])
def lower_concat(plan: Plan, /, *inputs: View, axis: int) -> View:
    return loops.concat(plan, inputs, axis)


@folds("Concat-4", id="native/folds/fold_concat")
def fold_concat(plan: Plan, /, *inputs: View, axis: int) -> View:
    first, *_ = parts = parts_to_join(inputs)
    require(all(part.rank == first.rank and part.dtype == first.dtype for part in parts), "the parts differ")
    if axis := normalize_axis(axis, first.rank):
        order = [*range(first.rank)]
        order[0], order[axis] = axis, 0
        return fold_concat(plan, *[part.permuted(order) for part in parts], axis=0).permuted(order)
    items: list[Any] = []
    for part in parts:
        require(part.shape[1:] == first.shape[1:], "the shapes differ in another axis")
        items += part.items()
    return known(first.dtype, items, (sum([part.shape[0] for part in parts]), *first.shape[1:]))


def split_sizes(
    length: int, sizes: Sequence[int], count: int, num_outputs: int | None = None
) -> Sequence[int]:
    """The lengths of `count` parts of an axis. Only with `num_outputs` may the last one be short."""
    if count and not sizes:
        require(num_outputs in (None, count), "num_outputs is not the number of outputs")
        size = ceil_div(length, count) if num_outputs else length // count
        sizes = [min(size, max(length - size * part, 0)) for part in range(count)]
    if len(sizes) != count:
        raise Declined(f"{len(sizes)} parts cannot fill {count} outputs")
    if sum(sizes) != length or min(sizes, default=0) < 0:
        raise Declined(f"cannot split an axis of length {length} into {list(sizes)}")
    return sizes


def split_into(
    x: Tensor, axis: int, sizes: Sequence[int], count: int = 0, num_outputs: int | None = None
) -> tuple[Tensor, ...]:
    sizes = split_sizes(x.shape[normalize_axis(axis, x.ndim)], sizes, count or len(sizes), num_outputs)
    return tuple(
        x[along(axis, x.ndim, slice(end - size, end))] for size, end in zip(sizes, accumulate(sizes))
    )


@shape_rule("shape/split")
def infer_split(node: Node) -> None:
    dtype, count = typed(node).dtype, len(node.outputs)
    for output in node.outputs:
        output.dtype = dtype
    shape = dims(node)
    axis = normalize_axis(node.attributes.get("axis", 0), len(shape))
    sizes: Sequence[int] = ()
    if node.constant(1) or len(node.inputs) == 1:
        sizes = integers(node, 1, "split")
        if isinstance(length := shape[axis], int):
            sizes = split_sizes(length, sizes, count, node.attributes.get("num_outputs"))
    for part, output in enumerate(node.outputs):
        output.shape = resized(shape, [axis], sizes[part : part + 1] or [None])


@op("Split", since=13, shape=infer_split)
def split_by_input(
    x: Tensor, split: Tensor | None = None, /, *, axis: int = 0, num_outputs: int | None = None, outputs: int
) -> tuple[Tensor, ...]:
    return split_into(x, axis, () if split is None else split.tolist(), outputs, num_outputs)


@op("Split", since=2, shape=infer_split)
@op("slimrt.Split", since=1, shape=infer_split)  # one form at every opset, for passes to make
def split_fixed(
    x: Tensor, /, *, axis: int = 0, split: Sequence[int] = (), outputs: int
) -> tuple[Tensor, ...]:
    return split_into(x, axis, split, outputs)


@lowers("Split-2", "Split-13", "slimrt.Split-1", id="native/lowers/split", takes="any int64", reads=[1])
def lower_split(
    plan: Plan,
    x: View,
    lengths: View | None = None,
    /,
    *,
    axis: int = 0,
    split: Sequence[int] = (),
    num_outputs: int | None = None,
    outputs: int,
) -> tuple[View, ...]:
    sizes = split_sizes(x.shape[normalize_axis(axis, x.rank)], listed(lengths, split), outputs, num_outputs)
    return tuple(x.sliced(axis, end - size, size) for size, end in zip(sizes, accumulate(sizes)))
