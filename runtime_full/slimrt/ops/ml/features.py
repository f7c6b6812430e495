"""ai.onnx.ml's arithmetic on columns of features."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from ...arrays import Tensor
from ...errors import Declined, InvalidArgument, require
from ...markers import lowers, op, shape_rule
from ...providers.native.calls.formulas import Formula, Term
from ...providers.native.calls.indexing import gather
from ...providers.native.calls.loops import concat, copy, dense, new_like, pad, reshape
from ...providers.native.calls.reductions import reduce
from ...providers.native.calls.typed import cast, compute, where
from ...providers.native.views import known
from ..inference import broadcast, dims, product, typed
from ..shape_rules import same_shape
from .native_scores import is_positive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


@shape_rule("shape/scaler")
def infer_scaler(node: Node) -> None:
    output = typed(node, "float32")
    vectors = [(len(node.attributes.get(name, ())) or 1,) for name in ("offset", "scale")]
    output.shape = broadcast(dims(node), *vectors)


@op("ai.onnx.ml.Scaler", since=1, shape=infer_scaler)
class Scaler:
    def __init__(self, *, offset: Sequence[float] = (), scale: Sequence[float] = ()) -> None:
        self._offset = np.array(offset or [0], np.float32)
        self._scale = np.array(scale or [1], np.float32)

    def __call__(self, x: Tensor, /) -> Tensor:
        if x.dtype != np.float64:
            x = x.astype(np.float32, copy=False)
        return ((x - self._offset) * self._scale).astype(np.float32, copy=False)


def _scaled(x: Term, offset: Term, scale: Term) -> Term:
    return (x - offset) * scale


@lowers(
    "ai.onnx.ml.Scaler-1",
    id="native/lowers/Scaler",
    takes="float32|int32|int64",
    needs=["c/formula", "c/typed"],
)
class ScalerLowering:
    def __init__(self, *, offset: Sequence[float] = (), scale: Sequence[float] = ()) -> None:
        self._vectors = known("float32", offset or [0]), known("float32", scale or [1])
        self._formula = Formula(_scaled, 3)

    def __call__(self, plan: Plan, x: View, /) -> View:
        return self._formula(plan, cast(plan, x, "float32"), *self._vectors)


@shape_rule("shape/imputer")
def infer_imputer(node: Node) -> None:
    output = typed(node)
    fills = node.attributes.get("imputed_value_floats") or node.attributes.get("imputed_value_int64s", ())
    output.shape = broadcast(dims(node), (len(fills),))


@op("ai.onnx.ml.Imputer", since=1, shape=infer_imputer)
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


@lowers("ai.onnx.ml.Imputer-1", id="native/lowers/Imputer", takes="plain", needs=["c/typed", "c/where"])
class ImputerLowering:
    def __init__(
        self,
        *,
        imputed_value_floats: Sequence[float] = (),
        imputed_value_int64s: Sequence[int] = (),
        replaced_value_float: float = 0.0,
        replaced_value_int64: int = 0,
    ) -> None:
        self._fills = imputed_value_floats or imputed_value_int64s
        self._missing = replaced_value_float if imputed_value_floats else replaced_value_int64
        require(self._fills, "it has no values to impute")

    def __call__(self, plan: Plan, x: View, /) -> View:
        fills = known(x.dtype, self._fills)
        if self._missing != self._missing:
            return where(plan, compute(plan, "Equal", x, x, dtype="bool"), x, fills)
        is_missing = compute(plan, "Equal", x, known(x.dtype, [self._missing], ()), dtype="bool")
        return where(plan, is_missing, fills, x)


@op("ai.onnx.ml.Binarizer", since=1, shape=same_shape)
def binarizer(x: Tensor, /, *, threshold: float = 0.0) -> Tensor:
    return (x > threshold).astype(x.dtype)


@lowers("ai.onnx.ml.Binarizer-1", id="native/lowers/binarizer", takes="plain", needs=["c/typed"])
def lower_binarizer(plan: Plan, x: View, /, *, threshold: float = 0.0) -> View:
    real = x if x.dtype == "float32" else cast(plan, x, "float64")
    return compute(plan, "Less", known(real.dtype, [threshold], ()), real, dtype=x.dtype)


@shape_rule("shape/normalizer")
def infer_normalizer(node: Node) -> None:
    output = typed(node, "float32")
    output.shape = dims(node)


@op("ai.onnx.ml.Normalizer", since=1, shape=infer_normalizer)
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


@lowers(
    "ai.onnx.ml.Normalizer-1", id="native/lowers/Normalizer", takes="plain",
    needs=["c/reduce", "c/formula", "c/typed", "c/copy"],
)  # fmt: skip
class NormalizerLowering:
    def __init__(self, *, norm: str = "MAX") -> None:
        reducers = {"MAX": "Max", "L1": "Sum", "L2": "SumSquare"}
        require(norm in reducers, f"unknown norm {norm!r}")
        self._reducer = reducers[norm]
        self._magnitude = Formula(lambda x: Term("abs", x), 1) if norm == "L1" else None

        def divided(x: Term, total: Term) -> Term:
            size = Term("sqrt", total) if norm == "L2" else total
            return x / (size + (1 - is_positive(Term("abs", size))))

        self._divide = Formula(divided, 2)

    def __call__(self, plan: Plan, x: View, /) -> View:
        require(x.rank, "a scalar has no rows")
        x = cast(plan, x, "float32")
        if (
            x.rank == 2 and x.shape[1] < plan.library.lanes
        ):  # as a few classes are: vectors then run over rows
            x = dense(plan, x, [1, 0])
        sizes = (
            self._magnitude(plan, copy(plan, new_like(plan, x.dtype, x.shape, [x]), x))
            if self._magnitude
            else x
        )
        return self._divide(plan, x, reduce(plan, sizes, [x.rank - 1], self._reducer))


@shape_rule("shape/extracted_features")
def infer_extracted_features(node: Node) -> None:
    output = typed(node)
    rows = (1,) if len(dims(node)) == 1 else dims(node)[:-1]
    output.shape = (*rows, product(dims(node, 1)))


@op("ai.onnx.ml.ArrayFeatureExtractor", since=1, shape=infer_extracted_features)
def array_feature_extractor(x: Tensor, indices: Tensor, /) -> Tensor:
    """A vector comes out as a matrix of one row: exporters count on this habit of onnxruntime's."""
    if indices.size and not 0 <= indices.min() <= indices.max() < x.shape[-1]:
        raise IndexError(f"indices from {indices.min()} to {indices.max()} do not fit {x.shape[-1]} features")
    return (x[None] if x.ndim == 1 else x).take(indices.ravel().astype(np.intp, copy=False), -1)


@lowers(
    "ai.onnx.ml.ArrayFeatureExtractor-1", id="native/lowers/array_feature_extractor", takes="any int64",
    needs=["c/gather", "c/typed", "c/copy"],
)  # fmt: skip
def lower_array_feature_extractor(plan: Plan, x: View, indices: View, /) -> View:
    require(x.rank, "a scalar has no features")
    x, indices = reshape(plan, x, (1, x.size)) if x.rank == 1 else x, reshape(plan, indices, (indices.size,))
    if indices.storage.data is None:  # without its sign, a negative index is too large, and so is refused
        return gather(plan, x, compute(plan, "And", indices, known("int64", [2**63 - 1], ())), -1)
    listed = indices.items()
    if listed and not 0 <= min(listed) <= max(listed) < x.shape[-1]:
        raise Declined(f"its indices do not fit {x.shape[-1]} features", error=InvalidArgument)
    if listed and listed == (*range(listed[0], listed[0] + len(listed)),):
        return x.sliced(-1, listed[0], len(listed))
    return gather(plan, x, indices, -1)


@shape_rule("shape/feature_vectorizer")
def infer_feature_vectorizer(node: Node) -> None:
    typed(node, "float32").shape = (None, sum(node.attributes.get("inputdimensions", ())))


@op("ai.onnx.ml.FeatureVectorizer", since=1, shape=infer_feature_vectorizer)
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


@lowers(
    "ai.onnx.ml.FeatureVectorizer-1",
    id="native/lowers/feature_vectorizer",
    takes="plain",
    needs=["c/typed", "c/copy"],
)
def lower_feature_vectorizer(plan: Plan, /, *inputs: View, inputdimensions: Sequence[int] = ()) -> View:
    require(
        len(inputs) == len(inputdimensions) and min(inputdimensions, default=-1) >= 0,
        "its inputdimensions do not fit",
    )
    blocks = []
    for x, width in zip(inputs, inputdimensions):
        rows, columns = (x.shape[0], prod(x.shape[1:])) if x.rank > 1 else (1, x.size)
        block = reshape(plan, cast(plan, x, "float32"), (rows, columns)).sliced(1, 0, min(columns, width))
        blocks.append(pad(plan, block, [0, 0], [rows, width]) if columns < width else block)
    return concat(plan, blocks, 1)
