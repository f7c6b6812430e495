"""Compares the outputs of two runs: arrays, and sequences and maps of them."""

import math
from typing import Any

import numpy as np


def same_bits(left: Any, right: Any) -> bool:
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same_bits, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return list(left) == list(right) and same_bits(list(left.values()), list(right.values()))
    left, right = np.asarray(left), np.asarray(right)
    if (left.dtype, left.shape) != (right.dtype, right.shape):
        return False
    return bool(
        left.tolist() == right.tolist() if left.dtype == object else left.tobytes() == right.tobytes()
    )


def largest_difference(left: Any, right: Any) -> float:
    """The largest absolute difference; infinite where shapes, keys or strings differ, or one side is NaN."""
    if isinstance(left, dict) and isinstance(right, dict) and left.keys() == right.keys():
        left, right = list(left.values()), [right[key] for key in left]
    if isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
        return max(map(largest_difference, left, right), default=0.0)
    if isinstance(left, list | dict) or isinstance(right, list | dict):
        return math.inf
    left, right = np.asarray(left), np.asarray(right)
    if left.shape != right.shape or object in (left.dtype, right.dtype):
        return 0.0 if left.tolist() == right.tolist() else math.inf
    wide = np.complex128 if left.dtype.kind == "c" else np.float64
    left, right = left.astype(wide), right.astype(wide)
    differs = (left != right) & ~(np.isnan(left) & np.isnan(right))
    gaps = np.abs(left[differs] - right[differs])
    return math.inf if np.isnan(gaps).any() else float(gaps.max(initial=0))
