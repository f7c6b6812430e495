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
    """The condition is read as a plain buffer, so that builds without numpy can hold this."""
    if condition.nbytes != 1:
        raise ValueError(f"its condition must be one bool, but has shape {list(condition.shape)}")
    return tuple(then_branch() if any(condition.tobytes()) else else_branch())


def _stack_steps(steps: Sequence[Sequence[Tensor]], body: Body, skipped: int) -> list[Tensor]:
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
    # Some exporters declare the counter and the condition as vectors of one element.
    counter_shape, condition_shape = ([1] * len(port.shape or ()) for port in body.input_ports[:2])
    state: Sequence[Any] = initial
    steps: list[list[Tensor]] = []
    while len(steps) < limit and proceed.item():
        counter = np.array(len(steps), np.int64).reshape(counter_shape)
        proceed, *results = body(counter, proceed.reshape(condition_shape), *state)
        state = results[: len(initial)]
        steps.append(results[len(initial) :])
    return (*state, *_stack_steps(steps, body, 1 + len(initial)))


def _each(name: str, given: Sequence[int], count: int) -> Sequence[int]:
    """An attribute with an entry for each scanned tensor; zeros when it is absent."""
    if given and len(given) != count:
        raise ValueError(f"{name} has {len(given)} entries for {count} tensors")
    return given or [0] * count


@op("Scan", since=9)
def scan(
    first: Tensor,
    /,
    *others: Tensor,
    body: Body,
    num_scan_inputs: int,
    scan_input_axes: Sequence[int] = (),
    scan_input_directions: Sequence[int] = (),
    scan_output_axes: Sequence[int] = (),
    scan_output_directions: Sequence[int] = (),
) -> tuple[Tensor, ...]:
    inputs = [first, *others]
    carried = len(inputs) - num_scan_inputs
    state = inputs[:carried]
    axes = _each("scan_input_axes", scan_input_axes, num_scan_inputs)
    directions = _each("scan_input_directions", scan_input_directions, num_scan_inputs)
    scanned = [
        np.moveaxis(x, axis, 0)[:: -1 if backward else 1]
        for x, axis, backward in zip(inputs[carried:], axes, directions)
    ]
    if len({len(x) for x in scanned}) != 1:
        raise ValueError(f"the scanned inputs must have one length, not {[len(x) for x in scanned]}")
    steps = []
    for items in zip(*scanned):
        results = body(*state, *items)
        state = results[:carried]
        steps.append(results[carried:])
    stacks = _stack_steps(steps, body, carried)
    axes = _each("scan_output_axes", scan_output_axes, len(stacks))
    directions = _each("scan_output_directions", scan_output_directions, len(stacks))
    return *state, *(
        np.moveaxis(y[::-1] if backward else y, 0, axis)
        for y, axis, backward in zip(stacks, axes, directions)
    )


@op("Scan", since=8)
def scan_batched(
    lengths: Tensor | None = None,
    /,
    *inputs: Tensor,
    body: Body,
    num_scan_inputs: int,
    directions: Sequence[int] = (),
) -> tuple[Tensor, ...]:
    """In opset 8 each row of a batch is scanned to its own length, and its outputs are padded with zeros."""
    carried = len(inputs) - num_scan_inputs
    batch, longest = inputs[carried].shape[:2]
    stops = [longest] * batch if lengths is None else lengths.tolist()
    if len(stops) != batch or not all(0 < stop <= longest for stop in stops):
        raise ValueError(f"needs {batch} lengths from 1 to {longest}, not {stops}")
    rows = []
    for row, stop in enumerate(stops):
        items = [x[row, ...] for x in inputs[:carried]] + [x[row, :stop] for x in inputs[carried:]]
        results = scan(*items, body=body, num_scan_inputs=num_scan_inputs, scan_input_directions=directions)
        padded = [np.pad(y, [(0, longest - stop)] + [(0, 0)] * (y.ndim - 1)) for y in results[carried:]]
        rows.append([*results[:carried], *padded])
    return tuple(_stack_steps(rows, body, 0))
