"""ONNX's backend interface. It uses protos through their own methods and fields, and so needs no onnx."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ... import errors, registry
from ...dtypes import DTYPES
from ...engine.options import SessionOptions
from ...markers import component
from ...session.load import load_model
from ..session import InferenceSession
from .submodules import SubmodulePath

# As in onnxruntime, a keyword cannot ask for a file to be written.
_WRITING_OPTIONS = ("enable_op_tuning", "enable_profiling", "optimized_model_filepath", "profile_file_prefix")


class Outputs(tuple[Any, ...]):
    """A run's results, by position or by name."""

    names: Sequence[str] = ()

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return dict(zip(self.names, self))[key]
        return super().__getitem__(key)


class BackendRep:
    """A prepared model."""

    def __init__(self, session: InferenceSession) -> None:
        self.session = session

    def run(self, inputs: Any, **kwargs: Any) -> Outputs:
        """`inputs` is a mapping by name, a list in the model's order, or a model's only input."""
        if not isinstance(inputs, Mapping):
            names = [port.name for port in self.session.get_inputs()]
            inputs = _by_name(names, inputs)
        outputs = Outputs(self.session.run(None, inputs))
        outputs.names = [port.name for port in self.session.get_outputs()]
        return outputs


def supports_device(device: str | None) -> bool:
    return device is None or device.partition(":")[0] == "CPU"


def is_compatible(model: Any, device: str | None = "CPU", **kwargs: Any) -> bool:
    """Whether this build has a kernel for each of the model's nodes."""
    try:
        load_model(_source(model))
    except (errors.InvalidGraph, errors.NotImplemented):
        return False
    return supports_device(device)


def prepare(model: Any, device: str | None = "CPU", **kwargs: Any) -> BackendRep:
    """`model` is a ModelProto, its bytes, its path, a session or a prepared model.

    `sess_options` and `providers` go to the session, and so do keywords that name its options.
    """
    if not supports_device(device):
        raise errors.InvalidArgument(f"slimrt runs on the device 'CPU', not {device!r}")
    if isinstance(model, BackendRep):
        return model
    if isinstance(model, InferenceSession):
        return BackendRep(model)
    options = (kwargs.get("sess_options") or SessionOptions()).__copy__()
    for name in filter(lambda name: hasattr(options, name), kwargs):
        if name in _WRITING_OPTIONS:
            raise RuntimeError(f"the option {name!r} is not permitted as a keyword; pass sess_options")
        setattr(options, name, kwargs[name])
    return BackendRep(InferenceSession(_source(model), options, kwargs.get("providers")))


def run_model(model: Any, inputs: Any, device: str | None = "CPU", **kwargs: Any) -> Outputs:
    return prepare(model, device, **kwargs).run(inputs)


def run_node(node: Any, inputs: Any, device: str = "CPU", outputs_info: Any = None, **kwargs: Any) -> Outputs:
    """Run one NodeProto, at `opset_version` or else at the newest opset that has its op."""
    feed = inputs if isinstance(inputs, Mapping) else _by_name([name for name in node.input if name], inputs)
    ranges = registry.KERNELS.get(node.domain or "ai.onnx", {}).get(node.op_type, [(1, 1)])
    opset = kwargs.get("opset_version", max(ranges)[1])
    # The numbers are those of the fields of GraphProto, ValueInfoProto, ModelProto and OperatorSetIdProto.
    graph = _field(1, node.SerializeToString())
    for name, value in feed.items():
        graph += _field(11, _field(1, name.encode()) + _field(2, _type_proto(value)))
    for name in filter(None, node.output):
        graph += _field(12, _field(1, name.encode()))
    model = _field(1, 10) + _field(7, graph) + _field(8, _field(1, node.domain.encode()) + _field(2, opset))
    return run_model(model, feed, device, **kwargs)


_FUNCTIONS: dict[str, Any] = {
    "is_compatible": is_compatible,
    "prepare": prepare,
    "run": run_model,
    "run_model": run_model,
    "run_node": run_node,
    "supports_device": supports_device,
}
_MEMBERS = {
    **_FUNCTIONS,
    "__all__": ["BackendRep", *_FUNCTIONS],
    "BackendRep": BackendRep,
    "OnnxRuntimeBackend": type("Backend", (), {name: staticmethod(_FUNCTIONS[name]) for name in _FUNCTIONS}),
    "OnnxRuntimeBackendRep": BackendRep,
}


@component("module/backend")
def in_backend(name: str) -> Any:
    if name == "__path__":
        return SubmodulePath(in_backend, ["backend", "backend_rep"])
    if name not in _MEMBERS:
        raise AttributeError(f"slimrt.backend has no attribute {name!r}")
    return _MEMBERS[name]


def _source(model: Any) -> str | bytes:
    if isinstance(model, str | os.PathLike):
        return os.fsdecode(model)
    return model if isinstance(model, bytes) else bytes(model.SerializeToString())


def _by_name(names: Sequence[str], inputs: Any) -> dict[str, Any]:
    values = inputs if isinstance(inputs, list | tuple) else [inputs]
    if len(values) > len(names):
        raise errors.InvalidArgument(f"got {len(values)} inputs for {list(names)}")
    return dict(zip(names, values))


def _type_proto(value: Any) -> bytes:
    """The TypeProto of an array, or of a list of arrays."""
    if isinstance(value, list):
        return _field(4, _field(1, _type_proto(value[0]) if value else _field(1, _field(1, 1))))
    if not hasattr(value, "dtype"):
        raise errors.InvalidArgument(f"run_node takes arrays and lists of them, not {type(value).__name__}")
    dtype = "string" if value.dtype.kind in "OSUT" else value.dtype.name
    return _field(1, _field(1, DTYPES.index(dtype) + 1))


def _field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    return _varint(number << 3 | 2) + _varint(len(value)) + value


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
