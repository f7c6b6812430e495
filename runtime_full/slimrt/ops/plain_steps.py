"""Loop and Scan in a build without numpy. Their bodies run as any other graph does."""

from __future__ import annotations

from math import prod

from ..buffers import shaped
from ..dtypes import bit_width
from ..engine.control_flow import run_batched_scan, run_loop, run_scan
from ..engine.geometry import normalize_axis
from ..markers import plain
from ..plain_values import element_type, shape_of, tensor_of
from .plain_blocks import join, split, unstack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..engine.executor import Body
    from ..graph import Port
    from ..plain_values import Plain


def _zeros(dtype: str, shape: Sequence[int]) -> Plain:
    if dtype == "string":
        return tensor_of(dtype, [""] * prod(shape), shape)
    return shaped(bytes(prod(shape) * bit_width(dtype) // 8), dtype, shape)


class PlainSteps:
    """What `Steps` does on numpy."""

    @staticmethod
    def scalar(item: int, dtype: str, rank: int) -> Plain:
        return tensor_of(dtype, [item], (1,) * rank)

    @staticmethod
    def at(x: Plain, index: int) -> Plain:
        return unstack(split(x, 0, [index, 1])[1], 0)[0]

    @staticmethod
    def steps_first(x: Plain, axis: int, is_backward: int) -> list[Plain]:
        return unstack(x, axis)[:: -1 if is_backward else 1]

    @staticmethod
    def steps_along(y: Plain, axis: int, is_backward: int) -> Plain:
        count, *shape = shape_of(y)
        if not count:
            shape.insert(normalize_axis(axis, len(shape) + 1), 0)
            return _zeros(element_type(y), shape)
        if axis or is_backward:
            return join(PlainSteps.steps_first(y, 0, is_backward), axis, new_axis=True)
        return y

    @staticmethod
    def stack(steps: Sequence[Sequence[Plain]], ports: Sequence[Port]) -> list[Plain]:
        if steps:
            return [join(column, 0, new_axis=True) for column in zip(*steps)]
        return [
            _zeros(
                port.dtype or "float32",
                [0, *(size if isinstance(size, int) else 0 for size in port.shape or ())],
            )
            for port in ports
        ]

    @staticmethod
    def resize(y: Plain, steps: int) -> Plain:
        count, *shape = shape_of(y)
        if steps <= count:
            return split(y, 0, [steps])[0]
        return join([y, _zeros(element_type(y), [steps - count, *shape])], 0)


@plain("Loop-1", id="plain/loop")
def plain_loop(
    trips: Plain | None = None, condition: Plain | None = None, /, *initial: Any, body: Body
) -> tuple[Any, ...]:
    return run_loop(PlainSteps, trips, condition, initial, body)


@plain("Scan-9", id="plain/scan")
def plain_scan(
    first: Plain,
    /,
    *others: Plain,
    body: Body,
    num_scan_inputs: int,
    scan_input_axes: Sequence[int] = (),
    scan_input_directions: Sequence[int] = (),
    scan_output_axes: Sequence[int] = (),
    scan_output_directions: Sequence[int] = (),
) -> tuple[Any, ...]:
    ways = scan_input_axes, scan_input_directions, scan_output_axes, scan_output_directions
    return run_scan(PlainSteps, [first, *others], body, num_scan_inputs, *ways)


@plain("Scan-8", id="plain/scan_batched")
def plain_scan_batched(
    lengths: Plain | None = None,
    /,
    *inputs: Plain,
    body: Body,
    num_scan_inputs: int,
    directions: Sequence[int] = (),
) -> tuple[Any, ...]:
    return run_batched_scan(PlainSteps, lengths, inputs, body, num_scan_inputs, directions)
