"""Where numpy meets the rest of the runtime: constants, feeds in and outputs out."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import components, registry
from .dtypes import EXTENDED, bit_width, from_code, from_onnx_name
from .errors import Fail, InvalidArgument
from .graph import Constant
from .markers import component

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import TypeAlias

    from numpy.typing import NDArray

    from .graph import Port

    Tensor: TypeAlias = NDArray[Any]
else:
    Tensor = np.ndarray


@component("dtype/ml_dtypes", needs=["arrays/numpy"], requires="ml_dtypes>=0.5")
class ExtendedDtypes:
    """bfloat16 and the types of 8 bits and fewer. ONNX packs the narrow ones; numpy gives each a byte."""

    @staticmethod
    def dtype(name: str) -> np.dtype[Any]:
        import ml_dtypes

        dtype: np.dtype[Any] = np.dtype(getattr(ml_dtypes, name))
        return dtype

    @staticmethod
    def unpack(data: Any, bits: int, size: int) -> Tensor:
        stream = np.unpackbits(np.frombuffer(data, np.uint8), count=size * bits, bitorder="little")
        return np.packbits(stream.reshape(size, bits), axis=1, bitorder="little")

    @staticmethod
    def pack(elements: Tensor, bits: int) -> Tensor:
        stream = np.unpackbits(elements[:, None], axis=1, count=bits, bitorder="little")
        return np.packbits(stream, bitorder="little")


def numpy_dtype(dtype: str | int) -> np.dtype[Any]:
    """numpy's dtype for one of the runtime's names, or for a number from TensorProto.DataType."""
    name = dtype if isinstance(dtype, str) else from_code(dtype)
    if name in EXTENDED:
        return components.need(registry.DTYPE_ML_DTYPES).dtype(name)
    return np.dtype(object if name == "string" else name)


def to_array(constant: Constant) -> Tensor:
    """A read-only array that shares the constant's memory where the layouts agree."""
    dtype, data = numpy_dtype(constant.dtype), constant.data
    if constant.dtype == "string":
        array = np.array(data, object)
    elif constant.dtype in EXTENDED and (bits := bit_width(constant.dtype)) < 8:
        array = components.need(registry.DTYPE_ML_DTYPES).unpack(data, bits, constant.size).view(dtype)
    else:
        array = np.frombuffer(data, dtype)
    array.flags.writeable = False
    return array.reshape(constant.shape)


def to_constant(array: Tensor) -> Constant:
    """The array as a constant, sharing its memory where it is contiguous."""
    if array.dtype == object:
        return Constant("string", array.shape, tuple(array.flat))
    name, data = array.dtype.name, array.ravel().view(np.uint8)
    if name in EXTENDED and (bits := bit_width(name)) < 8:
        data = components.need(registry.DTYPE_ML_DTYPES).pack(data, bits)
    return Constant(name, array.shape, data.data)


def _unshared(value: Any, owners: set[int]) -> Any:
    """The value, or a copy if it shares memory. `owners` has the ids of the arrays given out so far."""
    if isinstance(value, list):  # whose items are all of one kind, and ZipMap's are many
        is_maps = value and isinstance(value[0], dict)
        return value.copy() if is_maps else [_unshared(item, owners) for item in value]
    if not isinstance(value, np.ndarray):
        return value
    owner = value if value.base is None else value.base
    # Feeds and weights are read-only. A view of a larger array would keep all of that alive.
    if value.flags.carray and id(owner) not in owners and getattr(owner, "nbytes", 0) == value.nbytes:
        owners.add(id(owner))
        return value
    return value.copy()


@component("arrays/numpy", requires="numpy>=1.24")
class NumpyArrays:
    """The values of a run are arrays, lists (sequences), dicts (maps) and None (an empty optional)."""

    tensor_type = np.ndarray
    kernels: Mapping[str, str] = {}  # that stand in for the general ones
    from_constant = staticmethod(to_array)

    @staticmethod
    def empty(dtype: str, shape: Sequence[int]) -> Tensor:
        """A writable, contiguous buffer for a provider to fill."""
        return np.empty(shape, dtype)

    @staticmethod
    def quiet() -> Any:
        """A context for running kernels: in ONNX, overflow and NaN are answers and not mistakes."""
        return np.errstate(all="ignore")

    @staticmethod
    def settle(result: Any) -> Any:
        """A kernel's result as a value: numpy makes scalars of 0-d results."""
        if isinstance(result, str):
            return np.array(result, object)
        return np.asarray(result) if isinstance(result, np.generic) else result

    def take(self, port: Port, feed: Any) -> Any:
        """Check a feed against its port, and return it in a form that kernels cannot write to."""
        if port.dtype:
            return self._take_tensor(port, port.dtype, feed)
        return self._take_container(port, port.type, feed)

    def give(self, values: Sequence[Any]) -> list[Any]:
        """Outputs that share memory with no feed, no weight and no other output."""
        owners: set[int] = set()
        return [_unshared(value, owners) for value in values]

    def _take_tensor(self, port: Port, dtype_name: str, feed: Any) -> Tensor:
        dtype = numpy_dtype(dtype_name)
        if isinstance(feed, list):
            try:
                feed = np.array(feed, dtype)
            except (ValueError, TypeError, OverflowError) as error:
                raise RuntimeError(f"input {port.name!r} is not a list of {dtype_name}: {error}") from None
        elif not isinstance(feed, np.ndarray | np.generic):
            raise (Fail if feed is None else RuntimeError)(  # the classes are onnxruntime's
                f"input {port.name!r} must be an array or a list, not {type(feed).__name__}"
            )
        array: Tensor = np.asarray(feed)
        if dtype_name == "string" and array.dtype.kind in "OSUTV":
            texts = (array.view(f"S{array.itemsize}") if array.dtype.kind == "V" else array).ravel().tolist()
            if {*map(type, texts)} != {str}:
                texts = [item.decode() if isinstance(item, bytes) else str(item) for item in texts]
            array = np.array(texts, object).reshape(array.shape)
        if array.dtype != dtype:
            raise InvalidArgument(f"input {port.name!r} is {array.dtype}, but the model takes {dtype_name}")
        port.check_shape(array.shape)
        # Bits must not depend on how the caller laid the feed out.
        array = array.view() if array.flags.c_contiguous and array.flags.aligned else array.copy()
        array.flags.writeable = False
        return array

    def _take_container(self, port: Port, declared: str, feed: Any) -> Any:
        kind, _, inner = declared[:-1].partition("(")
        if kind == "tensor":
            return self._take_tensor(port, from_onnx_name(inner), feed)
        if kind == "optional":
            return None if feed is None else self._take_container(port, inner, feed)
        if kind == "seq" and isinstance(feed, list | tuple):
            return [self._take_container(port, inner, item) for item in feed]
        if kind == "map" and isinstance(feed, dict):
            return dict(feed)
        raise InvalidArgument(
            f"input {port.name!r} is a {type(feed).__name__}, but the model takes {declared}"
        )
