"""Rules for ops that make tensors or move their elements about."""

from __future__ import annotations

from math import prod

from ..dtypes import from_code
from ..markers import infers
from . import broadcast, dims, from_front, numbers, product, resized, target_shape, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Dim, Node, Shape


@infers("Shape")
def shape_of(node: Node) -> None:
    output = typed(node, "int64")
    output.shape = (None,)
    output.shape = (len(dims(node)[node.attributes.get("start") : node.attributes.get("end")]),)


@infers("Size")
def size_of(node: Node) -> None:
    typed(node, "int64").shape = ()


@infers("NonZero")
def non_zero(node: Node) -> None:
    output = typed(node, "int64")
    output.shape = (len(dims(node)) or None, None)


@infers("ConstantOfShape")
def constant_of_shape(node: Node) -> None:
    value = node.attributes.get("value")
    output = typed(node, value.dtype if value else "float32")
    output.shape = target_shape(node, 0)


@infers("OneHot")
def one_hot(node: Node) -> None:
    output, shape = typed(node, 2), dims(node)
    (axis,) = from_front([node.attributes.get("axis", -1)], len(shape) + 1)
    depth = int(*numbers(node, 1)) if node.constant(1) else None
    output.shape = (*shape[:axis], depth, *shape[axis:])


@infers("RandomNormal", "RandomUniform")
def random_of_shape(node: Node) -> None:
    output = typed(node, from_code(node.attributes.get("dtype", 1)))
    output.shape = tuple(map(int, node.attributes["shape"]))


@infers("DequantizePacked")
def dequantize_packed(node: Node) -> None:
    output = typed(node, from_code(node.attributes.get("output_dtype", 1)))
    output.shape = tuple(node.attributes["shape"])


@infers("NonMaxSuppression")
def selected_boxes(node: Node) -> None:
    typed(node, "int64").shape = (None, 3)


@infers("Range")
def range_of(node: Node) -> None:
    output = typed(node)
    output.shape = (None,)
    if output.dtype in ("int32", "int64"):  # with floats, rounding decides the length
        output.shape = (len(range(*numbers(node, 0), *numbers(node, 1), *numbers(node, 2))),)


@infers("Reshape")
def reshape(node: Node) -> None:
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


def _left_over(source: Shape, sizes: list[Dim]) -> Dim:
    """The size that the -1 among `sizes` stands for."""
    ours, theirs = (prod(dim for dim in it if isinstance(dim, int)) for it in (source, sizes))
    spare = [dim for dim in source if not isinstance(dim, int)]
    for dim in sizes:
        if dim is None or not (isinstance(dim, int) or dim in spare):
            return None
        if dim in spare:
            spare.remove(dim)
    if not spare:
        return ours // -theirs if theirs else None
    return spare[0] if len(spare) == 1 and ours == -theirs else None


@infers("Flatten")
def flatten(node: Node) -> None:
    output, axis = typed(node), node.attributes.get("axis", 1)
    output.shape = (None, None)
    output.shape = (product(dims(node)[:axis]), product(dims(node)[axis:]))


@infers("Squeeze")
def squeeze(node: Node) -> None:
    output, shape = typed(node), dims(node)
    if axes := from_front(numbers(node, 1, "axes"), len(shape)):
        output.shape = tuple(dim for axis, dim in enumerate(shape) if axis not in axes)
    elif len(node.inputs) == 1 and not node.attributes and all(isinstance(dim, int) for dim in shape):
        output.shape = tuple(dim for dim in shape if dim != 1)


@infers("Unsqueeze")
def unsqueeze(node: Node) -> None:
    output, shape, axes = typed(node), list(dims(node)), numbers(node, 1, "axes")
    for axis in sorted(from_front(axes, len(shape) + len(axes))):
        shape.insert(axis, 1)
    output.shape = tuple(shape)


@infers("Transpose")
def transpose(node: Node) -> None:
    output, shape, order = typed(node), dims(node), node.attributes.get("perm")
    output.shape = tuple(shape[axis] for axis in order) if order else shape[::-1]


@infers("Expand")
def expand(node: Node) -> None:
    output = typed(node)
    output.shape = broadcast(dims(node), target_shape(node, 1))


@infers("Tile")
def tile(node: Node) -> None:
    output = typed(node)
    output.shape = tuple(map(product, zip(dims(node), target_shape(node, 1), strict=True)))


@infers("Concat")
def concat(node: Node) -> None:
    output, axis = typed(node), node.attributes["axis"]
    shapes = [dims(node, index) for index in range(len(node.inputs))]
    lengths = [length for shape in shapes if isinstance(length := shape[axis], int)]
    output.shape = resized(shapes[0], [axis], [sum(lengths) if len(lengths) == len(shapes) else None])


@infers("Split", "slimrt.Split")
def split(node: Node) -> None:
    dtype, axis, count = typed(node).dtype, node.attributes.get("axis", 0), len(node.outputs)
    for output in node.outputs:
        output.dtype = dtype
    whole = dims(node)[axis]
    lengths: tuple[Dim, ...] = (None,) * count
    if node.constant(1) or len(node.inputs) == 1:
        parts = node.attributes.get("num_outputs", count)
        even = whole // parts if isinstance(whole, int) and whole % parts == 0 else None
        lengths = numbers(node, 1, "split", [even] * count)
    for output, length in zip(node.outputs, lengths):
        output.shape = resized(dims(node), [axis], [length])


@infers("Gather")
def gather(node: Node) -> None:
    output, shape = typed(node), dims(node)
    (axis,) = from_front([node.attributes.get("axis", 0)], len(shape))
    output.shape = shape[:axis] + dims(node, 1) + shape[axis + 1 :]


@infers("GatherElements")
def gather_elements(node: Node) -> None:
    output = typed(node)
    output.shape = dims(node, 1)


@infers("GatherND")
def gather_nd(node: Node) -> None:
    output, (*outer, depth) = typed(node), dims(node, 1)
    if isinstance(depth, int):
        output.shape = (*outer, *dims(node)[node.attributes.get("batch_dims", 0) + depth :])


@infers("Slice")
def slice_of(node: Node) -> None:
    output, shape = typed(node), dims(node)
    output.shape = (None,) * len(shape)
    axes = numbers(node, 3, "axes") or range(len(numbers(node, 1, "starts")))
    output.shape = resized(shape, axes, [None] * len(axes))
    bounds = zip(numbers(node, 1, "starts"), numbers(node, 2, "ends"), numbers(node, 4) or [1] * len(axes))
    output.shape = resized(shape, axes, [_sliced(shape[axis], *it) for axis, it in zip(axes, bounds)])


def _sliced(dim: Dim, start: int, end: int, step: int) -> Dim:
    # Going backwards, ONNX treats bounds that lie outside the axis differently from Python.
    if isinstance(dim, int) and (step > 0 or (start >= -dim and end < dim)):
        return len(range(dim)[start:end:step])
    return dim if start == 0 and end >= 2**31 - 1 and step == 1 else None


@infers("Pad")
def pad(node: Node) -> None:
    output, shape = typed(node), dims(node)
    output.shape = (None,) * len(shape)
    pads, axes = numbers(node, 1, "pads"), numbers(node, 3, default=range(len(shape)))
    sizes = [
        dim + before + after if isinstance(dim := shape[axis], int) else None if before + after else dim
        for axis, before, after in zip(axes, pads, pads[len(axes) :])
    ]
    output.shape = resized(shape, axes, sizes)


@infers("CenterCropPad", "DepthToSpace", "GridSample", "MaxRoiPool", "MaxUnpool", "RoiAlign", "SpaceToDepth")
def same_rank(node: Node) -> None:
    output = typed(node)
    output.shape = (None,) * len(dims(node))


@infers("Col2Im", "Compress", "DFT", "Det", "Einsum", "STFT", "Unique")
def same_dtype(node: Node) -> None:
    typed(node)
