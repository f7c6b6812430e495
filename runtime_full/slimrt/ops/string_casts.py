"""Casts to and from strings, in a build without numpy."""

from __future__ import annotations

from ..dtypes import from_code
from ..markers import plain
from ..plain_values import Strings, element_type, items_of, shape_of, tensor_of
from .casts import spelled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node
    from ..plain_values import Plain


def _whole(text: str) -> int:
    """Whole numbers avoid floats, which would round those past 2**53."""
    try:
        return int(text)
    except ValueError:
        return int(float(text))


@plain("Cast-6", "Cast-19", "Cast-24", id="plain/string_cast")
class StringCast:
    @staticmethod
    def accepts(node: Node) -> bool:
        return any(value and value.dtype == "string" for value in (*node.inputs, node.output))

    def __init__(self, *, to: int, saturate: int = 1, round_mode: str = "up") -> None:
        self._dtype = from_code(to)

    def __call__(self, x: Plain, /) -> Plain:
        if self._dtype != "string":
            return tensor_of(
                self._dtype, map(_whole if "int" in self._dtype else float, items_of(x)), shape_of(x)
            )
        if isinstance(x, Strings):
            return x
        return tensor_of("string", spelled(items_of(x), "float" not in element_type(x)), shape_of(x))
