"""Fourier transforms, windows and mel filters. A last axis of 1 holds real numbers, and of 2 complex ones."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..markers import op, shape_rule
from .inference import typed_by
from .shape_rules import same_dtype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Node


def _numbers(x: Tensor) -> Tensor:
    if x.shape[-1] not in (1, 2):
        raise ValueError(f"the last axis must have size 1 (real) or 2 (complex), not {x.shape[-1]}")
    x = np.ascontiguousarray(x, np.float64 if x.dtype == np.float64 else np.float32)
    return (x if x.shape[-1] == 1 else x.view(np.result_type(x.dtype, np.complex64)))[..., 0]


def _forward(signal: Tensor, length: int | None, axis: int, onesided: int) -> Tensor:
    is_real = signal.dtype.kind != "c"
    if onesided and not is_real:
        raise ValueError("a one-sided transform needs a real input")
    spectrum = (np.fft.rfft if onesided else np.fft.fft)(signal, length, axis)
    size = length or signal.shape[axis]
    if is_real and size & (size - 1):
        _lift_zeros(np.moveaxis(spectrum, axis, -1))
    return spectrum


def _lift_zeros(spectrum: Tensor) -> None:
    """Exported atan2 takes an imaginary 0 for negative, and gives NaN for 0 / 0.

    onnxruntime's rounding leaves the first bin a positive imaginary part and no bin zero, unless the length
    is a power of two. Models rely on both, so do the same, by far less than any rounding.
    """
    lift = abs(spectrum.real[..., :1]) * 2.0**-54
    spectrum.imag[..., :1] = lift
    np.copyto(spectrum.real, lift, where=spectrum.real == 0)


def _pairs(spectrum: Tensor, like: Tensor) -> Tensor:
    parts = np.ascontiguousarray(spectrum)[..., None].view(spectrum.real.dtype)
    return parts.astype(like.dtype, copy=False)


@op("DFT", since=20, shape=same_dtype)
def dft(
    x: Tensor,
    dft_length: Tensor | None = None,
    axis: Tensor | None = None,
    /,
    *,
    inverse: int = 0,
    onesided: int = 0,
) -> Tensor:
    along = -2 if axis is None else axis.item()
    return dft_axis_attribute(x, dft_length, axis=along, inverse=inverse, onesided=onesided)


@op("DFT", since=17, shape=same_dtype)
def dft_axis_attribute(
    x: Tensor, dft_length: Tensor | None = None, /, *, axis: int = 1, inverse: int = 0, onesided: int = 0
) -> Tensor:
    if axis == -1 or not -x.ndim <= axis < x.ndim - 1:
        raise ValueError(f"axis {axis} is not one of the signal's in shape {list(x.shape)}")
    length = None if dft_length is None else dft_length.item()
    if not (length or onesided or x.shape[axis]):  # numpy refuses a signal of no samples
        return np.zeros((*x.shape[:-1], 2), x.dtype)
    if not inverse:
        return _pairs(_forward(_numbers(x), length, axis % x.ndim, onesided), x)
    transform = np.fft.irfft if onesided else np.fft.ifft
    return _pairs(transform(_numbers(x), length, axis % x.ndim), x)


@op("STFT", since=17, shape=same_dtype)
def stft(
    signal: Tensor,
    frame_step: Tensor,
    window: Tensor | None = None,
    frame_length: Tensor | None = None,
    /,
    *,
    onesided: int = 1,
) -> Tensor:
    # PyTorch's exporter leaves out a real signal's last axis, and onnxruntime lets it.
    samples = _numbers(signal[..., None] if signal.ndim == 2 else signal)
    length = samples.shape[1] if window is None else len(window)
    if frame_length is not None:
        length = frame_length.item()
    if frame_step.item() < 1 or not 0 < length <= samples.shape[1]:
        raise ValueError(f"cannot cut {samples.shape[1]} samples into frames of {length} every {frame_step}")
    frames = np.lib.stride_tricks.sliding_window_view(samples, length, 1)[:, :: frame_step.item()]
    if window is not None:
        if len(window) != length:
            raise ValueError(f"the window has length {len(window)}, but frame_length is {length}")
        frames = frames * window.astype(samples.real.dtype)
    return _pairs(_forward(frames, None, -1, onesided), signal)


def _cosine_sum(size: Tensor, periodic: int, dtype: int, weights: Sequence[float]) -> Tensor:
    length = size.item()
    angles = 2 * np.pi * np.arange(length) / (length if periodic else length - 1)
    return (np.cos(angles[:, None] * np.arange(len(weights))) @ weights).astype(numpy_dtype(dtype))


@shape_rule("shape/window_function")
def infer_window_function(node: Node) -> None:
    typed_by(node, "output_datatype").shape = (None,)


@op("HannWindow", since=17, shape=infer_window_function)
def hann_window(size: Tensor, /, *, periodic: int = 1, output_datatype: int = 1) -> Tensor:
    return _cosine_sum(size, periodic, output_datatype, (0.5, -0.5))


@op("HammingWindow", since=29, shape=infer_window_function)
def hamming_window(
    size: Tensor, /, *, alpha: float = 0.54, beta: float = 0.46, periodic: int = 1, output_datatype: int = 1
) -> Tensor:
    return _cosine_sum(size, periodic, output_datatype, (alpha, -beta))


@op("HammingWindow", since=17, shape=infer_window_function)
def hamming_window_fixed(size: Tensor, /, *, periodic: int = 1, output_datatype: int = 1) -> Tensor:
    return _cosine_sum(size, periodic, output_datatype, (25 / 46, -21 / 46))


@op("BlackmanWindow", since=17, shape=infer_window_function)
def blackman_window(size: Tensor, /, *, periodic: int = 1, output_datatype: int = 1) -> Tensor:
    return _cosine_sum(size, periodic, output_datatype, (0.42, -0.5, 0.08))


@shape_rule("shape/mel_weights")
def infer_mel_weights(node: Node) -> None:
    typed_by(node, "output_datatype").shape = (None, None)


@op("MelWeightMatrix", since=17, shape=infer_mel_weights)
def mel_weight_matrix(
    num_mel_bins: Tensor,
    dft_length: Tensor,
    sample_rate: Tensor,
    lower_edge_hertz: Tensor,
    upper_edge_hertz: Tensor,
    /,
    *,
    output_datatype: int = 1,
) -> Tensor:
    """Triangles with corners on whole bins, evenly spaced in mels, which are logarithms of 700 + hertz."""
    length, rate, low, high = (
        scalar.item() for scalar in (dft_length, sample_rate, lower_edge_hertz, upper_edge_hertz)
    )
    bins = np.arange(length // 2 + 1)[:, None]
    if not all(0 <= (length + 1) * edge // rate < len(bins) for edge in (low, high)):
        raise ValueError(f"the edges, {low} and {high} Hz, must lie within half the sample rate of {rate}")
    count = num_mel_bins.item() + 2
    hertz = (700 + low) * ((700 + high) / (700 + low)) ** (np.arange(count) / count) - 700
    corners = (length + 1) * hertz // rate
    left, peak, right = corners[:-2], corners[1:-1], corners[2:]
    slopes = np.where(bins < peak, (bins - left) / (peak - left), (right - bins) / (right - peak))
    return np.where(bins == peak, 1, np.maximum(slopes, 0)).astype(numpy_dtype(output_datatype))
