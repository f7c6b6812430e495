"""Works out why a component, or just its code, is in a build."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..catalogue.components import CKernel, Component, Kernel, Pass, Variant
from ..catalogue.ids import resolve_id
from ..catalogue.markers import full_catalogue
from ..catalogue.registry import generate_registry
from ..catalogue.selection import select
from ..link.linker import Linker
from ..link.package import replaced_modules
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
    is_part: bool
    callers: list[str]
    reasons: list[str]


def matching_ids(query: str) -> list[str]:
    """The ids that a query means: an id, the start of some, an op such as Conv, or the name of a pass."""
    catalogue, lowered = full_catalogue(), query.lower()
    if query in catalogue:
        return [query]
    ops = [
        component.id
        for component in catalogue.values()
        if isinstance(component, Kernel) and lowered in (component.op.lower(), component.qualified_op.lower())
    ]
    ops += [
        component.id
        for component in catalogue.values()
        if isinstance(component, Variant) and component.general in ops
    ]
    parts = [name for name in catalogue if f"/{lowered.strip('/')}/" in f"/{name.lower()}/"]
    return sorted(ops or parts) or [resolve_id(query, "slimrt why", advice="")]


def explain(record: Record, ids: list[str]) -> list[Explanation]:
    """Where some of `ids` are in the build, those alone."""
    catalogue = full_catalogue()
    kept = [catalogue[name] for name in sorted(record.components) if name in catalogue]
    # With an empty registry, nothing is reached merely because it can be looked up.
    linker = Linker(replaced_modules(record.lock) | {"registry": generate_registry(catalogue, ())})
    reached = {
        explanation.id: linker.reached([_symbol(explanation)]) for explanation in kept if explanation.module
    }
    reached[CORE] = linker.reached(name for names in linker.exports().values() for name in names.values())
    explanations = []
    for component in (catalogue[name] for name in ids):
        callers = [
            name
            for name, symbols in reached.items()
            if name != component.id and _symbol(component) in symbols
        ]
        usage, is_kept = record.trace.components.get(component.id), component.id in record.components
        explanations.append(
            Explanation(
                component.id,
                kept=is_kept,
                code_shipped=is_kept or bool(callers),
                workloads=record.models(component.id),
                calls=usage.count if usage else 0,
                is_part=bool(component.part_of),
                callers=callers,
                reasons=list(_reasons(component, record, kept)) if is_kept else [],
            )
        )
    return [explanation for explanation in explanations if explanation.code_shipped] or explanations


def _symbol(component: Component) -> str:
    return f"{component.module}:{component.definition}"


def _reasons(component: Component, record: Record, kept: list[Component]) -> Iterator[str]:
    lock = record.lock
    if component.id in lock.kept_components:
        yield "it was added by hand, with --keep"
    if any(component.id in record.components for record in lock.table or ()):
        yield "the dispatch table chose it"
    elif component.kind == "tuning" and lock.table:
        yield "it applies the choices that are built in"
    elif component.id in lock.needed and not (record.models(component.id) or isinstance(component, CKernel)):
        yield "the sources list it, without saying which model needs it"
    for other in kept:
        if isinstance(other, Variant) and other.general == component.id:
            yield f"it is the general kernel behind {other.id}"
        elif isinstance(other, Kernel) and other.shape_rule == component.id:
            yield f"it is the shape rule of {other.id}"
        elif isinstance(component, CKernel) and component.id in other.needs and other.part_of != component.id:
            yield f"{other.id} can call it"
        elif other.id == component.part_of:
            traced = "" if component.id in lock.needed else ", and no trace says which of those are used"
            yield f"it is a part of {other.id}{traced}"
        elif type(other) is Component and component.id in other.needs:
            yield f"{other.id} needs it"
        if (
            isinstance(other, Pass)
            and isinstance(component, Kernel)
            and component.qualified_op in other.creates
        ):
            yield f"{other.id} can create it"
    if component.id in lock.components - select(lock.needed | lock.kept_components, lock.granularity):
        yield f"it serves the native provider, for --target {lock.target}"
    if component.kind == "api" and lock.granularity != "block" and not lock.models:
        extent = "the ways to run a model" if lock.no_numpy and lock.granularity != "op" else "the whole API"
        yield f"--granularity {lock.granularity} keeps {extent}"
    elif component.id == "arrays/plain_memory":
        yield "it makes the tensors of OrtValues where there is no numpy"
    elif component.id not in select(lock.needed | lock.kept_components) and lock.granularity == "op":
        yield "--granularity op keeps all that could serve a traced op"
