"""Dropout, which passes its input through unless the model asks for training."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen
from .shape_rules import same_shape


@op("Dropout", since=7, shape=same_shape)
def dropout_float_mask(x: Tensor, /, *, ratio: float = 0.5) -> tuple[Tensor, Tensor]:
    """Before opset 12 the mask of a run that is not training is unspecified. onnxruntime's is zeros."""
    return x, np.broadcast_to(x.dtype.type(0), x.shape)


@op("Dropout", since=10, shape=same_shape)
def dropout_inference(x: Tensor, /, *, ratio: float = 0.5) -> tuple[Tensor, Tensor]:
    return x, np.broadcast_to(False, x.shape)


@op("Dropout", since=12, shape=same_shape)
def dropout(
    x: Tensor, ratio: Tensor | None = None, training: Tensor | None = None, /, *, seed: int | None = None
) -> tuple[Tensor, Tensor]:
    """With a seed, every run drops the same elements. Without one, numpy's global generator decides."""
    if training is None or not training.item():
        return x, np.broadcast_to(True, x.shape)
    dropped = 0.5 if ratio is None else ratio.item()
    if not 0 <= dropped < 1:
        raise ValueError(f"ratio must be at least 0 and below 1, not {dropped}")
    draw = np.random.random_sample if seed is None else np.random.RandomState(seed % 2**32).random_sample
    kept = draw(x.shape) >= dropped
    return narrow(widen(x) * kept / (1 - dropped), x), kept
