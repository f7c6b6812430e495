"""DequantizePacked: GGUF's block formats. Each decoder maps rows of a block's bytes to rows of its values."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..markers import op, shape_rule
from .inference import typed_by

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..graph import Node

_NONLINEAR = (-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113)
_TWICE_FLOAT4 = (0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12)


def _half(blocks: Tensor, at: int) -> Tensor:
    return blocks[:, at : at + 2].copy().view("<f2").astype(np.float32)


def _codes(data: Tensor, bits: int, run: int = 1) -> Tensor:
    """Each run of bytes gives its lowest fields, then its next ones, and so on."""
    shifts = np.arange(0, 8, bits, dtype=np.uint8)[:, None]
    fields = data.reshape(len(data), -1, 1, run) >> shifts & (1 << bits) - 1
    return fields.reshape(len(data), -1).astype(np.int16)


def _trits(data: Tensor, count: int) -> Tensor:
    """A byte is a fraction of 256 whose first `count` digits in base 3 are the codes."""
    shifted = data[:, None] * 3 ** np.arange(count, dtype=np.uint8)[:, None]
    return (shifted.astype(np.int16) * 3 >> 8).reshape(len(data), -1)


def _scaled(codes: Tensor, scales: Tensor, offsets: Tensor | None = None) -> Tensor:
    """The codes of a block fall into as many equal groups as it has scales."""
    values = codes.reshape(*scales.shape, -1) * scales[..., None]
    return values if offsets is None else values + offsets[..., None]


def _listed(table: tuple[int, ...], codes: Tensor) -> Tensor:
    return np.array(table, np.int8)[codes]


def _five_bits(data: Tensor) -> Tensor:
    return _codes(data[:, 4:], 4, 16) | _codes(data[:, :4], 1) << 4


def _q2_k(b: Tensor) -> Tensor:
    return _scaled(
        _codes(b[:, 16:80], 2, 32), _half(b, 80) * (b[:, :16] & 15), -_half(b, 82) * (b[:, :16] >> 4)
    )


def _q3_k(b: Tensor) -> Tensor:
    scales = _codes(b[:, 96:104], 4, 8) | _codes(b[:, 104:108], 2, 4) << 4
    codes = _codes(b[:, 32:96], 2, 32) | _codes(b[:, :32], 1, 32) << 2
    return _scaled(codes - 4, _half(b, 108) * (scales - 32))


def _with_six_bit_scales(codes: Tensor, b: Tensor) -> Tensor:
    """Eight scales and eight minimums in 12 bytes: four of each whole, and four from the bits left over."""
    scales, minimums, rest = b[:, 4:8], b[:, 8:12], b[:, 12:16]
    scales = np.hstack((scales & 63, rest & 15 | scales >> 6 << 4))
    minimums = np.hstack((minimums & 63, rest >> 4 | minimums >> 6 << 4))
    return _scaled(codes, _half(b, 0) * scales, -_half(b, 2) * minimums)


def _q5_k(b: Tensor) -> Tensor:
    return _with_six_bit_scales(_codes(b[:, 48:], 4, 32) | _codes(b[:, 16:48], 1, 32) << 4, b)


def _q6_k(b: Tensor) -> Tensor:
    codes = _codes(b[:, :128], 4, 64) | _codes(b[:, 128:192], 2, 32) << 4
    return _scaled(codes - 32, _half(b, 208) * b[:, 192:208].astype(np.int8))


def _iq4_xs(b: Tensor) -> Tensor:
    scales = _codes(b[:, 4:8], 4) | _codes(b[:, 2:4], 2) << 4
    return _scaled(_listed(_NONLINEAR, _codes(b[:, 8:], 4, 16)), _half(b, 0) * (scales - 32))


def _tq1_0(b: Tensor) -> Tensor:
    codes = np.hstack((_trits(b[:, :32], 5), _trits(b[:, 32:48], 5), _trits(b[:, 48:52], 4)))
    return _scaled(codes - 1, _half(b, 52))


def _mxfp4(b: Tensor) -> Tensor:
    half_scales = np.ldexp(np.float32(1), b[:, :1].astype(np.int32) - 128).astype(np.float32)
    return _scaled(_listed(_TWICE_FLOAT4, _codes(b[:, 1:], 4, 16)), half_scales)


def _nvfp4(b: Tensor) -> Tensor:
    """The scales are unsigned floats of 4 exponent and 3 fraction bits, whose NaN stands for zero."""
    exponent, fraction = b[:, :4].astype(np.int32) >> 3 & 15, b[:, :4] & 7
    half_scales = np.ldexp((fraction + 8 * (exponent > 0)).astype(np.float32), np.maximum(exponent, 1) - 11)
    half_scales[b[:, :4] == 0x7F] = 0
    return _scaled(_listed(_TWICE_FLOAT4, _codes(b[:, 4:], 4, 8)), half_scales)


# The values in a block, its bytes, and its decoder.
FORMATS: dict[str, tuple[int, int, Callable[[Tensor], Tensor]]] = {
    "gguf:q1_0": (128, 18, lambda b: _scaled(2 * _codes(b[:, 2:], 1) - 1, _half(b, 0))),
    "gguf:q2_0": (64, 18, lambda b: _scaled(_codes(b[:, 2:], 2) - 1, _half(b, 0))),
    "gguf:q4_0": (32, 18, lambda b: _scaled(_codes(b[:, 2:], 4, 16) - 8, _half(b, 0))),
    "gguf:q4_1": (32, 20, lambda b: _scaled(_codes(b[:, 4:], 4, 16), _half(b, 0), _half(b, 2))),
    "gguf:q5_0": (32, 22, lambda b: _scaled(_five_bits(b[:, 2:]) - 16, _half(b, 0))),
    "gguf:q5_1": (32, 24, lambda b: _scaled(_five_bits(b[:, 4:]), _half(b, 0), _half(b, 2))),
    "gguf:q8_0": (32, 34, lambda b: _scaled(b[:, 2:].astype(np.int8), _half(b, 0))),
    "gguf:q8_1": (32, 36, lambda b: _scaled(b[:, 4:].astype(np.int8), _half(b, 0))),
    "gguf:q2_k": (256, 84, _q2_k),
    "gguf:q3_k": (256, 110, _q3_k),
    "gguf:q4_k": (256, 144, lambda b: _with_six_bit_scales(_codes(b[:, 16:], 4, 32), b)),
    "gguf:q5_k": (256, 176, _q5_k),
    "gguf:q6_k": (256, 210, _q6_k),
    "gguf:q8_k": (256, 292, lambda b: _scaled(b[:, 4:260].astype(np.int8), b[:, :4].copy().view("<f4"))),
    "gguf:iq4_nl": (32, 18, lambda b: _scaled(_listed(_NONLINEAR, _codes(b[:, 2:], 4, 16)), _half(b, 0))),
    "gguf:iq4_xs": (256, 136, _iq4_xs),
    "gguf:tq1_0": (256, 54, _tq1_0),
    "gguf:tq2_0": (256, 66, lambda b: _scaled(_codes(b[:, :64], 2, 32) - 1, _half(b, 64))),
    "gguf:mxfp4": (32, 17, _mxfp4),
    "gguf:nvfp4": (64, 36, _nvfp4),
}


@shape_rule("shape/dequantize_packed")
def infer_dequantize_packed(node: Node) -> None:
    typed_by(node, "output_dtype").shape = tuple(node.attributes["shape"])


@op("DequantizePacked", since=29, shape=infer_dequantize_packed)
def dequantize_packed(x: Tensor, /, *, format: str, shape: tuple[int, ...], output_dtype: int = 1) -> Tensor:
    """The IQ1, IQ2 and IQ3 formats are left out: they are indices into ggml's trained codebooks."""
    if format not in FORMATS:
        raise ValueError(f"format {format!r} is not supported; these are: {', '.join(FORMATS)}")
    values, size, decode = FORMATS[format]
    if not shape or shape[-1] % values or x.shape != (prod(shape) // values * size,):
        raise ValueError(f"bytes of shape {x.shape} are not whole {format} blocks for shape {shape}")
    y = decode(x.reshape(-1, size)) if x.size else x
    return y.reshape(shape).astype(numpy_dtype(output_dtype), copy=False)
