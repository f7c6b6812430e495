"""What the elementwise folds share: arithmetic on Python numbers while the native provider plans."""

from __future__ import annotations

from array import array

from ..errors import Declined
from ..providers.native.views import ITEM_SIZES, broadcast_shape, known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..providers.native.views import View


def fold_elements(function: Callable[..., Any], dtype: str, *operands: View) -> View:
    """Apply `function` to the broadcast operands' elements. Results overflow `dtype` as they do in C."""
    shape = broadcast_shape([operand.shape for operand in operands])
    items = [*map(function, *[operand.broadcast(shape).items() for operand in operands])]
    try:
        return known(dtype, items, shape)
    except Declined:
        if dtype.startswith("float"):
            return known(dtype, array("f", items), shape)
        span = 1 << 8 * ITEM_SIZES[dtype]
        lowest = 0 if dtype.startswith("u") else -span // 2
        return known(dtype, [(item - lowest) % span + lowest for item in items], shape)
