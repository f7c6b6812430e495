"""Convolutions of quantised tensors, which run on whole numbers held in floats."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .convolution import conv
from .quantization import centre, requantize, spread

if TYPE_CHECKING:
    from ..geometry import Ints


@op("ConvInteger", since=10)
def conv_integer(
    x: Tensor,
    w: Tensor,
    x_zero_point: Tensor | None = None,
    w_zero_point: Tensor | None = None,
    /,
    *,
    auto_pad: str = "NOTSET",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    image = centre(x, None if x_zero_point is None else x_zero_point.reshape(()))
    filters = centre(w, None if w_zero_point is None else spread(w_zero_point, w, 0))
    # No partial sum passes 255 times a filter's absolute sum, and float32 is exact up to 2**24.
    is_exact = np.abs(filters).sum(tuple(range(1, w.ndim))).max(initial=0) <= (1 << 24) // 255
    if not is_exact:
        image, filters = image.astype(np.float64), filters.astype(np.float64)
    sums = conv(
        image,
        filters,
        auto_pad=auto_pad,
        dilations=dilations,
        group=group,
        kernel_shape=kernel_shape,
        pads=pads,
        strides=strides,
    )
    return (sums if is_exact else sums.astype(np.int64)).astype(np.int32)


@op("QLinearConv", since=10)
@op("com.microsoft.QLinearConv", since=1)
def qlinear_conv(
    x: Tensor,
    x_scale: Tensor,
    x_zero_point: Tensor,
    w: Tensor,
    w_scale: Tensor,
    w_zero_point: Tensor,
    y_scale: Tensor,
    y_zero_point: Tensor,
    b: Tensor | None = None,
    /,
    *,
    auto_pad: str = "NOTSET",
    channels_last: int = 0,
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    sums = conv_integer(
        np.moveaxis(x, -1, 1) if channels_last else x,
        w,
        x_zero_point,
        w_zero_point,
        auto_pad=auto_pad,
        dilations=dilations,
        group=group,
        kernel_shape=kernel_shape,
        pads=pads,
        strides=strides,
    )
    if b is not None:
        sums += b.reshape((len(w),) + (1,) * (w.ndim - 2))
    y = requantize(sums, spread(x_scale * w_scale / y_scale, sums, 1), y_zero_point)
    return np.moveaxis(y, 1, -1) if channels_last else y
