"""Field numbers of onnx.proto. Builds replace each use with its number, so this file does not ship."""


class ModelProto:
    IR_VERSION = 1
    PRODUCER_NAME = 2
    DOMAIN = 4
    MODEL_VERSION = 5
    DOC_STRING = 6
    GRAPH = 7
    OPSET_IMPORT = 8
    METADATA_PROPS = 14
    FUNCTIONS = 25


class OperatorSetIdProto:
    DOMAIN = 1
    VERSION = 2


class StringStringEntryProto:
    KEY = 1
    VALUE = 2


class GraphProto:
    NODE = 1
    NAME = 2
    INITIALIZER = 5
    DOC_STRING = 10
    INPUT = 11
    OUTPUT = 12
    SPARSE_INITIALIZER = 15


class NodeProto:
    INPUT = 1
    OUTPUT = 2
    NAME = 3
    OP_TYPE = 4
    ATTRIBUTE = 5
    DOMAIN = 7
    OVERLOAD = 8


class AttributeProto:
    NAME = 1
    F = 2
    I = 3  # noqa: E741
    S = 4
    T = 5
    G = 6
    FLOATS = 7
    INTS = 8
    STRINGS = 9
    TP = 14
    TYPE = 20
    REF_ATTR_NAME = 21
    SPARSE_TENSOR = 22


class AttributeType:
    FLOAT = 1
    INT = 2
    STRING = 3
    TENSOR = 4
    GRAPH = 5
    FLOATS = 6
    INTS = 7
    STRINGS = 8
    SPARSE_TENSOR = 11
    TYPE_PROTO = 13


class FunctionProto:
    NAME = 1
    INPUT = 4
    OUTPUT = 5
    NODE = 7
    OPSET_IMPORT = 9
    DOMAIN = 10
    ATTRIBUTE_PROTO = 11
    OVERLOAD = 13


class ValueInfoProto:
    NAME = 1
    TYPE = 2


class TypeProto:
    TENSOR_TYPE = 1
    SEQUENCE_TYPE = 4
    MAP_TYPE = 5
    OPTIONAL_TYPE = 9
    # Of the messages nested in it.
    ELEM_TYPE = 1
    SHAPE = 2
    KEY_TYPE = 1
    VALUE_TYPE = 2


class TensorShapeProto:
    DIM = 1
    # Of a dimension.
    DIM_VALUE = 1
    DIM_PARAM = 2
    DENOTATION = 3


class TensorProto:
    DIMS = 1
    DATA_TYPE = 2
    FLOAT_DATA = 4
    INT32_DATA = 5
    STRING_DATA = 6
    INT64_DATA = 7
    NAME = 8
    RAW_DATA = 9
    DOUBLE_DATA = 10
    UINT64_DATA = 11
    EXTERNAL_DATA = 13
    DATA_LOCATION = 14


class SparseTensorProto:
    VALUES = 1
    INDICES = 2
    DIMS = 3
