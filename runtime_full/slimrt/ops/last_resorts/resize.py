"""Every mode of Resize. Python lists the cells and weights of each axis, which are few beside the image."""

from __future__ import annotations

from math import ceil, floor, inf

from ...engine.geometry import normalize_axes
from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.formulas import Term
from ...providers.native.calls.indexing import gather
from ...providers.native.calls.integers import convert
from ...providers.native.calls.loops import reshape
from ...providers.native.calls.typed import where
from ...providers.native.views import MAX_PLANNED, known, listed
from ..resize import LOWERED_TRANSFORMS, clamped, listed_places, nearest_rounding, resize_target, to_float32
from .generic import far_cubic, integer_limits, near_cubic, on_axis, on_floats, total

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


def _places(size: int, count: int, factor: float, region: Sequence[float], transform: str) -> Sequence[float]:
    """Where each new cell lies among the old, rounded to float32 after the steps at which numpy does."""
    if transform in LOWERED_TRANSFORMS:
        return listed_places(size, count, factor, transform)
    if transform == "half_pixel_symmetric":
        shortfall = 1 - count / to_float32(factor * size)
        return [to_float32(size / 2 * shortfall + (cell + 0.5) / factor - 0.5) for cell in range(count)]
    (start, end), last = region, size - 1
    if count == 1:
        return [to_float32((start + end) / 2 * last)]
    spans = [to_float32(to_float32(cell * to_float32(end - start)) * last) for cell in range(count)]
    return [to_float32(to_float32(start * last) + to_float32(span / (count - 1))) for span in spans]


def _as_integers(plan: Plan, y: View, dtype: str, truncates: bool) -> View:
    """Rounding a little before truncating stops 99.9999 becoming 99."""
    (low, high), steps = integer_limits(dtype), 1e4 if truncates else 1.0
    return convert(
        plan,
        on_floats(plan, lambda y: Term("clip", Term("round", y * steps) / steps, p=low, q=high), y),
        dtype,
    )


@last_resort(
    "Resize-10", "Resize-11", "Upsample-7", "Upsample-9", id="native/last_resort/resize",
    takes="any any any index", reads=[1, 2, 3],
    needs=["c/gather", "c/reduce", "c/where", "c/doubles", "c/accumulate_doubles", "c/integers"],
)  # fmt: skip
class AnyResizeLowering:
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
        scales: Sequence[float] = (),
        node: Node,
    ) -> None:
        self._is_upsample = node.op == "Upsample" or node.opset < 11
        self._transform = "asymmetric" if self._is_upsample else coordinate_transformation_mode
        self._crops = self._transform == "tf_crop_and_resize"
        require(mode in ("nearest", "linear", "cubic"), "its mode is unknown")
        require(
            self._crops or self._transform in (*LOWERED_TRANSFORMS, "half_pixel_symmetric"),
            "its coordinate_transformation_mode is unknown",
        )
        self._mode, self._nearest_mode = mode, "simple" if self._is_upsample else nearest_mode
        self._axes, self._scales, self._policy = axes, scales, keep_aspect_ratio_policy
        self._antialias, self._cubic_a, self._excludes = antialias, cubic_coeff_a, exclude_outside
        self._beyond = extrapolation_value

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
            scales, roi = roi, None
        axes = normalize_axes(self._axes or range(x.rank), x.rank)
        old = [x.shape[axis] for axis in axes]
        by_scale, by_size = [listed(given) if given and given.size else () for given in (scales, sizes)]
        new, factors = resize_target(old, by_scale or self._scales, by_size, self._policy)
        if [*new] == old and not self._crops:
            return x
        if not x.size or 0 in new:
            counts = dict(zip(axes, new))
            return plan.new(x.dtype, tuple([counts.get(axis, size) for axis, size in enumerate(x.shape)]))
        require(max(new) <= MAX_PLANNED, "an axis is too long")
        corners = roi.items() if roi and roi.size and self._crops else [0] * len(axes) + [1] * len(axes)
        require(len(corners) == 2 * len(axes), "the region needs a start and an end for each axis")
        steps = [
            (factor, axis, _places(x.shape[axis], count, factor, region, self._transform))
            for factor, axis, count, region in sorted(
                zip(factors, axes, new, zip(corners, corners[len(axes) :]))
            )
            if (factor, region) != (1, (0, 1))
        ]  # shrinking comes first
        require(all(abs(place) < inf for *_, places in steps for place in places), "the region is not finite")
        y = self._resampled(plan, x, steps)
        for _, axis, places in steps if self._crops else ():
            is_inside = known("bool", [0 <= place <= x.shape[axis] - 1 for place in places])
            y = where(
                plan,
                on_axis(is_inside, axis, x.rank),
                y,
                convert(plan, known("float32", [self._beyond], ()), y.dtype),
            )
        if y.dtype == x.dtype:
            return y
        return _as_integers(plan, y, x.dtype, self._mode == "linear" and not self._antialias)

    def _resampled(self, plan: Plan, x: View, steps: list[tuple[float, int, Sequence[float]]]) -> View:
        """Integers that are interpolated come back as float64."""
        if self._mode != "nearest" and "float" not in x.dtype:
            x = convert(plan, x, "float64")
        for factor, axis, places in steps:
            if self._mode == "nearest":
                up, shift = nearest_rounding(self._nearest_mode, factor)
                cells = clamped([(ceil if up else floor)(place + shift) for place in places], x.shape[axis])
                x = gather(plan, x, known("int64", cells), axis)
            else:
                x = self._interpolated(
                    plan, x, axis, places, 1 / factor if self._antialias and factor < 1 else 1
                )
        return x

    def _interpolated(self, plan: Plan, x: View, axis: int, places: Sequence[float], stretch: float) -> View:
        """Weighted sums of the neighbours of each place. Antialiasing widens the filter by `stretch`."""
        size, reach = x.shape[axis], ceil(stretch * (2 if self._mode == "cubic" else 1))
        require(2 * reach * len(places) <= MAX_PLANNED, "an axis is too long")
        cells: list[int] = []
        weights: list[float] = []
        for place in places:
            near = range(floor(place) + 1 - reach, floor(place) + 1 + reach)
            shares = [
                0 if self._excludes and not 0 <= cell < size else self._weight(abs(cell - place) / stretch)
                for cell in near
            ]
            whole = sum(shares) or 1  # none is inside only where the place is extrapolated
            cells += clamped(near, size)
            weights += [share / whole for share in shares]
        neighbours = gather(plan, x, known("int64", cells), axis)
        terms = on_floats(
            plan, lambda x, w: x * w, neighbours, on_axis(known(x.dtype, weights), axis, x.rank)
        )
        terms = reshape(plan, terms, (*x.shape[:axis], len(places), 2 * reach, *x.shape[axis + 1 :]))
        return total(plan, terms, [axis + 1]).permuted([*range(axis + 1), *range(axis + 2, terms.rank)])

    def _weight(self, distance: float) -> float:
        if self._mode == "linear":
            return max(1 - distance, 0)
        return (
            near_cubic(distance, self._cubic_a)
            if distance <= 1
            else far_cubic(min(distance, 2), self._cubic_a)
        )
