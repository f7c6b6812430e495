"""ai.onnx.ml's look-ups between categories, labels and numbers."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np

from ..arrays import Tensor
from ..markers import op


class _Index:
    """Finds values among keys: a position, the last if a key is repeated, or -1. NaN finds NaN."""

    def __init__(self, keys: Tensor) -> None:
        self._keys = keys
        if keys.dtype == object:
            self._positions = {key: position for position, key in enumerate(keys.tolist())}
        else:
            self._order = keys.argsort(kind="stable")
            self._keys = keys[self._order]

    def __call__(self, x: Tensor) -> Tensor:
        if not self._keys.size:
            return np.full(x.shape, -1)
        if (x.dtype == object) != (self._keys.dtype == object):
            raise ValueError("the input and the keys must both be strings or both be numbers")
        if x.dtype == object:
            found = map(self._positions.get, x.flat, repeat(-1))
            return np.fromiter(found, np.intp, x.size).reshape(x.shape)
        places = self._keys.searchsorted(x, "right") - 1
        nearest = self._keys[places]
        return np.where((nearest == x) | ((nearest != nearest) & (x != x)), self._order[places], -1)


class _Table:
    def __init__(self, keys: Tensor, values: Tensor, default: Any) -> None:
        if len(keys) != len(values):
            raise ValueError(f"it has {len(keys)} keys, but {len(values)} values")
        self._find = _Index(keys)
        self._values = np.concatenate((values, np.array([default], values.dtype)))

    def __call__(self, x: Tensor, /) -> Tensor:
        return self._values.take(self._find(x).ravel()).reshape(x.shape)


def _given(
    strings: Sequence[str], int64s: Sequence[int], floats: Sequence[float] = (), tensor: Tensor | None = None
) -> Tensor:
    """Whichever form of an attribute is set."""
    if tensor is not None:
        return tensor.ravel()
    if strings:
        return np.array(strings, object)
    return np.array(floats, np.float32) if floats else np.array(int64s, np.int64)


@op("ai.onnx.ml.CategoryMapper", since=1)
class CategoryMapper:
    """Strings to integers or back, as the input's type says."""

    def __init__(
        self,
        *,
        cats_strings: Sequence[str] = (),
        cats_int64s: Sequence[int] = (),
        default_string: str = "_Unused",
        default_int64: int = -1,
    ) -> None:
        strings, numbers = np.array(cats_strings, object), np.array(cats_int64s, np.int64)
        self._encode = _Table(strings, numbers, default_int64)
        self._decode = _Table(numbers, strings, default_string)

    def __call__(self, x: Tensor, /) -> Tensor:
        return self._encode(x) if x.dtype == object else self._decode(x)


@op("ai.onnx.ml.LabelEncoder", since=1)
class LabelEncoderByPosition(CategoryMapper):
    def __init__(
        self, *, classes_strings: Sequence[str] = (), default_string: str = "_Unused", default_int64: int = -1
    ) -> None:
        super().__init__(
            cats_strings=classes_strings,
            cats_int64s=range(len(classes_strings)),
            default_string=default_string,
            default_int64=default_int64,
        )


@op("ai.onnx.ml.LabelEncoder", since=2)
class LabelEncoder(_Table):
    def __init__(
        self,
        *,
        keys_strings: Sequence[str] = (),
        keys_int64s: Sequence[int] = (),
        keys_floats: Sequence[float] = (),
        keys_tensor: Tensor | None = None,
        values_strings: Sequence[str] = (),
        values_int64s: Sequence[int] = (),
        values_floats: Sequence[float] = (),
        values_tensor: Tensor | None = None,
        default_string: str = "_Unused",
        default_int64: int = -1,
        default_float: float = -0.0,
        default_tensor: Tensor | None = None,
    ) -> None:
        keys = _given(keys_strings, keys_int64s, keys_floats, keys_tensor)
        values = _given(values_strings, values_int64s, values_floats, values_tensor)
        default = {"O": default_string, "f": default_float}.get(values.dtype.kind, default_int64)
        super().__init__(keys, values, default if default_tensor is None else default_tensor.item())


@op("ai.onnx.ml.OneHotEncoder", since=1)
class OneHotEncoder:
    def __init__(
        self, *, cats_strings: Sequence[str] = (), cats_int64s: Sequence[int] = (), zeros: int = 1
    ) -> None:
        categories = _given(cats_strings, cats_int64s)
        self._find = _Index(categories)
        self._positions = np.arange(len(categories))
        self._allows_unknown = zeros

    def __call__(self, x: Tensor, /) -> Tensor:
        found = self._find(x if x.dtype == object else x.astype(np.int64, copy=False))
        if not self._allows_unknown and (found < 0).any():
            raise ValueError(f"unknown category {x.item(found.argmin())!r}")
        return (found[..., None] == self._positions).astype(np.float32)
