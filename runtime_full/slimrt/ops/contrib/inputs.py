"""Some com.microsoft schemas put required inputs after optional ones, which a signature cannot say."""

from __future__ import annotations

from ...arrays import Tensor
from ...errors import Declined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...providers.native.views import View


def required(tensor: Tensor | None, name: str) -> Tensor:
    if tensor is None:
        raise ValueError(f"the input {name} is required")
    return tensor


def required_view(view: View | None) -> View:
    if view is None:
        raise Declined("a required input is omitted")
    return view
