"""Mixtures of experts: each token is multiplied by the matrices that were chosen for it."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen
from .shape_rules import same_dtype


@op("GroupedMatMul", since=29, shape=same_dtype)
def grouped_matmul(
    x: Tensor, weights: Tensor, group_indices: Tensor, bias: Tensor | None = None, /, *, transB: int = 0
) -> Tensor:
    """One product for each expert in use, on all of its tokens."""
    weights, rows = weights.swapaxes(1, 2) if transB else weights, widen(x)
    y = np.empty((*group_indices.shape, weights.shape[2]), rows.dtype)
    for group in set(group_indices.ravel().tolist()):
        if not 0 <= group < len(weights):
            raise IndexError(f"group {group} is not one of the {len(weights)} groups")
        tokens, slots = np.nonzero(group_indices == group)
        product = rows[tokens] @ widen(weights[group])
        y[tokens, slots] = product if bias is None else product + widen(bias[group])
    return narrow(y, x)
