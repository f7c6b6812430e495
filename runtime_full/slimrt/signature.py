"""What a session tells about its model."""

from __future__ import annotations

from .dtypes import onnx_name
from .graph import OpenDim, Port

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .graph import Model, Value


def completed(port: Port, value: Value) -> Port:
    """An output's declaration, with what it leaves open filled in from what was inferred."""
    shape = port.shape
    if value.shape is not None:
        found = tuple(dim.name if isinstance(dim, OpenDim) else dim for dim in value.shape)
        if shape is None:
            shape = found
        elif len(shape) == len(found):
            shape = tuple(
                old if isinstance(old, int) or (old and not isinstance(new, int)) else new
                for old, new in zip(shape, found)
            )
    inferred = f"tensor({onnx_name(value.dtype)})" if value.dtype else ""
    return Port(port.name, port.type or inferred, port.dtype or value.dtype, shape)


class NodeArg:
    """An input or an output: its name, its type, such as "tensor(float)", and its shape."""

    def __init__(self, port: Port) -> None:
        self.name = port.name
        self.type = port.type
        self.shape = list(port.shape or ())

    def __repr__(self) -> str:
        return f"NodeArg(name={self.name!r}, type={self.type!r}, shape={self.shape})"


class ModelMetadata:
    def __init__(self, model: Model) -> None:
        self.producer_name: str = model.metadata["producer_name"]
        self.domain: str = model.metadata["domain"]
        self.version: int = model.metadata["version"]
        self.description: str = model.metadata["description"]
        self.graph_name = model.graph.name
        self.graph_description: str = model.metadata["graph_description"]
        self.custom_metadata_map: dict[str, str] = model.metadata["custom"]
