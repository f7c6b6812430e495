"""What the models of ai.onnx.ml share: rows of features in, labels and transformed scores out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...arrays import Tensor
from ...markers import shape_rule
from ..activations import logistic
from ..inference import dims, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Dim, Node

TRANSFORMS = ("NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT")  # as TreeEnsemble numbers them


def _row_count(node: Node) -> Dim:
    return dims(node)[0] if len(dims(node)) > 1 else 1


@shape_rule("shape/scores")
def infer_scores(node: Node) -> None:
    output = typed(node, "float32")
    output.shape = (_row_count(node), None)


@shape_rule("shape/classifier")
def infer_classifier(node: Node) -> None:
    labels = typed(node, "string" if node.attributes.get("classlabels_strings") else "int64")
    for scores in node.outputs[1:]:
        scores.dtype = "float32"
        scores.shape = (_row_count(node), None)
    labels.shape = (_row_count(node),)


def as_rows(x: Tensor, dtype: Any = np.float32) -> Tensor:
    """One row for each example; a vector is a single example."""
    if x.ndim not in (1, 2):
        raise ValueError(f"the features must have rank 1 or 2, not shape {list(x.shape)}")
    return (x if x.ndim == 2 else x[None]).astype(dtype, copy=False)


def class_labels(numbers: Sequence[int], strings: Sequence[str]) -> Tensor:
    if not numbers and not strings:
        raise ValueError("it has no class labels")
    return np.array(strings, object) if strings else np.array(numbers, np.int64)


def _softmax(scores: Tensor) -> Tensor:
    weights = np.exp(scores - scores.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)


def _without_zeros(scores: Tensor) -> Tensor:
    return np.where(abs(scores) > 1e-7, scores, -np.inf)


def _softmax_of_nonzero(scores: Tensor) -> Tensor:
    return _softmax(_without_zeros(scores))


def _probit(scores: Tensor) -> Tensor:
    """By Winitzki's formula for the inverse of erf, which is what onnxruntime's answers hold."""
    centred = 2 * scores - 1
    log = np.log((1 - centred) * (1 + centred))
    middle = 2 / (np.pi * 0.147) + log / 2
    return np.copysign(np.sqrt(2 * (np.sqrt(middle * middle - log / 0.147) - middle)), centred)


def score_transform(name: str, columns: int = 2) -> Callable[[Tensor], Tensor]:
    """The function that `post_transform` names. onnxruntime applies only PROBIT to a lone column."""
    transforms: dict[str, Callable[[Tensor], Tensor]] = {
        "NONE": np.asarray,
        "SOFTMAX": _softmax,
        "LOGISTIC": logistic,
        "SOFTMAX_ZERO": _softmax_of_nonzero,
        "PROBIT": _probit,
    }
    if name not in transforms:
        raise ValueError(f"unknown post_transform {name!r}")
    return transforms[name if columns > 1 or name == "PROBIT" else "NONE"]


def top_class(scores: Tensor, post_transform: str) -> Tensor:
    """The column that the transform ranks first. Its results could round to a tie, so its input decides."""
    return (_without_zeros(scores) if post_transform == "SOFTMAX_ZERO" else scores).argmax(1)


def both_classes(score: Tensor, post_transform: str, *, is_probability: bool) -> Tensor:
    """Two columns from the positive class's one, which is a probability or else a margin."""
    if post_transform == "LOGISTIC":
        return logistic(np.concatenate((-score, score), 1))
    scores = np.concatenate((1 - score if is_probability else -score, score), 1)
    return _probit(scores) if post_transform == "PROBIT" else scores
