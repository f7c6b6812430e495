"""From a model's file to a program: load, optimise, partition, fuse, bind."""

from __future__ import annotations

import os
from functools import partial

from . import components, itt
from .components import has_numpy
from .executor import Program
from .loading import load_model, naming
from .markers import component
from .passes.driver import optimise, select_rules
from .providers.choosing import DRIVER, devices
from .shapes.distrusting import infer_afresh
from .tuning.built_in import BUILT_IN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from .arrays import NumpyArrays
    from .executor import Kernel
    from .graph import Model, Node
    from .options import SessionOptions
    from .providers.choosing import Chosen
    from .providers.partitioning import Partition
    from .tuning.steering import Steering


def prepare(
    source: str | bytes,
    options: SessionOptions,
    providers: Chosen,
    disabled_optimizers: Collection[str],
    observe: Callable[[Node, Kernel], Kernel] | None = None,
    may_fall_back: Callable[[], bool] = lambda: True,
) -> tuple[Model, NumpyArrays, Program]:
    """The optimised model, what handles its values, and its program. `observe` wraps each node's kernel."""
    itt.attach_from_environment()
    with itt.loading(source), naming(source):
        load = components.need("provider/driver") if DRIVER in providers else load_program
        model, arrays, program = load(source, options, providers, disabled_optimizers, observe, may_fall_back)
        if itt.collector:
            itt.collector.loaded(program, options.graph_optimization_level)
    return model, arrays, program


def load_program(
    source: str | bytes,
    options: SessionOptions,
    providers: Chosen,
    disabled_optimizers: Collection[str],
    observe: Callable[[Node, Kernel], Kernel] | None,
    may_fall_back: Callable[[], bool],
) -> tuple[Model, NumpyArrays, Program]:
    """By a dispatch table, if there is one. That changes only speed, so a build may do without it."""
    load = partial(load_with, source, providers, disabled_optimizers, may_fall_back)
    is_asked = options.enable_op_tuning or os.path.exists(options.dispatch_table_file_root)
    if (is_asked or BUILT_IN) and components.find("tuning/dispatch"):
        return components.need("tuning/dispatch")(source, load, options, observe)  # type: ignore[no-any-return]
    if is_asked and BUILT_IN is None:
        from warnings import warn

        warn("this build neither tunes nor reads a dispatch table; rebuild with --table", stacklevel=5)
    return load(options, observe)


def load_with(
    source: str | bytes,
    providers: Chosen,
    disabled: Collection[str],
    may_fall_back: Callable[[], bool],
    options: SessionOptions,
    observe: Callable[[Node, Kernel], Kernel] | None,
    steering: Steering | None = None,
) -> tuple[Model, NumpyArrays, Program]:
    """The load itself. The first arguments are the same for every load that one session makes."""
    overridden = options._sizes or options._initializers
    model = components.need("api/overrides")(source, options) if overridden else load_model(source)
    arrays: NumpyArrays = components.need("arrays/numpy" if has_numpy() else "arrays/plain")()
    off, on = steering.begin(model, arrays, providers, options) if steering else ((), ())
    if model.is_converted:
        partition = _partition(model, providers)
    else:
        level = options.graph_optimization_level
        partition = components.need("optimiser/graph")(model, level, providers, (*disabled, *off), on)
    if not has_numpy():
        components.need("provider/unaided").require_no_obstacles(model, partition)
    if options.optimized_model_filepath:
        if partition:
            partition.dissolve()
        components.need("api/optimized_model_filepath")(model, options.optimized_model_filepath)
        partition = _partition(model, providers)
    for group in partition.groups if partition else ():
        if steering:
            steering.steer(group)
        group.prepare(arrays, options, may_fall_back)
    return model, arrays, Program(model.graph, arrays, observe)


@component("optimiser/graph")
def transform(
    model: Model, level: int, providers: Chosen, disabled: Collection[str] = (), tuned: Collection[str] = ()
) -> Partition | None:
    """Basic passes, then partitioning, then fusions: an earlier fusion could take nodes from a provider."""
    rules = select_rules("basic", disabled) if level else {}
    if level > 2:
        early = {name for provider, _ in devices(providers) for name in getattr(provider, "early_passes", ())}
        rules |= {name: rule for name, rule in select_rules("layout", disabled).items() if name in early}
    optimise(model.graph, model.opsets, rules)
    partition = _partition(model, providers)
    groups = partition.groups if partition else []
    for name in ("extended", "layout")[: max(level - 1, 0)]:
        if rules := select_rules(name, disabled, tuned):
            optimise(model.graph, model.opsets, rules)
            for group in groups:
                optimise(group.graph, model.opsets, rules, group.can_run)
    return partition


def _partition(model: Model, providers: Chosen) -> Partition | None:
    claimants = devices(providers)
    reports = [options["report_file"] for options in providers.values() if "report_file" in options]
    if not claimants and not reports:
        return None
    if model.is_converted and not all(getattr(it, "checks_shapes", False) for it, _ in claimants):
        infer_afresh(model.graph)
    partition: Partition = components.need("provider/partition")(model, claimants)
    for path in reports:
        components.need("provider/report")(path, model, partition, [it.name for it, _ in claimants])
    return partition
