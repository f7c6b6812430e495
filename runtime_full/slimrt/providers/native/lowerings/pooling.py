"""MaxPool and AveragePool."""

from __future__ import annotations

from ....geometry import Sliding
from ....markers import lowers
from ..views import require
from ..windows import channels_first, channels_last, slide

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ....graph import Node
    from ..plan import Plan
    from ..views import Ints, View

_MAXIMUM, _MEAN, _MEAN_WITH_PADDING = range(3)  # as in pool.c
_MOST_TAPS_AT_ONCE = 16


@lowers("MaxPool", "AveragePool", kernels=["pool", "copy"])
class Pool:
    def __init__(
        self,
        *,
        kernel_shape: Ints,
        auto_pad: str = "NOTSET",
        ceil_mode: int = 0,
        count_include_pad: int = 0,
        dilations: Ints = (),
        pads: Ints = (),
        storage_order: int = 0,
        strides: Ints = (),
        node: Node,
    ) -> None:
        require(len(kernel_shape) < 3, "it has over two spatial axes")
        require(not any(it.users for it in node.outputs[1:]), "it gives indices")
        self._mode = _MAXIMUM if node.op == "MaxPool" else _MEAN_WITH_PADDING if count_include_pad else _MEAN
        self._geometry = kernel_shape, strides, dilations, pads, auto_pad, ceil_mode

    def __call__(self, plan: Plan, x: View, /) -> View:
        window, image = Sliding(x.shape[2:], *self._geometry), channels_last(x)
        if len(window.kernel) == 1 or window.kernel[0] * window.kernel[1] <= _MOST_TAPS_AT_ONCE:
            return channels_first(slide(plan, "pool", image, window, self._mode))
        for axis in 0, 1:  # maxima and means are separable
            image = slide(plan, "pool", image, self._along(axis, window, image.shape[1:3]), self._mode)
        return channels_first(image)

    def _along(self, axis: int, window: Sliding, sizes: Ints) -> Sliding:
        def only(values: Ints, other: int) -> Ints:
            return (other, values[1]) if axis else (values[0], other)

        steps = only(window.kernel, 1), only(window.strides, 1), only(window.dilations, 1)
        return Sliding(
            sizes, *steps, only(window.before, 0) + only(window.after, 0), ceil_mode=self._geometry[-1]
        )
