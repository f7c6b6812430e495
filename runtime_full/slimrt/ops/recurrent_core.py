"""What recurrent ops share: their activations, and one loop over directions and time.

Inside the loop the batch is the last axis, which makes every gate a contiguous block of rows.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..errors import require
from .activations import logistic
from .linear_algebra import matmul
from .precision import narrow, widen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    Activation = Callable[[Tensor], Tensor]
    # From one step's projected input and the states to the new states, the hidden one first.
    Cell = Callable[..., Any]
    Floats = tuple[float, ...]


def read_direction(direction: str) -> list[bool]:
    """For each pass over the sequence, whether it runs backwards."""
    require(direction in ("forward", "reverse", "bidirectional"), f"unknown direction {direction!r}")
    return [False, True] if direction == "bidirectional" else [direction == "reverse"]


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


def read_activations(
    names: Sequence[str], count: int, directions: int, alphas: Floats, betas: Floats
) -> list[list[Activation]]:
    """`count` functions for each direction."""
    if len(names) < count * directions:
        raise ValueError(f"{count * directions} activations are needed, not {list(names)}")
    parameters = iter(alphas), iter(betas)
    functions = [_activation(name, *parameters) for name in names]
    return [functions[start : start + count] for start in range(0, count * directions, count)]


def clipped(function: Activation, limit: float | None) -> Activation:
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
    backwards = read_direction(direction)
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
