"""From what was traced to what is shipped: the closure over what each component needs."""

from collections.abc import Collection, Iterable
from functools import cache
from typing import TypeVar

from .components import (
    DRIVER_PROVIDER,
    NATIVE_PROVIDER,
    NUMPY,
    ONNX_READER,
    OPTIMISER,
    PARTITION,
    PLAIN_ARRAYS,
    SLIM_READER,
    Component,
    Kernel,
    Lowering,
    Pass,
    PlainKernel,
    ShapeRule,
    Variant,
)
from .markers import full_catalogue

Kind = TypeVar("Kind", bound=Component)
# The parts of the API that a wheel with no numpy has, where no program shows which it uses.
_RUNNING_API = {"api/io_binding", "api/profiling", "api/run_async"}
# These join any other build that has providers.
_PROVIDER_API = {"provider/custom", "provider/config_file"}
# Those that make tensors. With no numpy, that is the job of "arrays/plain_memory".
_MEMORY_API = {"api/io_binding", "api/memory"}


def of_type(kind: type[Kind], ids: Iterable[str] | None = None) -> list[Kind]:
    """The components of one class, among `ids` or in the whole catalogue."""
    catalogue = full_catalogue()
    components = catalogue.values() if ids is None else map(catalogue.get, ids)
    return [component for component in components if isinstance(component, kind)]


@cache
def needs_of(component: str) -> frozenset[str]:
    """The component, and all that it needs, directly or not."""
    found, pending = set(), [component]
    while pending:
        if (needed := pending.pop()) not in found:
            found.add(needed)
            pending += full_catalogue()[needed].needs
    return frozenset(found)


def closure(ids: Iterable[str]) -> frozenset[str]:
    """The components, what they need, and what joins them unasked."""
    selected = frozenset[str]().union(*map(needs_of, ids))
    joining = {
        component.id
        for component in full_catalogue().values()
        if component.automatic and selected.issuperset(component.needs)
    }
    if OPTIMISER in selected:  # which infers every node
        joining |= shape_rules_of(selected)
    return selected if joining <= selected else closure(selected | joining)


def all_parts(ids: Iterable[str]) -> frozenset[str]:
    """Every part of these and of what they need, for where no trace says which parts are used."""
    wholes = frozenset[str]().union(*(needs_of(name) for name in ids if not full_catalogue()[name].part_of))
    parts: set[str] = set()
    while more := {part.id for part in full_catalogue().values() if part.part_of in wholes} - parts:
        parts |= more
        wholes = wholes.union(*map(needs_of, more))
    return frozenset(parts)


def without(unwanted: str, selected: frozenset[str]) -> frozenset[str]:
    """Leave out a component, all that needs it, and all that only it needed."""
    if not any(unwanted in needs_of(component) for component in selected):
        return selected
    independent = {component for component in selected if unwanted not in needs_of(component)}
    return closure(independent - needs_of(unwanted))


def optimiser_parts(selected: Collection[str]) -> set[str]:
    """Those that converted models do without. Shape rules stay only for a provider's sake."""
    parts = {component for component in selected if OPTIMISER in needs_of(component)}
    return parts if PARTITION in selected else parts | {rule.id for rule in of_type(ShapeRule, selected)}


def select_for_wheel(
    needed: frozenset[str],
    kept: frozenset[str],
    granularity: str,
    *,
    embedded: bool,
    native: bool,
    numpy: bool,
) -> frozenset[str]:
    """All that a wheel holds. One that may be `native` is pure if no lowering would serve it."""
    if native:
        needed |= all_parts(kept)
        selected = _with_native(select(needed | kept, granularity, embedded=embedded), granularity)
        if not numpy:
            return _without_numpy(selected, needed | kept, granularity)
        selected = frozenset(name for name in selected if not _is_last_resort(name))
        if of_type(Lowering, selected):
            return selected
    pure = select(without(NATIVE_PROVIDER, needed) | kept, granularity, embedded=embedded)
    return without(NATIVE_PROVIDER, pure)


def select(needed: Iterable[str], granularity: str = "kernel", *, embedded: bool = False) -> frozenset[str]:
    """The needed components, and what the granularity adds.

    A wheel with `embedded` models gains no API, pass or shape rule that was not asked for.
    """
    selected = set(closure(needed))
    if granularity != "block" and not embedded:
        selected |= {component.id for component in full_catalogue().values() if component.kind == "api"}
    if granularity == "op":
        ops = ops_of(selected)
        selected |= {kernel.id for kernel in of_type(Kernel) if kernel.qualified_op in ops}
        serving = companions(selected)
        selected |= {variant.id for variant in of_type(Variant, serving)} if embedded else serving
    return closure(selected)


def _with_native(selected: frozenset[str], granularity: str) -> frozenset[str]:
    """For a native wheel. Where no trace says which lowerings are used, all of the selected kernels' are.

    So too beside a driver, whose nodes are the CPU's whenever it is absent.
    """
    is_unknown = NATIVE_PROVIDER not in selected or DRIVER_PROVIDER in selected
    if granularity == "op" or (granularity == "kernel" and is_unknown):
        selected |= lowerings_of(selected) | shape_rules_of(selected)
        selected |= all_parts(selected)
    return closure(selected)


def _without_numpy(selected: frozenset[str], asked: frozenset[str], granularity: str) -> frozenset[str]:
    """For a wheel with no dependencies. It reads converted models alone, unless ONNX was `asked` for."""
    if granularity == "op":
        stand_ins: list[PlainKernel | Lowering] = [*of_type(PlainKernel)]
        stand_ins += [each for each in of_type(Lowering) if _is_last_resort(each.id)]
        selected |= {each.id for each in stand_ins if selected.intersection(each.kernels)}
    reads_onnx = any(ONNX_READER in needs_of(name) for name in asked)
    if not reads_onnx:
        selected -= {rule.id for rule in of_type(ShapeRule, selected)}
        selected = without(OPTIMISER, selected) | {SLIM_READER}
    if granularity != "op":
        unasked = selected - asked - (set() if reads_onnx else _RUNNING_API)
        selected -= {name for name in unasked if full_catalogue()[name].kind == "api"}
    if _MEMORY_API & (selected if granularity == "op" else asked):
        selected |= {"arrays/plain_memory"}
    selected = closure(without(NUMPY, selected) | {PLAIN_ARRAYS})
    return selected if granularity == "op" else selected - (_PROVIDER_API - asked)


def has_numpy(selected: Collection[str]) -> bool:
    return PLAIN_ARRAYS not in selected or NUMPY in selected


def shape_rules_of(kernels: Iterable[str]) -> set[str]:
    return {kernel.shape_rule for kernel in of_type(Kernel, kernels) if kernel.shape_rule}


def lowerings_of(kernels: Collection[str]) -> set[str]:
    """Those that serve by default, beside numpy."""
    return {
        lowering.id
        for lowering in of_type(Lowering)
        if not (lowering.tuned or _is_last_resort(lowering.id))
        and any(kernel in kernels for kernel in lowering.kernels)
    }


def _is_last_resort(component: str) -> bool:
    found = full_catalogue()[component]
    return isinstance(found, Lowering) and found.marker == "last_resort"


def companions(kernels: Collection[str]) -> set[str]:
    """All that could serve them by default: variants, shape rules, and passes whose results they can run."""
    ops = ops_of(kernels)
    variants = [variant for variant in of_type(Variant) if variant.general in kernels]
    # Several ops may be alternatives, and the runtime refuses any one result that it cannot run.
    passes = [
        rule for rule in of_type(Pass) if rule.applies_to(ops) and (not rule.creates or ops & {*rule.creates})
    ]
    return shape_rules_of(kernels) | {
        component.id for component in (*variants, *passes) if not component.tuned
    }


def ops_of(components: Iterable[str]) -> set[str]:
    return {kernel.qualified_op for kernel in of_type(Kernel, components)}


def kernels_run_by(components: Collection[str]) -> set[str]:
    """Without numpy the kernels themselves are left out, and what stands in for them says whose nodes run."""
    kernels = {kernel.id for kernel in of_type(Kernel, components)}
    if has_numpy(components):
        return kernels
    lowered = (each.kernels for each in of_type(Lowering, components))
    return kernels.union(*lowered, *(each.kernels for each in of_type(PlainKernel, components)))


def ops_run_by(components: Collection[str]) -> set[str]:
    return ops_of(kernels_run_by(components))


def requirements(selected: Collection[str]) -> list[str]:
    """What a wheel of these components depends on, in pip's syntax."""
    declared = {full_catalogue()[component].requires for component in closure(selected)} - {""}
    return sorted(declared, key=lambda requirement: (not requirement.startswith("numpy"), requirement))
