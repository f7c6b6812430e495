"""Rules for the layers of neural networks: products, windows, resizing and recurrence."""

from __future__ import annotations

from ..markers import infers
from . import broadcast, dims, numbers, resized, target_shape, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Dim, Node, Shape


def _matrix_product(left: Shape, right: Shape) -> Shape:
    """A vector has no rows if it is on the left, and no columns if it is on the right."""
    return broadcast(left[:-2], right[:-2]) + left[-2:-1] + right[1:][-1:]


@infers("MatMul", "MatMulInteger", "slimrt.Linear")
def matmul(node: Node) -> None:
    output = typed(node, "int32" if node.op == "MatMulInteger" else 0)
    output.shape = _matrix_product(dims(node), dims(node, 1))


@infers("com.microsoft.DynamicQuantizeMatMul", "com.microsoft.MatMulIntegerToFloat")
def scaled_matmul(node: Node) -> None:
    output = typed(node, 2)
    output.shape = _matrix_product(dims(node), dims(node, 1))


@infers("slimrt.Attention")
def attention_core(node: Node) -> None:
    output, scores = typed(node), _matrix_product(dims(node), dims(node, 1))
    output.shape = _matrix_product(
        broadcast(scores, dims(node, 3)) if node.inputs[3:] else scores, dims(node, 2)
    )


@infers("slimrt.EncoderLayer")
def encoder_layer(node: Node) -> None:
    output, shape = typed(node), dims(node)
    if node.inputs[1]:  # the mask may broadcast the batch and the tokens
        batch, _, tokens, _ = broadcast((shape[0], 1, shape[1], 1), dims(node, 1))
        shape = (batch, tokens, shape[2])
    output.shape = shape


@infers("QLinearMatMul")
def quantized_matmul(node: Node) -> None:
    output = typed(node, 7)
    output.shape = _matrix_product(dims(node), dims(node, 3))


@infers("Gemm", "com.microsoft.FusedGemm")
def gemm(node: Node) -> None:
    output, option = typed(node), node.attributes.get
    columns = dims(node, 1)[0 if option("transB") else 1]
    if node.opset < 29:  # from then on, the left operand may have any rank
        output.shape = (None, columns)
    left = dims(node)
    output.shape = (*left[:-2], *(left[1:][-1:] if option("transA") else left[-2:-1]), columns)


def _window_counts(node: Node, window: Shape) -> Shape:
    """How many places a window takes along each spatial axis."""
    option, rank = node.attributes.get, len(window)
    pads, mode = option("pads") or (0,) * 2 * rank, option("auto_pad", "NOTSET")
    strides, dilations = option("strides") or (1,) * rank, option("dilations") or (1,) * rank
    counts: list[Dim] = [None] * rank
    for axis, (size, taps) in enumerate(zip(dims(node)[2:], window, strict=True)):
        if isinstance(size, int) and isinstance(taps, int):
            room = size + pads[axis] + pads[axis + rank] - (taps - 1) * dilations[axis] - 1
            if mode.startswith("SAME"):
                room = size - 1
            # Where a window would hang over the end, runtimes and opsets disagree on whether it counts.
            if room >= 0 and not (
                option("ceil_mode") and (room % strides[axis] or room >= size + pads[axis])
            ):
                counts[axis] = room // strides[axis] + 1
    return tuple(counts)


def _convolved(node: Node, weights: Shape) -> None:
    node.output.shape = (None, weights[0], *[None] * len(weights[2:]))
    node.output.shape = (dims(node)[0], weights[0], *_window_counts(node, weights[2:]))


@infers("Conv", "ConvInteger", "com.microsoft.FusedConv")
def conv(node: Node) -> None:
    typed(node, "int32" if node.op == "ConvInteger" else 0)
    _convolved(node, dims(node, 1))


@infers("QLinearConv")
def quantized_conv(node: Node) -> None:
    typed(node, 7)
    _convolved(node, dims(node, 3))


@infers("ConvTranspose")
def conv_transpose(node: Node) -> None:
    output, (_, filters, *window) = typed(node), dims(node, 1)
    channels = filters * node.attributes.get("group", 1) if isinstance(filters, int) else None
    output.shape = (dims(node)[0], channels, *[None] * len(window))


@infers("AveragePool", "LpPool", "MaxPool")
def pool(node: Node) -> None:
    output = typed(node)
    output.shape = dims(node)[:2] + _window_counts(node, node.attributes["kernel_shape"])
    for indices in node.outputs[1:]:
        indices.dtype, indices.shape = "int64", output.shape


@infers("GlobalAveragePool", "GlobalLpPool", "GlobalMaxPool")
def global_pool(node: Node) -> None:
    output, shape = typed(node), dims(node)
    output.shape = shape[:2] + (1,) * len(shape[2:])


@infers("Resize", "Upsample")
def resize(node: Node) -> None:
    output, shape, option = typed(node), dims(node), node.attributes.get
    output.shape = (None,) * len(shape)
    axes = option("axes") or range(len(shape))
    if len(node.inputs) > 3:
        if option("keep_aspect_ratio_policy", "stretch") == "stretch":
            output.shape = resized(shape, axes, target_shape(node, 3))
    elif option("coordinate_transformation_mode") != "tf_crop_and_resize":
        scales = numbers(node, 1 if node.opset < 11 else 2, "scales")
        output.shape = resized(shape, axes, [_scaled(shape[axis], it) for axis, it in zip(axes, scales)])


def _scaled(dim: Dim, scale: float) -> Dim:
    # Just under a whole number, the precision of the product would decide the size.
    if isinstance(dim, int) and int(dim * scale) == int(dim * scale * 1.000001):
        return int(dim * scale)
    return dim if scale == 1 else None


@infers("GRU", "LSTM", "RNN")
def recurrent(node: Node) -> None:
    sequence, batch_first = typed(node), node.attributes.get("layout")
    for output in node.outputs:
        output.dtype, output.shape = sequence.dtype, (None,) * (4 if output is sequence else 3)
    (first, second, _), (directions, _, hidden) = dims(node), dims(node, 2)
    if batch_first:
        sequence.shape, state = (first, second, directions, hidden), (first, directions, hidden)
    else:
        sequence.shape, state = (first, directions, second, hidden), (directions, second, hidden)
    for output in node.outputs[1:]:
        output.shape = state
