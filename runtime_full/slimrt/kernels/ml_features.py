"""ai.onnx.ml's arithmetic on columns of features."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from ..arrays import Tensor
from ..markers import op


@op("ai.onnx.ml.Scaler", since=1)
class Scaler:
    def __init__(self, *, offset: Sequence[float] = (), scale: Sequence[float] = ()) -> None:
        self._offset = np.array(offset or [0], np.float32)
        self._scale = np.array(scale or [1], np.float32)

    def __call__(self, x: Tensor, /) -> Tensor:
        if x.dtype != np.float64:
            x = x.astype(np.float32, copy=False)
        return ((x - self._offset) * self._scale).astype(np.float32, copy=False)


@op("ai.onnx.ml.Imputer", since=1)
class Imputer:
    def __init__(
        self,
        *,
        imputed_value_floats: Sequence[float] = (),
        imputed_value_int64s: Sequence[int] = (),
        replaced_value_float: float = 0.0,
        replaced_value_int64: int = 0,
    ) -> None:
        self._fills = np.array(imputed_value_floats or imputed_value_int64s)
        self._missing = replaced_value_float if imputed_value_floats else replaced_value_int64
        if not self._fills.size:
            raise ValueError("it has no values to impute")

    def __call__(self, x: Tensor, /) -> Tensor:
        is_missing = np.isnan(x) if self._missing != self._missing else x == self._missing
        return np.where(is_missing, self._fills.astype(x.dtype), x)


@op("ai.onnx.ml.Binarizer", since=1)
def binarizer(x: Tensor, /, *, threshold: float = 0.0) -> Tensor:
    return (x > threshold).astype(x.dtype)


@op("ai.onnx.ml.Normalizer", since=1)
def normalizer(x: Tensor, /, *, norm: str = "MAX") -> Tensor:
    x = x.astype(np.float32, copy=False)
    if norm == "MAX":
        sizes = x.max(-1, keepdims=True, initial=-np.inf)
    elif norm == "L1":
        sizes = abs(x).sum(-1, keepdims=True)
    elif norm == "L2":
        sizes = np.sqrt((x * x).sum(-1, keepdims=True))
    else:
        raise ValueError(f"unknown norm {norm!r}")
    sizes[sizes == 0] = 1
    return x / sizes


@op("ai.onnx.ml.ArrayFeatureExtractor", since=1)
def array_feature_extractor(x: Tensor, indices: Tensor, /) -> Tensor:
    """A vector comes out as a matrix of one row: exporters count on this habit of onnxruntime's."""
    if indices.size and not 0 <= indices.min() <= indices.max() < x.shape[-1]:
        raise IndexError(f"indices from {indices.min()} to {indices.max()} do not fit {x.shape[-1]} features")
    return (x[None] if x.ndim == 1 else x).take(indices.ravel().astype(np.intp, copy=False), -1)


@op("ai.onnx.ml.FeatureVectorizer", since=1)
def feature_vectorizer(*inputs: Tensor, inputdimensions: Sequence[int] = ()) -> Tensor:
    """Inputs side by side, each cut or padded with zeros to its stated width."""
    if len(inputs) != len(inputdimensions):
        raise ValueError(f"it has {len(inputs)} inputs, but inputdimensions lists {len(inputdimensions)}")
    blocks = [x.reshape(len(x), prod(x.shape[1:])) if x.ndim > 1 else x.reshape(1, -1) for x in inputs]
    features = np.zeros((len(blocks[0]), sum(inputdimensions)), np.float32)
    start = 0
    for block, width in zip(blocks, inputdimensions):
        features[:, start : start + min(width, block.shape[1])] = block[:, :width]
        start += width
    return features
