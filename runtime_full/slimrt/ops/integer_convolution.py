"""Convolutions of quantised tensors, which numpy runs on whole numbers held in floats."""

from __future__ import annotations

from math import prod

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import Sliding
from ..errors import require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls.abi import BYTE_MAX_TAPS
from ..providers.native.calls.byte_depthwise import DepthwiseByteFilters, convolve_channels
from ..providers.native.calls.byte_panels import BytePanels
from ..providers.native.calls.byte_products import Codes, multiply_stacks, new_product, padded_image
from ..providers.native.calls.loops import reshape
from ..providers.native.calls.windows import channels_first, channels_last, require_few_axes
from .convolution import check_window, conv, infer_conv, infer_filtered
from .inference import dims, typed
from .quantization import centre, requantize, spread
from .windows import patch_strides, window_counts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..engine.geometry import Ints
    from ..graph import Node, Shape
    from ..providers.native.calls.byte_products import Grid
    from ..providers.native.plan import Plan
    from ..providers.native.views import View

# The roles of each op's inputs.
_INPUTS = {
    "ConvInteger": "x w x_zero w_zero",
    "QLinearConv": "x x_scale x_zero w w_scale w_zero y_scale y_zero bias",
    "QConv": "x x_scale x_zero w w_scale w_zero bias y_scale y_zero",
}


@op("ConvInteger", since=10, shape=infer_conv)
def conv_integer(
    x: Tensor,
    w: Tensor,
    x_zero_point: Tensor | None = None,
    w_zero_point: Tensor | None = None,
    /,
    *,
    auto_pad: str = "NOTSET",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    image = centre(x, None if x_zero_point is None else x_zero_point.reshape(()))
    filters = centre(w, None if w_zero_point is None else spread(w_zero_point, w, 0))
    # No partial sum passes 255 times a filter's absolute sum, and float32 is exact up to 2**24.
    is_exact = np.abs(filters).sum(tuple(range(1, w.ndim))).max(initial=0) <= (1 << 24) // 255
    if not is_exact:
        image, filters = image.astype(np.float64), filters.astype(np.float64)
    sums = conv(
        image,
        filters,
        auto_pad=auto_pad,
        dilations=dilations,
        group=group,
        kernel_shape=kernel_shape,
        pads=pads,
        strides=strides,
    )
    return (sums if is_exact else sums.astype(np.int64)).astype(np.int32)


@shape_rule("shape/quantized_conv")
def infer_quantized_conv(node: Node) -> None:
    output = typed(node, 7 if node.op != "slimrt.QConv" else 8 if len(node.inputs) > 8 else "float32")
    weights = dims(node, 3, min_rank=1)
    if node.attributes.get("channels_last"):
        image = dims(node, min_rank=1)
        output.shape = (image[0], *window_counts(node, image[1:-1], weights[2:]), weights[0])
    else:
        infer_filtered(node, weights)


@op("QLinearConv", since=10, shape=infer_quantized_conv)
@op("com.microsoft.QLinearConv", since=1, shape=infer_quantized_conv)
def qlinear_conv(
    x: Tensor,
    x_scale: Tensor,
    x_zero_point: Tensor,
    w: Tensor,
    w_scale: Tensor,
    w_zero_point: Tensor,
    y_scale: Tensor,
    y_zero_point: Tensor,
    b: Tensor | None = None,
    /,
    *,
    auto_pad: str = "NOTSET",
    channels_last: int = 0,
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    y = qconv(
        np.moveaxis(x, -1, 1) if channels_last else x,
        x_scale,
        x_zero_point,
        w,
        w_scale,
        w_zero_point,
        b,
        y_scale,
        y_zero_point,
        auto_pad=auto_pad,
        dilations=dilations,
        group=group,
        kernel_shape=kernel_shape,
        pads=pads,
        strides=strides,
    )
    return np.moveaxis(y, 1, -1) if channels_last else y


@op("slimrt.QConv", since=1, shape=infer_quantized_conv)
def qconv(
    x: Tensor,
    x_scale: Tensor,
    x_zero_point: Tensor,
    w: Tensor,
    w_scale: Tensor,
    w_zero_point: Tensor,
    b: Tensor | None = None,
    y_scale: Tensor | None = None,
    y_zero_point: Tensor | None = None,
    /,
    *,
    auto_pad: str = "NOTSET",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    """As with QGemm, the result is float32 unless it has a scale and a zero point of its own."""
    sums = conv_integer(
        x,
        w,
        x_zero_point,
        w_zero_point,
        auto_pad=auto_pad,
        dilations=dilations,
        group=group,
        kernel_shape=kernel_shape,
        pads=pads,
        strides=strides,
    )
    if b is not None:
        sums += b.reshape((len(w),) + (1,) * (w.ndim - 2))
    if y_scale is None or y_zero_point is None:
        return sums.astype(np.float32) * spread(x_scale * w_scale, sums, 1)
    return requantize(sums, spread(x_scale * w_scale / y_scale, sums, 1), y_zero_point)


class ByteFilters(BytePanels):
    """The packing of filters, as a matrix for each group, whose depth runs over taps and then channels."""

    def __init__(self, groups: int) -> None:
        super().__init__()
        self.groups = groups

    def pack(self, plan: Plan, w: View) -> View:
        image = channels_last(w)
        rows = reshape(plan, image, (self.groups, w.shape[0] // self.groups, prod(w.shape[1:])))
        return super().pack(plan, rows.permuted([0, 2, 1]))

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        matrices = super().unpack(plan, packed, (self.groups, prod(shape[1:]), shape[0] // self.groups))
        return channels_first(reshape(plan, matrices.permuted([0, 2, 1]), (shape[0], *shape[2:], shape[1])))


@lowers(
    "ConvInteger-10",
    id="native/lowers/IntegerConvolution",
    takes="byte",
    needs=["c/byte_gemm", "c/byte_pack", "c/copy"],
)
@lowers(
    "QLinearConv-10", "com.microsoft.QLinearConv-1",
    id="native/lowers/RequantizedConvolution",
    takes="byte float32 byte byte float32 byte float32 byte int32",
    needs=["c/byte_gemm", "c/byte_pack", "c/copy"],
)  # fmt: skip
@lowers(
    "slimrt.QConv-1",
    id="native/lowers/ScaledConvolution",
    takes="byte float32 byte byte float32 byte int32 float32 byte",
    needs=["c/byte_gemm", "c/byte_pack", "c/copy"],
)
class ByteConvolutionLowering:
    def __init__(
        self,
        *,
        auto_pad: str = "NOTSET",
        channels_last: int = 0,
        dilations: Ints = (),
        group: int = 1,
        kernel_shape: Ints = (),
        pads: Ints = (),
        strides: Ints = (),
        node: Node,
    ) -> None:
        require_few_axes(node)
        require(group > 0, "it has no groups")
        self._roles, self._is_channels_last = _INPUTS[node.op.rpartition(".")[2]].split(), channels_last
        self._groups, self._kernel = group, kernel_shape
        self._geometry = strides, dilations, pads, auto_pad
        w = dict(zip(self._roles, node.inputs)).get("w")
        self.packings = {self._roles.index("w"): self._packing((w and w.shape) or ())}

    def _packing(self, weights: Shape) -> object:
        return ByteFilters(self._groups)

    def __call__(self, plan: Plan, x: View, /, *rest: Any) -> View:
        given: dict[str, Any] = dict.fromkeys(_INPUTS["QConv"].split()) | dict(zip(self._roles[1:], rest))
        require(x.rank > 2, "it has no spatial axes")
        x, w = channels_first(x) if self._is_channels_last else x, given["w"]
        window = Sliding(x.shape[2:], w.shape[2:], *self._geometry)
        check_window(window, x.shape, w.shape, self._groups, self._kernel)
        image = Codes(channels_last(x), given["x_zero"], given["x_scale"])
        filters = Codes(w.view, given["w_zero"], given["w_scale"])
        grid = (given["y_scale"], given["y_zero"]) if given["y_scale"] and given["y_zero"] else None
        y = self._convolve(plan, image, filters, w.shape[0], window, given["bias"], grid)
        return y if self._is_channels_last else channels_first(y)

    def _convolve(
        self,
        plan: Plan,
        x: Codes,
        w: Codes,
        filters: int,
        window: Sliding,
        bias: View | None,
        grid: Grid | None,
    ) -> View:
        """The patches are only a view of the padded image."""
        places, groups = (x.view.shape[0], *window.counts), self._groups
        y = new_product(plan, x, w.scale, (*places, filters), bias, grid)
        image, depth = padded_image(plan, x, window, window.padded), x.view.shape[-1] // groups
        patches = image.strided(
            (groups, *places, *window.kernel, depth), (depth, *patch_strides(image, window))
        )
        return multiply_stacks(plan, y, x.viewed(patches), w, bias, grid, len(window.kernel) + 1, groups)


@lowers(
    "ConvInteger-10",
    id="native/lowers/IntegerDepthwise",
    takes="byte",
    needs=["c/byte_depthwise", "c/copy"],
    priority=1,
)
@lowers(
    "QLinearConv-10", "com.microsoft.QLinearConv-1",
    id="native/lowers/RequantizedDepthwise",
    takes="byte float32 byte byte float32 byte float32 byte int32",
    needs=["c/byte_depthwise", "c/copy"],
    priority=1,
)  # fmt: skip
@lowers(
    "slimrt.QConv-1",
    id="native/lowers/ScaledDepthwise",
    takes="byte float32 byte byte float32 byte int32 float32 byte",
    needs=["c/byte_depthwise", "c/copy"],
    priority=1,
)
class ByteDepthwiseLowering(ByteConvolutionLowering):
    def _packing(self, weights: Shape) -> object:
        taps = prod([size if isinstance(size, int) else BYTE_MAX_TAPS + 1 for size in weights[2:]])
        is_depthwise = weights[:2] == (self._groups, 1) and self._groups > 1
        require(
            is_depthwise and taps <= BYTE_MAX_TAPS, "it is not known to have a small filter for each channel"
        )
        return DepthwiseByteFilters()

    def _convolve(
        self,
        plan: Plan,
        x: Codes,
        w: Codes,
        filters: int,
        window: Sliding,
        bias: View | None,
        grid: Grid | None,
    ) -> View:
        return convolve_channels(plan, x, w, window, bias, grid)
