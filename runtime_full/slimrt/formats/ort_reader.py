"""Reads onnxruntime's .ort format, which is an optimised ONNX model in FlatBuffers.

It is spelt as ONNX again, so that one reader checks both. The weights stay where they are, as external data.
"""

from __future__ import annotations

import struct

from .. import components, registry
from ..errors import InvalidGraph, InvalidProtobuf
from ..markers import component
from .external_data import ExternalData
from .flatbuffers import FlatBuffer
from .limits import check_depth, check_rank, check_type_depth
from .onnx_fields import (
    AttributeProto,
    AttributeType,
    GraphProto,
    ModelProto,
    NodeProto,
    OperatorSetIdProto,
    SparseTensorProto,
    StringStringEntryProto,
    TensorProto,
    TensorShapeProto,
    TypeProto,
    ValueInfoProto,
)
from .ort_fields import (
    OrtAttribute,
    OrtEntry,
    OrtGraph,
    OrtModel,
    OrtNode,
    OrtSession,
    OrtShape,
    OrtSparseTensor,
    OrtTensor,
    OrtType,
    OrtValueInfo,
)
from .protobuf import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..graph import Model
    from .flatbuffers import Table
    from .onnx_tensors import Supply
    from .protobuf import Fields

NEWEST_VERSION = 6
# What onnxruntime lays out for the machine that it runs on, by domain or by op.
_LAYOUTS = {
    b"com.microsoft.nchwc": "the NCHWc layout of one kind of CPU",
    b"com.ms.internal.nhwc": "the NHWC layout of one of its providers",
    b"NhwcFusedConv": "the NHWC layout of one kind of CPU",
}


@component("format/ort", needs=["format/onnx"])
def read_ort(data: Any, supply: Supply | None) -> Model:
    """`data` is bytes or FileBytes."""
    session = FlatBuffer(data).root()
    version = session.content(OrtSession.VERSION)[:8]
    if not version.isdigit() or int(version) > NEWEST_VERSION:
        found = version.decode(errors="replace")
        raise InvalidProtobuf(f"its .ort version is {found!r}, and slimrt reads up to {NEWEST_VERSION}")
    onnx = b"".join(encode(_model(session.table(OrtSession.MODEL))))
    return components.need(registry.FORMAT_ONNX)(onnx, None, supply, lambda _: OwnData(data))


class OwnData(ExternalData):
    """The weights in the .ort file itself, at the places that `_tensor` has checked."""

    def __init__(self, data: Any) -> None:
        super().__init__("")
        self._content = data

    def read(self, entries: dict[str, str], size: int, label: str) -> bytes:
        content: bytes = self._content[int(entries["start"]) : int(entries["stop"])]
        return content


def _model(model: Table) -> Fields:
    graph = _graph(model.table(OrtModel.GRAPH), 0)
    return {
        ModelProto.IR_VERSION: model.integer(OrtModel.IR_VERSION),
        ModelProto.PRODUCER_NAME: model.content(OrtModel.PRODUCER_NAME),
        ModelProto.DOMAIN: model.content(OrtModel.DOMAIN),
        ModelProto.MODEL_VERSION: model.integer(OrtModel.MODEL_VERSION),
        ModelProto.DOC_STRING: model.content(OrtModel.DOC_STRING),
        ModelProto.GRAPH: graph | {GraphProto.DOC_STRING: model.content(OrtModel.GRAPH_DOC_STRING)},
        ModelProto.OPSET_IMPORT: [
            {
                OperatorSetIdProto.DOMAIN: opset.content(OrtEntry.KEY),
                OperatorSetIdProto.VERSION: opset.integer(OrtEntry.VALUE),
            }
            for opset in model.tables(OrtModel.OPSET_IMPORT)
        ],
        ModelProto.METADATA_PROPS: [
            _entry(entry.content(OrtEntry.KEY), entry.content(OrtEntry.VALUE))
            for entry in model.tables(OrtModel.METADATA_PROPS)
        ],
    }


def _entry(key: bytes | str, value: bytes | str) -> Fields:
    return {StringStringEntryProto.KEY: key, StringStringEntryProto.VALUE: value}


def _graph(graph: Table, depth: int) -> Fields:
    check_depth(depth)
    infos = {info.content(OrtValueInfo.NAME): info for info in graph.tables(OrtGraph.NODE_ARGS)}

    def port(name: bytes) -> Fields:
        declared = _type(infos[name].table(OrtValueInfo.TYPE), 0) if name in infos else None
        return {ValueInfoProto.NAME: name, ValueInfoProto.TYPE: declared}

    return {
        GraphProto.NODE: [_node(node, depth) for node in graph.tables(OrtGraph.NODES)],
        GraphProto.INITIALIZER: [*map(_tensor, graph.tables(OrtGraph.INITIALIZERS))],
        GraphProto.INPUT: [*map(port, graph.strings(OrtGraph.INPUTS))],
        GraphProto.OUTPUT: [*map(port, graph.strings(OrtGraph.OUTPUTS))],
        GraphProto.SPARSE_INITIALIZER: [*map(_sparse_tensor, graph.tables(OrtGraph.SPARSE_INITIALIZERS))],
    }


def _node(node: Table, depth: int) -> Fields:
    op, domain = node.content(OrtNode.OP_TYPE), node.content(OrtNode.DOMAIN)
    is_fused = node.integer(OrtNode.TYPE, "i")
    if form := "a provider's compiled code" if is_fused else _LAYOUTS.get(domain) or _LAYOUTS.get(op):
        raise InvalidGraph(
            f"onnxruntime saved its {op.decode(errors='replace')} in {form}; "
            "save it again for the CPU provider at ORT_ENABLE_EXTENDED"
        )
    return {
        NodeProto.INPUT: node.strings(OrtNode.INPUTS),
        NodeProto.OUTPUT: node.strings(OrtNode.OUTPUTS),
        NodeProto.NAME: node.content(OrtNode.NAME),
        NodeProto.OP_TYPE: op,
        NodeProto.ATTRIBUTE: [_attribute(attribute, depth) for attribute in node.tables(OrtNode.ATTRIBUTES)],
        NodeProto.DOMAIN: domain,
    }


def _attribute(attribute: Table, depth: int) -> Fields:
    """The two formats number the types alike. The reader of ONNX refuses any other."""
    value: Fields = {}
    match kind := attribute.integer(OrtAttribute.TYPE, "i"):
        case AttributeType.FLOAT:
            value[AttributeProto.F] = struct.pack("<I", attribute.integer(OrtAttribute.F, "I"))
        case AttributeType.INT:
            value[AttributeProto.I] = attribute.integer(OrtAttribute.I)
        case AttributeType.STRING:
            value[AttributeProto.S] = attribute.content(OrtAttribute.S)
        case AttributeType.TENSOR:
            value[AttributeProto.T] = _tensor(attribute.table(OrtAttribute.T))
        case AttributeType.GRAPH:
            value[AttributeProto.G] = _graph(attribute.table(OrtAttribute.G), depth + 1)
        case AttributeType.FLOATS:
            value[AttributeProto.FLOATS] = attribute.content(OrtAttribute.FLOATS, 4)
        case AttributeType.INTS:
            value[AttributeProto.INTS] = attribute.integers(OrtAttribute.INTS)
        case AttributeType.STRINGS:
            value[AttributeProto.STRINGS] = attribute.strings(OrtAttribute.STRINGS)
    return {AttributeProto.NAME: attribute.content(OrtAttribute.NAME), **value, AttributeProto.TYPE: kind}


def _tensor(tensor: Table) -> Fields:
    span = tensor.span(OrtTensor.RAW_DATA)
    return {
        TensorProto.DIMS: tensor.integers(OrtTensor.DIMS),
        TensorProto.DATA_TYPE: tensor.integer(OrtTensor.DATA_TYPE, "i"),
        TensorProto.STRING_DATA: tensor.strings(OrtTensor.STRING_DATA),
        TensorProto.NAME: tensor.content(OrtTensor.NAME),
        TensorProto.EXTERNAL_DATA: [_entry("start", str(span.start)), _entry("stop", str(span.stop))],
        TensorProto.DATA_LOCATION: 1,
    }


def _sparse_tensor(tensor: Table) -> Fields:
    return {
        SparseTensorProto.VALUES: _tensor(tensor.table(OrtSparseTensor.VALUES)),
        SparseTensorProto.INDICES: _tensor(tensor.table(OrtSparseTensor.INDICES)),
        SparseTensorProto.DIMS: tensor.integers(OrtSparseTensor.DIMS),
    }


def _type(declared: Table, depth: int) -> Fields:
    check_type_depth(depth)
    value = declared.table(OrtType.VALUE)
    match declared.integer(OrtType.KIND, "B"):
        case OrtType.TENSOR:
            shape = _shape(value.table(OrtType.SHAPE)) if OrtType.SHAPE in value else None
            dtype = value.integer(OrtType.ELEM_TYPE, "i")
            return {TypeProto.TENSOR_TYPE: {TypeProto.ELEM_TYPE: dtype, TypeProto.SHAPE: shape}}
        case OrtType.SEQUENCE:
            item = _type(value.table(OrtType.ELEM_TYPE), depth + 1)
            return {TypeProto.SEQUENCE_TYPE: {TypeProto.ELEM_TYPE: item}}
        case OrtType.MAP:
            key, item = (
                value.integer(OrtType.KEY_TYPE, "i"),
                _type(value.table(OrtType.VALUE_TYPE), depth + 1),
            )
            return {TypeProto.MAP_TYPE: {TypeProto.KEY_TYPE: key, TypeProto.VALUE_TYPE: item}}
    return {}


def _shape(shape: Table) -> Fields:
    dims = shape.tables(OrtShape.DIM)
    check_rank(dims, "a type")
    return {TensorShapeProto.DIM: [*map(_dimension, dims)]}


def _dimension(dim: Table) -> Fields:
    value = dim.table(OrtShape.VALUE)
    is_fixed = value.integer(OrtShape.KIND, "b") == OrtShape.FIXED
    return {
        TensorShapeProto.DIM_VALUE: value.integer(OrtShape.SIZE) if is_fixed else None,
        TensorShapeProto.DIM_PARAM: value.content(OrtShape.NAME),
        TensorShapeProto.DENOTATION: dim.content(OrtShape.DENOTATION),
    }
