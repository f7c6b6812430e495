"""What Loop and Scan do with tensors, on numpy."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Tensor, numpy_dtype
from ..markers import component

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..graph import Port


@component("arrays/steps", needs=["arrays/numpy"])
class Steps:
    @staticmethod
    def scalar(item: int, dtype: str, rank: int) -> Tensor:
        return np.array(item, dtype, ndmin=rank)

    @staticmethod
    def at(x: Tensor, index: int) -> Tensor:
        return x[index, ...]

    @staticmethod
    def steps_first(x: Tensor, axis: int, is_backward: int) -> Tensor:
        return np.moveaxis(x, axis, 0)[:: -1 if is_backward else 1]

    @staticmethod
    def steps_along(y: Tensor, axis: int, is_backward: int) -> Tensor:
        """Undoes `steps_first`."""
        return np.moveaxis(y[::-1] if is_backward else y, 0, axis)

    @staticmethod
    def stack(steps: Sequence[Sequence[Tensor]], ports: Sequence[Port]) -> list[Tensor]:
        """Each output's values along a new first axis. With no steps, the ports say what that looks like."""
        if steps:
            return [np.stack(column) for column in zip(*steps)]
        return [
            np.empty(
                [0, *(size if isinstance(size, int) else 0 for size in port.shape or ())],
                numpy_dtype(port.dtype or "float32"),
            )
            for port in ports
        ]

    @staticmethod
    def resize(y: Tensor, steps: int) -> Tensor:
        """Cut to this many steps, or padded with zeros."""
        return y[:steps] if steps <= len(y) else np.pad(y, [(0, steps - len(y))] + [(0, 0)] * (y.ndim - 1))
