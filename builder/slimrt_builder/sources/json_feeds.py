"""Reads a feed from JSON: an object of nested lists by input name. The model gives the dtypes."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from onnx import TensorProto, helper

from ..errors import BuildError
from ..text import read_text
from .signature import Mismatch, Signature

_MAX_JSON_BYTES = 256 * 2**20


def read_json_feed(path: Path, signature: Signature) -> dict[str, Any]:
    """For a model with one input, the file may hold the value alone."""
    content = _parse(path)
    values = content if isinstance(content, dict) else {signature.sole_input(path).name: content}
    signature.check_names(path, values)
    feed = {}
    for name, value in values.items():
        port = signature.ports[name]
        try:
            feed[name] = _typed(value, port.type, port.shape or ())
        except (ValueError, OverflowError) as error:
            raise Mismatch(path, signature.model, f"input {name!r} is a {port.type}, but {error}") from None
    return feed


def _parse(path: Path) -> Any:
    text = read_text(path, _MAX_JSON_BYTES)
    if not text.strip():
        raise BuildError(f"{path} is empty")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise BuildError(f"{path} is not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise ValueError(f"the key {repeated[0]!r} is there twice")
    return dict(pairs)


def _typed(value: Any, declared: str, shape: Sequence[object] = ()) -> Any:
    kind, _, inner = declared[:-1].partition("(")
    match kind, value:
        case "tensor", _:
            return _tensor(value, inner, shape)
        case "optional", _:
            return None if value is None else _typed(value, inner, shape)
        case "seq", list():
            return [_typed(item, inner) for item in value]
        case "map", dict():
            key_type, _, item_type = inner.partition(",")
            keys = value if key_type == "string" else map(int, value)  # JSON's keys are always strings
            return {key: _typed(item, item_type).tolist() for key, item in zip(keys, value.values())}
    raise _unexpected(value)


def _tensor(value: Any, element_type: str, shape: Sequence[object]) -> Any:
    """Floats are rounded to the dtype. No other value may change."""
    dtype = helper.tensor_dtype_to_np_dtype(TensorProto.DataType.Value(element_type.upper()))
    elements = np.array(value, object)
    if not elements.size:  # [] cannot spell the axes after an empty one
        inner_axes = [size if isinstance(size, int) else 1 for size in shape[elements.ndim :]]
        return np.empty([*elements.shape, *inner_axes], dtype)
    is_whole = "int" in element_type or element_type == "bool"
    allowed = (str,) if element_type == "string" else (int, float)
    for element in elements.ravel():
        if isinstance(element, list):
            raise ValueError("its rows differ in length")
        if not isinstance(element, allowed) or (is_whole and element % 1):
            raise _unexpected(element)
    if element_type == "string":
        return elements
    if is_whole:
        low, high = _whole_range(dtype)
        _refuse_out_of_range(elements[(elements < low) | (elements > high)])
        return elements.astype(np.uint64 if element_type == "uint64" else np.int64).astype(dtype)
    doubles = elements.astype(np.float64)
    with np.errstate(all="ignore"):
        rounded = doubles.astype(dtype)
    _refuse_out_of_range(elements[np.isfinite(doubles) & ~np.isfinite(rounded)])
    return rounded


def _whole_range(dtype: np.dtype[Any]) -> tuple[int, int]:
    if dtype == np.bool_:
        return 0, 1
    limits = ml_dtypes.iinfo(dtype)  # type: ignore[no-untyped-call]
    return int(limits.min), int(limits.max)


def _refuse_out_of_range(elements: Any) -> None:
    if elements.size:
        raise ValueError(f"{elements[0]} is out of its range")


def _unexpected(value: Any) -> ValueError:
    return ValueError(f"it holds {json.dumps(value, ensure_ascii=False)[:60]}")
