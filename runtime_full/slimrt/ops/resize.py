"""Resize and Upsample. Every mode is separable, so the axes are resampled one after another."""

from __future__ import annotations

from array import array
from functools import lru_cache
from math import ceil, floor
from operator import mul

import numpy as np

from ..arrays import Tensor
from ..engine.geometry import normalize_axes, normalize_axis
from ..errors import Declined, require
from ..markers import lowers, op, shape_rule
from ..providers.native.calls.formulas import Formula
from ..providers.native.calls.indexing import gather
from ..providers.native.calls.loops import copy
from ..providers.native.views import MAX_PLANNED, interleaved, known, listed
from .inference import dims, numbers, resized, target_shape, typed
from .precision import narrow, widen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from ..graph import Dim, Node
    from ..providers.native.plan import Plan
    from ..providers.native.views import View

LOWERED_TRANSFORMS = (
    "half_pixel",
    "pytorch_half_pixel",
    "tf_half_pixel_for_nn",
    "asymmetric",
    "align_corners",
)


def to_float32(number: float) -> float:
    return array("f", [number])[0]


def resize_target(
    old: Sequence[int], scales: Sequence[float], sizes: Sequence[int], policy: str = "stretch"
) -> tuple[Sequence[int], Sequence[float]]:
    """The new sizes and the scale factors, worked out in float32 as exporters and onnxruntime do."""
    # Opset 11 has no way to omit `scales` but to leave it empty.
    wanted = scales or sizes
    if not wanted or (scales and sizes) or len(wanted) != len(old):
        raise Declined(f"give either scales or sizes, with one value for each of {len(old)} axes")
    if not all(0 < number < 2**63 if scales or size else number == 0 for number, size in zip(wanted, old)):
        raise Declined(f"cannot resize {list(old)} by {list(wanted)}")
    if scales:
        return [int(to_float32(to_float32(size) * scale)) for size, scale in zip(old, scales)], scales
    factors = [to_float32(to_float32(new) / to_float32(size)) if size else 1 for new, size in zip(sizes, old)]
    if policy == "stretch":
        return sizes, factors
    if policy not in ("not_larger", "not_smaller"):
        raise Declined(f"unknown keep_aspect_ratio_policy {policy!r}")
    factor = min(factors) if policy == "not_larger" else max(factors)
    return [int(to_float32(to_float32(size * factor) + 0.5)) for size in old], [factor] * len(old)


def nearest_rounding(nearest_mode: str, factor: float) -> tuple[bool, float]:
    """Whether a place is rounded up to its cell, and how far it is moved first."""
    if nearest_mode == "simple":  # onnxruntime's name for what it does before opset 11
        return factor < 1, 0
    if nearest_mode in ("floor", "ceil"):
        return nearest_mode == "ceil", 0
    if nearest_mode not in ("round_prefer_floor", "round_prefer_ceil"):
        raise Declined(f"unknown nearest_mode {nearest_mode!r}")
    half = 0.5 + 1e-6  # a tie is still a tie after float32 has missed it by a hair
    return (True, -half) if nearest_mode == "round_prefer_floor" else (False, half)


def _scaled(dim: Dim, scale: float) -> Dim:
    if isinstance(dim, int):
        return resize_target([dim], [scale], ())[0][0]
    return dim if scale == 1 else None


@shape_rule("shape/resize")
def infer_resize(node: Node) -> None:
    output, shape, option = typed(node), dims(node), node.attributes.get
    output.shape = (None,) * len(shape)
    axes = [normalize_axis(axis, len(shape)) for axis in option("axes") or range(len(shape))]
    if len(node.inputs) > 3:
        if option("keep_aspect_ratio_policy", "stretch") == "stretch":
            output.shape = resized(shape, axes, target_shape(node, 3))
    elif option("coordinate_transformation_mode") != "tf_crop_and_resize":
        scales = numbers(node, 1 if node.opset < 11 else 2, "scales")
        output.shape = resized(
            shape, axes, [_scaled(shape[axis], scale) for axis, scale in zip(axes, scales)]
        )


def _vector(given: Tensor | None) -> Sequence[Any]:
    if given is None or not given.size:
        return ()
    require(given.ndim == 1, "scales and sizes must be vectors")
    return given.tolist()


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


def _nearest(places: Tensor, nearest_mode: str, factor: float) -> Tensor:
    up, shift = nearest_rounding(nearest_mode, factor)
    return (np.ceil if up else np.floor)(places.astype(float) + shift).astype(np.intp)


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


@op("Resize", since=11, shape=infer_resize)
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
    new, factors = resize_target(old, _vector(scales), _vector(sizes), keep_aspect_ratio_policy)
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
            y = y.take(_nearest(places, nearest_mode, factor), axis, mode="clip")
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


@op("Resize", since=10, shape=infer_resize)
@op("Upsample", since=9, shape=infer_resize)
def upsample(x: Tensor, scales: Tensor, /, *, mode: str = "nearest") -> Tensor:
    """The spec gave no rule for coordinates yet. This is onnxruntime's, which models were exported for."""
    return resize(
        x, None, scales, mode=mode, coordinate_transformation_mode="asymmetric", nearest_mode="simple"
    )


@op("Upsample", since=7, shape=infer_resize)
def upsample_by_attribute(x: Tensor, /, *, scales: tuple[float, ...], mode: str = "nearest") -> Tensor:
    return upsample(x, np.array(scales, np.float32), mode=mode)


def _float32s(numbers: Iterable[float]) -> Sequence[float]:
    return array("f", numbers)


def listed_places(size: int, count: int, factor: float, transform: str) -> Sequence[float]:
    """As `_places`, rounded to float32 after the same steps."""
    if count == 1 and transform in ("pytorch_half_pixel", "align_corners"):
        return [0]
    if transform == "align_corners":
        return _float32s(to_float32(cell * (size - 1)) / (count - 1) for cell in range(count))
    shift = 0 if transform == "asymmetric" else 0.5
    places = _float32s((cell + shift) / factor for cell in range(count))
    return _float32s(place - 0.5 for place in places) if transform.endswith("half_pixel") else places


def clamped(cells: Iterable[int], size: int) -> list[int]:
    return [min(max(cell, 0), size - 1) for cell in cells]


def _plan_interpolation(plan: Plan, x: View, axis: int, places: Sequence[float], blend: Formula) -> View:
    size, shape = x.shape[axis], (len(places), *[1] * (x.rank - 1 - axis))
    cells = [floor(place) for place in places]
    shares = [place - cell for place, cell in zip(places, cells)]
    neighbours = [
        gather(plan, x, known("int64", clamped([cell + side for cell in cells], size)), axis)
        for side in (0, 1)
    ]
    weights = known("float32", [1 - share for share in shares], shape), known("float32", shares, shape)
    return blend(plan, *neighbours, *weights)


def _plan_repeats(plan: Plan, x: View, repeats: list[int]) -> View:
    """Whole factors take one copy, from a view in which each axis is followed by one that stands still."""
    y = plan.new(x.dtype, tuple(map(mul, x.shape, repeats)), x.order)
    shape = interleaved(x.shape, repeats)
    target = y.strided(shape, interleaved(map(mul, y.strides, repeats), y.strides))
    copy(plan, target, x.strided(shape, interleaved(x.strides, [0] * x.rank)))
    return y


@lowers(
    "Resize-10", "Resize-11", "Upsample-7", "Upsample-9",
    id="native/lowers/Resize", takes="float32|uint8|int8 any any index", reads=[1, 2, 3],
    needs=["c/gather", "c/copy", "c/formula"],
)  # fmt: skip
class ResizeLowering:
    def __init__(
        self,
        *,
        antialias: int = 0,
        axes: Sequence[int] = (),
        coordinate_transformation_mode: str = "half_pixel",
        cubic_coeff_a: float = -0.75,
        exclude_outside: int = 0,
        extrapolation_value: float = 0.0,
        keep_aspect_ratio_policy: str = "stretch",
        mode: str = "nearest",
        nearest_mode: str = "round_prefer_floor",
        node: Node,
    ) -> None:
        require(mode in ("nearest", "linear") and not antialias, "it is cubic or antialiased")
        require(mode == "nearest" or node.output.dtype == "float32", "it interpolates integers")
        require(coordinate_transformation_mode in LOWERED_TRANSFORMS, "its coordinates are of a rare kind")
        require(keep_aspect_ratio_policy == "stretch", "it keeps the aspect ratio")
        self._is_upsample = node.op == "Upsample" or node.opset < 11
        self._transform = "asymmetric" if self._is_upsample else coordinate_transformation_mode
        self._nearest_mode = "simple" if self._is_upsample else nearest_mode
        self._axes = axes
        self._blend = Formula(lambda a, b, p, q: a * p + b * q, 4) if mode == "linear" else None

    def __call__(
        self,
        plan: Plan,
        x: View,
        roi: View | None = None,
        scales: View | None = None,
        sizes: View | None = None,
        /,
    ) -> View:
        if self._is_upsample:  # which has its scales in that place
            scales = roi
        axes = normalize_axes(self._axes or range(x.rank), x.rank)
        old = [x.shape[axis] for axis in axes]
        by_scale, by_size = [listed(given) if given and given.size else () for given in (scales, sizes)]
        new, factors = resize_target(old, by_scale, by_size)
        if [*new] == old:
            return x
        if not x.size or 0 in new:
            counts = dict(zip(axes, new))
            return plan.new(x.dtype, tuple([counts.get(axis, size) for axis, size in enumerate(x.shape)]))
        require(max(new) <= MAX_PLANNED, "an axis is too long")
        repeats = [1] * x.rank
        # Shrinking comes first. The axes that are slowest to gather from go where the tensor is smallest.
        costs = [x.order.index(axis) * (1 if factor < 1 else -1) for axis, factor in zip(axes, factors)]
        for factor, _, axis, count in sorted(zip(factors, costs, axes, new)):
            if factor == 1:
                continue
            size = x.shape[axis]
            places = listed_places(size, count, factor, self._transform)
            if self._blend:
                x = _plan_interpolation(plan, x, axis, places, self._blend)
                continue
            up, shift = nearest_rounding(self._nearest_mode, factor)
            cells = clamped([(ceil if up else floor)(place + shift) for place in places], size)
            if count >= size and cells == [index // (count // size) for index in range(count)]:
                repeats[axis] = count // size
            else:
                x = gather(plan, x, known("int64", cells), axis)
        return _plan_repeats(plan, x, repeats) if max(repeats) > 1 else x
