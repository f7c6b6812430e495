"""A model's inputs, which supply the names and types that a file of values leaves out."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..errors import BuildError
from ..processes import call_runtime
from ..workers import full_runtime


class Mismatch(BuildError):
    """A sound file of inputs that does not fit this model. It may fit another."""

    def __init__(self, feed: object, model: Path, reason: object) -> None:
        super().__init__(f"{feed} does not fit {model}: {reason}")


class Port(NamedTuple):
    """`type` is spelled as onnxruntime spells it, such as "seq(tensor(float))"."""

    name: str
    type: str
    shape: list[int | str | None] | None
    has_default: bool


@dataclass(frozen=True)
class Signature:
    model: Path
    ports: dict[str, Port]

    @property
    def inputs(self) -> list[Port]:
        """In order, without the weights that a feed may override."""
        return [port for port in self.ports.values() if not port.has_default]

    @property
    def names(self) -> list[str]:
        return [port.name for port in self.inputs]

    def sole_input(self, feed: object) -> Port:
        """The input that a value with no name is for."""
        if len(self.inputs) != 1:
            reason = f"it holds one value with no name, but the model's inputs are {self.names}"
            raise Mismatch(feed, self.model, f"{reason}; give them by name, in an .npz or a .json file")
        return self.inputs[0]

    def check_names(self, feed: object, names: Collection[str]) -> None:
        if unknown := [name for name in names if name not in self.ports]:
            raise Mismatch(
                feed, self.model, f"it has {unknown[0]!r}, but the model's inputs are {self.names}"
            )
        for port in self.inputs:
            if port.name not in names and not port.type.startswith("optional"):
                raise Mismatch(feed, self.model, f"it has no value for the input {port.name!r}")


def read_signature(model: Path) -> Signature:
    """The runtime's own reader reads it, so that it works for every format of model."""
    status = model.stat()
    return _read_signature(model, (status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns))


@cache
def _read_signature(model: Path, _version: object) -> Signature:
    ports = call_runtime("read the model's inputs", full_runtime.read_signature, model, cwd=Path.cwd())
    return Signature(model, {port.name: port for port in map(Port._make, ports)})
