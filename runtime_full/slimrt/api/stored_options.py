"""The session options that an ONNX model holds in its metadata, for ORT_LOAD_CONFIG_FROM_MODEL=1."""

from __future__ import annotations

from ..errors import InvalidArgument, InvalidProtobuf, add_status
from ..formats.file_bytes import FileBytes
from ..formats.onnx_fields import ModelProto
from ..formats.onnx_tensors import string_map
from ..formats.protobuf import Message
from ..markers import component

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine.options import SessionOptions

_KEY = "ort_config"
_OPTIONS = (
    "enable_profiling",
    "execution_mode",
    "graph_optimization_level",
    "inter_op_num_threads",
    "intra_op_num_threads",
)


@component("api/stored_options")
def read_stored_options(source: str | bytes, options: SessionOptions) -> None:
    from json import loads

    try:
        stored = loads(_metadata(source).get(_KEY, "{}")).get("session_options", {})
        for name in stored.keys() & _OPTIONS:
            if stored[name] < 0:
                raise ValueError(f"{name} is negative")
            setattr(options, name, stored[name])
    except (AttributeError, RecursionError, TypeError, ValueError) as error:
        raise add_status(InvalidArgument(f"cannot use the model's {_KEY}: {error}")) from None


def _metadata(source: str | bytes) -> dict[str, str]:
    """It is empty for a file that is not ONNX, which the load will read or refuse."""
    from io import BytesIO
    from os.path import isfile

    if isinstance(source, str) and not isfile(source):  # reading a pipe would take the model away
        return {}
    try:
        with BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file:
            data = FileBytes(file)
            return string_map(Message(data, slice(0, len(data))), ModelProto.METADATA_PROPS)
    except (InvalidProtobuf, OSError):
        return {}
