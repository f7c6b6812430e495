"""Resize and Upsample, nearest or linear. Coordinates are rounded to float32 at each step, as numpy's are."""

from __future__ import annotations

from array import array
from math import ceil, floor

from ....markers import lowers
from ..formulas import Formula
from ..loops import copy
from ..views import checked_axes, known, require
from .gather import LONGEST_TABLE, gather

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ....graph import Node
    from ..plan import Plan
    from ..views import View

_TRANSFORMS = ("half_pixel", "pytorch_half_pixel", "tf_half_pixel_for_nn", "asymmetric", "align_corners")
_ROUNDINGS = ("floor", "ceil", "round_prefer_floor", "round_prefer_ceil")


def _rounded(numbers: Iterable[float]) -> Sequence[float]:
    return array("f", numbers)


@lowers("Resize", "Upsample", takes="float32 any", reads=[1, 2, 3], kernels=["gather", "copy", "formula"])
class Resize:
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
        require(coordinate_transformation_mode in _TRANSFORMS, "its coordinates are of a rare kind")
        require(
            keep_aspect_ratio_policy == "stretch" and nearest_mode in _ROUNDINGS, "it rounds in a rare way"
        )
        self._is_old = node.op == "Upsample" or node.opset < 11
        self._transform = "asymmetric" if self._is_old else coordinate_transformation_mode
        self._axes, self._rounding = axes, nearest_mode
        self._blend = Formula(lambda a, b, p, q: a * p + b * q, 4) if mode == "linear" else None

    def __call__(self, plan: Plan, x: View, /, *targets: View | None) -> View:
        axes = checked_axes(self._axes or range(x.rank), x.rank)
        old = [x.shape[axis] for axis in axes]
        (target,) = [it for it in (targets if self._is_old else targets[1:]) if it and it.size]
        require(target.shape == (len(axes),) and min(target.items()) > 0, "bad scales or sizes")
        if target.dtype == "float32":
            factors: Sequence[float] = target.items()
            new: Sequence[int] = [*map(int, _rounded(size * factor for size, factor in zip(old, factors)))]
        else:
            new = target.items()
            factors = _rounded(count / size for count, size in zip(new, old))
        if [*new] == old:
            return x
        if not x.size:
            sizes = dict(zip(axes, new))
            return plan.new(x.dtype, tuple([sizes.get(axis, size) for axis, size in enumerate(x.shape)]))
        require(max(new) <= LONGEST_TABLE, "an axis is too long")
        repeats = [1] * x.rank
        for factor, axis, count in sorted(zip(factors, axes, new)):  # shrinking comes first
            size = x.shape[axis]
            places = self._places(size, count, factor) if factor != 1 else None
            if places and self._blend:
                x = _interpolate(plan, x, axis, places, self._blend)
            elif places is not None:
                cells = [min(max(cell, 0), size - 1) for cell in self._nearest(places, factor)]
                if count >= size and cells == [index // (count // size) for index in range(count)]:
                    repeats[axis] = count // size
                else:
                    x = gather(plan, x, known("int64", cells), axis=axis)
        return _repeat(plan, x, repeats) if max(repeats) > 1 else x

    def _places(self, size: int, count: int, factor: float) -> Sequence[float]:
        """Where each of `count` new cells lies among `size` old ones."""
        if count == 1 and self._transform in ("pytorch_half_pixel", "align_corners"):
            return [0]
        if self._transform == "align_corners":
            return _rounded(it / (count - 1) for it in _rounded(cell * (size - 1) for cell in range(count)))
        shift = 0 if self._transform == "asymmetric" else 0.5
        places = _rounded((cell + shift) / factor for cell in range(count))
        return _rounded(it - 0.5 for it in places) if self._transform.endswith("half_pixel") else places

    def _nearest(self, places: Sequence[float], factor: float) -> list[int]:
        rule = ("ceil" if factor < 1 else "floor") if self._is_old else self._rounding
        slack = 0.5 + 1e-6 if rule.startswith("round") else 0  # a tie that float32 just missed is still a tie
        if rule in ("ceil", "round_prefer_floor"):
            return [ceil(place - slack) for place in places]
        return [floor(place + slack) for place in places]


def _interpolate(plan: Plan, x: View, axis: int, places: Sequence[float], blend: Formula) -> View:
    last, shape = x.shape[axis] - 1, (len(places), *[1] * (x.rank - 1 - axis))
    cells = [floor(place) for place in places]
    shares = [place - cell for place, cell in zip(places, cells)]
    neighbours = [
        gather(plan, x, known("int64", [min(max(cell + side, 0), last) for cell in cells]), axis=axis)
        for side in (0, 1)
    ]
    weights = known("float32", [1 - share for share in shares], shape), known("float32", shares, shape)
    return blend(plan, *neighbours, *weights)


def _repeat(plan: Plan, x: View, repeats: list[int]) -> View:
    """Whole factors take one copy, from a view in which each axis is followed by one that stands still."""
    y = plan.new(x.dtype, tuple([size * times for size, times in zip(x.shape, repeats)]), x.order)
    shape = tuple([it for pair in zip(x.shape, repeats) for it in pair])
    to = tuple([it for stride, times in zip(y.strides, repeats) for it in (stride * times, stride)])
    copy(
        plan,
        y.strided(shape, to),
        x.strided(shape, tuple([it for stride in x.strides for it in (stride, 0)])),
    )
    return y
