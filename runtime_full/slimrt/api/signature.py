"""What a session tells about its model."""

from __future__ import annotations

from ..graph import Port

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..graph import Model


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
