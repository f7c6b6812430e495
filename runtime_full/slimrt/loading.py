"""From a path or bytes to a checked model, with errors that name the file."""

from __future__ import annotations

from . import components
from .binding import check_model
from .errors import MALFORMED, Fail, InvalidGraph, InvalidProtobuf, LeftOut, NoSuchFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .formats.onnx_tensors import Supply
    from .graph import Model


def read_model(source: str | bytes, supply: Supply | None = None) -> Model:
    """The model as its file has it, whether or not this build can run it."""
    model: Model = components.need("format/onnx")(source, supply)
    return model


def load_model(source: str | bytes, supply: Supply | None = None) -> Model:
    model = read_model(source, supply)
    check_model(model, "" if isinstance(source, bytes) else source)
    return model


class naming:
    """Puts the model's name on whatever goes wrong in a `with` block, and gives it one of our types."""

    def __init__(self, source: str | bytes) -> None:
        self._label = "the model" if isinstance(source, bytes) else source

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, LeftOut) or not isinstance(error, Exception):
            return
        if isinstance(error, Fail | InvalidGraph | InvalidProtobuf | NoSuchFile):
            error.args = (f"cannot load {self._label}: {error}",)
        elif isinstance(error, MemoryError):
            raise Fail(f"cannot load {self._label}: out of memory") from error
        elif isinstance(error, MALFORMED):
            raise InvalidGraph(f"cannot load {self._label}: a node is malformed: {error}") from error
