"""Ops that read a shape, or give the same elements another one."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import normalize_axes, normalize_axis, reshaped_sizes
from ..errors import require
from ..markers import folds, lowers, op, shape_rule
from ..providers.native.calls import loops
from ..providers.native.views import MAX_FOLDED, checked_shape, known, listed
from .inference import dims, integers, product, target_shape, typed
from .shape_rules import same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..graph import Dim, Node, Shape
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


@op("Identity", since=1, shape=same_shape, needs=[])
def identity(value: Any, /) -> Any:
    return value


@folds("Identity-1", id="native/folds/identity")
@lowers("Identity-1", id="native/lowers/identity", takes="any")
def lower_identity(plan: Plan, x: View, /) -> View:
    return x


@shape_rule("shape/shape_of")
def infer_shape(node: Node) -> None:
    output = typed(node, "int64")
    output.shape = (None,)
    output.shape = (len(dims(node)[node.attributes.get("start") : node.attributes.get("end")]),)


@op("Shape", since=1, shape=infer_shape)
def shape_of(x: Tensor, /, *, start: int = 0, end: int | None = None) -> Tensor:
    return np.array(x.shape[start:end], np.int64)


@folds("Shape-1", id="native/folds/shape_of", reads=[])
def fold_shape(plan: Plan, x: View, /, *, start: int = 0, end: int | None = None) -> View:
    return known("int64", x.shape[start:end])


@shape_rule("shape/size_of")
def infer_size(node: Node) -> None:
    typed(node, "int64").shape = ()


@op("Size", since=1, shape=infer_size)
def size_of(x: Tensor, /) -> Tensor:
    return np.array(x.size, np.int64)


@folds("Size-1", id="native/folds/size_of", reads=[])
def fold_size(plan: Plan, x: View, /) -> View:
    return known("int64", [x.size], ())


def _left_over(source: Shape, sizes: list[Dim]) -> Dim:
    """The size that the -1 among `sizes` stands for."""
    ours, theirs = (prod(dim for dim in shape if isinstance(dim, int)) for shape in (source, sizes))
    spare = [dim for dim in source if not isinstance(dim, int)]
    for dim in sizes:
        if dim is None or not (isinstance(dim, int) or dim in spare):
            return None
        if dim in spare:
            spare.remove(dim)
    if not spare:
        return ours // -theirs if theirs else None
    return spare[0] if len(spare) == 1 and ours == -theirs else None


@shape_rule("shape/reshape")
def infer_reshape(node: Node) -> None:
    output = typed(node)
    target = target_shape(node, 1)
    output.shape = tuple(dim if isinstance(dim, int) and dim > 0 else None for dim in target)
    source, sizes = dims(node), list(target)
    for axis, (old, new) in enumerate(zip(() if node.attributes.get("allowzero") else source, target)):
        if new == 0:
            sizes[axis] = old
        elif new != old and not isinstance(new, int):
            sizes[axis] = None  # should it turn out to be 0, it would mean the old size
    output.shape = tuple(_left_over(source, sizes) if dim == -1 else dim for dim in sizes)


@op("Reshape", since=5, shape=infer_reshape)
def reshape(x: Tensor, shape: Tensor, /, *, allowzero: int = 0) -> Tensor:
    sizes = shape.tolist()
    if 0 in sizes or (sizes and min(sizes) < -1):  # numpy has its own reading of these
        sizes = reshaped_sizes(x.shape, tuple(sizes), allowzero)
    return x.reshape(sizes)


@folds("Reshape-5", id="native/folds/reshape_to", takes="any index")
@lowers("Reshape-5", id="native/lowers/reshape_to", takes="any int64", reads=[1], needs=["c/copy"])
def lower_reshape(plan: Plan, x: View, shape: View, /, *, allowzero: int = 0) -> View:
    sizes = tuple(listed(shape))
    if [size for size in sizes if size < 1]:
        sizes = checked_shape(reshaped_sizes(x.shape, sizes, allowzero))
    if x.storage.data is not None and x.size <= MAX_FOLDED:  # what is known while planning stays so
        return x.reshaped(sizes) or known(x.dtype, x.items(), sizes)
    return loops.reshape(plan, x, sizes)


def flattened(shape: Shape, axis: int) -> tuple[Any, Any]:
    """Flatten's rows and columns. Its axis may also be the one after the last."""
    if axis != len(shape):
        axis = normalize_axis(axis, len(shape))
    return product(shape[:axis]), product(shape[axis:])


@shape_rule("shape/flatten")
def infer_flatten(node: Node) -> None:
    output = typed(node)
    output.shape = (None, None)
    output.shape = flattened(dims(node), node.attributes.get("axis", 1))


@op("Flatten", since=1, shape=infer_flatten)
def flatten(x: Tensor, /, *, axis: int = 1) -> Tensor:
    return x.reshape(flattened(x.shape, axis))


@lowers("Flatten-1", id="native/lowers/flatten", takes="any", needs=["c/copy"])
def lower_flatten(plan: Plan, x: View, /, *, axis: int = 1) -> View:
    return loops.reshape(plan, x, flattened(x.shape, axis))


def squeezed_axes(shape: Shape, axes: Sequence[int]) -> set[int]:
    """The axes that Squeeze removes: those named, or else all of size 1."""
    if not axes:
        require(all(isinstance(dim, int) for dim in shape), "an open axis may be of size 1")
        return {axis for axis, dim in enumerate(shape) if dim == 1}
    return {normalize_axis(axis, len(shape)) for axis in axes}


@shape_rule("shape/squeeze")
def infer_squeeze(node: Node) -> None:
    output, shape = typed(node), dims(node)
    axes = squeezed_axes(shape, integers(node, 1, "axes"))
    output.shape = tuple(dim for axis, dim in enumerate(shape) if axis not in axes)


@op("Squeeze", since=13, shape=infer_squeeze)
def squeeze(x: Tensor, axes: Tensor | None = None, /) -> Tensor:
    return squeeze_fixed(x, axes=() if axes is None else axes.ravel().tolist())


@op("Squeeze", since=1, shape=infer_squeeze)
def squeeze_fixed(x: Tensor, /, *, axes: Sequence[int] = ()) -> Tensor:
    return x.squeeze(tuple(squeezed_axes(x.shape, axes)))


@folds("Squeeze-1", "Squeeze-13", id="native/folds/squeeze", takes="any index")
@lowers("Squeeze-1", "Squeeze-13", id="native/lowers/squeeze", takes="any int64", reads=[1])
def lower_squeeze(plan: Plan, x: View, chosen: View | None = None, /, *, axes: Sequence[int] = ()) -> View:
    dropped = squeezed_axes(x.shape, chosen.items() if chosen else axes)
    require(all(x.shape[axis] == 1 for axis in dropped), "only an axis of size 1 can be squeezed")
    return x.permuted([axis for axis in range(x.rank) if axis not in dropped])


def _unsqueezed(shape: Shape, axes: Sequence[int]) -> tuple[Any, ...]:
    """The shape with a 1 at each of the result's `axes`."""
    sizes = list(shape)
    for axis in sorted(normalize_axes(axes, len(shape) + len(axes))):
        sizes.insert(axis, 1)
    return tuple(sizes)


@shape_rule("shape/unsqueeze")
def infer_unsqueeze(node: Node) -> None:
    output = typed(node)
    output.shape = _unsqueezed(dims(node), integers(node, 1, "axes"))


@op("Unsqueeze", since=13, shape=infer_unsqueeze)
def unsqueeze(x: Tensor, axes: Tensor, /) -> Tensor:
    return unsqueeze_fixed(x, axes=axes.ravel().tolist())


@op("Unsqueeze", since=1, shape=infer_unsqueeze)
def unsqueeze_fixed(x: Tensor, /, *, axes: Sequence[int]) -> Tensor:
    return x.reshape(_unsqueezed(x.shape, axes))


@folds("Unsqueeze-1", "Unsqueeze-13", id="native/folds/unsqueeze", takes="any index")
@lowers("Unsqueeze-1", "Unsqueeze-13", id="native/lowers/unsqueeze", takes="any int64", reads=[1])
def lower_unsqueeze(plan: Plan, x: View, chosen: View | None = None, /, *, axes: Sequence[int] = ()) -> View:
    axes = chosen.items() if chosen else axes
    return x.strided(_unsqueezed(x.shape, axes), _unsqueezed(x.strides, axes))
