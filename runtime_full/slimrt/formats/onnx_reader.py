"""Reads an ONNX model. The onnx and protobuf packages would add 18 MB to every deployment."""

from __future__ import annotations

import os

from ..errors import InvalidGraph, InvalidProtobuf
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
def read_onnx(data: Any, file: BinaryIO | None, supply: Supply | None) -> Model:
    """`data` is the content or the mapping of `file`, if the model came from one."""
    folder = (os.path.dirname(file.name) or ".") if file else None
    tensors = TensorReader(None if isinstance(data, bytes) else file, folder, supply)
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
