"""onnxruntime's second name for its extension module. In a wheel, the two are one module."""

from . import onnxruntime_pybind11_state


def __getattr__(name: str) -> object:
    return getattr(onnxruntime_pybind11_state, name)
