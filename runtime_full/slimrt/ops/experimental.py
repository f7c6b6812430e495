"""Experimental ops, which ONNX dropped at opset 10. Early converters wrote them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Tensor
from ..errors import require
from ..markers import formula, lowers, op
from ..providers.native.calls.formulas import Formula, Term
from ..providers.native.views import known
from .activations import softplus, softplus_formula, thresholded_relu
from .normalization import mean_variance_normalization
from .shape_rules import same_rank, same_shape
from .slicing import infer_slice, slice_

if TYPE_CHECKING:
    from ..providers.native.plan import Plan
    from ..providers.native.views import View


@op("Affine", since=1, until=9, shape=same_shape)
def affine(x: Tensor, /, *, alpha: float = 1.0, beta: float = 0.0) -> Tensor:
    return x * alpha + beta


@formula("Affine-1", id="native/formula/affine")
def affine_formula(x: Term, /, *, alpha: float = 1.0, beta: float = 0.0) -> Term:
    return x * alpha + beta


@op("Scale", since=1, until=9, shape=same_shape)
def scaled(x: Tensor, /, *, scale: float = 1.0) -> Tensor:
    return x * scale


@formula("Scale-1", id="native/formula/scale")
def scaled_formula(x: Term, /, *, scale: float = 1.0) -> Term:
    return x * scale


@op("ScaledTanh", since=1, until=9, shape=same_shape)
def scaled_tanh(x: Tensor, /, *, alpha: float, beta: float) -> Tensor:
    return np.tanh(x * beta) * alpha


@formula("ScaledTanh-1", id="native/formula/scaled_tanh")
def scaled_tanh_formula(x: Term, /, *, alpha: float, beta: float) -> Term:
    return Term("tanh", x * beta) * alpha


@op("ParametricSoftplus", since=1, until=9, shape=same_shape)
def parametric_softplus(x: Tensor, /, *, alpha: float, beta: float) -> Tensor:
    return softplus(x * beta) * alpha


@formula("ParametricSoftplus-1", id="native/formula/parametric_softplus")
def parametric_softplus_formula(x: Term, /, *, alpha: float, beta: float) -> Term:
    return softplus_formula(x * beta) * alpha


@op("ThresholdedRelu", since=1, shape=same_shape)
def experimental_thresholded_relu(x: Tensor, /, *, alpha: float = 1.0) -> Tensor:
    return thresholded_relu(x, alpha=alpha)


@op("DynamicSlice", since=1, until=9, shape=infer_slice)
def dynamic_slice(x: Tensor, starts: Tensor, ends: Tensor, axes: Tensor | None = None, /) -> Tensor:
    return slice_(x, starts, ends, axes)


@op("MeanVarianceNormalization", since=1, shape=same_shape)
def image_normalization(x: Tensor, /, *, across_channels: int = 0, normalize_variance: int = 1) -> Tensor:
    axes = (0, 1, 2, 3) if across_channels else (0, 2, 3)
    return (
        mean_variance_normalization(x, axes=axes) if normalize_variance else x - x.mean(axes, keepdims=True)
    )


def _bias_shape(shape: Sequence[int], bias: Sequence[float]) -> tuple[int, ...]:
    require(len(shape) == 4, "the input must be a batch of images")
    require(len(bias) == shape[1], "bias must have one number for each channel")
    return len(bias), 1, 1


@op("ImageScaler", since=1, until=9, shape=same_shape)
def image_scaler(x: Tensor, /, *, bias: Sequence[float] = (), scale: float = 1.0) -> Tensor:
    return x * scale + np.array(bias, x.dtype).reshape(_bias_shape(x.shape, bias))


@lowers("ImageScaler-1", id="native/lowers/image_scaler", needs=["c/formula"])
def lower_image_scaler(plan: Plan, x: View, /, *, bias: Sequence[float] = (), scale: float = 1.0) -> View:
    biases = known("float32", bias, _bias_shape(x.shape, bias))
    return Formula(lambda pixel, shift: pixel * scale + shift, 2)(plan, x, biases)


def _window(shape: Sequence[int], border: Sequence[int], scale: Sequence[int]) -> tuple[int, int, int, int]:
    """Its top, left, height and width. `scale`, if it is there, is the size."""
    require(len(shape) == len(border) == 4, "it needs a batch of images, and four borders")
    require(len(scale) in (0, 2), "scale must be a height and a width")
    left, top, right, bottom = border
    height, width = scale or (shape[2] - top - bottom, shape[3] - left - right)
    is_inside = min(top, left, height, width) >= 0 and top + height <= shape[2] and left + width <= shape[3]
    require(is_inside, "the window is not inside the image")
    return top, left, height, width


@op("Crop", since=1, until=9, shape=same_rank)
def crop(x: Tensor, /, *, border: Sequence[int], scale: Sequence[int] = ()) -> Tensor:
    top, left, height, width = _window(x.shape, border, scale)
    return x[..., top : top + height, left : left + width]


@lowers("Crop-1", id="native/lowers/crop")
def lower_crop(plan: Plan, x: View, /, *, border: Sequence[int], scale: Sequence[int] = ()) -> View:
    top, left, height, width = _window(x.shape, border, scale)
    return x.sliced(2, top, height).sliced(3, left, width)
