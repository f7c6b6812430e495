"""Fourier transforms, which are worked out in float64, and the windows and mel filters that go with them."""

from __future__ import annotations

from math import cos, nan, tau

from ...dtypes import from_code
from ...errors import require
from ...markers import last_resort
from ...providers.native.calls.formulas import Term
from ...providers.native.calls.fourier import fourier_transform
from ...providers.native.calls.loops import copy
from ...providers.native.calls.typed import cast, where
from ...providers.native.views import MAX_PLANNED, filled, known, only_item
from .generic import compare, on_floats, scalar_like, with_axis

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import Ints, View


def _forward(plan: Plan, x: View, length: int, onesided: int) -> View:
    """Along the last axis but one."""
    is_real = x.shape[-1] == 1
    require(is_real or not onesided, "a one-sided transform needs a real input")
    y = fourier_transform(plan, x, length).sliced(-2, 0, length // 2 + 1 if onesided else length)
    if is_real and length & (length - 1):  # the numpy kernel says why zeros are lifted
        real, imaginary = y.sliced(-1, 0, 1), y.sliced(-1, 1, 1)
        lift = on_floats(plan, lambda first: Term("abs", first) * 2.0**-54, real.sliced(-2, 0, 1))
        copy(plan, imaginary.sliced(-2, 0, 1), lift)
        copy(plan, real, where(plan, compare(plan, "Equal", real, scalar_like(y, 0)), lift, real))
    return y


def _inverse(plan: Plan, x: View, length: int, onesided: int) -> View:
    if onesided:  # a bin that has a mirror image stands for both, whose imaginary parts cancel
        x = x.sliced(-2, 0, min(x.shape[-2], max(length, 0) // 2 + 1))
        counts = known(
            "float64", [1 + (0 < 2 * index < length) for index in range(x.shape[-2])], (x.shape[-2], 1)
        )
        x = on_floats(plan, lambda x, count: x * count, cast(plan, x, "float64"), counts)
    y = fourier_transform(plan, x, length, backwards=True)
    return on_floats(plan, lambda y: y / length, y.sliced(-1, 0, 1 if onesided else 2))


@last_resort(
    "DFT-17", "DFT-20", id="native/last_resort/dft", takes="float32|float64 index", reads=[1, 2],
    needs=["c/fourier", "c/doubles", "c/where"],
)  # fmt: skip
def lower_dft(
    plan: Plan,
    x: View,
    dft_length: View | None = None,
    chosen: View | None = None,
    /,
    *,
    axis: int = 1,
    inverse: int = 0,
    onesided: int = 0,
    node: Node,
) -> View:
    if node.opset >= 20:
        axis = only_item(chosen) if chosen else -2
    require(axis != -1 and -x.rank <= axis < x.rank - 1, "its axis is not one of the signal's")
    require(x.shape[-1] in (1, 2), "the last axis must have size 1 (real) or 2 (complex)")
    order = [*range(x.rank)]
    order[axis], order[-2] = order[-2], order[axis]
    length = x.shape[axis]
    if dft_length:
        length = only_item(dft_length)
    elif inverse and onesided:
        length = 2 * (length - 1)
    if not (length or onesided or x.shape[axis]):
        return filled(x.dtype, 0, (*x.shape[:-1], 2))
    y = (_inverse if inverse else _forward)(plan, x.permuted(order), length, onesided)
    return cast(plan, y.permuted(order), x.dtype)


@last_resort(
    "STFT-17", id="native/last_resort/stft", takes="float32|float64 index float32|float64 index",
    reads=[1, 3], needs=["c/fourier", "c/doubles", "c/where"],
)  # fmt: skip
def lower_stft(
    plan: Plan,
    signal: View,
    frame_step: View,
    window: View | None = None,
    frame_length: View | None = None,
    /,
    *,
    onesided: int = 1,
) -> View:
    x = with_axis(signal, 2) if signal.rank == 2 else signal
    require(x.rank == 3 and x.shape[2] in (1, 2), "the signal must have shape [batch, samples, 1 or 2]")
    (batch, samples, parts), step = x.shape, only_item(frame_step)
    length = only_item(frame_length) if frame_length else window.size if window else samples
    require(step > 0 and 0 < length <= samples, "the signal cannot be cut into such frames")
    starts = x.sliced(1, 0, (samples - length) // step + 1, step)
    frames = x.strided((batch, starts.shape[1], length, parts), (*starts.strides[:2], *x.strides[1:]))
    if window:
        require(window.shape == (length,), "the window's length is not frame_length")
        frames = on_floats(
            plan, lambda x, weight: x * weight, frames, with_axis(cast(plan, window, x.dtype), 1)
        )
    return cast(plan, _forward(plan, frames, length, onesided), x.dtype)


def _table(plan: Plan, numbers: list[float], shape: Ints, code: int) -> View:
    dtype = from_code(code)
    return (
        known(dtype, numbers, shape)
        if "float" in dtype
        else cast(plan, known("float64", numbers, shape), dtype)
    )


@last_resort(
    "HannWindow-17", "HammingWindow-17", "HammingWindow-29", "BlackmanWindow-17",
    id="native/last_resort/window_function", takes="index", reads=[0],
)  # fmt: skip
def lower_window_function(
    plan: Plan,
    size: View,
    /,
    *,
    alpha: float = 0.54,
    beta: float = 0.46,
    periodic: int = 1,
    output_datatype: int = 1,
    node: Node,
) -> View:
    weights: tuple[float, ...] = (0.5, -0.5) if node.op == "HannWindow" else (0.42, -0.5, 0.08)
    if node.op == "HammingWindow":
        weights = (alpha, -beta) if node.opset >= 29 else (25 / 46, -21 / 46)
    length = max(only_item(size), 0)
    require(length <= MAX_PLANNED, "the window is too long")
    step = tau / ((length if periodic else length - 1) or nan)
    numbers = [
        sum([weight * cos(index * step * order) for order, weight in enumerate(weights)])
        for index in range(length)
    ]
    return _table(plan, numbers, (length,), output_datatype)


def _triangle(index: int, left: float, peak: float, right: float) -> float:
    if index == peak or not left < index < right:
        return float(index == peak)
    return (index - left) / (peak - left) if index < peak else (right - index) / (right - peak)


@last_resort(
    "MelWeightMatrix-17", id="native/last_resort/mel_weight_matrix", takes="index index index any", reads=[-1]
)
def lower_mel_weight_matrix(plan: Plan, /, *scalars: View, output_datatype: int = 1) -> View:
    require(len(scalars) == 5 and None not in scalars, "it lacks an input")
    mels, length, rate, low, high = map(only_item, scalars)
    bins = length // 2 + 1
    require(
        rate > 0 and all(edge >= 0 and (length + 1) * edge // rate < bins for edge in (low, high)),
        "the edges must lie within half the sample rate",
    )
    require(mels >= 0 and 0 < bins * (mels + 2) <= MAX_PLANNED, "the matrix cannot have that size")
    hertz = [
        (700 + low) * ((700 + high) / (700 + low)) ** (index / (mels + 2)) - 700 for index in range(mels + 2)
    ]
    corners = [(length + 1) * frequency // rate for frequency in hertz]
    numbers = [_triangle(index, *corners[mel : mel + 3]) for index in range(bins) for mel in range(mels)]
    return _table(plan, numbers, (bins, mels), output_datatype)
