"""Field numbers of ort.fbs, the schema of onnxruntime's own format."""


class OrtSession:
    VERSION = 0
    MODEL = 1


class OrtModel:
    IR_VERSION = 0
    OPSET_IMPORT = 1
    PRODUCER_NAME = 2
    DOMAIN = 4
    MODEL_VERSION = 5
    DOC_STRING = 6
    GRAPH = 7
    GRAPH_DOC_STRING = 8
    METADATA_PROPS = 9


class OrtEntry:
    """A domain with its version, or a key with its value."""

    KEY = 0
    VALUE = 1


class OrtGraph:
    INITIALIZERS = 0
    NODE_ARGS = 1
    NODES = 2
    INPUTS = 5
    OUTPUTS = 6
    SPARSE_INITIALIZERS = 7


class OrtNode:
    NAME = 0
    DOMAIN = 2
    OP_TYPE = 5
    TYPE = 6
    INPUTS = 8
    OUTPUTS = 9
    ATTRIBUTES = 10


class OrtAttribute:
    NAME = 0
    TYPE = 2
    F = 3
    I = 4  # noqa: E741
    S = 5
    T = 6
    G = 7
    FLOATS = 8
    INTS = 9
    STRINGS = 10


class OrtTensor:
    NAME = 0
    DIMS = 2
    DATA_TYPE = 3
    RAW_DATA = 4
    STRING_DATA = 5


class OrtSparseTensor:
    VALUES = 0
    INDICES = 1
    DIMS = 2


class OrtValueInfo:
    NAME = 0
    TYPE = 2


class OrtType:
    KIND = 1
    VALUE = 2
    # The kinds.
    TENSOR = 1
    SEQUENCE = 2
    MAP = 3
    # Of the value, by its kind.
    ELEM_TYPE = 0
    SHAPE = 1
    KEY_TYPE = 0
    VALUE_TYPE = 1


class OrtShape:
    DIM = 0
    # Of a dimension.
    VALUE = 0
    DENOTATION = 1
    # Of its value.
    KIND = 0
    SIZE = 1
    NAME = 2
    # The kind that has a size.
    FIXED = 1
