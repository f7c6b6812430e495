"""What a vendor implements. The verbs are those of OpenHarmony NNRt's device interface.

The service checks every graph before a back end sees it, so these hold:

- Each node is of an op that slimrt has a kernel for, at `node.opset`, and holds no subgraph.
- Each value has a unique name, which its port shares. Weights are values with a `constant`.
- Each value that is not a weight is a tensor of bool, an integer type, float16, float32 or float64, and
  has its `dtype`. Its `shape` is None where the rank is open, and an open size is no int.
- The outputs differ from each other, and a node computes each.

Whether attributes, shapes and `options` make sense is only the client's word: never take one for a path.
Any method may raise. The client is told why, and the service goes on.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import TypeAlias

    from slimrt.arrays import Tensor
    from slimrt.graph import Graph

    # From a dtype's name and a shape to a writable, contiguous array that the client can see.
    Allocate: TypeAlias = Callable[[str, Sequence[int]], Tensor]

DeviceType = Literal["cpu", "gpu", "accelerator", "other"]
Status = Literal["available", "busy", "offline"]


@dataclass(frozen=True)
class Identity:
    """`version` must change whenever an exported cache could go stale, as with a new compiler."""

    name: str
    vendor: str
    type: DeviceType
    version: str


@dataclass(frozen=True)
class Capabilities:
    """The service itself refuses the nodes that need `float16` or `dynamic_inputs` where they are lacking."""

    float16: bool = False
    dynamic_inputs: bool = False
    model_cache: bool = False


class PreparedModel(ABC):
    """A compiled graph. It belongs to one client, and one thread at a time calls it."""

    @abstractmethod
    def run(self, inputs: Sequence[Tensor], allocate: Allocate) -> Sequence[Tensor]:
        """The graph's outputs, in order. Raise ValueError if the inputs are to blame.

        Inputs fit their ports. They are contiguous, read-only views of shared memory, good for this call.
        An output that came from `allocate` in this call is not copied; any other is, before the next call.
        """

    def export_cache(self) -> Sequence[bytes | memoryview]:
        """What `Backend.prepare_from_cache` needs. Asked only of a back end with `model_cache`."""
        raise NotImplementedError("this back end has no model cache")

    def release(self) -> None:  # noqa: B027 - most models hold nothing but memory
        """Free what it holds on the device. Called once, also when its client dies."""


class Backend(ABC):
    """One device. Each client has a thread of its own, so these methods may be called at once.

    The service makes it with the `--option NAME=VALUE` pairs of its command line. A subclass raises
    ValueError for those that it does not understand, and sets `identity` and `capabilities`.
    """

    identity: Identity
    capabilities = Capabilities()

    def __init__(self, options: Mapping[str, str]) -> None:
        if options:
            raise ValueError(f"it has no option {', '.join(options)}")

    def status(self) -> Status:
        """Clients keep away from a device that is offline, and ask again later."""
        return "available"

    @abstractmethod
    def supported_operations(self, graph: Graph) -> Sequence[bool | str]:
        """For each of `graph.nodes`: True, or False, or the reason why not.

        Weights of more than 1 KiB have not been sent, and read as zeros. After one question about the
        whole model, graphs of one node follow, for what a fusion would make.
        """

    @abstractmethod
    def prepare(self, graph: Graph, options: Mapping[str, str]) -> PreparedModel:
        """Compile a graph of supported nodes. Its weights are read-only, and last as long as they are held.

        `options` are the client's `opt_level`, and those of its provider options that slimrt does not know.
        """

    def prepare_from_cache(
        self, graph: Graph, cache: Sequence[memoryview], options: Mapping[str, str]
    ) -> PreparedModel:
        """As `prepare`, but the large weights of `graph` read as zeros.

        The service has checked that this back end, at this version, exported exactly these buffers.
        """
        raise NotImplementedError("this back end has no model cache")
