"""OrtValue and OrtDevice. There is one device, the CPU, and a value is a thin wrapper around an array."""

from __future__ import annotations

from .. import components, registry
from ..components import Extra
from ..dtypes import DTYPES, onnx_name
from ..session.load import has_numpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def memory(device_type: str = "cpu") -> Any:
    """What makes tensors on a device."""
    if device_type.lower() != "cpu":
        raise RuntimeError(f"slimrt does not support the device {device_type!r}")
    return (
        components.need(registry.API_MEMORY) if has_numpy() else components.need(registry.ARRAYS_PLAIN_MEMORY)
    )


def _dtype_of(array: Any) -> str:
    if isinstance(array, memoryview):
        return str(memory().dtype_of(array))
    return "string" if array.dtype == object else str(array.dtype.name)


class OrtDevice:
    def __init__(self, c_ort_device: object = None) -> None:
        """There is only the CPU."""

    cpu = Extra()
    default_memory = Extra()
    _get_c_device = Extra()

    @staticmethod
    def make(ort_device_name: str, device_id: int, vendor_id: int = -1) -> OrtDevice:
        memory(ort_device_name)
        return OrtDevice()

    def device_id(self) -> int:
        """The CPU is 0 in each of onnxruntime's numberings."""
        return 0

    device_type = device_vendor_id = device_mem_type = device_id


class OrtValue:
    """A feed or a result. It shares its memory with the array that it is made from, and with `numpy()`."""

    def __init__(self, ortvalue: Any, numpy_obj: object = None, session: object = None) -> None:
        self._value: Any = ortvalue._value if isinstance(ortvalue, OrtValue) else ortvalue

    _ortvalue = Extra()
    _get_c_value = Extra()

    @classmethod
    def ortvalue_from_numpy(
        cls, array: Any, /, device_type: str = "cpu", device_id: int = 0, vendor_id: int = -1
    ) -> OrtValue:
        return cls(memory(device_type).share(array))

    @classmethod
    def ortvalue_from_numpy_with_onnx_type(cls, data: Any, /, onnx_element_type: int) -> OrtValue:
        """The array's bits, read as another type of the same width."""
        return cls(memory().reinterpret(data, onnx_element_type))

    @classmethod
    def from_dlpack(cls, data: Any, /) -> OrtValue:
        return cls(memory().from_dlpack(data))

    @classmethod
    def ortvalue_from_shape_and_type(
        cls,
        shape: Sequence[int],
        element_type: Any,
        device_type: str = "cpu",
        device_id: int = 0,
        vendor_id: int = -1,
        memory_info: object = None,
    ) -> OrtValue:
        return cls(memory(device_type).allocate(shape, element_type))

    def numpy(self) -> Any:
        return self._value

    def update_inplace(self, data: Any) -> None:
        memory().overwrite(self._value, data)

    def data_ptr(self) -> int:
        value = self._value
        return int(memory().address_of(value) if isinstance(value, memoryview) else value.ctypes.data)

    def device_name(self) -> str:
        return "cpu"

    def shape(self) -> list[int]:
        return list(self._value.shape)

    def data_type(self) -> str:
        if isinstance(self._value, list):
            return f"seq({OrtValue(self._value[0]).data_type() if self._value else ''})"
        return f"tensor({onnx_name(_dtype_of(self._value))})"

    def element_type(self) -> int:
        return DTYPES.index(_dtype_of(self._value)) + 1

    def tensor_size_in_bytes(self) -> int:
        return int(self._value.nbytes)

    def has_value(self) -> bool:
        return self._value is not None

    def is_tensor(self) -> bool:
        return hasattr(self._value, "shape")

    def is_sparse_tensor(self) -> bool:
        return False

    def is_tensor_sequence(self) -> bool:
        return isinstance(self._value, list)

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        return self._value.__array__(*args, **kwargs)

    def __dlpack__(self, **kwargs: Any) -> Any:
        return self._value.__dlpack__(**kwargs)

    def __dlpack_device__(self) -> Any:
        return self._value.__dlpack_device__()
