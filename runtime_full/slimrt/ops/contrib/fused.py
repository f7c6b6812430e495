"""Products and activations as onnxruntime's graph optimiser fuses them."""

from __future__ import annotations

import numpy as np

from ...arrays import Tensor
from ...errors import require
from ...markers import lowers, op
from ...providers.native.calls.formulas import Formula
from ..activations import elu, over_one_plus_exp, selu, softplus, softsign, swish, thresholded_relu
from ..convolution import conv, infer_conv
from ..gelu import erf, gelu
from ..linear_algebra import MatMulLowering, gemm, infer_gemm, matmul
from ..precision import narrow, widen
from ..shape_rules import same_dtype, same_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...engine.geometry import Ints
    from ...providers.native.plan import Plan
    from ...providers.native.views import View
    from ...providers.native.weights import Packed


def activate(y: Tensor, name: str, parameters: Sequence[float | None]) -> Tensor:
    """The op called `name`, written over a new array. `parameters` are alpha and beta, or Clip's bounds."""
    match name, *parameters:
        case ("Relu", *_):
            y.clip(0, np.inf, out=y)
        case ("Clip", float(low), float(high)):
            y.clip(low, high, out=y)
        case ("Tanh", *_):
            np.tanh(y, out=y)
        case ("Sigmoid", *_):
            over_one_plus_exp(1, np.negative(y, out=y))
        case ("HardSwish", *_):
            gate = y * (1 / 6)
            y *= activate(gate, "HardSigmoid", (1.0, 0.5))
        case ("HardSigmoid", float(alpha), float(beta), *_):
            if alpha != 1:
                y *= alpha
            y += beta
            y.clip(0, 1, out=y)
        case ("LeakyRelu", float(alpha), *_):
            (np.fmax if alpha <= 1 else np.fmin)(y, y * alpha, out=y)
        case _ if name:
            raise ValueError(f"the activation {name!r} with parameters {list(parameters)} is not supported")
    return y


def activate_gemm(y: Tensor, name: str, parameters: Sequence[float | None]) -> Tensor:
    """onnxruntime gives a Gemm more activations than a Conv."""
    match name, *parameters:
        case ("Softplus", *_):
            return softplus(y)
        case ("Softsign", *_):
            return softsign(y)
        case ("Elu", float(alpha), *_):
            return elu(y, alpha=alpha)
        case ("ThresholdedRelu", float(alpha), *_):
            return thresholded_relu(y, alpha=alpha)
        case ("Selu", float(alpha), _, float(gamma)):
            return selu(y, alpha=alpha, gamma=gamma)
        case ("ScaledTanh", float(alpha), float(beta), *_):
            return alpha * np.tanh(beta * y)
        case ("ParametricSoftplus", float(alpha), float(beta), *_):
            return alpha * softplus(beta * y)
    return activate(y, name, parameters)


@op("com.microsoft.FusedConv", since=1, shape=infer_conv)
def fused_conv(
    x: Tensor,
    w: Tensor,
    b: Tensor | None = None,
    z: Tensor | None = None,
    /,
    *,
    activation: str = "",
    activation_params: tuple[float, ...] = (),
    auto_pad: str = "NOTSET",
    dilations: Ints = (),
    group: int = 1,
    kernel_shape: Ints = (),
    pads: Ints = (),
    strides: Ints = (),
) -> Tensor:
    y = conv(
        widen(x),
        w,
        b,
        auto_pad=auto_pad,
        dilations=dilations,
        group=group,
        kernel_shape=kernel_shape,
        pads=pads,
        strides=strides,
    )
    if z is not None:
        y += widen(z)
    activate(y.ravel("K"), activation, activation_params)  # a flat view: ufuncs start quicker on one axis
    return narrow(y, x)


@op("com.microsoft.FusedGemm", since=1, shape=infer_gemm)
def fused_gemm(
    a: Tensor,
    b: Tensor,
    c: Tensor | None = None,
    /,
    *,
    activation: str = "",
    activation_alpha: float | None = None,
    activation_beta: float | None = None,
    activation_gamma: float | None = None,
    alpha: float = 1.0,
    beta: float = 1.0,
    transA: int = 0,
    transB: int = 0,
) -> Tensor:
    y = gemm(widen(a), b, c, alpha=alpha, beta=beta, transA=transA, transB=transB)
    return narrow(activate_gemm(y, activation, (activation_alpha, activation_beta, activation_gamma)), a)


def _oriented(x: Tensor, transpose: int, rows_first: int) -> Tensor:
    """`rows_first` says that the matrices' rows are the first axis, ahead of the batch."""
    if rows_first:
        x = np.moveaxis(x, 0, -2)
    return widen(x.swapaxes(-1, -2) if transpose and x.ndim > 1 else x)


@op("com.microsoft.FusedMatMul", since=1, shape=same_dtype)
@op("com.microsoft.TransposeMatMul", since=1, shape=same_dtype)
def fused_matmul(
    a: Tensor,
    b: Tensor,
    /,
    *,
    alpha: float = 1.0,
    transA: int = 0,
    transB: int = 0,
    transBatchA: int = 0,
    transBatchB: int = 0,
) -> Tensor:
    y = np.asarray(matmul(_oriented(a, transA, transBatchA), _oriented(b, transB, transBatchB)))
    if alpha != 1:
        y *= alpha
    return narrow(y, a)


@lowers(
    "com.microsoft.FusedMatMul-1",
    id="native/lowers/ScaledMatMul",
    needs=["c/gemm", "c/pack", "c/copy", "c/formula"],
)
class FusedMatMulLowering:
    def __init__(
        self,
        *,
        alpha: float = 1.0,
        transA: int = 0,
        transB: int = 0,
        transBatchA: int = 0,
        transBatchB: int = 0,
    ) -> None:
        require(not (transA or transB or transBatchA or transBatchB), "it transposes")
        self._multiply = MatMulLowering()
        self.packings = self._multiply.packings
        self._scale = Formula(lambda y: y * alpha, 1)

    def __call__(self, plan: Plan, a: View, b: Packed, /) -> View:
        return self._scale(plan, self._multiply(plan, a, b))


@op("com.microsoft.Gelu", since=1, shape=same_shape)
@op("com.microsoft.BiasGelu", since=1, shape=same_shape)
def bias_gelu(x: Tensor, bias: Tensor | None = None, /) -> Tensor:
    """By erf, like the graphs that it replaces: quicker than `gelu`, which keeps more of the left tail."""
    total = widen(x) if bias is None else widen(x) + widen(bias)
    y = erf(total * 0.5**0.5)
    y += 1
    y *= 0.5
    y *= total
    return narrow(y, x)


@op("com.microsoft.FastGelu", since=1, shape=same_shape)
def fast_gelu(x: Tensor, bias: Tensor | None = None, /) -> Tensor:
    return narrow(gelu(x if bias is None else widen(x) + widen(bias), approximate="tanh"), x)


@op("com.microsoft.QuickGelu", since=1, shape=same_shape)
def quick_gelu(x: Tensor, /, *, alpha: float = 1.702) -> Tensor:
    return swish(x, alpha=alpha)
