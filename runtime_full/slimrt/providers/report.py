"""The partition report: where each node runs, and why there. Its outline follows the Vitis AI provider's."""

from __future__ import annotations

from ..markers import component
from ..system import write_atomically
from .group import GROUP
from .partition import work
from .selection import NUMPY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..graph import Model, Node
    from .partition import Partition

FORMAT_VERSION = 1


@component("provider/report", needs=["provider/partition"])
def write_report(path: str, model: Model, partition: Partition, devices: Sequence[str]) -> None:
    """As JSON, with the nodes as they were shared out, which is before any fusion."""
    import json

    nodes = [_describe(node, NUMPY, None, partition) for node in model.graph.walk() if node.op != GROUP]
    groups = []
    for group in partition.groups:
        members, device = [*group.graph.walk()], group.provider.name
        nodes += [_describe(node, device, group.graph.name, partition) for node in members]
        groups.append(
            {
                "name": group.graph.name,
                "device": device,
                "nodeNum": len(members),
                "work": sum(map(work, group.graph.nodes)),
                "inputs": [port.name for port in group.graph.input_ports],
                "outputs": [port.name for port in group.graph.output_ports],
            }
        )
    by_device = {device: [node for node in nodes if node["device"] == device] for device in [*devices, NUMPY]}
    statistics = [
        {
            "name": device,
            "nodeNum": len(placed),
            "supportedOpType": sorted({node["opType"] for node in placed}),
        }
        for device, placed in ({"all": nodes} | by_device).items()
    ]
    report = {"version": FORMAT_VERSION, "deviceStat": statistics, "groups": groups, "nodeStat": nodes}
    write_atomically(path, [json.dumps(report, indent=2).encode()])


def _describe(node: Node, device: str, group: str | None, partition: Partition) -> dict[str, Any]:
    return {
        "name": node.name or node.output.name,
        "opType": node.op,
        "device": device,
        "group": group,
        "reasons": partition.refusals.get(node, {}),
    }
