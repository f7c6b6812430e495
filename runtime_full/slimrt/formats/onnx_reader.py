"""Reads an ONNX model. The onnx and protobuf packages would add 18 MB to every deployment."""

from __future__ import annotations

import os

from ..errors import InvalidGraph, InvalidProtobuf, NoSuchFile
from ..graph import Model
from ..markers import component
from .onnx_fields import GraphProto, ModelProto
from .onnx_functions import Functions
from .onnx_graphs import GraphReader, Scope, read_opsets
from .onnx_tensors import TensorReader, string_map
from .protobuf import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from .onnx_tensors import Supply


@component("format/onnx")
def read_onnx(source: str | bytes, supply: Supply | None = None) -> Model:
    if isinstance(source, bytes):
        return _read(source, TensorReader(None, None, supply))
    if os.path.isdir(source):
        raise NoSuchFile("it is a folder; name the model file in it")
    try:
        with open(source, "rb") as file:
            data = _contents(file)
            tensors = TensorReader(
                None if isinstance(data, bytes) else file, os.path.dirname(source) or ".", supply
            )
            return _read(data, tensors)
    except OSError as error:
        raise NoSuchFile(error.strerror) from error


def _contents(file: BinaryIO) -> Any:
    """A mapping where the platform and the file allow one, so that only the graph's pages are touched."""
    try:
        import mmap

        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (ImportError, OSError, ValueError):
        return file.read()


def _read(data: Any, tensors: TensorReader) -> Model:
    if data[:24] == b"version https://git-lfs.":
        raise InvalidProtobuf("it is a Git LFS pointer and not the model; fetch that with `git lfs pull`")
    message = Message(data, slice(0, len(data)))
    if ModelProto.GRAPH not in message.fields:
        raise InvalidProtobuf("it is not an ONNX model: it has no graph" if len(data) else "it is empty")
    opsets = read_opsets(message, ModelProto.OPSET_IMPORT)
    if not opsets:
        raise InvalidGraph("it names no opset, so it may be cut off")
    body = message.message(ModelProto.GRAPH)
    reader = GraphReader(tensors, Functions(message.messages(ModelProto.FUNCTIONS), body))
    ir_version = message.integer(ModelProto.IR_VERSION)
    # Before IR 4, every initializer had to be listed as an input.
    graph = reader.graph(body, Scope(None, opsets, 0), overridable=ir_version >= 4)
    has_version = ModelProto.MODEL_VERSION in message.fields
    metadata = {
        "ir_version": ir_version,
        "producer_name": message.text(ModelProto.PRODUCER_NAME),
        "domain": message.text(ModelProto.DOMAIN),
        "version": message.integer(ModelProto.MODEL_VERSION) if has_version else 2**63 - 1,  # as onnxruntime
        "description": message.text(ModelProto.DOC_STRING),
        "graph_description": body.text(GraphProto.DOC_STRING),
        "custom": string_map(message, ModelProto.METADATA_PROPS),
    }
    return Model(graph, reader.opsets | opsets, reader.defaults, metadata)
