"""TypeProto and ValueInfoProto."""

from __future__ import annotations

from ..dtypes import from_code, onnx_name
from ..graph import Port
from .limits import check_rank, check_type_depth
from .onnx_fields import TensorShapeProto, TypeProto, ValueInfoProto

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .protobuf import Message


def read_port(info: Message) -> Port:
    declared = info.message(ValueInfoProto.TYPE)
    port = Port(info.text(ValueInfoProto.NAME), type_string(declared))
    tensor = declared.message(TypeProto.TENSOR_TYPE)
    if code := tensor.integer(TypeProto.ELEM_TYPE):
        port.dtype = from_code(code)
    if TypeProto.SHAPE in tensor.fields:
        dims = tensor.message(TypeProto.SHAPE).messages(TensorShapeProto.DIM)
        port.shape = tuple(map(_dimension, dims))
        port.denotations = [dim.text(TensorShapeProto.DENOTATION) for dim in dims]
        check_rank(dims, repr(port.name))
    return port


def _dimension(dim: Message) -> int | str | None:
    # Some exporters write -1 for an open dimension.
    if TensorShapeProto.DIM_VALUE in dim.fields and (size := dim.integer(TensorShapeProto.DIM_VALUE)) >= 0:
        return size
    return dim.text(TensorShapeProto.DIM_PARAM) or None


def type_string(declared: Message, depth: int = 0) -> str:
    """The type as onnxruntime spells it, such as "seq(tensor(float))"; empty where none is declared."""
    check_type_depth(depth)
    if code := declared.message(TypeProto.TENSOR_TYPE).integer(TypeProto.ELEM_TYPE):
        return f"tensor({onnx_name(from_code(code))})"
    for kind, number in (("seq", TypeProto.SEQUENCE_TYPE), ("optional", TypeProto.OPTIONAL_TYPE)):
        if number in declared.fields:
            return f"{kind}({type_string(declared.message(number).message(TypeProto.ELEM_TYPE), depth + 1)})"
    if TypeProto.MAP_TYPE in declared.fields:
        entry = declared.message(TypeProto.MAP_TYPE)
        key = onnx_name(from_code(entry.integer(TypeProto.KEY_TYPE)))
        return f"map({key},{type_string(entry.message(TypeProto.VALUE_TYPE), depth + 1)})"
    return ""
