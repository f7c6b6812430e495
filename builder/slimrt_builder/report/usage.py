"""What a trace says of components: who needs them, and where the time went."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from typing import NamedTuple

from slimrt_tracer.trace_file import Trace

# Beyond this there are too many combinations of workloads to list each.
_MAX_TO_COMBINE = 3
# Their time is that of the nodes in them, which are either timed too or run as one.
_CONTAINERS = ("/slimrt/Group/", "/ai.onnx/If/", "/ai.onnx/Loop/", "/ai.onnx/Scan/", "/ai.onnx/SequenceMap/")


class Hot(NamedTuple):
    name: str
    calls: int
    seconds: float
    share: float


def hottest(trace: Trace, count: int = 8) -> list[Hot]:
    ran = {
        name: component for name, component in trace.components.items() if component.total and _computes(name)
    }
    total = sum(usage.total for usage in ran.values())
    ranked = sorted(ran.items(), key=lambda pair: (-pair[1].total, pair[0]))
    return [Hot(name, usage.count, usage.total / 1e9, usage.total / total) for name, usage in ranked[:count]]


def _computes(component: str) -> bool:
    return component.startswith(("kernel/", "c/")) and not any(
        container in component for container in _CONTAINERS
    )


def needs_by_model(trace: Trace) -> dict[str, set[str]]:
    """A model that was loaded under several names goes by the first; models of one name count as one."""
    names = dict(sorted(trace.models, reverse=True))
    needs: dict[str, set[str]] = {name: set() for name in sorted(names.values())}
    for component, usage in trace.components.items():
        for key in usage.models & names.keys():
            needs[names[key]].add(component)
    return needs


def by_workload(components: Collection[str], needs: Mapping[str, Set[str]]) -> dict[str, list[str]]:
    """The components under a description of who needs them, the most widely needed first."""
    users = {component: [name for name in needs if component in needs[name]] for component in components}
    groups = defaultdict(list)
    for component in sorted(components, key=lambda name: (-len(users[name]), users[name])):
        groups[_describe(users[component], len(needs))].append(component)
    return groups


def by_kind(components: Iterable[str]) -> dict[str, list[str]]:
    """Ids without their kind, and kernels without the domain that goes without saying."""
    kinds = defaultdict(list)
    for component in sorted(components):
        kind, _, name = component.partition("/")
        kinds[kind].append(name.removeprefix("ai.onnx/"))
    return kinds


def _describe(users: list[str], workloads: int) -> str:
    match users:
        case []:
            return "Kept for no model in particular" if workloads else "Kept"
        case [user]:
            return f"Needed {'only ' if workloads > 1 else ''}by {user}"
        case _ if len(users) == workloads:
            return "Needed by every workload"
    return f"Needed by {' and '.join(users) if workloads <= _MAX_TO_COMBINE else 'several workloads'}"
