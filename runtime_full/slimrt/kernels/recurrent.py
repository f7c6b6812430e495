"""RNN, GRU and LSTM: one loop over directions and time, and a cell for each op.

Inside the loop the batch is the last axis, which makes every gate a contiguous block of rows.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .activations import logistic
from .linear_algebra import matmul
from .precision import narrow, widen

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    Activation = Callable[[Tensor], Tensor]
    # From one step's projected input and the states to the new states, the hidden one first.
    Cell = Callable[..., Any]

Floats = tuple[float, ...]


def _activation(name: str, alphas: Iterator[float], betas: Iterator[float]) -> Activation:
    """The named function. It takes as many parameters from the two lists as it has."""
    match name.lower():
        case "sigmoid":
            return logistic
        case "tanh":
            return np.tanh
        case "relu":
            return lambda x: np.maximum(x, 0)
        case "softsign":
            return lambda x: x / (1 + abs(x))
        case "softplus":
            return lambda x: np.logaddexp(x, 0)
        case "leakyrelu":
            alpha = next(alphas, 0.01)
            return lambda x: np.where(x < 0, alpha * x, x)
        case "thresholdedrelu":
            alpha = next(alphas, 1.0)
            return lambda x: np.where(x > alpha, x, 0)
        case "elu":
            alpha = next(alphas, 1.0)
            return lambda x: np.where(x < 0, alpha * np.expm1(x), x)
        case "affine":
            alpha, beta = next(alphas, 1.0), next(betas, 0.0)
            return lambda x: alpha * x + beta
        case "scaledtanh":
            alpha, beta = next(alphas, 1.0), next(betas, 1.0)
            return lambda x: alpha * np.tanh(beta * x)
        case "hardsigmoid":
            alpha, beta = next(alphas, 0.2), next(betas, 0.5)
            return lambda x: (alpha * x + beta).clip(0, 1)
    raise ValueError(f"unknown activation {name!r}")


def _activations(
    names: Sequence[str], count: int, directions: int, alphas: Floats, betas: Floats
) -> list[list[Activation]]:
    """`count` functions for each direction."""
    if len(names) < count * directions:
        raise ValueError(f"{count * directions} activations are needed, not {list(names)}")
    parameters = iter(alphas), iter(betas)
    functions = [_activation(name, *parameters) for name in names]
    return [functions[start : start + count] for start in range(0, count * directions, count)]


def _clipped(function: Activation, limit: float | None) -> Activation:
    return function if limit is None else lambda x: function(x.clip(-limit, limit))


def recur(
    make_cell: Callable[[int, Tensor], Cell],
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None,
    lengths: Tensor | None,
    initial: Sequence[Tensor | None],
    direction: str,
    hidden_size: int | None,
    layout: int,
) -> tuple[Tensor, ...]:
    """All the hidden states, then the last of each state. `make_cell` gets a direction and its R."""
    backwards = {"forward": [False], "reverse": [True], "bidirectional": [False, True]}.get(direction, [])
    size = r.shape[-1]
    if x.ndim != 3 or not len(w) == len(r) == len(backwards) or hidden_size not in (None, size):
        raise ValueError(f"X {x.shape}, W {w.shape} and R {r.shape} do not fit {direction=}, {hidden_size=}")
    inputs = widen(x.swapaxes(0, layout))
    steps, batch, _ = inputs.shape
    shortest = steps
    if lengths is not None:
        shortest = lengths.min(initial=steps)
        if lengths.shape != (batch,) or shortest < 0 or (lengths > steps).any():
            raise ValueError(f"sequence_lens must be {batch} numbers from 0 to {steps}")
    y = np.empty((steps, len(w), batch, size), inputs.dtype)
    finals = np.zeros((len(initial), len(w), batch, size), inputs.dtype)
    for final, given in zip(finals, initial):
        if given is not None:
            if given.swapaxes(0, layout).shape != final.shape:
                raise ValueError(f"an initial state of shape {given.shape} does not fit X {x.shape}")
            final[...] = given.swapaxes(0, layout)
    for index, backward in enumerate(backwards):
        # The input's share of every gate at every step is one matrix product.
        projected = matmul(inputs, widen(w[index]).T)
        if bias is not None:
            halves = widen(bias[index]).reshape(2, -1)
            projected += halves[0] + halves[1]
        projected, hidden = projected.swapaxes(1, 2), y[:, index].swapaxes(1, 2)
        cell = make_cell(index, widen(r[index]))
        states = last = finals[:, index].swapaxes(1, 2)
        for step in range(steps)[:: -1 if backward else 1]:
            updated = cell(projected[step], *states)
            hidden[step] = updated[0]
            if lengths is not None and step >= shortest:
                # Rows that have ended keep their state, so going backwards each starts at its own end.
                hidden[step][:, step >= lengths] = 0
                updated = np.where(step < lengths, updated, states)
            states = updated
        last[...] = states
    if lengths is not None:
        finals[:, :, lengths == 0] = 0
    if layout:
        y, finals = y.transpose(2, 0, 1, 3), finals.swapaxes(1, 2)
    return narrow(y, x), *narrow(finals, x)


@op("RNN", since=7)
def rnn(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None = None,
    lengths: Tensor | None = None,
    initial_h: Tensor | None = None,
    /,
    *,
    activation_alpha: Floats = (),
    activation_beta: Floats = (),
    activations: tuple[str, ...] = ("Tanh", "Tanh"),
    clip: float | None = None,
    direction: str = "forward",
    hidden_size: int | None = None,
    layout: int = 0,
) -> tuple[Tensor, ...]:
    functions = _activations(activations, 1, len(w), activation_alpha, activation_beta)

    def make_cell(index: int, r: Tensor) -> Cell:
        activate = _clipped(functions[index][0], clip)
        return lambda projected, h: (activate(r.dot(h) + projected),)

    return recur(make_cell, x, w, r, bias, lengths, [initial_h], direction, hidden_size, layout)


@op("GRU", since=7)
def gru(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None = None,
    lengths: Tensor | None = None,
    initial_h: Tensor | None = None,
    /,
    *,
    activation_alpha: Floats = (),
    activation_beta: Floats = (),
    activations: tuple[str, ...] = (),
    clip: float | None = None,
    direction: str = "forward",
    hidden_size: int | None = None,
    layout: int = 0,
    linear_before_reset: int = 0,
) -> tuple[Tensor, ...]:
    names = activations or ("Sigmoid", "Tanh") * len(w)
    functions = _activations(names, 2, len(w), activation_alpha, activation_beta)
    size = r.shape[-1]
    reset_bias = np.zeros((len(w), 1), np.float32)
    if linear_before_reset and bias is not None:
        # The reset gate scales this part of the bias, so it cannot join the projected input.
        reset_bias, bias = widen(bias[:, -size:]), bias.copy()
        bias[:, -size:] = 0

    def make_cell(index: int, r: Tensor) -> Cell:
        gate, propose = (_clipped(function, clip) for function in functions[index])
        r_gates, r_hidden, offset = r[:-size], r[-size:], reset_bias[index, :, None]

        def cell(projected: Tensor, h: Tensor) -> Sequence[Tensor]:
            gates = gate(r_gates.dot(h) + projected[:-size])
            update, reset = gates[:size], gates[size:]
            recalled = reset * (r_hidden.dot(h) + offset) if linear_before_reset else r_hidden.dot(reset * h)
            candidate = propose(recalled + projected[-size:])
            return (candidate + update * (h - candidate),)

        return cell

    return recur(make_cell, x, w, r, bias, lengths, [initial_h], direction, hidden_size, layout)


def lstm_cells(
    directions: int,
    peepholes: Tensor | None,
    activation_alpha: Floats,
    activation_beta: Floats,
    activations: tuple[str, ...],
    clip: float | None,
    input_forget: int,
) -> Callable[[int, Tensor], Cell]:
    names = activations or ("Sigmoid", "Tanh", "Tanh") * directions
    functions = _activations(names, 3, directions, activation_alpha, activation_beta)

    def make_cell(index: int, r: Tensor) -> Cell:
        gate, propose, emit = functions[index]
        gate, propose = _clipped(gate, clip), _clipped(propose, clip)
        peep = None if peepholes is None else widen(peepholes[index]).reshape(3, -1, 1)

        def cell(projected: Tensor, h: Tensor, c: Tensor) -> Sequence[Tensor]:
            sums = r.dot(h)
            sums += projected
            sums = sums.reshape(4, *h.shape)  # the input, output and forget gates, and the candidate
            if peep is not None:
                sums[::2] += peep[::2] * c
            gates = gate(sums[:3])
            admit = gates[0]
            c = (1 - admit if input_forget else gates[2]) * c
            c += admit * propose(sums[3])
            release = gates[1] if peep is None else gate(sums[1] + peep[1] * c)
            return release * emit(c), c

        return cell

    return make_cell


@op("LSTM", since=7)
def lstm(
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None = None,
    lengths: Tensor | None = None,
    initial_h: Tensor | None = None,
    initial_c: Tensor | None = None,
    peepholes: Tensor | None = None,
    /,
    *,
    activation_alpha: Floats = (),
    activation_beta: Floats = (),
    activations: tuple[str, ...] = (),
    clip: float | None = None,
    direction: str = "forward",
    hidden_size: int | None = None,
    input_forget: int = 0,
    layout: int = 0,
) -> tuple[Tensor, ...]:
    make_cell = lstm_cells(
        len(w), peepholes, activation_alpha, activation_beta, activations, clip, input_forget
    )
    return recur(make_cell, x, w, r, bias, lengths, [initial_h, initial_c], direction, hidden_size, layout)
