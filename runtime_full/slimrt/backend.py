"""ONNX's backend interface: pass this module wherever an `onnx.backend.base.Backend` is wanted.

Protos are used only through their own methods and fields, so onnx need not be installed.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any

from . import errors, registry
from .dtypes import DTYPES
from .loading import load_model
from .session import InferenceSession

__all__ = ["BackendRep", "is_compatible", "prepare", "run_model", "run_node", "supports_device"]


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


def supports_device(device: str) -> bool:
    return device.partition(":")[0] == "CPU"


def is_compatible(model: Any, device: str = "CPU", **kwargs: Any) -> bool:
    """Whether this build has a kernel for each of the model's nodes."""
    try:
        load_model(_source(model))
    except (errors.InvalidGraph, errors.NotImplemented):
        return False
    return supports_device(device)


def prepare(model: Any, device: str = "CPU", **kwargs: Any) -> BackendRep:
    """`model` is a ModelProto, its bytes or its path. `sess_options` and `providers` go to the session."""
    if not supports_device(device):
        raise errors.InvalidArgument(f"slimrt runs on the device 'CPU', not {device!r}")
    return BackendRep(InferenceSession(_source(model), kwargs.get("sess_options"), kwargs.get("providers")))


def run_model(model: Any, inputs: Any, device: str = "CPU", **kwargs: Any) -> Outputs:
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
