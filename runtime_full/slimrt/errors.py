"""onnxruntime's exceptions, each derived straight from Exception as there, and the runtime's own."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn


class Fail(Exception):
    """Something went wrong that has no class of its own, such as a kernel that cannot use its inputs."""


class InvalidArgument(Exception):
    """A feed, a name or an option does not fit the model."""


class InvalidGraph(Exception):
    """The file is ONNX, but the graph in it breaks the specification or uses an unknown op."""


class InvalidProtobuf(Exception):
    """The bytes are not a model."""


class NoSuchFile(Exception):
    """The model, or a file that holds its weights, cannot be opened."""


class NotImplemented(Exception):
    """The model is valid, but this runtime cannot run it."""


class RuntimeException(Exception):
    """A run could not finish, as when memory runs out."""


class EPFail(Exception):
    """A provider failed, and falling back to numpy is turned off."""


# Programs catch these by name, but slimrt has no occasion to raise them.
class EngineError(Exception): ...


class ModelLoaded(Exception): ...


class NoModel(Exception): ...


class NotFound(Exception): ...


class ModelLoadCanceled(Exception): ...


class ModelRequiresCompilation(Exception): ...


class DeviceReset(Exception): ...


class LeftOut(NotImplemented):
    """The full runtime could do this, but the build lacks the ids in `components`."""

    components: tuple[str, ...] = ()


class Declined(Exception):
    """The one way in which a provider, a lowering, a pass or a shape rule says that it will not do something.

    Any other exception from one of ours is a bug, and is never swallowed. Users do not see this one:
    where nothing else can do the job, it becomes an `error`.
    """

    def __init__(self, reason: str, node: object = None, error: type[Exception] = Fail) -> None:
        self.reason = reason
        self.node = node
        self.error = error

    def __str__(self) -> str:
        return f"{self.node} failed: {self.reason}" if self.node else self.reason


def require(condition: object, reason: str, error: type[Exception] = Fail) -> None:
    if not condition:
        raise Declined(reason, error=error)


# The number and the name of each class's OrtErrorCode.
_STATUSES = {
    Fail: "1 : FAIL",
    InvalidArgument: "2 : INVALID_ARGUMENT",
    NoSuchFile: "3 : NO_SUCHFILE",
    RuntimeException: "6 : RUNTIME_EXCEPTION",
    InvalidProtobuf: "7 : INVALID_PROTOBUF",
    NotImplemented: "9 : NOT_IMPLEMENTED",
    InvalidGraph: "10 : INVALID_GRAPH",
    EPFail: "11 : EP_FAIL",
}


def add_status(error: Exception) -> Exception:
    """Start the message as onnxruntime does, since programs match on that."""
    for kind, status in _STATUSES.items():
        if isinstance(error, kind) and not str(error).startswith(
            prefix := f"[ONNXRuntimeError] : {status} : "
        ):
            error.args = (f"{prefix}{error}",)
    return error


def refusing(what: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise add_status(NotImplemented(f"slimrt does not support {what}"))

    return refuse
