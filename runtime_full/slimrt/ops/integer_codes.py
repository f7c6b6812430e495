"""Tables and maxima of 8-bit codes."""

from __future__ import annotations

from ..arrays import Tensor
from ..engine.geometry import Ints, Sliding
from ..errors import require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls.byte_panels import flip_of
from ..providers.native.calls.quantization import look_up
from ..providers.native.calls.windows import channels_first, channels_last, pool_codes
from .inference import dims, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


@shape_rule("shape/lookup")
def infer_lookup(node: Node) -> None:
    output = typed(node, 1)
    output.shape = dims(node)


@op("slimrt.Lookup", since=1, shape=infer_lookup)
def lookup(codes: Tensor, table: Tensor, /) -> Tensor:
    """`table` has an entry for each byte, in their unsigned order."""
    return table.take(codes.view("uint8"))


@lowers("slimrt.Lookup-1", id="native/lowers/lookup", takes="byte", needs=["c/byte_lookup", "c/copy"])
def lower_lookup(plan: Plan, codes: View, table: View, /) -> View:
    return look_up(plan, codes, table)


@lowers(
    "MaxPool-1", "com.microsoft.NhwcMaxPool-1",
    id="native/lowers/BytePool",
    takes="byte",
    needs=["c/byte_pool", "c/copy"],
)  # fmt: skip
class BytePoolLowering:
    def __init__(
        self,
        *,
        kernel_shape: Ints,
        auto_pad: str = "NOTSET",
        ceil_mode: int = 0,
        dilations: Ints = (),
        pads: Ints = (),
        storage_order: int = 0,
        strides: Ints = (),
        node: Node,
    ) -> None:
        require(len(kernel_shape) < 3, "it has over two spatial axes")
        require(not any(indices.users for indices in node.outputs[1:]), "it gives indices")
        self._is_channels_last = node.op != "MaxPool"
        self._geometry = kernel_shape, strides, dilations, pads, auto_pad, ceil_mode

    def __call__(self, plan: Plan, x: View, /) -> View:
        image = x if self._is_channels_last else channels_last(x)
        y = pool_codes(plan, image, Sliding(image.shape[1:-1], *self._geometry), flip_of(x))
        return y if self._is_channels_last else channels_first(y)
