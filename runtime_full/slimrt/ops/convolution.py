"""Convolution.

Shapes are always ONNX's (N, C, ...), but memory is in the order that suits each algorithm. A depthwise
result has its channels last; numpy's elementwise functions keep that order and so does a pointwise
convolution, so a MobileNet-like network is transposed once and not at every layer.
"""

from __future__ import annotations

from math import gcd, prod
from operator import mul

import numpy as np

from .. import components, itt, registry
from ..arrays import Tensor
from ..engine.geometry import Ints, Sliding, ceil_div
from ..errors import Declined, require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls import windows
from ..providers.native.calls.formulas import Formula
from ..providers.native.calls.loops import dense, pad, reshape, with_contiguous_rows
from ..providers.native.calls.products import multiply, pack_panels, unpack_panels
from ..providers.native.calls.windows import channels_last, require_few_axes
from ..providers.native.calls.winograd import suits_winograd
from ..providers.native.views import filled
from .activations import fused_activation
from .inference import dims, typed
from .precision import narrow, widen
from .windows import Window, cached_window, overlapping_view, patch_strides, tiles, window_counts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..graph import Node, Shape, Value
    from ..providers.native.plan import Plan
    from ..providers.native.views import View
    from ..providers.native.weights import Packed

_RUN = 2048  # elements in one of einsum's inner loops: enough to repay its set-up, few enough for the cache


def check_shapes(fit: bool, x: Ints, w: Ints, group: int, kernel_shape: Ints) -> None:
    """`fit` is what the caller's own op demands of the shapes; the rest holds for every convolution."""
    if not fit or group < 1 or w[0] % group or kernel_shape not in ((), w[2:]):
        raise Declined(f"weights {w} do not fit input {x} with {group=} and {kernel_shape=}")


def check_window(window: Sliding, x: Ints, w: Ints, group: int, kernel_shape: Ints) -> None:
    """The filters must span a group's channels, and land on the image at least once."""
    check_shapes(x[1] == w[1] * group and all(window.counts), x, w, group, kernel_shape)


def infer_filtered(node: Node, weights: Shape) -> None:
    """Give the output its shape, or its rank and channels if the input's shape is unknown."""
    node.output.shape = (None, weights[0], *[None] * len(weights[2:]))
    image = dims(node, min_rank=1)
    node.output.shape = (image[0], weights[0], *window_counts(node, image[2:], weights[2:]))


@shape_rule("shape/conv")
def infer_conv(node: Node) -> None:
    typed(node, "int32" if node.op == "ConvInteger" else 0)
    infer_filtered(node, dims(node, 1, min_rank=1))


def channels_first(pixels: Tensor) -> Tensor:
    return pixels.transpose(0, -1, *range(1, pixels.ndim - 1))


def finish_pixels(y: Tensor, bias: Tensor | None) -> Tensor:
    """Add the bias to a contiguous (N, ..., C), many pixels to an inner loop, and view it as (N, C, ...)."""
    if bias is not None and y.size:
        run = gcd(y.size // len(bias), 64)
        rows = y.reshape(-1, run * len(bias))
        rows += bias[None].repeat(run, 0).ravel()
    return channels_first(y)


def _pointwise(x: Tensor, w: Tensor, bias: Tensor | None) -> Tensor:
    """A 1x1 kernel on an image whose channels are last: all its pixels are the rows of one product."""
    pixels = np.ascontiguousarray(x.transpose(0, *range(2, x.ndim), 1))
    leading = pixels.shape[:-1]
    y = pixels.reshape(prod(leading), x.shape[1]) @ w.reshape(w.shape[:2]).T
    return finish_pixels(y.reshape(*leading, len(w)), bias)


def _depthwise(x: Tensor, w: Tensor, bias: Tensor | None, window: Window) -> Tensor:
    """One filter for each channel. BLAS has nothing to reuse here, so einsum reads the image in place.

    With channels last and a stride of 1, a run of neighbouring pixels is one long vector for each tap.
    """
    batch, channels = x.shape[:2]
    *counts, width = window.counts
    *strides, stride = window.strides
    # With few channels, computing every other column in vain beats inner loops of one pixel.
    skip = 2 if stride == 2 and channels <= 64 else 1
    width, stride = (width - 1) * skip + 1, stride // skip
    run = ceil_div(width, width * channels // _RUN + 1) if stride == 1 else 1
    runs = ceil_div(width, run)
    # The last run may overshoot, into extra padding.
    *outer, inner = window.padded
    pixels = np.zeros((batch, *outer, inner + runs * run - width, channels), x.dtype)
    channels_first(pixels)[window.image] = x
    steps = pixels.strides[1:-1] * 2
    patches = overlapping_view(
        pixels,
        (batch, *counts, runs, *window.kernel, run * channels),
        (pixels.strides[0], *map(mul, (*strides, stride * run, *window.dilations), steps), x.itemsize),
    )
    filters = w.reshape(channels, 1, -1).T.repeat(run, 1).reshape(*window.kernel, -1)
    taps = "ijklmnop"[: len(window.kernel)]
    y = np.einsum(f"...{taps}c,{taps}c->...c", patches, filters).reshape(batch, *counts, -1, channels)
    return finish_pixels(np.ascontiguousarray(y[..., :width:skip, :]), bias)


def unfolded(x: Tensor, w: Tensor, bias: Tensor | None, window: Window, group: int) -> Tensor:
    """Copy each patch into a column, a tile at a time, and multiply the filters by those columns.

    The batch lies inside the channels, so that small images share one product.
    """
    places, depth = (len(x), *window.counts), prod(w.shape[1:])
    filters = w.reshape(group, len(w) // group, depth)
    y = np.empty((*filters.shape[:2], prod(places)), x.dtype)
    patches = window.patches(window.pad(x))
    start = 0
    for tile in tiles(places, group * depth):
        columns = patches[tile]
        end = start + prod(columns.shape[x.ndim - 1 :])
        if not window.pointwise:
            columns = np.ascontiguousarray(columns)
        out = np.matmul(filters, columns.reshape(group, depth, end - start), out=y[..., start:end])
        if bias is not None:
            out += bias.reshape(group, -1, 1)
        start = end
    return y.reshape(len(w), *places).swapaxes(0, 1)


@op("Conv", since=1, shape=infer_conv)
def conv(
    x: Tensor,
    w: Tensor,
    b: Tensor | None = None,
    /,
    *,
    auto_pad: str = "NOTSET",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    """Picks the algorithm by shape. The result is new and dense, so a caller may finish it in place."""
    window = cached_window(x.shape[2:], w.shape[2:], strides, dilations, pads, auto_pad)
    check_window(window, x.shape, w.shape, group, kernel_shape)
    image, filters = widen(x), widen(w)
    if b is not None:
        b = widen(b).reshape(len(w))
    if group == len(w) == x.shape[1] >= 8 and x.size:
        y = _depthwise(image, filters, b, window)
    elif window.pointwise and group == 1 and image.strides[1] == image.itemsize:
        y = _pointwise(image, filters, b)
    else:
        y = unfolded(image, filters, b, window, group)
    return narrow(y, x)


def _is_depthwise(weights: Ints, groups: int) -> bool:
    """With up to a few filters for each channel. More fill the vectors of a product."""
    return weights[1:2] == (1,) and 1 < groups <= weights[0] <= 4 * groups


class Filters:
    """The packing of a convolution's weights: (taps..., channels) if depthwise, and else a matrix for each
    group, whose depth runs over the taps and then the channels."""

    def __init__(self, groups: int) -> None:
        self.groups = groups

    def pack(self, plan: Plan, w: View) -> View:
        require(w.rank > 2, "the weights have no spatial axes")
        if _is_depthwise(w.shape, self.groups):
            return dense(plan, w.permuted([*range(2, w.rank), 0]))
        rows = reshape(plan, channels_last(w), (self.groups, w.shape[0] // self.groups, prod(w.shape[1:])))
        return pack_panels(plan, rows.permuted([0, 2, 1]))

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        if _is_depthwise(shape, self.groups):
            return packed.permuted([-1, *range(packed.rank - 1)])
        rows = unpack_panels(plan, packed, shape[0] // self.groups).permuted([0, 2, 1])
        return windows.channels_first(reshape(plan, rows, (shape[0], *shape[2:], shape[1])))


def _fixed_shape(value: Value | None) -> Ints | None:
    shape = value.shape if value else None
    sizes = tuple([size for size in shape or () if isinstance(size, int)])
    return sizes if sizes == shape else None


def _window(views: Sequence[View], kernel: Ints, geometry: tuple[Ints, Ints, Ints, str]) -> Sliding:
    return Sliding(views[0].shape[2:], kernel, *geometry)


@lowers(
    "Conv-1",
    "com.microsoft.FusedConv-1",
    id="native/lowers/Convolution",
    needs=["c/gemm", "c/pack", "c/copy", "c/formula"],
)
class ConvolutionLowering:
    def __init__(
        self,
        *,
        activation: str = "",
        activation_params: tuple[float, ...] = (),
        auto_pad: str = "NOTSET",
        dilations: Ints = (),
        group: int = 1,
        kernel_shape: Ints = (),
        pads: Ints = (),
        strides: Ints = (),
        node: Node,
    ) -> None:
        require_few_axes(node)
        require(group > 0, "it has no groups")
        self.packings = {1: Filters(group)}
        self._groups, self._kernel = group, kernel_shape
        self._geometry = strides, dilations, pads, auto_pad
        activate = fused_activation(activation, activation_params)
        self._activate = Formula(activate, 1) if activation else None
        self._add_and_activate = Formula(lambda y, z: activate(y + z), 2) if len(node.inputs) > 3 else None
        # The weights' shape decides which kinds of convolution a build needs. Where it is open, any may come.
        shape = _fixed_shape(node.inputs[1])
        self._depthwise = self._winograd = None
        if _is_depthwise(shape, group) if shape else group > 1:
            self._depthwise = components.select(registry.NATIVE_CONV_DEPTHWISE)
            if itt.collector:
                windows.see_tiles(shape[-1] if shape else None, (1, *strides)[-1])
        elif {group, *strides, *dilations} == {1} and (not shape or suits_winograd(shape)):
            self._winograd = components.find(registry.NATIVE_CONV_WINOGRAD)
            itt.see(registry.NATIVE_CONV_WINOGRAD)

    def __call__(
        self, plan: Plan, x: View, w: Packed, b: View | None = None, z: View | None = None, /
    ) -> View:
        window = plan.memoize(_window, [x], w.shape[2:], self._geometry)
        check_window(window, x.shape, w.shape, self._groups, self._kernel)
        filters, image = w.shape[0], channels_last(x)
        require(not b or b.shape == (filters,), "the bias does not fit")
        bias = b and dense(plan, b)
        if 0 in x.shape:  # every window sums nothing
            shape = x.shape[0], *window.counts, filters
            y = bias.broadcast(shape) if bias else filled("float32", 0, shape)
        elif _is_depthwise(w.shape, self._groups):
            if not self._depthwise:
                raise Declined("the weights do not have the shape that was inferred")
            y = self._depthwise(plan, image, window, w.view, bias)
        else:
            transformed = self._winograd and self._winograd(plan, image, window, w, bias)
            y = transformed or self._multiply_patches(plan, image, window, w, bias)
        y = windows.channels_first(y)
        if z and self._add_and_activate:
            return self._add_and_activate(plan, y, z.broadcast(y.shape))
        return self._activate(plan, y) if self._activate else y

    def _multiply_patches(
        self, plan: Plan, image: View, window: Sliding, w: Packed, bias: View | None
    ) -> View:
        """The patches are only a view of the padded image: the product reads them where they lie."""
        (filters, depth), groups = w.shape[:2], self._groups
        images, channels = image.shape[0], image.shape[-1]
        if window.padded == window.sizes:
            image = with_contiguous_rows(plan, image)
        else:
            image = pad(plan, image, (0, *window.before, 0), (images, *window.padded, channels))
        shape = groups, images, *window.counts, *window.kernel, depth
        patches = image.strided(shape, (depth, *patch_strides(image, window)))
        y, columns = plan.new("float32", (images, *window.counts, filters)), filters // groups
        matrices = y.strided((groups, prod(y.shape[:-1]), columns), (columns, filters, 1))
        bias = bias and bias.strided((groups, columns), (columns, 1))
        multiply(plan, matrices, patches, w.view, bias, len(window.kernel) + 1)
        return y
