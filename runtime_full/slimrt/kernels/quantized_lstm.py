"""The LSTM that onnxruntime's dynamic quantiser writes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..arrays import Tensor
from ..markers import op
from .inputs import required
from .quantization import centre, dequantize, dynamic_quantize
from .recurrent import lstm_cells, recur

if TYPE_CHECKING:
    from .recurrent import Cell, Floats


def _real_weights(codes: Tensor, scale: Tensor | None, zero_point: Tensor | None) -> Tensor:
    """In LSTM's layout. Scales are one for each direction, or one for each of its columns."""
    shape = len(codes), 1, -1
    weights = centre(codes, required(zero_point, "zero point").reshape(shape))
    weights *= required(scale, "scale").reshape(shape)
    return weights.swapaxes(1, 2)


def _rounded(x: Tensor) -> Tensor:
    return dequantize(*dynamic_quantize(x))


@op("com.microsoft.DynamicQuantizeLSTM", since=1)
def dynamic_quantize_lstm(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None = None,
    lengths: Tensor | None = None,
    initial_h: Tensor | None = None,
    initial_c: Tensor | None = None,
    peepholes: Tensor | None = None,
    w_scale: Tensor | None = None,
    w_zero_point: Tensor | None = None,
    r_scale: Tensor | None = None,
    r_zero_point: Tensor | None = None,
    /,
    *,
    activation_alpha: Floats = (),
    activation_beta: Floats = (),
    activations: tuple[str, ...] = (),
    clip: float | None = None,
    direction: str = "forward",
    hidden_size: int | None = None,
    input_forget: int = 0,
) -> tuple[Tensor, ...]:
    """A float LSTM whose two products see the input and each hidden state rounded to 8 bits."""
    float_cells = lstm_cells(
        len(w), peepholes, activation_alpha, activation_beta, activations, clip, input_forget
    )

    def make_cell(index: int, r: Tensor) -> Cell:
        cell = float_cells(index, r)
        return lambda projected, h, c: cell(projected, _rounded(h), c)

    w, r = _real_weights(w, w_scale, w_zero_point), _real_weights(r, r_scale, r_zero_point)
    return recur(
        make_cell, _rounded(x), w, r, bias, lengths, [initial_h, initial_c], direction, hidden_size, 0
    )
