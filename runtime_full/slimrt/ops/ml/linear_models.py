"""ai.onnx.ml's linear classifier and regressor."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...arrays import Tensor
from ...errors import Declined, require
from ...markers import lowers, op
from ...providers.native.calls.products import batched_product, pack_panels
from ...providers.native.views import known
from ...providers.native.weights import evaluate
from .native_scores import Classes, Transform, exceeds, rows_of
from .scores import (
    as_rows,
    both_classes,
    class_labels,
    infer_classifier,
    infer_scores,
    score_transform,
    top_class,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.library import Library
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


def _in_use(coefficients: Sequence[float], columns: int, node: Node) -> Sequence[float]:
    """A model may have more than the width of its input takes, as onnxruntime's own example does."""
    shape = node.inputs[0] and node.inputs[0].shape
    width = shape[-1] if shape else None
    return coefficients[: columns * width] if isinstance(width, int) and width else coefficients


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


@op("ai.onnx.ml.LinearRegressor", since=1, shape=infer_scores)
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


@op("ai.onnx.ml.LinearClassifier", since=1, shape=infer_classifier)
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
        node: Node,
    ) -> None:
        self._labels = class_labels(classlabels_ints, classlabels_strings)
        columns = len(intercepts) or len(self._labels)
        self._is_binary = (columns, len(self._labels)) == (1, 2)
        self._affine = Affine(_in_use(coefficients, columns, node), intercepts, columns)
        self._post_transform = post_transform
        self._transform = score_transform(post_transform, columns)

    def __call__(self, x: Tensor, /) -> tuple[Tensor, Tensor]:
        scores = self._affine(x)
        if self._is_binary:
            labels = self._labels.take(scores[:, 0] > 0)
            return labels, both_classes(scores, self._post_transform, is_probability=True)
        return self._labels.take(top_class(scores, self._post_transform)), self._transform(scores)


class NativeAffine:
    """As `Affine`. It keeps the lists as they are until its node is known to run here."""

    def __init__(self, coefficients: Sequence[float], intercepts: Sequence[float], columns: int) -> None:
        fits = 0 < columns <= len(coefficients) and not len(coefficients) % columns
        require(fits and len(intercepts) in (0, 1, columns), "its coefficients and intercepts do not fit")
        self._coefficients, self._intercepts = coefficients, intercepts or [0]
        self.columns, self.depth = columns, len(coefficients) // columns

    def bind(self, library: Library) -> None:
        weights = known("float32", self._coefficients, (self.columns, self.depth)).permuted([1, 0])
        self._weights = evaluate(library, lambda plan: pack_panels(plan, weights))
        self._bias = known("float32", [*self._intercepts] * (self.columns // len(self._intercepts)))
        del self._coefficients

    def __call__(self, plan: Plan, x: View) -> View:
        rows = rows_of(plan, x)
        if rows.shape[1] != self.depth:
            raise Declined(f"the input has {rows.shape[1]} features, but the model has {self.depth}")
        return batched_product(plan, rows, self._weights, self.columns, self._bias)


@lowers(
    "ai.onnx.ml.LinearRegressor-1", id="native/lowers/LinearRegressor", takes="plain",
    needs=["c/gemm", "c/pack", "c/formula", "c/softmax", "c/typed", "c/copy"],
)  # fmt: skip
class LinearRegressorLowering:
    def __init__(
        self,
        *,
        coefficients: Sequence[float] = (),
        intercepts: Sequence[float] = (),
        targets: int = 1,
        post_transform: str = "NONE",
    ) -> None:
        self._affine = NativeAffine(coefficients, intercepts, targets)
        self._transform = Transform(post_transform, targets)
        self.bind = self._affine.bind

    def __call__(self, plan: Plan, x: View, /) -> View:
        return self._transform(plan, self._affine(plan, x))


@lowers(
    "ai.onnx.ml.LinearClassifier-1", id="native/lowers/LinearClassifier", takes="plain",
    needs=["c/gemm", "c/pack", "c/formula", "c/softmax", "c/rank", "c/gather", "c/typed", "c/copy"],
)  # fmt: skip
class LinearClassifierLowering:
    def __init__(
        self,
        *,
        coefficients: Sequence[float] = (),
        intercepts: Sequence[float] = (),
        classlabels_ints: Sequence[int] = (),
        classlabels_strings: Sequence[str] = (),
        multi_class: int = 0,
        post_transform: str = "NONE",
        node: Node,
    ) -> None:
        self._classes = Classes(post_transform, classlabels_ints, classlabels_strings)
        columns = len(intercepts) or self._classes.count
        self._affine = NativeAffine(_in_use(coefficients, columns, node), intercepts, columns)
        self._transform = Transform(post_transform, self._affine.columns)
        self.bind = self._affine.bind

    def __call__(self, plan: Plan, x: View, /) -> tuple[View, View]:
        scores, classes = self._affine(plan, x), self._classes
        if (self._affine.columns, classes.count) == (1, 2):
            labels = classes.labels(plan, exceeds(plan, scores, 0, 0))
            return labels, classes.both(plan, scores, is_probability=True)
        return classes.labels(plan, classes.top_class(plan, scores)), self._transform(plan, scores)
