"""Casts to and from float16. It is only for storage: kernels compute in float32."""

from __future__ import annotations

from .loops import loop, new_like
from .typed import cast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..plan import Plan
    from ..views import View


def cast_with_halves(plan: Plan, x: View, dtype: str) -> View:
    """As `cast`, but either dtype may be float16. That goes by way of float32, as in onnxruntime."""
    if x.dtype == dtype or "float16" not in (x.dtype, dtype):
        return cast(plan, x, dtype)
    narrows = dtype == "float16"
    x = cast(plan, x, "float32") if narrows else x
    y = new_like(plan, "float16" if narrows else "float32", x.shape, [x])
    loop(plan, "halves", [y, x], narrows)
    return cast(plan, y, dtype)
