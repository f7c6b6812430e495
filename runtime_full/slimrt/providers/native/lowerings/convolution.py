"""Conv. Its result has the channels last in memory, which is how the next convolution wants them."""

from __future__ import annotations

from math import prod
from operator import mul

from ....geometry import Sliding
from ....markers import lowers
from ..formulas import Formula
from ..loops import dense, pad, reshape, with_contiguous_rows
from ..products import multiply, pack_panels, unpack_panels
from ..views import require
from ..windows import channels_first, channels_last, slide
from ..winograd import convolve_by_winograd, prefers_winograd
from .activations import fused_activation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ....graph import Node
    from ..plan import Plan
    from ..views import Ints, View
    from ..weights import Packed


def is_depthwise(weights: Ints, groups: int) -> bool:
    return weights[:2] == (groups, 1) and groups > 1


class Filters:
    """The packing of a convolution's weights: (taps..., channels) if depthwise, and else a matrix for each
    group, whose depth runs over the taps and then the channels."""

    def __init__(self, groups: int) -> None:
        self.groups = groups

    def pack(self, plan: Plan, w: View) -> View:
        if is_depthwise(w.shape, self.groups):
            return dense(plan, w.permuted([*range(2, w.rank), 0]))
        rows = reshape(plan, channels_last(w), (self.groups, w.shape[0] // self.groups, prod(w.shape[1:])))
        return pack_panels(plan, rows.permuted([0, 2, 1]))

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        if is_depthwise(shape, self.groups):
            return packed.permuted([-1, *range(packed.rank - 1)])
        rows = unpack_panels(plan, packed, shape[0] // self.groups).permuted([0, 2, 1])
        return channels_first(reshape(plan, rows, (shape[0], *shape[2:], shape[1])))


@lowers(
    "Conv",
    "com.microsoft.FusedConv",
    kernels=["gemm", "pack", "depthwise", "winograd", "winograd_filters", "copy", "formula"],
)
class Convolution:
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

    def __call__(
        self, plan: Plan, x: View, w: Packed, b: View | None = None, z: View | None = None, /
    ) -> View:
        filters, depth, *taps = w.shape
        require(
            x.shape[1] == depth * self._groups and self._kernel in ((), tuple(taps)), "the weights do not fit"
        )
        require(not b or b.shape == (filters,), "the bias does not fit")
        window, bias = plan.recall(_window, [x], tuple(taps), self._geometry), b and dense(plan, b)
        if is_depthwise(w.shape, self._groups):
            y = slide(plan, "depthwise", channels_last(x), window, weights=w.view, bias=bias)
        elif self._groups == 1 and prefers_winograd(plan, window, x.shape[0], depth, filters):
            y = convolve_by_winograd(plan, channels_last(x), window, w.view, filters, bias)
        else:
            y = self._multiply_patches(plan, channels_last(x), window, w, bias)
        y = channels_first(y)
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
        image_step, *steps, _ = image.strides
        patches = image.strided(
            (groups, images, *window.counts, *window.kernel, depth),
            (depth, image_step, *map(mul, steps, window.strides), *map(mul, steps, window.dilations), 1),
        )
        y, columns = plan.new("float32", (images, *window.counts, filters)), filters // groups
        matrices = y.strided((groups, prod(y.shape[:-1]), columns), (columns, filters, 1))
        bias = bias and bias.strided((groups, columns), (columns, 1))
        multiply(plan, matrices, patches, w.view, bias, len(steps) + 1)
        return y


def _window(views: Sequence[View], kernel: Ints, geometry: tuple[Ints, Ints, Ints, str]) -> Sliding:
    return Sliding(views[0].shape[2:], kernel, *geometry)


def require_few_axes(node: Node) -> None:
    """Refuse volumes at load where that can be told, so that the rest of their model still runs natively."""
    ranks = [len(value.shape) for value in node.inputs[:2] if value and value.shape]
    require(
        max([*ranks, len(node.attributes.get("kernel_shape", ())) + 2]) < 5, "it has over two spatial axes"
    )
