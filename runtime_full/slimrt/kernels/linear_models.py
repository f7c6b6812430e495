"""ai.onnx.ml's linear classifier and regressor."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..arrays import Tensor
from ..markers import op
from .ml_scores import as_rows, both_classes, class_labels, score_transform


class Affine:
    """`coefficients` holds one row of weights for each of the result's columns."""

    def __init__(self, coefficients: Sequence[float], intercepts: Sequence[float], columns: int) -> None:
        self._weights = np.array(coefficients, np.float32).reshape(columns, -1).T
        self._intercepts = np.array(intercepts or [0], np.float32)

    def __call__(self, x: Tensor) -> Tensor:
        rows = as_rows(x)
        if rows.shape[1] != len(self._weights):
            raise ValueError(
                f"the input has {rows.shape[1]} features, but the model has {len(self._weights)}"
            )
        return rows @ self._weights + self._intercepts


@op("ai.onnx.ml.LinearRegressor", since=1)
class LinearRegressor:
    def __init__(
        self,
        *,
        coefficients: Sequence[float] = (),
        intercepts: Sequence[float] = (),
        targets: int = 1,
        post_transform: str = "NONE",
    ) -> None:
        self._affine = Affine(coefficients, intercepts, targets)
        self._transform = score_transform(post_transform, targets)

    def __call__(self, x: Tensor, /) -> Tensor:
        return self._transform(self._affine(x))


@op("ai.onnx.ml.LinearClassifier", since=1)
class LinearClassifier:
    """`multi_class` only records how the model was trained; `post_transform` carries its effect."""

    def __init__(
        self,
        *,
        coefficients: Sequence[float],
        intercepts: Sequence[float] = (),
        classlabels_ints: Sequence[int] = (),
        classlabels_strings: Sequence[str] = (),
        multi_class: int = 0,
        post_transform: str = "NONE",
    ) -> None:
        self._labels = class_labels(classlabels_ints, classlabels_strings)
        columns = len(intercepts) or len(self._labels)
        self._is_binary = (columns, len(self._labels)) == (1, 2)
        self._affine = Affine(coefficients, intercepts, columns)
        self._post_transform = post_transform
        self._transform = score_transform(post_transform, columns)

    def __call__(self, x: Tensor, /) -> tuple[Tensor, Tensor]:
        scores = self._affine(x)
        if self._is_binary:
            labels = self._labels.take(scores[:, 0] > 0)
            return labels, both_classes(scores, self._post_transform, is_probability=True)
        return self._labels.take(scores.argmax(1)), self._transform(scores)
