"""Ops that run subgraphs. They only pass values on, and leave cutting and stacking to `tensors`."""

from __future__ import annotations

from math import inf
from sys import byteorder

from .. import components, registry
from ..errors import Declined, require
from ..markers import op, shape_rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..arrays import Tensor
    from ..graph import Graph, Node, Value
    from .executor import Body


def _subgraphs(node: Node, count: int) -> list[Graph]:
    require(len(node.subgraphs) == count, "an attribute is not a graph")
    return node.subgraphs


def _copy_dtypes(sources: Sequence[Value | None], targets: Sequence[Value]) -> None:
    for source, target in zip(sources, targets):
        target.dtype, target.type = (source.dtype, source.type) if source else (None, "")


def only_integer(x: Any) -> int:
    """The one element of a tensor of integers or bools, with numpy or without."""
    if x.nbytes != x.itemsize:
        raise Declined(f"one number is needed, not a tensor of shape {[*x.shape]}")
    return int.from_bytes(x.tobytes(), byteorder, signed=True)


@shape_rule("shape/branches")
def infer_if(node: Node) -> None:
    """Only what both branches agree on."""
    first, second = _subgraphs(node, 2)
    for output, one, other in zip(node.outputs, first.outputs, second.outputs):
        if one.dtype == other.dtype:
            output.dtype, output.type = one.dtype, one.type if one.type == other.type else ""
        if one.shape is not None and other.shape is not None and len(one.shape) == len(other.shape):
            output.shape = tuple(a if a == b else None for a, b in zip(one.shape, other.shape))


@op("If", since=1, shape=infer_if, needs=[])
def if_(condition: Tensor, /, *, then_branch: Body, else_branch: Body) -> tuple[Any, ...]:
    require(condition.nbytes == 1, f"its condition must be one bool, but has shape {list(condition.shape)}")
    return tuple(then_branch() if any(condition.tobytes()) else else_branch())


@shape_rule("shape/loop")
def infer_loop(node: Node) -> None:
    """Only dtypes: a carried value may change its shape on every trip.

    It runs before the body is inferred, to type the body's inputs, and again after that.
    """
    (body,), carried = _subgraphs(node, 1), node.inputs[2:]
    for value, dtype in zip(body.inputs, ("int64", "bool")):
        value.dtype = dtype
    _copy_dtypes(carried, body.inputs[2:])
    _copy_dtypes([*carried, *body.outputs[1 + len(carried) :]], node.outputs)


@op("Loop", since=1, shape=infer_loop, needs=["arrays/steps"])
def loop(
    trips: Tensor | None = None, condition: Tensor | None = None, /, *initial: Any, body: Body
) -> tuple[Any, ...]:
    return run_loop(components.need(registry.ARRAYS_STEPS), trips, condition, initial, body)


def run_loop(tensors: Any, trips: Any, condition: Any, initial: Sequence[Any], body: Body) -> tuple[Any, ...]:
    """As in onnxruntime, the body can stop the loop even when the node has no `condition`."""
    limit = inf if trips is None else only_integer(trips)
    proceeds = condition is None or only_integer(condition)
    # Some exporters declare the counter and the condition as vectors of one element.
    counter_rank, condition_rank = (len(port.shape or ()) for port in body.input_ports[:2])
    state, true = initial, tensors.scalar(True, "bool", condition_rank)
    steps: list[list[Tensor]] = []
    while len(steps) < limit and proceeds:
        counter = tensors.scalar(len(steps), "int64", counter_rank)
        again, *results = body(counter, true, *state)
        proceeds, state = only_integer(again), results[: len(initial)]
        steps.append(results[len(initial) :])
    return (*state, *tensors.stack(steps, body.output_ports[1 + len(initial) :]))


@shape_rule("shape/scan")
def infer_scan(node: Node) -> None:
    (body,) = _subgraphs(node, 1)
    _copy_dtypes(node.inputs[1:] if node.opset < 9 else node.inputs, body.inputs)  # opset 8 has lengths first
    _copy_dtypes(body.outputs, node.outputs)


def _each(name: str, given: Sequence[int], count: int) -> Sequence[int]:
    """An attribute with an entry for each scanned tensor; zeros when it is absent."""
    require(len(given) in (0, count), f"{name} has {len(given)} entries for {count} tensors")
    return given or [0] * count


@op("Scan", since=9, shape=infer_scan, needs=["arrays/steps"])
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
    ways = scan_input_axes, scan_input_directions, scan_output_axes, scan_output_directions
    return run_scan(components.need(registry.ARRAYS_STEPS), [first, *others], body, num_scan_inputs, *ways)


def run_scan(
    tensors: Any,
    inputs: Sequence[Any],
    body: Body,
    num_scan_inputs: int,
    scan_input_axes: Sequence[int] = (),
    scan_input_directions: Sequence[int] = (),
    scan_output_axes: Sequence[int] = (),
    scan_output_directions: Sequence[int] = (),
) -> tuple[Any, ...]:
    carried = len(inputs) - num_scan_inputs
    state = inputs[:carried]
    axes = _each("scan_input_axes", scan_input_axes, num_scan_inputs)
    directions = _each("scan_input_directions", scan_input_directions, num_scan_inputs)
    scanned = [*map(tensors.steps_first, inputs[carried:], axes, directions)]
    lengths = [*map(len, scanned)]
    require(len({*lengths}) == 1, f"the scanned inputs must have one length, not {lengths}")
    steps = []
    for items in zip(*scanned):
        results = body(*state, *items)
        state = results[:carried]
        steps.append(results[carried:])
    stacks = tensors.stack(steps, body.output_ports[carried:])
    axes = _each("scan_output_axes", scan_output_axes, len(stacks))
    directions = _each("scan_output_directions", scan_output_directions, len(stacks))
    return *state, *map(tensors.steps_along, stacks, axes, directions)


@op("Scan", since=8, shape=infer_scan, needs=["arrays/steps"])
def scan_batched(
    lengths: Tensor | None = None,
    /,
    *inputs: Tensor,
    body: Body,
    num_scan_inputs: int,
    directions: Sequence[int] = (),
) -> tuple[Tensor, ...]:
    tensors = components.need(registry.ARRAYS_STEPS)
    return run_batched_scan(tensors, lengths, inputs, body, num_scan_inputs, directions)


def run_batched_scan(
    tensors: Any,
    lengths: Any,
    inputs: Sequence[Any],
    body: Body,
    num_scan_inputs: int,
    directions: Sequence[int],
) -> tuple[Any, ...]:
    """In opset 8 each row of a batch is scanned to its own length, and its outputs are padded with zeros."""
    carried = len(inputs) - num_scan_inputs
    batch, longest = inputs[carried].shape[:2]
    stops = [longest] * batch if lengths is None else lengths.tolist()
    fits = len(stops) == batch and all(min(1, longest) <= stop <= longest for stop in stops)
    require(fits, f"needs {batch} lengths from 1 to {longest}, not {stops}")
    rows = []
    for row, stop in enumerate(stops):
        items = [tensors.at(x, row) for x in inputs]
        items[carried:] = [tensors.resize(x, stop) for x in items[carried:]]
        results = run_scan(tensors, items, body, num_scan_inputs, scan_input_directions=directions)
        rows.append([*results[:carried], *(tensors.resize(y, longest) for y in results[carried:])])
    return tuple(tensors.stack(rows, body.output_ports))
