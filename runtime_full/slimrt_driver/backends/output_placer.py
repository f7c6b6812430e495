"""Tells outputs' shapes before a run, so that a device can write them straight into shared memory."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING

from slimrt.dtypes import bit_width
from slimrt.graph import Graph

if TYPE_CHECKING:
    from slimrt.arrays import Tensor

    from ..backend import Allocate


class OutputPlacer:
    """It knows the shapes in which each size is fixed, or is the size of an input's axis."""

    def __init__(self, graph: Graph, min_bytes: int = 0) -> None:
        axes = {
            dim: (position, axis)
            for position, value in enumerate(graph.inputs)
            for axis, dim in enumerate(value.shape or ())
            if dim is not None and not isinstance(dim, int)
        }
        self._recipes: dict[int, tuple[str, int, list[int | tuple[int, int]]]] = {
            position: (
                value.dtype,
                min_bytes * 8 // bit_width(value.dtype),
                [dim if isinstance(dim, int) else axes[dim] for dim in value.shape if dim is not None],
            )
            for position, value in enumerate(graph.outputs)
            if value.dtype and value.shape and all(isinstance(dim, int) or dim in axes for dim in value.shape)
        }

    def place(self, inputs: Sequence[Tensor], allocate: Allocate) -> dict[int, Tensor]:
        """Arrays for the outputs of `min_bytes` or more whose shapes it knows, by position."""
        placed = {}
        for position, (dtype, min_size, sizes) in self._recipes.items():
            shape = [size if isinstance(size, int) else inputs[size[0]].shape[size[1]] for size in sizes]
            if prod(shape) >= min_size:
                placed[position] = allocate(dtype, shape)
        return placed
