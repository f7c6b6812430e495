"""onnxruntime.transformers.io_binding_helper.TypeHelper, which optimum needs to load and feed a model."""

from __future__ import annotations

from ...dtypes import DTYPES, onnx_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..session import InferenceSession
    from ..signature import NodeArg


class TypeHelper:
    """An `ort_type` is a string such as "tensor(float)". numpy and torch are the program's, not ours."""

    @staticmethod
    def get_input_type(ort_session: InferenceSession, name: str) -> str:
        return _type_of(ort_session.get_inputs(), name)

    @staticmethod
    def get_output_type(ort_session: InferenceSession, name: str) -> str:
        return _type_of(ort_session.get_outputs(), name)

    @staticmethod
    def ort_type_to_onnx_type(ort_type: str) -> int:
        return DTYPES.index(_dtype(ort_type)) + 1

    @staticmethod
    def ort_type_to_numpy_type(ort_type: str) -> Any:
        return _numpy_type(_dtype(ort_type))

    @staticmethod
    def ort_type_to_torch_type(ort_type: str) -> Any:
        return _torch_type(_dtype(ort_type))

    @staticmethod
    def numpy_type_to_torch_type(numpy_type: Any) -> Any:
        import numpy

        return _torch_type(numpy.dtype(numpy_type).name)

    @staticmethod
    def torch_type_to_numpy_type(torch_type: Any) -> Any:
        return _numpy_type(str(torch_type).removeprefix("torch."))

    @staticmethod
    def get_io_onnx_type_map(ort_session: InferenceSession) -> dict[str, Any]:
        return _by_port(ort_session, TypeHelper.ort_type_to_onnx_type)

    @staticmethod
    def get_io_numpy_type_map(ort_session: InferenceSession) -> dict[str, Any]:
        return _by_port(ort_session, TypeHelper.ort_type_to_numpy_type)

    @staticmethod
    def get_io_torch_type_map(ort_session: InferenceSession) -> dict[str, Any]:
        return _by_port(ort_session, TypeHelper.ort_type_to_torch_type)


def _type_of(ports: list[NodeArg], name: str) -> str:
    for port in ports:
        if port.name == name:
            return port.type
    raise ValueError(f"{name!r} is none of {[port.name for port in ports]}")


def _by_port(session: InferenceSession, convert: Callable[[str], Any]) -> dict[str, Any]:
    return {port.name: convert(port.type) for port in session.get_inputs() + session.get_outputs()}


def _dtype(ort_type: str) -> str:
    for dtype in DTYPES:
        if ort_type == f"tensor({onnx_name(dtype)})":
            return dtype
    raise ValueError(f"{ort_type} is no type of tensor")


def _numpy_type(dtype: str) -> Any:
    import numpy

    return {"bool": bool, "string": object}.get(dtype) or _member(numpy, dtype)


def _torch_type(dtype: str) -> Any:
    import torch  # type: ignore[import-not-found, unused-ignore]

    return _member(torch, dtype)


def _member(library: Any, dtype: str) -> Any:
    if not hasattr(library, dtype):
        raise ValueError(f"{library.__name__} has no type for {dtype}")
    return getattr(library, dtype)
