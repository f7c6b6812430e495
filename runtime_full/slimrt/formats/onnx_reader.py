"""Reads an ONNX model. The onnx and protobuf packages would add 18 MB to every deployment."""

from __future__ import annotations

from ..errors import InvalidGraph, InvalidProtobuf
from ..graph import Graph, Model
from ..markers import component
from .external_data import ExternalData
from .onnx_fields import GraphProto, ModelProto
from .onnx_functions import Functions
from .onnx_graphs import GraphReader, Scope, read_opsets
from .onnx_tensors import TensorReader, string_map
from .protobuf import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from ..graph import Node
    from .external_data import OpenData
    from .onnx_tensors import Supply

# As in onnxruntime, a model need not import this domain, and these ops may have any attributes.
_ASSUMED_OPSETS = {"com.microsoft": 1}
_UNCHECKED_OPS = ("LayerNormalization", "SimplifiedLayerNormalization")


@component("format/onnx", needs=["optimiser/graph"])
def read_onnx(data: Any, file: BinaryIO | None, supply: Supply | None, open_data: OpenData | None) -> Model:
    """`data` is bytes or FileBytes: the content of `file`, if the model came from one."""
    external = (open_data or ExternalData)(file.name if file else "")
    message = Message(data, slice(0, len(data)))
    if ModelProto.GRAPH not in message.fields:
        raise InvalidProtobuf("it is not an ONNX model: it has no graph" if len(data) else "it is empty")
    opsets = read_opsets(message, ModelProto.OPSET_IMPORT)
    if not opsets:
        raise InvalidGraph("it names no opset, so it may be cut off")
    body = message.message(ModelProto.GRAPH)
    reader = GraphReader(
        TensorReader(external, supply), Functions(message.messages(ModelProto.FUNCTIONS), body)
    )
    ir_version = message.integer(ModelProto.IR_VERSION)
    # Before IR 4, every initializer had to be listed as an input.
    graph = reader.graph(body, Scope(None, _ASSUMED_OPSETS | opsets, 0), overridable=ir_version >= 4)
    opsets = reader.opsets | opsets
    for node in graph.walk():
        opsets.setdefault(node.domain, node.opset)
        if node.op in _UNCHECKED_OPS:
            _drop_unknown_attributes(node)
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
    model = Model(graph, opsets, reader.defaults, metadata)
    model.stamps = external.stamps
    return model


def _drop_unknown_attributes(node: Node) -> None:
    """A subgraph stays, and is refused: it reads values around it."""
    node.attributes = {
        name: value
        for name, value in node.attributes.items()
        if name in ("axis", "epsilon", "stash_type") or isinstance(value, Graph)
    }
