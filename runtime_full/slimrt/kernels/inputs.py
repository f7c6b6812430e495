"""Some com.microsoft schemas put required inputs after optional ones, which a signature cannot say."""

from __future__ import annotations

from ..arrays import Tensor


def required(tensor: Tensor | None, name: str) -> Tensor:
    if tensor is None:
        raise ValueError(f"the input {name} is required")
    return tensor
