"""Compares the outputs of two runs: arrays, and sequences and maps of them."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

FAR = 0.1
# More than rounding, even in float16.
APART = 0.01
# A difference below this, or below the type's own rounding at 1, is noise however small the values are.
_FLOOR = 1e-4


class Gap(NamedTuple):
    """How far a value is from the expected one. Errors are the difference's norm over the expected norm."""

    # Of the float tensor that is furthest off.
    error: float = 0.0
    # The same, leaving out tensors whose differences are all below the floor.
    error_above_floor: float = 0.0
    # Whether integers, booleans or strings differ.
    is_discrete_different: bool = False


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


def is_far(gap: Gap) -> bool:
    return gap.error_above_floor > FAR


def is_apart(gap: Gap) -> bool:
    return gap.error_above_floor > APART or gap.is_discrete_different


def measure_gap(actual: Any, expected: Any) -> Gap:
    """An error is infinite where floats differ in shape, in number, or in their NaNs and infinities."""
    errors, above_floor, discrete = zip(Gap(), *_gaps(actual, expected))
    return Gap(max(errors), max(above_floor), any(discrete))


def _gaps(actual: Any, expected: Any) -> Iterator[Gap]:
    if isinstance(actual, dict) and isinstance(expected, dict) and actual.keys() == expected.keys():
        # A classifier's scores are one vector, in which an unlikely class counts for little.
        yield _tensor_gap(np.array([actual[key] for key in expected]), np.array([*expected.values()]))
    elif isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        yield from map(measure_gap, actual, expected)
    elif any(value is None or isinstance(value, list | dict) for value in (actual, expected)):
        yield Gap() if actual is expected else _mismatch(actual, expected)
    else:
        yield _tensor_gap(np.asarray(actual), np.asarray(expected))


def _mismatch(actual: Any, expected: Any) -> Gap:
    return Gap(math.inf, math.inf) if _has_floats([actual, expected]) else Gap(is_discrete_different=True)


def _has_floats(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(_has_floats, value.values() if isinstance(value, dict) else value))
    return bool(np.asarray(value).dtype.kind == "f")


def _tensor_gap(actual: Any, expected: Any) -> Gap:
    if actual.shape != expected.shape:
        return _mismatch(actual, expected)
    if not (_has_floats(actual) and _has_floats(expected)):
        return Gap(is_discrete_different=not np.array_equal(actual, expected))
    is_finite = np.isfinite(actual) & np.isfinite(expected)
    if not np.array_equal(actual[~is_finite], expected[~is_finite], equal_nan=True):
        return _mismatch(actual, expected)
    floor = max(_FLOOR, float(np.finfo(expected.dtype).eps))
    actual, expected = actual[is_finite].astype(np.float64), expected[is_finite].astype(np.float64)
    if np.array_equal(actual, expected):
        return Gap()
    scale = float(max(np.abs(actual).max(), np.abs(expected).max()))  # so that no square overflows
    difference, size = actual / scale - expected / scale, float(np.linalg.norm(expected / scale))
    error = float(np.linalg.norm(difference)) / size if size else math.inf
    return Gap(error, error if float(np.abs(difference).max()) * scale > floor else 0.0)
