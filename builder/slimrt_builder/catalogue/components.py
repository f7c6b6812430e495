"""What the builder knows of each kind of component. The runtime's markers.py says what the fields mean."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

NUMPY = "arrays/numpy"
PLAIN_ARRAYS = "arrays/plain"
DISPATCH = "tuning/dispatch"
TUNER = "tuning/search"
PARTITION = "provider/partition"
ONNX_READER = "format/onnx"
SLIM_READER = "format/slim"
OPTIMISER = "optimiser/graph"
NATIVE_PROVIDER = "provider/native"
DRIVER_PROVIDER = "provider/driver"


@dataclass(frozen=True, kw_only=True)
class Component:
    id: str
    module: str = ""
    definition: str = ""
    needs: tuple[str, ...] = ()
    requires: str = ""
    priority: int = 0
    automatic: bool = False
    tuned: bool = False
    part_of: str = ""

    @property
    def kind(self) -> str:
        """The trace's domain: "kernel", "pass", "format" and so on."""
        return self.id.partition("/")[0]


@dataclass(frozen=True, kw_only=True)
class Kernel(Component):
    domain: str
    op: str
    first: int
    last: int
    shape_rule: str | None

    @property
    def qualified_op(self) -> str:
        """The op as nodes and passes spell it."""
        return self.op if self.domain == "ai.onnx" else f"{self.domain}.{self.op}"


@dataclass(frozen=True, kw_only=True)
class Variant(Component):
    general: str
    guard: str


@dataclass(frozen=True, kw_only=True)
class ShapeRule(Component):
    pass


@dataclass(frozen=True, kw_only=True)
class Lowering(Component):
    """How the native provider runs some `kernels`. `marker` is the name of its marker."""

    marker: str
    kernels: tuple[str, ...]
    takes: str
    reads: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class PlainKernel(Component):
    """What stands in for some `kernels` where there is no numpy."""

    kernels: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Pass(Component):
    level: str
    on: tuple[str, ...]
    aliases: tuple[str, ...]
    creates: tuple[str, ...]
    # The ops that its `Node("Op", …)` patterns name: a hint, for sources that say only which ops exist.
    matches: tuple[str, ...]

    def applies_to(self, ops: Set[str]) -> bool:
        return not self.on or not ops.isdisjoint(self.on)


@dataclass(frozen=True, kw_only=True)
class CKernel(Component):
    """A file of the native provider's C, or a part of one. It has no module or definition."""

    @property
    def name(self) -> str:
        return self.id.partition("/")[2]


Catalogue = Mapping[str, Component]
