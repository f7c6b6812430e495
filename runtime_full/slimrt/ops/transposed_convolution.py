"""The adjoints of convolution and of unfolding: patches are added back into an image."""

from __future__ import annotations

from itertools import product
from math import prod
from operator import mul

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import Ints, ceil_div, per_axis, transposed_extents, transposed_reach
from ..errors import require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls.loops import copy, dense, pad, reshape, with_contiguous_rows
from ..providers.native.calls.products import multiply, pack_panels, panel_vectors, unpack_panels
from ..providers.native.calls.windows import channels_first, channels_last, require_few_axes
from ..providers.native.views import dense_strides
from .convolution import check_shapes
from .inference import dims, typed
from .precision import narrow, widen
from .shape_rules import same_dtype
from .windows import Window, cached_window, tiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View
    from ..providers.native.weights import Packed


def transposed_spacing(
    x: Ints, w: Ints, group: int, kernel_shape: Ints, strides: Ints, dilations: Ints
) -> tuple[Ints, Ints]:
    """The strides and dilations of each spatial axis, once the weights are seen to fit."""
    rank = len(x) - 2
    check_shapes(0 < rank == len(w) - 2 and x[1] == w[0], x, w, group, kernel_shape)
    return per_axis("strides", strides, rank, 1), per_axis("dilations", dilations, rank, 1)


@shape_rule("shape/conv_transpose")
def infer_conv_transpose(node: Node) -> None:
    output, (_, filters, *window) = typed(node), dims(node, 1, min_rank=2)
    channels = filters * node.attributes.get("group", 1) if isinstance(filters, int) else None
    output.shape = (dims(node, min_rank=1)[0], channels, *[None] * len(window))


def _fold(columns: Tensor, patches: Tensor, window: Window) -> None:
    """Patches overlap, but the cells under any one tap do not."""
    columns = columns.reshape(patches.shape)
    for tap in window.taps():
        cells = patches[tap]
        cells += columns[tap]


def _spread(x: Tensor, w: Tensor, window: Window, y: Tensor, group: int) -> None:
    """Add each input cell's multiple of the filters to its patch of `y`, a tile at a time."""
    depth, patches = len(w) // group, window.patches(y)
    filters = w.reshape(group, depth, -1).swapaxes(1, 2)
    for tile in tiles((len(x), *x.shape[2:]), w.size // depth):
        columns = filters @ x.swapaxes(0, 1)[tile].reshape(group, depth, -1)
        _fold(columns, patches[tile], window)


@op("ConvTranspose", since=1, shape=infer_conv_transpose)
def conv_transpose(
    x: Tensor,
    w: Tensor,
    b: Tensor | None = None,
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
) -> Tensor:
    sizes, kernel, rank = x.shape[2:], w.shape[2:], x.ndim - 2
    strides, dilations = transposed_spacing(x.shape, w.shape, group, kernel_shape, strides, dilations)
    extents = transposed_extents(
        sizes, kernel, strides, dilations, pads, auto_pad, output_padding, output_shape
    )
    room = [full for full, _, _ in extents]
    y = np.zeros((len(x), w.shape[1] * group, *room), widen(w[:0]).dtype)
    if x.size:
        reach = transposed_reach(sizes, kernel, strides, dilations)
        window = cached_window(reach, kernel, strides, dilations, ())
        _spread(widen(x), widen(w), window, y, group)
    kept = [slice(None)] * 2 + [slice(start, end) for _, start, end in extents]
    y = y[tuple(kept)]
    return narrow(y if b is None else y + widen(b).reshape(y.shape[1:2] + (1,) * rank), x)


def _planar(values: Ints) -> Ints:
    """Sizes or strides of two spatial axes, where there may be one."""
    return (1, *values)[-2:]


class Phases:
    """A run of phases along one axis that have as many taps each.

    Padding the shorter ones with zeros would spread an infinity or a NaN past its window.
    """

    def __init__(self, first: int, count: int, taps: int) -> None:
        self.first, self.count, self.taps = first, count, taps


def _phases(kernel: int, stride: int) -> list[Phases]:
    taps, longer = divmod(kernel, stride)
    return [run for run in (Phases(0, longer, taps + 1), Phases(longer, stride - longer, taps)) if run.count]


class PhaseFilters:
    """A block of matrices for each run of phases down and across, one after another.

    A block has a matrix for each phase down. Its depth is (taps down, taps across, channels), and its columns
    are (phases across, filters).
    """

    def __init__(self, strides: Ints) -> None:
        self.strides = strides

    def planar_strides(self, shape: Ints) -> Ints:
        return _planar(per_axis("strides", self.strides, len(shape) - 2, 1))

    def layout(self, plan: Plan, shape: Ints) -> list[tuple[Phases, Phases, Ints]]:
        """Each block's phases, and its shape in panels."""
        channels, filters = shape[:2]
        blocks: list[tuple[Phases, Phases, Ints]] = []
        for down, across in product(*map(_phases, _planar(shape[2:]), self.planar_strides(shape))):
            columns, depth = across.count * filters, down.taps * across.taps * channels
            width = panel_vectors(plan.library, columns) * plan.library.lanes
            blocks.append((down, across, (down.count, ceil_div(columns, width), depth, width)))
        return blocks

    def blocks(self, plan: Plan, packed: View, shape: Ints) -> Iterator[tuple[Phases, Phases, View]]:
        start = 0
        for down, across, panels in self.layout(plan, shape):
            yield down, across, packed.strided(panels, dense_strides(panels), start)
            start += prod(panels)

    def pack(self, plan: Plan, w: View) -> View:
        require(w.rank in (3, 4), "the weights must have one or two spatial axes")
        packed = plan.new("float32", (sum(prod(panels) for *_, panels in self.layout(plan, w.shape)),))
        for down, across, block in self.blocks(plan, packed, w.shape):
            shape = down.count, block.shape[2], across.count * w.shape[1]
            copy(plan, block, pack_panels(plan, reshape(plan, self._taps(w, down, across), shape)))
        return packed

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        w = plan.new("float32", shape)
        for down, across, block in self.blocks(plan, packed, shape):
            taps = self._taps(w, down, across)
            copy(plan, taps, reshape(plan, unpack_panels(plan, block, across.count * shape[1]), taps.shape))
        return w

    def _taps(self, w: View, down: Phases, across: Phases) -> View:
        """One block's weights, in its order. The last tap comes first, as it meets the earliest cell."""
        (channels, filters), (channel_step, filter_step) = w.shape[:2], w.strides[:2]
        row_step, step = _planar(w.strides[2:])
        tap_down, tap_across = map(mul, self.planar_strides(w.shape), (row_step, step))
        return w.strided(
            (down.count, down.taps, across.taps, channels, across.count, filters),
            (row_step, -tap_down, -tap_across, channel_step, step, filter_step),
            down.first * row_step
            + (down.taps - 1) * tap_down
            + across.first * step
            + (across.taps - 1) * tap_across,
        )


@lowers("ConvTranspose-1", id="native/lowers/TransposedConvolution", needs=["c/gemm", "c/pack", "c/copy"])
class TransposedConvolutionLowering:
    def __init__(
        self,
        *,
        auto_pad: str = "NOTSET",
        dilations: Ints = (),
        group: int = 1,
        kernel_shape: Ints = (),
        output_padding: Ints = (),
        output_shape: Ints = (),
        pads: Ints = (),
        strides: Ints = (),
        node: Node,
    ) -> None:
        require_few_axes(node)
        require(group == 1 and set(dilations) <= {1}, "it has groups or dilations")
        self.packings = {1: PhaseFilters(strides)}
        self._geometry = group, kernel_shape, strides, dilations
        self._cropping = pads, auto_pad, output_padding, output_shape

    def __call__(self, plan: Plan, x: View, w: Packed, b: View | None = None, /) -> View:
        strides, dilations = transposed_spacing(x.shape, w.shape, *self._geometry)
        (channels, filters), kernel = w.shape[:2], w.shape[2:]
        require(not b or b.shape == (filters,), "the bias does not fit")
        extents = transposed_extents(x.shape[2:], kernel, strides, dilations, *self._cropping)
        extents = [(1, 0, 1), *extents][-2:]
        images, sizes, (down, across) = x.shape[0], _planar(x.shape[2:]), _planar(strides)
        rows, columns = map(ceil_div, _planar(kernel), (down, across))  # the most taps of a phase
        height, width = ceil_div(extents[0][2], down), ceil_div(extents[1][2], across)

        image = channels_last(reshape(plan, x, (images, channels, *sizes)))
        padded = images, rows - 1 + max(height, sizes[0]), columns - 1 + max(width, sizes[1]), channels
        if padded == image.shape:
            image = with_contiguous_rows(plan, image)
        else:
            image = pad(plan, image, (0, rows - 1, columns - 1, 0), padded)
        image_step, row_step, step, _ = image.strides
        y = plan.new("float32", (images, height, down, width, across * filters))
        bias = b and dense(plan, b.broadcast((across, filters))).reshaped((across * filters,))
        for vertical, horizontal, block in self.packings[1].blocks(plan, w.view, w.shape):
            patches = image.strided(
                (images, height, vertical.count, width, vertical.taps, horizontal.taps, channels),
                (image_step, row_step, 0, step, row_step, step, 1),
                (rows - vertical.taps) * row_step + (columns - horizontal.taps) * step,
            )
            span = horizontal.first * filters, horizontal.count * filters
            results = y.sliced(2, vertical.first, vertical.count).sliced(4, *span)
            multiply(plan, results, patches, block, bias and bias.sliced(0, *span), 3)

        y = channels_first(reshape(plan, y, (images, height * down, width * across, filters)))
        for axis, (_, start, end) in enumerate(extents, 2):
            y = y.sliced(axis, start, end - start)
        return y.permuted([0, 1, 3]) if x.rank == 3 else y


@op("Col2Im", since=18, shape=same_dtype)
def col2im(
    columns: Tensor,
    image_shape: Tensor,
    block_shape: Tensor,
    /,
    *,
    dilations: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    window = Window(tuple(image_shape.tolist()), tuple(block_shape.tolist()), strides, dilations, pads)
    batch, depth, blocks = columns.shape
    if depth % prod(window.kernel) or blocks != prod(window.counts):
        raise ValueError(f"input {columns.shape} is not {window.counts} blocks of shape {window.kernel}")
    wide = widen(columns)
    image = np.zeros((batch, depth // prod(window.kernel), *window.padded), wide.dtype)
    _fold(wide.swapaxes(0, 1), window.patches(image), window)
    return narrow(image[window.image], columns)
