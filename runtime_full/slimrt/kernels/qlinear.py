"""onnxruntime's QLinear ops. Each dequantises its inputs, applies the float op, and quantises again."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .activations import leaky_relu, sigmoid
from .inputs import required
from .pooling import average_pool, global_average_pool, max_pool
from .quantization import dequantize, to_codes
from .softmax import softmax, softmax_flat

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..geometry import Ints


def _real(codes: Tensor | None, scale: Tensor | None, zero_point: Tensor | None) -> Tensor:
    return dequantize(required(codes, "of codes"), required(scale, "scale"), zero_point)


def _codes(y: Tensor, scale: Tensor | None, zero_point: Tensor | None, like: Tensor) -> Tensor:
    steps = y / required(scale, "scale").reshape(())
    return to_codes(steps, None if zero_point is None else zero_point.reshape(()), like.dtype)


class _Binary:
    combine: np.ufunc

    def __call__(
        self,
        a: Tensor,
        a_scale: Tensor,
        a_zero_point: Tensor | None = None,
        b: Tensor | None = None,
        b_scale: Tensor | None = None,
        b_zero_point: Tensor | None = None,
        c_scale: Tensor | None = None,
        c_zero_point: Tensor | None = None,
        /,
    ) -> Tensor:
        c = self.combine(_real(a, a_scale, a_zero_point), _real(b, b_scale, b_zero_point))
        return _codes(c, c_scale, c_zero_point, a)


@op("com.microsoft.QLinearAdd", since=1)
class QLinearAdd(_Binary):
    def __init__(self) -> None:
        self.combine = np.add


@op("com.microsoft.QLinearMul", since=1)
class QLinearMul(_Binary):
    def __init__(self) -> None:
        self.combine = np.multiply


class _Unary:
    """The ops of one quantised input differ only in the function that they apply to its real values."""

    function: Callable[[Tensor], Tensor]
    channels_last = 0

    def __call__(
        self,
        x: Tensor,
        x_scale: Tensor,
        x_zero_point: Tensor | None = None,
        y_scale: Tensor | None = None,
        y_zero_point: Tensor | None = None,
        /,
    ) -> Tensor:
        real = _real(x, x_scale, x_zero_point)
        if self.channels_last:
            y = np.moveaxis(self.function(np.moveaxis(real, -1, 1)), 1, -1)
        else:
            y = self.function(real)
        return _codes(y, y_scale, y_zero_point, x)


@op("com.microsoft.QLinearSigmoid", since=1)
class QLinearSigmoid(_Unary):
    def __init__(self) -> None:
        self.function = sigmoid


@op("com.microsoft.QLinearLeakyRelu", since=1)
class QLinearLeakyRelu(_Unary):
    def __init__(self, *, alpha: float = 0.01) -> None:
        self.function = lambda x: leaky_relu(x, alpha=alpha)


@op("com.microsoft.QLinearSoftmax", since=1)
class QLinearSoftmax(_Unary):
    def __init__(self, *, opset: int, axis: int = -1) -> None:
        self.function = lambda x: softmax_flat(x, axis=axis) if opset < 13 else softmax(x, axis=axis)


@op("com.microsoft.QLinearReduceMean", since=1)
class QLinearReduceMean(_Unary):
    def __init__(self, *, axes: Ints, keepdims: int) -> None:
        self.function = lambda x: x.mean(axes, keepdims=bool(keepdims))


@op("com.microsoft.QLinearGlobalAveragePool", since=1)
class QLinearGlobalAveragePool(_Unary):
    def __init__(self, *, channels_last: int = 0) -> None:
        self.function, self.channels_last = global_average_pool, channels_last


@op("com.microsoft.QLinearAveragePool", since=1)
class QLinearAveragePool(_Unary):
    def __init__(
        self,
        *,
        kernel_shape: Ints,
        auto_pad: str = "NOTSET",
        ceil_mode: int = 0,
        channels_last: int = 0,
        count_include_pad: int = 0,
        pads: Ints = (),
        strides: Ints = (),
    ) -> None:
        self.channels_last = channels_last
        self.function = lambda x: average_pool(
            x,
            kernel_shape=kernel_shape,
            auto_pad=auto_pad,
            ceil_mode=ceil_mode,
            count_include_pad=count_include_pad,
            pads=pads,
            strides=strides,
        )


@op("com.microsoft.NhwcMaxPool", since=1)
def nhwc_max_pool(
    x: Tensor,
    /,
    *,
    kernel_shape: Ints,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    dilations: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    """What a MaxPool between two channels-last QLinear ops becomes."""
    y = max_pool(
        np.moveaxis(x, -1, 1),
        kernel_shape=kernel_shape,
        auto_pad=auto_pad,
        ceil_mode=ceil_mode,
        dilations=dilations,
        pads=pads,
        strides=strides,
    )
    return np.moveaxis(np.asarray(y), 1, -1)


@op("com.microsoft.QLinearConcat", since=1)
def qlinear_concat(y_scale: Tensor, y_zero_point: Tensor, /, *inputs: Tensor, axis: int) -> Tensor:
    """`inputs` come in threes: codes, scale and zero point."""
    parts = [dequantize(*inputs[start : start + 3]) for start in range(0, len(inputs), 3)]
    return _codes(np.concatenate(parts, axis), y_scale, y_zero_point, y_zero_point)


@op("com.microsoft.QLinearWhere", since=1)
def qlinear_where(
    condition: Tensor,
    x: Tensor,
    x_scale: Tensor,
    x_zero_point: Tensor,
    y: Tensor,
    y_scale: Tensor,
    y_zero_point: Tensor,
    z_scale: Tensor,
    z_zero_point: Tensor,
    /,
) -> Tensor:
    z = np.where(condition, dequantize(x, x_scale, x_zero_point), dequantize(y, y_scale, y_zero_point))
    return _codes(z, z_scale, z_zero_point, x)
