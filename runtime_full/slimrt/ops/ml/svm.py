"""ai.onnx.ml's support vector machines, which hold their models in libsvm's layout."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ...arrays import Tensor
from ...markers import op
from ..activations import logistic
from ..contrib.distances import squared_distances
from .linear_models import Affine
from .scores import (
    as_rows,
    both_classes,
    class_labels,
    infer_classifier,
    infer_scores,
    score_transform,
    top_class,
)

_KERNEL_VALUES_AT_ONCE = 1 << 18


class _Machine:
    """Decision values: each row's kernel with every support vector, times `weights`, plus `rho`."""

    def __init__(
        self,
        kernel_type: str,
        kernel_params: Sequence[float],
        support_vectors: Sequence[float],
        weights: Tensor,
        rho: Sequence[float],
    ) -> None:
        if kernel_type not in ("LINEAR", "POLY", "RBF", "SIGMOID"):
            raise ValueError(f"unknown kernel_type {kernel_type!r}")
        self._type = kernel_type
        self._gamma, self._offset, self._degree = map(float, kernel_params or (0, 0, 0))
        self._vectors = np.array(support_vectors, np.float64).reshape(len(weights), -1)
        self._weights = weights
        self._rho = np.array(rho or [0])

    def __call__(self, x: Tensor) -> Tensor:
        rows = as_rows(x)
        step = _KERNEL_VALUES_AT_ONCE // len(self._vectors) + 1
        decisions = np.empty((len(rows), self._weights.shape[1]), np.float32)
        for start in range(0, len(rows), step):
            kernels = self._kernels(rows[start : start + step])
            decisions[start : start + step] = kernels @ self._weights + self._rho
        return decisions

    def _kernels(self, rows: Tensor) -> Tensor:
        if self._type == "RBF":
            return np.exp(-self._gamma * squared_distances(rows, self._vectors))
        products = rows @ self._vectors.T
        if self._type == "LINEAR":
            return products
        products = self._gamma * products + self._offset
        return products**self._degree if self._type == "POLY" else np.tanh(products)


@op("ai.onnx.ml.SVMRegressor", since=1, shape=infer_scores)
class SVMRegressor:
    def __init__(
        self,
        *,
        coefficients: Sequence[float] = (),
        rho: Sequence[float] = (),
        n_supports: int = 0,
        support_vectors: Sequence[float] = (),
        kernel_type: str = "LINEAR",
        kernel_params: Sequence[float] = (),
        one_class: int = 0,
        post_transform: str = "NONE",
    ) -> None:
        self._decide = (
            _Machine(kernel_type, kernel_params, support_vectors, np.array(coefficients)[:, None], rho)
            if n_supports
            else Affine(coefficients, rho, 1)
        )
        self._is_one_class = one_class
        self._transform = score_transform(post_transform, 1)

    def __call__(self, x: Tensor, /) -> Tensor:
        scores = self._decide(x)
        if self._is_one_class:
            return np.where(scores > 0, np.float32(1), np.float32(-1))
        return self._transform(scores)


def _duel_weights(coefficients: Sequence[float], vectors_per_class: Sequence[int]) -> Tensor:
    """One column for each pair of classes. A vector has a coefficient against every class but its own."""
    classes = len(vectors_per_class)
    against = np.array(coefficients).reshape(classes - 1, sum(vectors_per_class))
    owners = np.arange(classes).repeat(vectors_per_class)
    duels = [
        against[second - 1] * (owners == first) + against[first] * (owners == second)
        for first, second in combinations(range(classes), 2)
    ]
    return np.stack(duels, 1)


def _couple(wins: Tensor) -> Tensor:
    """Class probabilities from `wins[row, i, j]`, the chance that class i beats class j.

    This is the second method of Wu, Lin and Weng (2004): coordinate descent on p'Qp, with p summing to 1.
    Each row stops at libsvm's tolerance, which is loose enough to show in the answer.
    """
    count, classes, _ = wins.shape
    q = -wins * wins.transpose(0, 2, 1)
    q[:, range(classes), range(classes)] = (wins * wins).sum(1)
    p = np.full((count, classes), 1 / classes, np.float32)

    def excess() -> Tensor:
        gradient = (q @ p[:, :, None])[:, :, 0]
        return gradient - (gradient * p).sum(1, keepdims=True)

    for _ in range(100):
        is_open = abs(excess()).max(1) >= 0.005 / classes
        if not is_open.any():
            break
        for index in range(classes):
            step = -excess()[:, index] / q[:, index, index] * is_open
            p[:, index] += step
            p /= 1 + step[:, None]
    return p


@op("ai.onnx.ml.SVMClassifier", since=1, shape=infer_classifier)
class SVMClassifier:
    """Every pair of classes duels, and the most wins give the label. With no vectors it is a linear model."""

    def __init__(
        self,
        *,
        classlabels_ints: Sequence[int] = (),
        classlabels_strings: Sequence[str] = (),
        coefficients: Sequence[float] = (),
        rho: Sequence[float] = (),
        vectors_per_class: Sequence[int] = (),
        support_vectors: Sequence[float] = (),
        kernel_type: str = "LINEAR",
        kernel_params: Sequence[float] = (),
        prob_a: Sequence[float] = (),
        prob_b: Sequence[float] = (),
        post_transform: str = "NONE",
    ) -> None:
        self._labels = class_labels(classlabels_ints, classlabels_strings)
        self._has_duels = any(vectors_per_class)
        self._decide: _Machine | Affine
        if self._has_duels:
            weights = _duel_weights(coefficients, vectors_per_class)
            self._decide = _Machine(kernel_type, kernel_params, support_vectors, weights, rho)
        else:
            self._decide = Affine(coefficients, rho[:1], len(self._labels))
        self._firsts, self._seconds = np.triu_indices(len(self._labels), 1)
        self._platt = np.array([prob_a, prob_b], np.float32)
        self._post_transform = post_transform
        self._transform = score_transform(post_transform)

    def __call__(self, x: Tensor, /) -> tuple[Tensor, Tensor]:
        scores = self._decide(x)
        if not self._has_duels:
            return self._labels.take(top_class(scores, self._post_transform)), self._transform(scores)
        labels = self._labels.take(self._wins(scores > 0).sum(2).argmax(1))
        if self._platt.size:
            slopes, offsets = self._platt
            scores = _couple(self._wins(logistic(-(scores * slopes + offsets)).clip(1e-7, 1 - 1e-7)))
        elif len(self._labels) == 2:
            is_probability = self._post_transform != "NONE"
            return labels, both_classes(scores, self._post_transform, is_probability=is_probability)
        return labels, self._transform(scores)

    def _wins(self, first_wins: Tensor) -> Tensor:
        """Each row's duels as a table of classes against classes."""
        wins = np.zeros((len(first_wins), len(self._labels), len(self._labels)), np.float32)
        wins[:, self._firsts, self._seconds] = first_wins
        wins[:, self._seconds, self._firsts] = 1 - first_wins
        return wins
