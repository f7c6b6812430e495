"""onnxruntime's QLinear ops. Each dequantises its inputs, applies the float op, and quantises again."""

from __future__ import annotations

import numpy as np

from ...arrays import Tensor
from ...engine.geometry import normalize_axes
from ...errors import Declined, require
from ...graph import Node
from ...markers import lowers, op, shape_rule
from ...providers.native.calls import quantization
from ...providers.native.calls.byte_products import Codes
from ...providers.native.calls.formulas import Formula, Term
from ...providers.native.calls.loops import concat, reshape
from ...providers.native.calls.reductions import reduce
from ...providers.native.calls.typed import where
from ...providers.native.calls.windows import channels_first, channels_last
from ...providers.native.views import known
from ..activations import leaky_relu, sigmoid
from ..inference import broadcast, dims, typed
from ..pooling import PoolLowering, average_pool, global_average_pool, max_pool
from ..quantization import dequantize, to_codes
from ..shape_rules import same_dtype, same_rank, same_shape
from ..softmax import SoftmaxLowering, softmax, softmax_flat
from .inputs import required

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ...engine.geometry import Ints
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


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


@shape_rule("shape/combined_codes")
def infer_combined_codes(node: Node) -> None:
    output = typed(node)
    output.shape = broadcast(dims(node), dims(node, 3))


@op("com.microsoft.QLinearAdd", since=1, shape=infer_combined_codes)
class QLinearAdd(_Binary):
    def __init__(self) -> None:
        self.combine = np.add


@op("com.microsoft.QLinearMul", since=1, shape=infer_combined_codes)
class QLinearMul(_Binary):
    def __init__(self) -> None:
        self.combine = np.multiply


@lowers(
    "com.microsoft.QLinearAdd-1", "com.microsoft.QLinearMul-1",
    id="native/lowers/combine_codes",
    takes="byte float32 byte byte float32 byte float32 byte",
    reads=[1, 2, 4, 5, 6, 7],
    needs=["c/byte_combine", "c/copy"],
)  # fmt: skip
def lower_binary(plan: Plan, a: View, /, *rest: Any, node: Node) -> View:
    a_scale, a_zero, b, b_scale, b_zero, scale, zero = (*rest, *[None] * 7)[:7]
    if not (a_scale and b and b_scale and scale):
        raise Declined("it lacks codes or a scale")
    sides = Codes(a, a_zero, a_scale), Codes(b, b_zero, b_scale)
    return quantization.combine(plan, *sides, scale, zero, is_product=node.op.endswith("Mul"))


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


@op("com.microsoft.QLinearSigmoid", since=1, shape=same_shape)
class QLinearSigmoid(_Unary):
    def __init__(self) -> None:
        self.function = sigmoid


@op("com.microsoft.QLinearLeakyRelu", since=1, shape=same_shape)
class QLinearLeakyRelu(_Unary):
    def __init__(self, *, alpha: float = 0.01) -> None:
        self.function = lambda x: leaky_relu(x, alpha=alpha)


@op("com.microsoft.QLinearSoftmax", since=1, shape=same_shape)
class QLinearSoftmax(_Unary):
    def __init__(self, *, opset: int, axis: int = -1) -> None:
        self.function = lambda x: softmax_flat(x, axis=axis) if opset < 13 else softmax(x, axis=axis)


@op("com.microsoft.QLinearReduceMean", since=1, shape=same_dtype)
class QLinearReduceMean(_Unary):
    def __init__(self, *, axes: Ints, keepdims: int) -> None:
        self.function = lambda x: x.mean(axes, keepdims=bool(keepdims))


@op("com.microsoft.QLinearGlobalAveragePool", since=1, shape=same_rank)
class QLinearGlobalAveragePool(_Unary):
    def __init__(self, *, channels_last: int = 0) -> None:
        self.function, self.channels_last = global_average_pool, channels_last


@op("com.microsoft.QLinearAveragePool", since=1, shape=same_rank)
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


@op("com.microsoft.NhwcMaxPool", since=1, shape=same_rank)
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


@shape_rule("shape/merged_codes")
def infer_merged_codes(node: Node) -> None:
    output = typed(node, 1)
    if node.op.endswith("Concat"):
        output.shape = (None,) * len(dims(node, 2))


@op("com.microsoft.QLinearConcat", since=1, shape=infer_merged_codes)
def qlinear_concat(y_scale: Tensor, y_zero_point: Tensor, /, *inputs: Tensor, axis: int) -> Tensor:
    """`inputs` come in threes: codes, scale and zero point."""
    parts = [dequantize(*inputs[start : start + 3]) for start in range(0, len(inputs), 3)]
    return _codes(np.concatenate(parts, axis), y_scale, y_zero_point, y_zero_point)


@op("com.microsoft.QLinearWhere", since=1, shape=infer_merged_codes)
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


def _grid(like: View, scale: View | None, zero: View | None) -> tuple[View, View]:
    zero = zero or known(like.dtype, [0])
    if not scale or (scale.size, zero.size, scale.dtype, zero.dtype) != (1, 1, "float32", like.dtype):
        raise Declined("a scale or zero point does not fit")
    return scale.strided((), ()), zero.strided((), ())


class _ThroughFloats:
    """The lowering of an op of one quantised input, by that of the float op."""

    _is_channels_last = 0

    def _apply(self, plan: Plan, x: View) -> View:
        raise NotImplementedError

    def __call__(
        self,
        plan: Plan,
        x: View,
        x_scale: View,
        x_zero: View | None = None,
        y_scale: View | None = None,
        y_zero: View | None = None,
        /,
    ) -> View:
        real = quantization.dequantize(plan, x, *_grid(x, x_scale, x_zero))
        if self._is_channels_last:
            require(x.rank > 2, "it has no spatial axes")
            real = channels_last(self._apply(plan, channels_first(real)))
        else:
            real = self._apply(plan, real)
        return quantization.quantize(plan, real, *_grid(x, y_scale, y_zero))


@lowers(
    "com.microsoft.QLinearSigmoid-1", "com.microsoft.QLinearLeakyRelu-1",
    id="native/lowers/QuantizedActivation",
    takes="byte float32 byte float32 byte",
    needs=["c/dequantize", "c/quantize", "c/formula"],
)  # fmt: skip
class ActivationLowering(_ThroughFloats):
    """Where its scales are constant, a pass has made a table of it."""

    def __init__(self, *, alpha: float = 0.01, node: Node) -> None:
        operation = "sigmoid" if node.op.endswith("Sigmoid") else "leaky_relu"
        self._formula = Formula(lambda x: Term(operation, x, p=alpha), 1)

    def _apply(self, plan: Plan, x: View) -> View:
        return self._formula(plan, x)


@lowers(
    "com.microsoft.QLinearSoftmax-1",
    id="native/lowers/QuantizedSoftmax",
    takes="byte float32 byte float32 byte",
    needs=["c/dequantize", "c/quantize", "c/softmax", "c/copy"],
)
class QLinearSoftmaxLowering(_ThroughFloats):
    def __init__(self, *, opset: int, axis: int = -1) -> None:
        self._softmax = SoftmaxLowering(axis=axis, node=Node("Softmax", [], outputs=0, opset=opset))

    def _apply(self, plan: Plan, x: View) -> View:
        return self._softmax(plan, x)


@lowers(
    "com.microsoft.QLinearGlobalAveragePool-1", "com.microsoft.QLinearReduceMean-1",
    id="native/lowers/QuantizedMean",
    takes="byte float32 byte float32 byte",
    needs=["c/dequantize", "c/quantize", "c/reduce", "c/copy"],
)  # fmt: skip
class MeanLowering(_ThroughFloats):
    def __init__(self, *, axes: Ints | None = None, channels_last: int = 0, keepdims: int = 1) -> None:
        self._axes, self._is_channels_last, self._keeps_axes = axes, channels_last, keepdims

    def _apply(self, plan: Plan, x: View) -> View:
        axes = range(2, x.rank) if self._axes is None else normalize_axes(self._axes, x.rank)
        require(axes, "it has no axes to reduce")
        y = reduce(plan, x, axes, "Sum", mean=True)
        kept = tuple([size for axis, size in enumerate(y.shape) if self._keeps_axes or axis not in axes])
        return reshape(plan, y, kept)


@lowers(
    "com.microsoft.QLinearAveragePool-1",
    id="native/lowers/QuantizedAveragePool",
    takes="byte float32 byte float32 byte",
    needs=["c/dequantize", "c/quantize", "c/pool", "c/copy"],
)
class AveragePoolLowering(_ThroughFloats):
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
        node: Node,
    ) -> None:
        self._is_channels_last = channels_last
        self._pool = PoolLowering(
            kernel_shape=kernel_shape,
            auto_pad=auto_pad,
            ceil_mode=ceil_mode,
            count_include_pad=count_include_pad,
            pads=pads,
            strides=strides,
            node=node,
        )

    def _apply(self, plan: Plan, x: View) -> View:
        return self._pool(plan, x)


def _dequantized(plan: Plan, inputs: Sequence[View]) -> list[View]:
    """`inputs` come in threes: codes, scale and zero point."""
    require(inputs and len(inputs) % 3 == 0, "it lacks codes, a scale or a zero point")
    require(all(codes.dtype in ("uint8", "int8") for codes in inputs[::3]), "its codes are not bytes")
    triples = zip(inputs[::3], inputs[1::3], inputs[2::3])
    return [quantization.dequantize(plan, x, *_grid(x, scale, zero)) for x, scale, zero in triples]


@lowers(
    "com.microsoft.QLinearConcat-1",
    id="native/lowers/concat_codes",
    takes="float32 byte any",
    needs=["c/dequantize", "c/quantize", "c/copy"],
)
def lower_concat(plan: Plan, scale: View, zero: View, /, *inputs: View, axis: int) -> View:
    """Where its scales are constant, a pass has made a Concat of it."""
    joined = concat(plan, _dequantized(plan, inputs), axis)
    return quantization.quantize(plan, joined, *_grid(zero, scale, zero))


@lowers(
    "com.microsoft.QLinearWhere-1",
    id="native/lowers/where_codes",
    takes="bool byte float32 byte byte float32 byte float32 byte",
    needs=["c/dequantize", "c/quantize", "c/where"],
)
def lower_where(plan: Plan, condition: View, /, *inputs: View) -> View:
    require(len(inputs) == 8, "it lacks codes, a scale or a zero point")
    chosen = where(plan, condition, *_dequantized(plan, inputs[:6]))
    return quantization.quantize(plan, chosen, *_grid(inputs[0], *inputs[6:]))
