"""Classification losses."""

from __future__ import annotations

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .precision import narrow, widen
from .shape_rules import same_dtypes
from .softmax import log_softmax


@op("NegativeLogLikelihoodLoss", since=12, shape=same_dtypes)
def negative_log_likelihood_loss(
    x: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    /,
    *,
    ignore_index: int | None = None,
    reduction: str = "mean",
) -> Tensor:
    if reduction not in ("none", "sum", "mean"):
        raise ValueError(f"unknown reduction {reduction!r}")
    if x.ndim < 2 or target.shape != x.shape[:1] + x.shape[2:]:
        raise ValueError(f"targets of shape {target.shape} do not fit input {x.shape}")
    counted = np.ones(target.shape, bool) if ignore_index is None else target != ignore_index
    classes = target * counted
    if ((classes < 0) | (classes >= x.shape[1])).any():
        raise IndexError(f"a target is not one of the {x.shape[1]} classes")
    classes = classes.astype(np.intp)
    picked = widen(np.take_along_axis(x, classes[:, None], 1)[:, 0])
    weights = narrow(counted, picked) if weight is None else widen(weight)[classes] * counted
    losses = np.where(counted, -picked * weights, 0)
    if reduction == "none":
        return narrow(losses, x)
    return narrow(losses.sum() / weights.sum() if reduction == "mean" else losses.sum(), x)


@op("SoftmaxCrossEntropyLoss", since=12, shape=same_dtypes)
def softmax_cross_entropy_loss(
    scores: Tensor,
    labels: Tensor,
    weights: Tensor | None = None,
    /,
    *,
    ignore_index: int | None = None,
    reduction: str = "mean",
) -> tuple[Tensor, Tensor]:
    log_prob = log_softmax(widen(scores), axis=1)
    loss = negative_log_likelihood_loss(
        log_prob, labels, weights, ignore_index=ignore_index, reduction=reduction
    )
    return narrow(loss, scores), narrow(log_prob, scores)
