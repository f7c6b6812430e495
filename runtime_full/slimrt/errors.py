"""onnxruntime's exceptions. As there, each derives straight from Exception."""

from __future__ import annotations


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


# What code that takes a node's attributes and constants on trust raises when they are wrong.
MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
