"""From what was traced to what is shipped."""

from collections.abc import Collection, Iterable

from .catalogue import Component, Kernel, Lowering, Pass, ShapeRule, Variant, full_catalogue

NATIVE_PROVIDER = "provider/native"
DRIVER_PROVIDER = "provider/driver"
_PARTITIONER = frozenset({"provider/partition", "kernel/slimrt/Group/1"})
_UNAIDED = _PARTITIONER | {NATIVE_PROVIDER, "c/copy", "arrays/plain", "provider/unaided", "format/slim"}
_NUMPY_FREE = (
    *("native/", "c/", "provider/", "arrays/plain/", "format/slim/"),
    *("tuning/dispatch/", "tuning/native/", "format/dispatch_table/"),
    *("api/io_binding/", "api/profiling/", "api/run_async/"),
    *("kernel/slimrt/Group/", "kernel/ai.onnx/Identity/", "kernel/ai.onnx/If/"),
)


def select(needed: Iterable[str], granularity: str = "kernel", *, embedded: bool = False) -> frozenset[str]:
    """The needed components, the general kernel behind each variant, and what the granularity adds.

    A wheel with `embedded` models gains no API, pass or shape rule that was not asked for.
    """
    catalogue = full_catalogue()
    selected = set(needed)
    selected |= {it.general for it in map(catalogue.get, selected) if isinstance(it, Variant)}
    if "format/onnx" in selected:  # older traces and lock files do not name what applies the passes
        selected.add("optimiser/graph")
    if DRIVER_PROVIDER in selected:  # even if it was absent from the trace, and so formed no group
        selected |= _PARTITIONER | {"provider/custom"}
    if "tuning/search" in selected:  # what it writes, the next process must read
        selected.add("format/dispatch_table")
    if selected & {"format/dispatch_table", "tuning/native"}:
        selected.add("tuning/dispatch")
    if granularity != "block" and not embedded:
        selected |= {component.id for component in catalogue.values() if component.kind == "api"}
    if granularity == "op":
        ops = ops_of(selected)
        selected |= {it.id for it in catalogue.values() if isinstance(it, Kernel) and it.qualified_op in ops}
        selected |= {it for it in companions(selected) if not embedded or isinstance(catalogue[it], Variant)}
    return frozenset(selected)


def without_native(selected: frozenset[str]) -> frozenset[str]:
    """For a pure wheel. The partitioner goes too, unless something else needs it."""
    pure = frozenset(
        it for it in selected if not it.startswith(("native/", "c/", "tuning/native", NATIVE_PROVIDER))
    )
    is_shared = NATIVE_PROVIDER not in selected or selected & {"provider/custom", "provider/report"}
    return pure if is_shared else pure - _PARTITIONER


def with_native(selected: frozenset[str], granularity: str) -> frozenset[str]:
    """For a native wheel: every C kernel that the lowerings can call, since shapes decide which they do.

    Where no trace says which lowerings are used, all those of the selected ops are. So too beside
    a driver, whose nodes are the CPU's whenever it is absent.
    """
    catalogue, ops = full_catalogue(), ops_of(selected)
    is_unknown = NATIVE_PROVIDER not in selected or DRIVER_PROVIDER in selected
    if granularity == "op" or (granularity == "kernel" and is_unknown):
        serving = (it for it in catalogue.values() if isinstance(it, Lowering | ShapeRule))
        selected |= {it.id for it in serving if ops.intersection(it.ops) and not it.tuned}
    lowerings = [it for it in map(catalogue.get, selected) if isinstance(it, Lowering)]
    if not lowerings:
        return without_native(selected)
    if "tuning/dispatch" in selected:
        selected |= {"tuning/native"} | ({"tuning/native_search"} if "tuning/search" in selected else set())
    kernels = {f"c/{name}" for lowering in lowerings for name in lowering.kernels}
    return selected | kernels | _PARTITIONER | {NATIVE_PROVIDER, "c/copy"}


def without_numpy(selected: frozenset[str]) -> frozenset[str]:
    """For a wheel with no dependencies, which reads converted models alone."""
    return frozenset(it for it in selected if not needs_numpy(it)) | _UNAIDED


def needs_numpy(component: str) -> bool:
    return not f"{component}/".startswith(_NUMPY_FREE)


def has_numpy(selected: Collection[str]) -> bool:
    return "arrays/plain" not in selected or "arrays/numpy" in selected


def companions(kernels: Collection[str]) -> set[str]:
    """All that could serve them by default: variants, shape rules, and passes whose results they can run."""
    ops, found = ops_of(kernels), set()
    for component in full_catalogue().values():
        match component:
            case Component(tuned=True):
                continue
            case Variant(general=general) if general in kernels:
                found.add(component.id)
            case ShapeRule(ops=served) if ops.intersection(served):
                found.add(component.id)
            # Several ops may be alternatives, and the runtime refuses any one result that it cannot run.
            case Pass(creates=creates) if component.applies_to(ops) and (not creates or ops & {*creates}):
                found.add(component.id)
    return found


def ops_of(components: Iterable[str]) -> set[str]:
    return {it.qualified_op for it in map(full_catalogue().get, components) if isinstance(it, Kernel)}


def ops_run_by(components: Collection[str]) -> set[str]:
    """Without numpy there are no kernels to count, and the lowerings say which ops run."""
    if has_numpy(components):
        return ops_of(components)
    lowerings = (it for it in map(full_catalogue().get, components) if isinstance(it, Lowering))
    return ops_of(components).union(*(it.ops for it in lowerings))


def requirements(selected: Collection[str]) -> list[str]:
    """What a wheel of these components depends on, in pip's syntax."""
    optional = {full_catalogue()[component].requires for component in selected}
    return ["numpy>=1.24"] * has_numpy(selected) + sorted(optional - {""})
