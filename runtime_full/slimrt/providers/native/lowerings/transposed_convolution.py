"""ConvTranspose, as a plain convolution that gives `stride` results, the phases, for each cell of its input.

Along one axis, y[cell * stride + phase] is the sum over taps of x[cell - tap] w[tap * stride + phase].
"""

from __future__ import annotations

from ....geometry import per_axis, transposed_extents
from ....markers import lowers
from ..loops import dense, pad, reshape, with_contiguous_rows
from ..products import multiply, pack_panels, unpack_panels
from ..views import parts, require
from ..windows import channels_first, channels_last
from .convolution import require_few_axes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..plan import Plan
    from ..views import Ints, View
    from ..weights import Packed

_BY_PHASE = (
    3,
    2,
    4,
    0,
    5,
    1,
)  # from (channels, filters, taps, phases, taps, phases); it has to be undone too


def _planar(values: Ints) -> Ints:
    """Sizes or strides of two spatial axes, where there may be one."""
    return (1, *values)[-2:]


def _flipped(w: View) -> View:
    return w.sliced(2, w.shape[2] - 1, w.shape[2], -1).sliced(4, w.shape[4] - 1, w.shape[4], -1)


class PhaseFilters:
    """A matrix for each phase down. Its depth is (taps down, taps across, channels), and its columns are
    (phases across, filters)."""

    def __init__(self, strides: Ints) -> None:
        self.strides = strides

    def split_shape(self, shape: Ints) -> Ints:
        down, across = _planar(per_axis("strides", self.strides, len(shape) - 2, 1))
        height, width = _planar(shape[2:])
        return (*shape[:2], parts(height, down), down, parts(width, across), across)

    def pack(self, plan: Plan, w: View) -> View:
        channels, filters, rows, down, columns, across = split = self.split_shape(w.shape)
        w = reshape(plan, w, (channels, filters, *_planar(w.shape[2:])))
        whole = pad(plan, w, (0, 0, 0, 0), (channels, filters, rows * down, columns * across))
        phases = _flipped(reshape(plan, whole, split)).permuted(_BY_PHASE)
        return pack_panels(plan, reshape(plan, phases, (down, rows * columns * channels, across * filters)))

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        channels, filters, rows, down, columns, across = split = self.split_shape(shape)
        matrices = unpack_panels(plan, packed, across * filters)
        phases = reshape(plan, matrices, tuple([split[axis] for axis in _BY_PHASE]))
        w = _flipped(phases.permuted([*map(_BY_PHASE.index, range(6))]))
        whole = reshape(plan, w, (channels, filters, rows * down, columns * across))
        return whole.strided((channels, filters, *_planar(shape[2:])), whole.strides)


@lowers("ConvTranspose", kernels=["gemm", "pack", "copy"])
class TransposedConvolution:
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
        self._kernel, self._strides, self._dilations = kernel_shape, strides, dilations
        self._cropping = pads, auto_pad, output_padding, output_shape

    def __call__(self, plan: Plan, x: View, w: Packed, b: View | None = None, /) -> View:
        channels, filters, rows, down, columns, across = self.packings[1].split_shape(w.shape)
        rank, kernel = x.rank - 2, w.shape[2:]
        fits = len(kernel) == rank < 3 and x.shape[1] == channels and self._kernel in ((), kernel)
        require(fits and (not b or b.shape == (filters,)), "the weights do not fit")
        strides = per_axis("strides", self._strides, rank, 1)
        dilations = per_axis("dilations", self._dilations, rank, 1)
        extents = [(1, 0, 1), *transposed_extents(x.shape[2:], kernel, strides, dilations, *self._cropping)][
            -2:
        ]
        images, sizes = x.shape[0], _planar(x.shape[2:])
        height, width = parts(extents[0][2], down), parts(extents[1][2], across)

        image = channels_last(reshape(plan, x, (images, channels, *sizes)))
        padded = images, rows - 1 + max(height, sizes[0]), columns - 1 + max(width, sizes[1]), channels
        if padded == image.shape:
            image = with_contiguous_rows(plan, image)
        else:
            image = pad(plan, image, (0, rows - 1, columns - 1, 0), padded)
        image_step, row_step, step, _ = image.strides
        patches = image.strided(
            (images, height, down, width, rows, columns, channels),
            (image_step, row_step, 0, step, row_step, step, 1),
        )
        y = plan.new("float32", (images, height, down, width, across * filters))
        bias = b and dense(plan, b.broadcast((across, filters))).reshaped((across * filters,))
        multiply(plan, y, patches, w.view, bias, 3)

        y = channels_first(reshape(plan, y, (images, height * down, width * across, filters)))
        for axis, (_, start, end) in enumerate(extents, 2):
            y = y.sliced(axis, start, end - start)
        return y.permuted([0, 1, 3]) if rank == 1 else y
