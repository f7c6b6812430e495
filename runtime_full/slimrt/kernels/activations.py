"""Activation functions."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op


@op("Relu", since=6)
def relu(x: Tensor, /) -> Tensor:
    return np.maximum(x, x.dtype.type(0))
