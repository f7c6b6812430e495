"""Convolutions of volumes and of float64, and transposed ones with groups, dilations or any rank."""

from __future__ import annotations

from math import prod

from ...engine.geometry import Sliding, transposed_extents, transposed_reach
from ...errors import require
from ...graph import Node, Value
from ...markers import last_resort
from ...providers.native.calls.integers import as_int64, from_int64
from ...providers.native.calls.loops import reshape
from ...providers.native.calls.windows import channels_first, channels_last
from ...providers.native.views import checked_shape, listed
from ...providers.native.weights import Packed
from ..convolution import ConvolutionLowering, Filters, check_window
from ..transposed_convolution import transposed_spacing
from .generic import on_axis, on_floats
from .products import matrix_product
from .windows import fold, padded, patches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View


def _planar(weights: Ints) -> Ints:
    """With the taps of all but the last two axes among the channels."""
    return weights[0], prod(weights[1:-2]), *weights[-2:]


class VolumeFilters(Filters):
    def pack(self, plan: Plan, w: View) -> View:
        require(w.rank > 4, "the weights have under three spatial axes")
        return super().pack(plan, reshape(plan, w, _planar(w.shape)))

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        return reshape(plan, super().unpack(plan, packed, _planar(shape)), shape)


@last_resort("Conv-1", id="native/last_resort/volume_convolution", needs=["native/lowers/Convolution"])
class VolumeConvolutionLowering:
    """Each slice of the result is a planar convolution, whose channels are those of the slices under it."""

    def __init__(
        self,
        *,
        auto_pad: str = "NOTSET",
        dilations: Ints = (),
        group: int = 1,
        kernel_shape: Ints = (),
        pads: Ints = (),
        strides: Ints = (),
    ) -> None:
        planar = Node("Conv", [Value(), Value()])
        self._convolve = ConvolutionLowering(
            dilations=dilations[-2:], group=group, strides=strides[-2:], node=planar
        )
        self.packings = {1: VolumeFilters(group)}
        self._groups, self._kernel, self._geometry = group, kernel_shape, (strides, dilations, pads, auto_pad)

    def __call__(self, plan: Plan, x: View, w: Packed, b: View | None = None, /) -> View:
        window = Sliding(x.shape[2:], w.shape[2:], *self._geometry)
        check_window(window, x.shape, w.shape, self._groups, self._kernel)
        image, rank = padded(plan, x, window), x.rank
        # From (N, C, *counts, *kernel) come (N, outer counts, H, W, C, outer taps).
        cells = patches(image, window)
        places, taps = (
            cells.permuted([0, *range(2, rank - 2)]),
            cells.permuted([1, *range(rank, cells.rank - 2)]),
        )
        slabs = image.strided(
            (*places.shape, *image.shape[-2:], *taps.shape),
            (*places.strides, *image.strides[-2:], *taps.strides),
        )
        planes = channels_first(reshape(plan, slabs, (places.size, *image.shape[-2:], taps.size)))
        y = channels_last(self._convolve(plan, planes, Packed(w.view, _planar(w.shape)), b))
        return channels_first(reshape(plan, y, (x.shape[0], *window.counts, w.shape[0])))


def _with_bias(plan: Plan, y: View, bias: View | None) -> View:
    if not bias:
        return y
    require(bias.shape == y.shape[1:2], "the bias does not fit")
    return on_floats(plan, lambda y, bias: y + bias, y, on_axis(bias, 1, y.rank))


def _grouped_product(plan: Plan, pixels: View, matrices: View, count: int) -> View:
    """`count` pixels, whose last axes hold a row for each of the groups' matrices, as (count, G, columns)."""
    rows = reshape(plan, pixels, (count, *matrices.shape[:2])).permuted([1, 0, 2])
    return matrix_product(plan, rows, matrices).permuted([1, 0, 2])


def filter_patches(plan: Plan, cells: View, w: View, bias: View | None, groups: int) -> View:
    """The convolution whose patches are `cells`: (N, C, *counts, *kernel)."""
    rows = cells.permuted([0, *range(2, w.rank), 1, *range(w.rank, cells.rank)])
    places = rows.shape[: w.rank - 1]
    matrices = reshape(plan, w, (groups, w.shape[0] // groups, prod(w.shape[1:]))).permuted([0, 2, 1])
    y = reshape(plan, _grouped_product(plan, rows, matrices, prod(places)), (*places, w.shape[0]))
    return _with_bias(plan, channels_first(y), bias)


@last_resort(
    "Conv-1", id="native/last_resort/convolution_of_doubles", takes="float64",
    needs=["c/wide_product", "c/doubles"],
)  # fmt: skip
def lower_double_convolution(
    plan: Plan,
    x: View,
    w: View,
    b: View | None = None,
    /,
    *,
    auto_pad: str = "NOTSET",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> View:
    window = Sliding(x.shape[2:], w.shape[2:], strides, dilations, pads, auto_pad)
    check_window(window, x.shape, w.shape, group, kernel_shape)
    return filter_patches(plan, patches(padded(plan, x, window), window), w, b, group)


@last_resort(
    "ConvTranspose-1", id="native/last_resort/transposed_convolution", takes="float32|float64",
    needs=["c/gemm", "c/pack", "c/scatter", "c/accumulate", "c/wide_product", "c/merge", "c/doubles"],
)  # fmt: skip
def lower_any_conv_transpose(
    plan: Plan,
    x: View,
    w: View,
    b: View | None = None,
    /,
    *,
    auto_pad: str = "NOTSET",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    output_padding: Ints = (),
    output_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> View:
    """One product gives each input cell's patch, and the patches are then added up."""
    strides, dilations = transposed_spacing(x.shape, w.shape, group, kernel_shape, strides, dilations)
    (images, channels, *sizes), filters, kernel = x.shape, w.shape[1], w.shape[2:]
    extents = transposed_extents(
        x.shape[2:], kernel, strides, dilations, pads, auto_pad, output_padding, output_shape
    )
    matrices = reshape(plan, channels_last(w), (group, channels // group, prod(w.shape[1:])))
    columns = _grouped_product(plan, channels_last(x), matrices, images * prod(sizes))
    columns = reshape(plan, columns, (images * prod(sizes), group, prod(kernel), filters)).permuted(
        [0, 2, 1, 3]
    )
    columns = channels_first(reshape(plan, columns, (images, *sizes, *kernel, group * filters)))
    reach = transposed_reach(x.shape[2:], kernel, strides, dilations)
    window = Sliding(reach, kernel, strides, dilations, ())
    y = fold(plan, columns, window, tuple([whole for whole, _, _ in extents]))
    for axis, (_, start, end) in enumerate(extents, 2):
        y = y.sliced(axis, start, end - start)
    return _with_bias(plan, y, b)


@last_resort(
    "Col2Im-18", id="native/last_resort/col2im", takes="any int64", reads=[1, 2],
    needs=["c/scatter", "c/accumulate", "c/merge"],
)  # fmt: skip
def lower_col2im(
    plan: Plan,
    columns: View,
    image_shape: View,
    block_shape: View,
    /,
    *,
    dilations: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> View:
    window = Sliding(checked_shape(listed(image_shape)), tuple(listed(block_shape)), strides, dilations, pads)
    taps, blocks = prod(window.kernel), prod(window.counts)
    require(
        columns.rank == 3 and not columns.shape[1] % taps and columns.shape[2] == blocks,
        "the input is not the image's blocks",
    )
    is_float, leading = "float" in columns.dtype, (columns.shape[0], columns.shape[1] // taps)
    cells = reshape(plan, columns if is_float else as_int64(plan, columns), (*leading, taps, blocks))
    cells = reshape(plan, cells.permuted([0, 1, 3, 2]), (*leading, *window.counts, *window.kernel))
    y = fold(plan, cells, window, window.padded)
    for axis, (start, size) in enumerate(zip(window.before, window.sizes), 2):
        y = y.sliced(axis, start, size)
    return y if is_float else from_int64(plan, y, columns.dtype)
