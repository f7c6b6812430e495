"""Resize and Upsample. Every mode is separable, so the axes are resampled one after another."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen


@op("Resize", since=11)
def resize(
    x: Tensor,
    roi: Tensor | None = None,
    scales: Tensor | None = None,
    sizes: Tensor | None = None,
    /,
    *,
    antialias: int = 0,
    axes: tuple[int, ...] = (),
    coordinate_transformation_mode: str = "half_pixel",
    cubic_coeff_a: float = -0.75,
    exclude_outside: int = 0,
    extrapolation_value: float = 0.0,
    keep_aspect_ratio_policy: str = "stretch",
    mode: str = "nearest",
    nearest_mode: str = "round_prefer_floor",
) -> Tensor:
    axes = axes or tuple(range(x.ndim))
    old = [x.shape[axis] for axis in axes]
    new, factors = _target(old, scales, sizes, keep_aspect_ratio_policy)
    crops = coordinate_transformation_mode == "tf_crop_and_resize"
    if new == old and not crops:
        return x  # as in onnxruntime, even if the scales are a little above 1
    regions = [(0, 1)] * len(axes)
    if crops and roi is not None and roi.size:
        regions = [*zip(*roi.reshape(2, len(axes)).tolist())]
    steps = [step for step in zip(axes, old, new, factors, regions) if step[3:] != (1, (0, 1))]
    # Shrink first. Among equals the last axis goes first: it is the slowest to gather from.
    steps.sort(key=lambda step: (step[3], -(step[0] % x.ndim)))
    y = x if mode == "nearest" else x.astype(float) if x.dtype.kind in "iu" else widen(x)
    beyond = []
    for axis, size, count, factor, region in steps:
        places = _places(size, count, factor, region, coordinate_transformation_mode)
        if mode == "nearest":
            y = y.take(_round(places, nearest_mode, factor), axis, mode="clip")
        else:
            stretch = 1 / factor if antialias and 0 < factor < 1 else 1
            y = _interpolate(y, axis, places, mode, stretch, cubic_coeff_a, exclude_outside)
        if crops:
            beyond.append((axis, (places < 0) | (places > size - 1)))
    for axis, outside in beyond:
        y.swapaxes(0, axis)[outside] = extrapolation_value
    if y.dtype != x.dtype and x.dtype.kind in "iu":
        # Like onnxruntime, plain linear truncates; rounding a little first stops 99.9999 becoming 99.
        limits = np.iinfo(x.dtype)
        y = y.round(0 if antialias or mode == "cubic" else 4).clip(limits.min, limits.max)
    return narrow(y, x)


def _target(
    old: list[int], scales: Tensor | None, sizes: Tensor | None, policy: str
) -> tuple[list[int], list[float]]:
    """The new sizes and the scale factors, worked out in float32 as exporters and onnxruntime do."""
    # Opset 11 has no way to omit `scales` but to leave it empty.
    given = [each for each in (scales, sizes) if each is not None and each.size]
    if len(given) != 1 or given[0].shape != (len(old),):
        raise ValueError(f"give either scales or sizes, with one value for each of {len(old)} axes")
    wanted, lengths = given[0], np.array(old, np.float32)
    if not (wanted > 0 if wanted is scales else (wanted > 0) == (lengths > 0)).all():
        raise ValueError(f"cannot resize {old} by {wanted.tolist()}")
    if wanted is scales:
        return (lengths * wanted).astype(int).tolist(), wanted.tolist()
    factors = np.where(wanted, wanted.astype(np.float32) / lengths, 1)
    if policy == "stretch":
        return wanted.tolist(), factors.tolist()
    if policy not in ("not_larger", "not_smaller"):
        raise ValueError(f"unknown keep_aspect_ratio_policy {policy!r}")
    factor = factors.min() if policy == "not_larger" else factors.max()
    return (lengths * factor + 0.5).astype(int).tolist(), [float(factor)] * len(old)


@lru_cache(64)
def _places(size: int, count: int, factor: float, region: tuple[float, float], transform: str) -> Tensor:
    """Where each of `count` new cells lies among `size` old ones."""
    cells = np.arange(count, dtype=np.float32)
    centres = (cells + 0.5) / factor
    match transform:
        case "pytorch_half_pixel" | "align_corners" if count == 1:
            return cells
        case "half_pixel" | "pytorch_half_pixel":
            return centres - 0.5
        case "half_pixel_symmetric":
            shortfall = 1 - count / float(np.float32(factor * size))
            return narrow(size / 2 * shortfall + (cells.astype(float) + 0.5) / factor - 0.5, cells)
        case "tf_half_pixel_for_nn":
            return centres
        case "asymmetric":
            return cells / factor
        case "tf_crop_and_resize" if count == 1:
            return cells + sum(region) / 2 * (size - 1)
        case "align_corners" | "tf_crop_and_resize":
            start, end = region
            return start * (size - 1) + cells * (end - start) * (size - 1) / (count - 1)
    raise ValueError(f"unknown coordinate_transformation_mode {transform!r}")


def _round(places: Tensor, rule: str, factor: float) -> Tensor:
    if rule == "simple":  # onnxruntime's name for what it does before opset 11
        rule = "ceil" if factor < 1 else "floor"
    if rule not in ("floor", "ceil", "round_prefer_floor", "round_prefer_ceil"):
        raise ValueError(f"unknown nearest_mode {rule!r}")
    # A tie is still a tie after float32 has missed it by a hair.
    slack = 0.5 + 1e-6 if rule.startswith("round") else 0
    places = places.astype(float)
    up = rule in ("ceil", "round_prefer_floor")
    return (np.ceil(places - slack) if up else np.floor(places + slack)).astype(np.intp)


def cubic_weights(distance: Tensor, a: float) -> Tensor:
    """Keys's cubic convolution kernel at non-negative distances."""
    near = ((a + 2) * distance - (a + 3)) * distance * distance + 1
    far = a * (distance - 1) * (distance - 2) ** 2
    return np.where(distance <= 1, near, far * (distance < 2))


def _interpolate(
    x: Tensor, axis: int, places: Tensor, mode: str, stretch: float, cubic_a: float, exclude_outside: int
) -> Tensor:
    """Weighted sums of the neighbours of each place. Antialiasing widens the filter by `stretch`."""
    if mode not in ("linear", "cubic"):
        raise ValueError(f"unknown mode {mode!r}")
    reach = int(np.ceil(stretch * (2 if mode == "cubic" else 1)))
    cells = np.floor(places).astype(np.intp) + np.arange(1 - reach, 1 + reach)[:, None]
    distance = abs(cells - places) / stretch
    weights = cubic_weights(distance, cubic_a) if mode == "cubic" else (1 - distance).clip(0)
    if exclude_outside:
        weights *= (cells >= 0) & (cells < x.shape[axis])
    weights = narrow(weights / weights.sum(0), x).reshape(cells.shape + (1,) * (~axis % x.ndim))
    y = x.take(cells[0], axis, mode="clip")
    y *= weights[0]
    for indices, weight in zip(cells[1:], weights[1:]):
        y += x.take(indices, axis, mode="clip") * weight
    return y


@op("Resize", since=10)
@op("Upsample", since=9)
def upsample(x: Tensor, scales: Tensor, /, *, mode: str = "nearest") -> Tensor:
    """The spec gave no rule for coordinates yet. This is onnxruntime's, which models were exported for."""
    return resize(
        x, None, scales, mode=mode, coordinate_transformation_mode="asymmetric", nearest_mode="simple"
    )


@op("Upsample", since=7)
def upsample_by_attribute(x: Tensor, /, *, scales: tuple[float, ...], mode: str = "nearest") -> Tensor:
    return upsample(x, np.array(scales, np.float32), mode=mode)
