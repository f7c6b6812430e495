"""Reads a feed from ONNX's .pb files, which hold one value each, as in its test_data_set folders."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import onnx
from google.protobuf.message import DecodeError
from onnx import numpy_helper

from ..errors import BuildError
from .signature import Mismatch, Port, Signature

_NUMBERED = re.compile(r"input_(\d+)\.pb", re.IGNORECASE)
_CONTAINERS: dict[str, Any] = {
    "seq": onnx.SequenceProto,
    "optional": onnx.OptionalProto,
    "map": onnx.MapProto,
}


def read_test_data(folder: Path, signature: Signature) -> dict[str, Any]:
    files = sorted(path for path in folder.iterdir() if _NUMBERED.fullmatch(path.name))
    if signature.inputs and not files:
        raise BuildError(f"{folder} holds no input_0.pb; name the files of inputs themselves")
    return read_protobuf_feed(folder, files, signature)


def read_protobuf_feed(label: object, files: Sequence[Path], signature: Signature) -> dict[str, Any]:
    """A value goes to the input that it names. One with no name goes by the N of its input_N.pb."""
    feed: dict[str, Any] = {}
    origins: dict[str, Path] = {}
    for path in files:
        data = path.read_bytes()
        try:
            port = _named_port(data, signature) or _positional_port(path, data, signature)
            value = _value(_message_type(port).FromString(data), path.parent)
        except (DecodeError, ValueError, TypeError, KeyError, onnx.checker.ValidationError) as error:
            raise BuildError(f"{path} is not ONNX data, or is damaged: {error}") from None
        if port.name in feed:
            reason = f"{origins[port.name].name} and {path.name} both hold the input {port.name!r}"
            raise Mismatch(label, signature.model, f"{reason}; keep each feed in a folder of its own")
        feed[port.name], origins[port.name] = value, path
    signature.check_names(label, feed)
    return feed


def _named_port(data: bytes, signature: Signature) -> Port | None:
    """A file does not say which type of message it holds, so each that the model takes is tried."""
    for message_type in dict.fromkeys(map(_message_type, signature.ports.values())):
        with suppress(DecodeError):
            port = signature.ports.get(message_type.FromString(data).name)
            if port and _message_type(port) is message_type:
                return port
    return None


def _positional_port(path: Path, data: bytes, signature: Signature) -> Port:
    numbered, inputs = _NUMBERED.fullmatch(path.name), signature.inputs
    position = int(numbered[1]) if numbered else None
    port = inputs[position or 0] if (position or 0) < len(inputs) else None
    name = (_message_type(port) if port else onnx.TensorProto).FromString(data).name
    # Published test data often has a name from before the export. With one input, that leaves no doubt.
    if name and (position, len(inputs)) != (0, 1):
        raise Mismatch(
            path, signature.model, f"it has {name!r}, but the model's inputs are {signature.names}"
        )
    if position is None:
        return signature.sole_input(path)
    if port is None:
        raise Mismatch(path, signature.model, f"the model's only inputs are {signature.names}")
    return port


def _message_type(port: Port) -> Any:
    return _CONTAINERS.get(port.type.partition("(")[0], onnx.TensorProto)


def _value(message: Any, folder: Path) -> Any:
    match message:
        case onnx.SequenceProto():
            return numpy_helper.to_list(message)
        case onnx.OptionalProto():
            return numpy_helper.to_optional(message)
        case onnx.MapProto():
            return numpy_helper.to_dict(message)
    return numpy_helper.to_array(message, str(folder))
