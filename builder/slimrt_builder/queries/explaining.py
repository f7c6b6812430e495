"""Works out why a component, or just its code, is in a build."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..catalogue import Component, Kernel, Lowering, Pass, Variant, full_catalogue, resolve_id
from ..packing.package import replaced_modules
from ..registry import generate_registry
from ..selection import select
from ..stripping import Linker
from .records import Record

CORE = "the session"


@dataclass(frozen=True)
class Explanation:
    id: str
    kept: bool
    # Code can ship without its component, which a model then still cannot use.
    code_shipped: bool
    workloads: list[str]
    calls: int
    callers: list[str]
    reasons: list[str]


def matching_ids(query: str) -> list[str]:
    """The ids that a query means: an id, the start of some, an op such as Conv, or the name of a pass."""
    catalogue, lowered = full_catalogue(), query.lower()
    if query in catalogue:
        return [query]
    ops = [
        it.id
        for it in catalogue.values()
        if isinstance(it, Kernel) and lowered in (it.op.lower(), it.qualified_op.lower())
    ]
    ops += [it.id for it in catalogue.values() if isinstance(it, Variant) and it.general in ops]
    parts = [name for name in catalogue if f"/{lowered.strip('/')}/" in f"/{name.lower()}/"]
    return sorted(ops or parts) or [resolve_id(query, "slimrt why", advice="")]


def explain(record: Record, ids: list[str]) -> list[Explanation]:
    """Where some of `ids` are in the build, those alone."""
    catalogue = full_catalogue()
    kept = [catalogue[name] for name in sorted(record.components) if name in catalogue]
    # With an empty registry, nothing is reached merely because it can be looked up.
    linker = Linker(replaced_modules(record.lock) | {"registry": generate_registry(catalogue, ())})
    reached = {it.id: linker.reached([_symbol(it)]) for it in kept if it.module}
    reached[CORE] = linker.reached(it for names in linker.exports().values() for it in names.values())
    explanations = []
    for component in (catalogue[name] for name in ids):
        callers = [name for name, it in reached.items() if name != component.id and _symbol(component) in it]
        usage, is_kept = record.trace.components.get(component.id), component.id in record.components
        explanations.append(
            Explanation(
                component.id,
                kept=is_kept,
                code_shipped=is_kept or bool(callers),
                workloads=record.models(component.id),
                calls=usage.count if usage else 0,
                callers=callers,
                reasons=list(_reasons(component, record, kept)) if is_kept else [],
            )
        )
    return [it for it in explanations if it.code_shipped] or explanations


def _symbol(component: Component) -> str:
    return f"{component.module}:{component.definition}"


def _reasons(component: Component, record: Record, kept: list[Component]) -> Iterator[str]:
    lock = record.lock
    if component.id in lock.keep:
        yield "it was added by hand, with --keep"
    if any(component.id in it.components for it in lock.table or ()):
        yield "the dispatch table chose it"
    elif component.kind == "tuning" and lock.table:
        yield "it applies the choices that are built in"
    elif component.id in lock.needed and not record.models(component.id):
        yield "the sources list it, without saying which model needs it"
    for other in kept:
        if isinstance(other, Lowering) and component.id in (f"c/{name}" for name in other.kernels):
            yield f"{other.id} can call it"
        if isinstance(other, Variant) and other.general == component.id:
            yield f"it is the general kernel behind {other.id}"
        if (
            isinstance(other, Pass)
            and isinstance(component, Kernel)
            and component.qualified_op in other.creates
        ):
            yield f"{other.id} can create it"
    if component.id == "c/copy":
        yield "every native group may have to copy its outputs"
    if component.id in lock.components - select(lock.needed | lock.keep, lock.granularity):
        yield f"it serves the native provider, for --target {lock.target}"
    if component.id == "optimiser/graph":
        yield "every ONNX model goes through it"
    if component.kind == "api" and lock.granularity != "block" and not lock.models:
        yield f"--granularity {lock.granularity} keeps the whole API"
    elif component.id not in select(lock.needed | lock.keep) and lock.granularity == "op":
        yield "--granularity op keeps all that could serve a traced op"
