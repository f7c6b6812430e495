"""Ops between maps, which are dicts at run time, and tensors."""

from __future__ import annotations

from array import array
from operator import itemgetter

import numpy as np

from ...arrays import Tensor, numpy_dtype
from ...markers import op, plain, shape_rule
from ...plain_values import tensor_of
from ..containers import held_dtype
from ..inference import typed
from ..sequences import infer_container

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ...graph import Node
    from ...plain_values import Plain

_CAST_DTYPES = {"TO_FLOAT": "float32", "TO_STRING": "string", "TO_INT64": "int64"}


@op("ai.onnx.ml.ZipMap", since=1, shape=infer_container, needs=[])
class ZipMap:
    def __init__(
        self, *, classlabels_strings: Sequence[str] = (), classlabels_int64s: Sequence[int] = ()
    ) -> None:
        labels: Sequence[Any] = classlabels_strings or classlabels_int64s
        # onnxruntime's maps are ordered by key.
        self._keys = sorted(labels)
        order = sorted(range(len(labels)), key=labels.__getitem__)
        self._reorder = None if self._keys == [*labels] else itemgetter(*order)

    def __call__(self, scores: Tensor, /) -> list[dict[Any, float]]:
        keys, shape = self._keys, scores.shape
        if len(shape) not in (1, 2) or shape[-1] != len(keys):
            raise ValueError(f"scores of shape {list(shape)} do not fit {len(keys)} labels")
        rows = scores.tolist() if len(shape) == 2 else [scores.tolist()]
        if self._reorder:
            rows = map(self._reorder, rows)
        if len(keys) == 2:  # most classifiers, and three times as quick
            no, yes = keys
            return [{no: first, yes: second} for first, second in rows]
        return [dict(zip(keys, row)) for row in rows]


@shape_rule("shape/dict_vectorizer")
def infer_dict_vectorizer(node: Node) -> None:
    node.output.dtype, node.output.shape = held_dtype(node.inputs[0]), (1, None)


class _Vocabulary:
    def __init__(
        self, *, string_vocabulary: Sequence[str] = (), int64_vocabulary: Sequence[int] = (), node: Node
    ) -> None:
        self._keys = string_vocabulary or int64_vocabulary
        self._dtype = node.output.dtype or held_dtype(node.inputs[0])

    def _row(self, features: dict[Any, Any]) -> tuple[str, list[Any]]:
        """The dtype is that of the map's values, which are looked at only if the model does not say."""
        dtype = self._dtype or ("string" if any(isinstance(x, str) for x in features.values()) else "float32")
        absent = "" if dtype == "string" else 0
        return dtype, [features.get(key, absent) for key in self._keys]


@op("ai.onnx.ml.DictVectorizer", since=1, shape=infer_dict_vectorizer)
class DictVectorizer(_Vocabulary):
    def __call__(self, features: dict[Any, Any], /) -> Tensor:
        dtype, row = self._row(features)
        return np.array([row], numpy_dtype(dtype))


@plain("ai.onnx.ml.DictVectorizer-1", id="plain/dict_vectorizer")
class PlainDictVectorizer(_Vocabulary):
    def __call__(self, features: dict[Any, Any], /) -> Plain:
        dtype, row = self._row(features)
        return tensor_of(dtype, row, (1, len(row)))


@shape_rule("shape/cast_map")
def infer_cast_map(node: Node) -> None:
    typed(node, _CAST_DTYPES.get(node.attributes.get("cast_to", ""), "float32")).shape = (1, None)


def _cast_row(entries: dict[int, Any], cast_to: str, map_form: str, max_map: int) -> list[Any]:
    """DENSE lists the values in order of key; SPARSE puts each at the position that is its key."""
    if map_form not in ("DENSE", "SPARSE"):
        raise ValueError(f"unknown map_form {map_form!r}")
    if cast_to not in _CAST_DTYPES:
        raise ValueError(f"unknown cast_to {cast_to!r}")
    if map_form == "SPARSE" and min(entries, default=0) < 0:
        raise IndexError(f"the key {min(entries)} is negative")
    keys = sorted(entries) if map_form == "DENSE" else range(max_map)
    if cast_to == "TO_STRING":
        values = [entries.get(key, "0.f") for key in keys]  # onnxruntime's padding
        return [value if isinstance(value, str) else f"{array('f', [value])[0]:f}" for value in values]
    return [(float if cast_to == "TO_FLOAT" else int)(entries.get(key, 0)) for key in keys]


@op("ai.onnx.ml.CastMap", since=1, shape=infer_cast_map)
def cast_map(
    entries: dict[int, Any], /, *, cast_to: str = "TO_FLOAT", map_form: str = "DENSE", max_map: int = 1
) -> Tensor:
    return np.array([_cast_row(entries, cast_to, map_form, max_map)], numpy_dtype(_CAST_DTYPES[cast_to]))


@plain("ai.onnx.ml.CastMap-1", id="plain/cast_map")
def plain_cast_map(
    entries: dict[int, Any], /, *, cast_to: str = "TO_FLOAT", map_form: str = "DENSE", max_map: int = 1
) -> Plain:
    row = _cast_row(entries, cast_to, map_form, max_map)
    return tensor_of(_CAST_DTYPES[cast_to], row, (1, len(row)))
