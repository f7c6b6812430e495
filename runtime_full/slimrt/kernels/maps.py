"""Ops between maps, which are dicts at run time, and tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Tensor
from ..markers import op


@op("ai.onnx.ml.ZipMap", since=1)
def zip_map(
    scores: Tensor, /, *, classlabels_strings: Sequence[str] = (), classlabels_int64s: Sequence[int] = ()
) -> list[dict[Any, float]]:
    labels: Sequence[Any] = classlabels_strings or classlabels_int64s
    if scores.ndim not in (1, 2) or scores.shape[-1] != len(labels):
        raise ValueError(f"scores of shape {list(scores.shape)} do not fit {len(labels)} labels")
    # onnxruntime's maps are ordered by key.
    order = sorted(range(len(labels)), key=labels.__getitem__)
    keys = sorted(labels)
    return [dict(zip(keys, row)) for row in scores.reshape(-1, len(keys)).take(order, 1).tolist()]


@op("ai.onnx.ml.DictVectorizer", since=1)
def dict_vectorizer(
    features: dict[Any, Any],
    /,
    *,
    string_vocabulary: Sequence[str] = (),
    int64_vocabulary: Sequence[int] = (),
) -> Tensor:
    has_strings = any(isinstance(value, str) for value in features.values())
    absent, dtype = ("", object) if has_strings else (0, np.float32)
    return np.array([[features.get(key, absent) for key in string_vocabulary or int64_vocabulary]], dtype)


@op("ai.onnx.ml.CastMap", since=1)
def cast_map(
    entries: dict[int, Any], /, *, cast_to: str = "TO_FLOAT", map_form: str = "DENSE", max_map: int = 1
) -> Tensor:
    """DENSE lists the values in order of key; SPARSE puts each at the position that is its key."""
    if map_form not in ("DENSE", "SPARSE"):
        raise ValueError(f"unknown map_form {map_form!r}")
    if map_form == "SPARSE" and min(entries, default=0) < 0:
        raise IndexError(f"the key {min(entries)} is negative")
    keys = sorted(entries) if map_form == "DENSE" else range(max_map)
    if cast_to == "TO_STRING":
        values = [entries.get(key, "0.f") for key in keys]  # onnxruntime's padding
        return np.array([[it if isinstance(it, str) else f"{np.float32(it):f}" for it in values]], object)
    if cast_to == "TO_FLOAT":
        return np.array([[float(entries.get(key, 0)) for key in keys]], np.float32)
    if cast_to == "TO_INT64":
        return np.array([[int(entries.get(key, 0)) for key in keys]], np.int64)
    raise ValueError(f"unknown cast_to {cast_to!r}")
