"""Narrow floats (float16, bfloat16, float8) are storage types: compute in float32 and round once."""

from __future__ import annotations

from ..arrays import Tensor


def widen(x: Tensor) -> Tensor:
    """A narrow float as float32, and any other tensor as it is, not copied."""
    return x.astype("float32") if x.itemsize < 4 and x.dtype.kind not in "biu" else x


def narrow(result: Tensor, like: Tensor) -> Tensor:
    """`result` in the dtype of `like`, copied only if that differs."""
    return result.astype(like.dtype, copy=False)
