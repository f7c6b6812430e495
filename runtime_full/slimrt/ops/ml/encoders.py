"""ai.onnx.ml's look-ups between categories, labels and numbers."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np

from ...arrays import Tensor
from ...buffers import shaped
from ...errors import require
from ...markers import lowers, op, plain, shape_rule, variant
from ...plain_values import Strings, element_type, items_of, shape_of, tensor_of
from ...providers.native.calls.classifiers import Search, one_hot
from ...providers.native.calls.indexing import gather
from ...providers.native.views import known
from ..inference import dims, typed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...graph import Node
    from ...plain_values import Plain
    from ...providers.native.plan import Plan
    from ...providers.native.views import View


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


@shape_rule("shape/category_mapper")
def infer_category_mapper(node: Node) -> None:
    output = typed(node)
    if output.dtype:
        output.dtype = "int64" if output.dtype == "string" else "string"
    output.shape = dims(node)


@op("ai.onnx.ml.CategoryMapper", since=1, shape=infer_category_mapper)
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


def maps_positions(node: Node) -> bool:
    numbers = node.attributes.get("cats_int64s", ())
    return bool(numbers == (*range(len(node.attributes.get("cats_strings", ()))),))


@variant(CategoryMapper, id="positions", when=maps_positions)
class PositionMapper:
    """Where each string's number is its position, no number needs a search."""

    def __init__(
        self,
        *,
        cats_strings: Sequence[str] = (),
        cats_int64s: Sequence[int] = (),
        default_string: str = "_Unused",
        default_int64: int = -1,
    ) -> None:
        self._find, self._default = dict(zip(cats_strings, cats_int64s)).get, repeat(default_int64)
        self._strings, self._last = (
            np.array([*cats_strings, default_string], object),
            np.uint64(len(cats_strings)),
        )

    def __call__(self, x: Tensor, /) -> Tensor:
        if x.dtype.hasobject:
            return np.fromiter(map(self._find, x.flat, self._default), np.int64, x.size).reshape(x.shape)
        # As unsigned, a negative number is past the last string, where the default is.
        return self._strings[np.minimum(x.astype(np.uint64), self._last)]


@op("ai.onnx.ml.LabelEncoder", since=1, shape=infer_category_mapper)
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


@shape_rule("shape/label_encoder")
def infer_label_encoder(node: Node) -> None:
    given = node.attributes.get
    listed = "string" if given("values_strings") else "float32" if given("values_floats") else "int64"
    output = typed(node, values.dtype if (values := given("values_tensor")) else listed)
    output.shape = dims(node)


@op("ai.onnx.ml.LabelEncoder", since=2, shape=infer_label_encoder)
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


class _PlainTable:
    def __init__(self, keys: Plain, values: Plain, default: Any) -> None:
        found, given = items_of(keys), items_of(values)
        if len(found) != len(given):
            raise ValueError(f"it has {len(found)} keys, but {len(given)} values")
        self._entries = dict(zip(found, given))
        self._key_type, self._dtype, self._default = element_type(keys), element_type(values), default
        # No dict finds a NaN.
        self._for_nan = [default, *(value for key, value in zip(found, given) if key != key)][-1]

    def __call__(self, x: Plain, /) -> Plain:
        if self._entries and (element_type(x) == "string") != (self._key_type == "string"):
            raise ValueError("the input and the keys must both be strings or both be numbers")
        find, default, for_nan = self._entries.get, self._default, self._for_nan
        values = [find(key, default) if key == key else for_nan for key in items_of(x)]
        return tensor_of(self._dtype, values, shape_of(x))


@plain("ai.onnx.ml.CategoryMapper-1", "ai.onnx.ml.LabelEncoder-1", id="plain/category_mapper")
class PlainCategoryMapper:
    def __init__(
        self,
        *,
        cats_strings: Sequence[str] = (),
        cats_int64s: Sequence[int] = (),
        classes_strings: Sequence[str] = (),
        default_string: str = "_Unused",
        default_int64: int = -1,
    ) -> None:
        strings, numbers = cats_strings or classes_strings, cats_int64s or range(len(classes_strings))
        if len(strings) != len(numbers):
            raise ValueError(f"it has {len(strings)} strings, but {len(numbers)} numbers")
        self._encode, self._unknown_string = dict(zip(strings, numbers)).get, repeat(default_int64)
        self._decode, self._unknown_number = dict(zip(numbers, strings)).get, repeat(default_string)

    def __call__(self, x: Plain, /) -> Plain:
        if isinstance(x, Strings):
            return shaped(array("q", [*map(self._encode, x, self._unknown_string)]), "int64", x.shape)
        numbers = x.tolist() if x.ndim == 1 else items_of(x)
        return tensor_of("string", map(self._decode, numbers, self._unknown_number), shape_of(x))


def _plain_given(
    strings: Sequence[str], int64s: Sequence[int], floats: Sequence[float] = (), tensor: Plain | None = None
) -> Plain:
    if tensor is not None:
        return tensor
    items = strings or floats or int64s
    return tensor_of("string" if strings else "float32" if floats else "int64", items, [len(items)])


@plain("ai.onnx.ml.LabelEncoder-2", id="plain/label_encoder")
class PlainLabelEncoder(_PlainTable):
    def __init__(
        self,
        *,
        keys_strings: Sequence[str] = (),
        keys_int64s: Sequence[int] = (),
        keys_floats: Sequence[float] = (),
        keys_tensor: Plain | None = None,
        values_strings: Sequence[str] = (),
        values_int64s: Sequence[int] = (),
        values_floats: Sequence[float] = (),
        values_tensor: Plain | None = None,
        default_string: str = "_Unused",
        default_int64: int = -1,
        default_float: float = -0.0,
        default_tensor: Plain | None = None,
    ) -> None:
        keys = _plain_given(keys_strings, keys_int64s, keys_floats, keys_tensor)
        values = _plain_given(values_strings, values_int64s, values_floats, values_tensor)
        defaults = {"string": default_string, "float32": default_float, "float64": default_float}
        default = defaults.get(element_type(values), default_int64)
        super().__init__(keys, values, default if default_tensor is None else items_of(default_tensor)[0])


@lowers(
    "ai.onnx.ml.LabelEncoder-2", id="native/lowers/LabelEncoder", takes="integer",
    needs=["c/search", "c/gather", "c/typed", "c/copy"],
)  # fmt: skip
class LabelEncoderLowering:
    """From integers to numbers, as the attributes of opset 2 give them."""

    def __init__(
        self,
        *,
        keys_int64s: Sequence[int] = (),
        values_int64s: Sequence[int] = (),
        values_floats: Sequence[float] = (),
        default_string: str = "_Unused",
        default_int64: int = -1,
        default_float: float = -0.0,
    ) -> None:
        values = [*values_floats, default_float] if values_floats else [*values_int64s, default_int64]
        require(len(keys_int64s) == len(values) - 1, "its keys and values differ in number")
        self._search, self._values = (
            Search(keys_int64s),
            known("float32" if values_floats else "int64", values),
        )

    def __call__(self, plan: Plan, x: View, /) -> View:
        return gather(plan, self._values, self._search(plan, x))


@shape_rule("shape/one_hot_encoder")
def infer_one_hot_encoder(node: Node) -> None:
    output = typed(node, "float32")
    categories = node.attributes.get("cats_strings") or node.attributes.get("cats_int64s", ())
    output.shape = (*dims(node), len(categories))


@op("ai.onnx.ml.OneHotEncoder", since=1, shape=infer_one_hot_encoder)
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


@lowers(
    "ai.onnx.ml.OneHotEncoder-1", id="native/lowers/OneHotEncoder", takes="plain",
    needs=["c/search", "c/one_hot", "c/typed", "c/copy"],
)  # fmt: skip
class OneHotEncoderLowering:
    def __init__(self, *, cats_int64s: Sequence[int] = (), zeros: int = 1) -> None:
        self._search, self._width = Search(cats_int64s, allows_others=bool(zeros)), len(cats_int64s)

    def __call__(self, plan: Plan, x: View, /) -> View:
        return one_hot(plan, self._search(plan, x), self._width)


@plain("ai.onnx.ml.OneHotEncoder-1", id="plain/one_hot_encoder")
class PlainOneHotEncoder:
    def __init__(
        self, *, cats_strings: Sequence[str] = (), cats_int64s: Sequence[int] = (), zeros: int = 1
    ) -> None:
        categories: Sequence[object] = cats_strings or cats_int64s
        self._positions = {category: position for position, category in enumerate(categories)}
        self._width, self._has_strings, self._allows_unknown = len(categories), bool(cats_strings), zeros

    def __call__(self, x: Plain, /) -> Plain:
        if isinstance(x, Strings) != self._has_strings:
            raise ValueError("the input and the keys must both be strings or both be numbers")
        items, width = x if isinstance(x, Strings) else [*map(int, items_of(x))], self._width
        marks = array("f", [0]) * (len(items) * width)
        for row, position in enumerate(map(self._positions.get, items)):
            if position is not None:
                marks[row * width + position] = 1
            elif not self._allows_unknown:
                raise ValueError(f"unknown category {items[row]!r}")
        return shaped(marks, "float32", (*shape_of(x), width))
