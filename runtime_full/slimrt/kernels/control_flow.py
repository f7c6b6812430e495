"""Ops that run subgraphs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..markers import op

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..executor import Body


@op("Identity", since=1)
def identity(value: Any, /) -> Any:
    return value


@op("If", since=1)
def if_(condition: Tensor, /, *, then_branch: Body, else_branch: Body) -> tuple[Any, ...]:
    return tuple(then_branch() if condition.item() else else_branch())


def stack_steps(steps: Sequence[Sequence[Tensor]], body: Body, skipped: int) -> list[Tensor]:
    """Each step's outputs after the first `skipped`, stacked along a new first axis.

    With no steps, the body's declared types say what the empty results look like.
    """
    if steps:
        return [np.stack(column) for column in zip(*steps)]
    return [
        np.empty(
            [0, *(size if isinstance(size, int) else 0 for size in port.shape or ())],
            numpy_dtype(port.dtype or "float32"),
        )
        for port in body.output_ports[skipped:]
    ]


@op("Loop", since=1)
def loop(
    trips: Tensor | None = None, condition: Tensor | None = None, /, *initial: Any, body: Body
) -> tuple[Any, ...]:
    """As in onnxruntime, the body can stop the loop even when the node has no `condition`."""
    limit = np.inf if trips is None else trips.item()
    proceed = np.array(True) if condition is None else condition
    state: Sequence[Any] = initial
    steps: list[list[Tensor]] = []
    while len(steps) < limit and proceed.item():
        proceed, *results = body(np.array(len(steps), np.int64), proceed, *state)
        state = results[: len(initial)]
        steps.append(results[len(initial) :])
    return (*state, *stack_steps(steps, body, 1 + len(initial)))
