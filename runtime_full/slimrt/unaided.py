"""Running on providers alone, as a build without numpy must: what prevents it, and the errors for that."""

from __future__ import annotations

from . import components
from .buffers import PLAIN_DTYPES
from .errors import EPFail, Fail, LeftOut
from .markers import component
from .providers.groups import GROUP
from .providers.native.library import load_library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .graph import Model
    from .providers.partitioning import Partition

# Their kernels only pass values on.
_PLAIN_OPS = (GROUP, "Identity", "If")


def obstacles(model: Model, partition: Partition) -> list[str]:
    """Each port and node that needs numpy, and why."""
    graph = model.graph
    found = [
        f"{role} {port.name!r}: a plain buffer cannot hold a {port.type or 'value of unknown type'}"
        for role, ports in (("input", graph.input_ports), ("output", graph.output_ports))
        for port in ports
        if port.dtype not in PLAIN_DTYPES
    ]
    for node in graph.walk():
        if node.op not in _PLAIN_OPS or not components.find(components.kernel_id(node.op, node.opset) or ""):
            found.append(f"{node}: {'; '.join(partition.refusals[node].values())}")
    return found


@component("provider/unaided")
class Unaided:
    """Raises where the full runtime would turn to numpy."""

    @staticmethod
    def require_no_obstacles(model: Model, partition: Partition | None) -> None:
        if partition is None:
            try:
                load_library()
            except OSError as error:
                raise Fail(f"this build has no numpy, and its C kernels do not load: {error}") from error
        assert partition, "the native provider stands in for the CPU"
        if found := obstacles(model, partition):
            listed = "".join(f"  {it}\n" for it in found)
            raise LeftOut(
                f"This build has no numpy, and its C kernels cannot run all of the model:\n{listed}"
                "Add the model and rebuild: slimrt build slimrt.lock MODEL"
            )

    @staticmethod
    def insist(provider: Any, prepared: Any, inputs: Sequence[Any]) -> Sequence[Any]:
        """Ask again for a run that the provider has declined, this time to raise its reason."""
        if not hasattr(provider, "attempt"):
            raise EPFail(f"{provider.name} declined the run, and this build has no numpy to fall back on")
        outputs: Sequence[Any] = provider.attempt(prepared, inputs)
        if isinstance(outputs, str):
            raise getattr(outputs, "kind", Fail)(str(outputs))
        return outputs
