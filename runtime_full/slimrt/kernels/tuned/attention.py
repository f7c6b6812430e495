"""Another way to compute the core of attention."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Tensor
from ...markers import variant
from ..internal import attention_core
from ..windows import tiles
from .candidate import Candidate

if TYPE_CHECKING:
    from ...graph import Node


def has_matrices(node: Node) -> bool:
    return all(it and len(it.shape or ()) > 1 for it in node.inputs[:3])


@variant(attention_core, when=has_matrices, tuned=True)
class FewHeads(Candidate):
    """So many heads at a time, or so many queries of one head, that their scores stay in the cache."""

    def __call__(
        self, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None = None, /
    ) -> Tensor:
        shape = (*queries.shape[:-1], keys.shape[-1])
        limit = self.setting("scores", (1 << 18, 1 << 20))
        fits = mask is None or np.broadcast_shapes(mask.shape, shape) == shape
        if prod(shape) <= limit or not (fits and keys.shape[:-2] == values.shape[:-2] == shape[:-2]):
            return self.general(queries, keys, values, mask)
        masks = None if mask is None else np.broadcast_to(mask, shape)
        y = np.empty((*shape[:-1], values.shape[-1]), values.dtype)
        for _, *heads, rows in tiles(shape[:-1], shape[-1], limit):
            whole, part = (*heads,), (*heads, rows)
            y[part] = self.general(
                queries[part], keys[whole], values[whole], None if masks is None else masks[part]
            )
        return y
