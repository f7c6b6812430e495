"""onnxruntime's tools for making models. Every name in them imports, and raises when it is called."""

from __future__ import annotations

from abc import ABCMeta
from enum import Enum

from ...errors import refusing
from ...markers import component
from .submodules import SubmodulePath
from .type_helper import TypeHelper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


class Tool(ABCMeta):
    """Stands in for a function, a class or a module. It is a class, so that programs can derive from it."""

    def __getattr__(cls, name: str) -> Any:
        if "_toolbox" not in vars(cls):  # a program's own subclass
            raise AttributeError(f"type object {cls.__name__!r} has no attribute {name!r}")
        return cls._toolbox.member(name, cls.__qualname__)


class Toolbox:
    """One package of tools. What is `real` is found by its name in any module of the package."""

    def __init__(self, package: str, real: Mapping[str, Any]) -> None:
        self._package = package
        self._real = real
        self._tools: dict[str, Tool] = {}

    def look_up(self, name: str) -> Any:
        return SubmodulePath(self.look_up) if name == "__path__" else self.member(name, self._package)

    def member(self, name: str, owner: str) -> Any:
        if name in self._real:
            return self._real[name]
        path = f"{owner}.{name}"
        if name.startswith("_"):  # Python and its tools ask for these, to tell what a thing is
            raise AttributeError(f"slimrt has no {path}")
        if path not in self._tools:
            refuse = refusing(f"onnxruntime.{path}: it runs models, so make them with onnxruntime itself")
            self._tools[path] = Tool(name, (), {"__init__": refuse, "__qualname__": path, "_toolbox": self})
        return self._tools[path]


class Setting(Enum):
    def __str__(self) -> str:
        return self.name

    @classmethod
    def from_string(cls, name: str) -> Setting:
        if name not in cls.__members__:
            raise ValueError(f"{name!r} is no {cls.__name__}")
        return cls[name]


def _enums(**members: str) -> dict[str, Any]:
    return {name: Setting(name, members[name], start=0) for name in members}  # type: ignore[call-arg]


# Programs list these as choices, and keep them in their settings.
_QUANTIZATION = Toolbox(
    "quantization",
    _enums(
        CalibrationMethod="MinMax Entropy Percentile Distribution",
        QuantFormat="QOperator QDQ",
        QuantizationMode="IntegerOps QLinearOps",
        QuantType="QInt8 QUInt8 QFLOAT8E4M3FN QInt16 QUInt16 QInt4 QUInt4",
    ),
)
_TOOLS = Toolbox("tools", {})
_TRANSFORMERS = Toolbox("transformers", {"TypeHelper": TypeHelper})


@component("module/quantization")
def in_quantization(name: str) -> Any:
    return _QUANTIZATION.look_up(name)


@component("module/tools")
def in_tools(name: str) -> Any:
    return _TOOLS.look_up(name)


@component("module/transformers")
def in_transformers(name: str) -> Any:
    return _TRANSFORMERS.look_up(name)
