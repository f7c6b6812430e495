"""Matrix products and convolutions of 8-bit codes."""

from __future__ import annotations

from math import prod
from operator import mul

from ....geometry import Sliding
from ....markers import lowers
from ..byte_products import BytePanels, Codes, multiply_bytes
from ..loops import pad, reshape
from ..views import require
from ..windows import channels_first, channels_last
from .convolution import require_few_axes
from .quantization import quantize_dynamically

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..plan import Plan
    from ..views import Ints, View
    from ..weights import Packed

# The positions of the inputs that must have one value for the whole left side.
_PER_TENSOR = {"MatMulInteger": [2], "com.microsoft.MatMulIntegerToFloat": [2, 4]}


class Product:
    def __init__(self, *, node: Node) -> None:
        shapes = [value.shape if value else () for value in node.inputs]
        require(len(shapes[1] or ()) == 2, "its right side is not known to be one matrix")
        for position in _PER_TENSOR.get(node.op, ()):
            sizes = shapes[position] if position < len(shapes) else ()
            require(all(size == 1 for size in sizes or ()), "its left side is quantised by rows")
        self.packings: dict[int, object] = {1: BytePanels()}

    @staticmethod
    def _multiply(
        plan: Plan,
        a: Codes,
        b: Packed,
        zero: View | None,
        scale: View | None = None,
        bias: View | None = None,
    ) -> View:
        require(a.view.shape[-1:] == b.shape[:1], "the inner sizes differ")
        return multiply_bytes(plan, a, Codes(b.view, zero, scale), b.shape[1], bias)


@lowers("MatMulInteger", takes="byte", kernels=["byte_gemm", "byte_pack", "copy"])
class IntegerProduct(Product):
    def __call__(
        self, plan: Plan, a: View, b: Packed, a_zero: View | None = None, b_zero: View | None = None, /
    ) -> View:
        return self._multiply(plan, Codes(a, a_zero), b, b_zero)


@lowers(
    "com.microsoft.MatMulIntegerToFloat",
    takes="byte byte float32 float32 byte byte float32",
    kernels=["byte_gemm", "byte_pack", "copy"],
)
class ScaledProduct(Product):
    def __call__(
        self,
        plan: Plan,
        a: View,
        b: Packed,
        a_scale: View,
        b_scale: View,
        a_zero: View | None = None,
        b_zero: View | None = None,
        bias: View | None = None,
        /,
    ) -> View:
        return self._multiply(plan, Codes(a, a_zero, a_scale), b, b_zero, b_scale, bias)


@lowers(
    "com.microsoft.DynamicQuantizeMatMul",
    takes="float32 byte float32 byte float32",
    kernels=["byte_gemm", "byte_pack", "calibrate", "quantize", "copy"],
)
class DynamicProduct(Product):
    def __call__(
        self,
        plan: Plan,
        a: View,
        b: Packed,
        b_scale: View,
        b_zero: View | None = None,
        bias: View | None = None,
        /,
    ) -> View:
        codes, scale, zero = quantize_dynamically(plan, a)
        return self._multiply(plan, Codes(codes, zero, scale), b, b_zero, b_scale, bias)


class ByteFilters(BytePanels):
    """The packing of filters, as a matrix whose depth runs over the taps and then the channels."""

    def pack(self, plan: Plan, w: View) -> View:
        rows = reshape(plan, channels_last(w), (w.shape[0], prod(w.shape[1:])))
        return super().pack(plan, rows.permuted([1, 0]))

    def unpack(self, plan: Plan, packed: View, shape: Ints) -> View:
        rows = super().unpack(plan, packed, (prod(shape[1:]), shape[0])).permuted([1, 0])
        return channels_first(reshape(plan, rows, (shape[0], *shape[2:], shape[1])))


@lowers("ConvInteger", takes="byte", kernels=["byte_gemm", "byte_pack", "copy"])
class IntegerConvolution:
    def __init__(
        self,
        *,
        auto_pad: str = "NOTSET",
        dilations: Ints = (),
        group: int = 1,
        kernel_shape: Ints = (),
        pads: Ints = (),
        strides: Ints = (),
        node: Node,
    ) -> None:
        require_few_axes(node)
        require(group == 1, "it has groups")
        self.packings = {1: ByteFilters()}
        self._kernel, self._geometry = kernel_shape, (strides, dilations, pads, auto_pad)

    def __call__(
        self, plan: Plan, x: View, w: Packed, x_zero: View | None = None, w_zero: View | None = None, /
    ) -> View:
        filters, channels, *taps = w.shape
        require(x.shape[1] == channels and self._kernel in ((), tuple(taps)), "the weights do not fit")
        window, fill = Sliding(x.shape[2:], tuple(taps), *self._geometry), x_zero and x_zero.strided((), ())
        image = pad(
            plan, channels_last(x), (0, *window.before, 0), (x.shape[0], *window.padded, channels), fill
        )
        image_step, *steps, _ = image.strides
        patches = image.strided(
            (x.shape[0], *window.counts, *taps, channels),
            (image_step, *map(mul, steps, window.strides), *map(mul, steps, window.dilations), 1),
        )
        y = multiply_bytes(
            plan, Codes(patches, x_zero), Codes(w.view, w_zero), filters, depth_axes=x.rank - 1
        )
        return channels_first(y)
