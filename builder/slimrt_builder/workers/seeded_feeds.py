"""Makes up inputs from a model's signature, the same ones every time."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

MAX_ELEMENTS = 2**28


def seeded_feed(inputs: Sequence[Any], shapes: Mapping[str, Sequence[int]]) -> dict[str, Any]:
    """`inputs` are a session's NodeArgs. An open dimension is 1, unless `shapes` sizes it or its name."""
    named = {
        dim: size
        for port in inputs
        for dim, size in zip(port.shape, shapes.get(port.name, ()))
        if isinstance(dim, str) and dim.isidentifier()
    }
    random = np.random.RandomState(0)
    feed = {}
    for port in inputs:
        declared = [dim if isinstance(dim, int) else named.get(dim, 1) for dim in port.shape]
        feed[port.name] = _value(port.type, shapes.get(port.name, declared), random)
    return feed


def _value(declared: str, shape: Sequence[int], random: np.random.RandomState) -> Any:
    kind, _, inner = declared[:-1].partition("(")
    if kind == "tensor":
        return _tensor(inner, shape, random)
    if kind == "seq":
        return [_value(inner, shape, random)]
    return {} if kind == "map" else None


def _tensor(element: str, shape: Sequence[int], random: np.random.RandomState) -> Any:
    if np.prod(shape, dtype=float) > MAX_ELEMENTS:
        raise ValueError(f"an input of shape {list(shape)} is past the limit of {MAX_ELEMENTS} elements")
    if element == "string":
        return np.full(shape, "a", object)
    dtype = _dtype(element)
    # Integers are often indices or masks, for which only 0 and 1 are safe.
    is_whole = "int" in element or element == "bool"
    return np.asarray(random.randint(0, 2, shape) if is_whole else random.random_sample(shape)).astype(dtype)


def _dtype(element: str) -> Any:
    if usual := {"float": np.float32, "int32": np.int32, "int64": np.int64, "bool": bool}.get(element):
        return usual
    from onnx import TensorProto, helper  # which takes over a second

    return helper.tensor_dtype_to_np_dtype(TensorProto.DataType.Value(element.upper()))
