"""From a request to a program: read, optimise, partition, fuse, bind."""

from __future__ import annotations

import os
import sys

from .. import components, itt, registry
from ..build_info import DISPATCH_TABLE
from ..engine.executor import Program
from ..engine.interrupts import is_interrupt
from ..engine.rewriter import optimise, select_rules
from ..engine.schema import check_model, supported_requirements
from ..errors import Fail, InvalidGraph, InvalidProtobuf, LeftOut, NoSuchFile
from ..formats.detection import read_model
from ..graph import Owner
from ..markers import component
from ..providers.group import dissolve_groups
from ..providers.selection import DRIVER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from ..engine.executor import Loaded
    from ..engine.rewriter import Evaluator
    from ..formats.external_data import OpenData
    from ..formats.onnx_tensors import Supply
    from ..graph import Model
    from ..providers.partition import Partition
    from .request import LoadRequest

# One of these is in each config key that can change an answer or a file. Other keys need no component.
_DECISIVE = (
    "_initializers_file",
    "optimization.",
    "qdq",
    "_cpu_ep",
    "_to_file",
    "save_",
    "context_enable",
    "compile_only",
    "denormal",
    "gqa_value",
    "assignment_info",
)


def has_numpy() -> bool:
    """False in a build made with --no-numpy, whose providers have nothing to fall back on."""
    if itt.collector:
        itt.collector.before_numpy()
    return components.find(registry.ARRAYS_NUMPY) is not None


def load(request: LoadRequest) -> Loaded:
    """A driver and a dispatch table each wrap the load, since they may have to make it again."""
    itt.attach_from_environment()
    with itt.loading(request.source), naming(request.source):
        options = request.options
        if options._extras or any(word in key for key in options._entries for word in _DECISIVE):
            components.need(registry.API_CONFIG)(request)
        if DRIVER in request.providers:
            reloader = components.need(registry.SESSION_RELOADER)(request, _load_by_table)
            loaded = components.need(registry.PROVIDER_DRIVER)(reloader)
        else:
            loaded = _load_by_table(request)
        if itt.collector:
            itt.collector.loaded(loaded[2], request)
    return loaded


def _load_by_table(request: LoadRequest) -> Loaded:
    """A table changes only speed, so a build may do without one."""
    options = request.options
    is_asked = options.enable_op_tuning or os.path.exists(options.dispatch_table_file_root)
    if (is_asked or DISPATCH_TABLE) and components.find(registry.TUNING_DISPATCH):
        reloader = components.need(registry.SESSION_RELOADER)(request, load_once)
        return components.need(registry.TUNING_DISPATCH)(reloader)
    if is_asked and DISPATCH_TABLE is None:
        from warnings import warn

        warn("this build neither tunes nor reads a dispatch table; rebuild with --table", stacklevel=5)
    return load_once(request)


def load_once(request: LoadRequest) -> Loaded:
    """The model comes back unlinked: its values no longer know their producers and users."""
    source, options, dispatcher = request.source, request.options, request.dispatcher
    with Owner():
        if options._sizes or options._initializers:
            model = components.need(registry.API_OVERRIDES)(source, options, request.open_data)
        else:
            model = load_model(source, None, request.open_data)
        arrays: Any = (
            components.need(registry.ARRAYS_NUMPY)()
            if has_numpy()
            else components.need(registry.ARRAYS_PLAIN)()
        )
        off, on = dispatcher.begin(model, arrays, request.devices(), options) if dispatcher else ((), ())
        if model.is_converted:
            partition = _partition(model, request)
        else:
            partition = components.need(registry.OPTIMISER_GRAPH)(model, request, off, on)
        if options.optimized_model_filepath:
            partition = components.need(registry.API_OPTIMIZED_MODEL_FILEPATH)(model, request)
        observer = dispatcher.attach(partition, request.observer) if dispatcher else request.observer
        if partition:
            partition.prepare(arrays, options, request.fallback)
        program = Program(model.graph, arrays, observer)
        if partition and request.fallback.exists and (limit := components.find(registry.NATIVE_BLAS_LIMIT)):
            return model, arrays, limit(program, model.graph, partition)
        return model, arrays, program


def load_model(source: str | bytes, supply: Supply | None = None, open_data: OpenData | None = None) -> Model:
    model = read_model(source, supply, open_data)
    if has_numpy():
        check_model(model, "" if isinstance(source, bytes) else source)
    elif not model.is_converted:  # no pass may guess at an op; the partition tells which of the rest can run
        supported_requirements(model)
    if itt.collector:  # a trace lists the kernels in any case, as its lock file may yet be built with numpy
        supported_requirements(model)
    return model


@component("optimiser/graph")
def transform(
    model: Model, request: LoadRequest, off: Collection[str] = (), on: Collection[str] = ()
) -> Partition | None:
    """Basic passes, then partitioning, then fusions: an earlier fusion could take nodes from a provider.

    A dispatch table may turn some passes `off`, and tuned ones `on`.
    """
    level, disabled = request.options.graph_optimization_level, (*request.disabled_passes, *off)
    evaluator: Evaluator = (
        components.need(registry.OPTIMISER_NUMPY)()
        if request.fallback.exists
        else components.need(registry.OPTIMISER_NATIVE)()
    )
    rules = select_rules("basic", disabled) if level else {}
    if level > 2:
        early = {name for provider, _ in request.devices() for name in provider.early_passes}
        rules |= {name: rule for name, rule in select_rules("layout", disabled).items() if name in early}
    optimise(model.graph, model.opsets, rules, evaluator)
    partition = _partition(model, request)
    for group in partition.groups if partition and level > 1 else ():
        rules = select_rules(group.provider.pass_level, disabled)
        # All are for 8-bit codes, and a sweep in vain would slow every load.
        if rules and any(
            x and x.dtype in ("uint8", "int8") for node in group.graph.walk() for x in node.inputs
        ):
            optimise(group.graph, model.opsets, rules, evaluator, group.can_run)
    for name in ("extended", "layout")[: max(level - 1, 0)]:
        if rules := select_rules(name, disabled, on):
            optimise(model.graph, model.opsets, rules, evaluator)
            for group in partition.groups if partition else ():
                optimise(group.graph, model.opsets, rules, evaluator, group.can_run)
    return partition


@component("api/optimized_model_filepath")
def save_optimised(model: Model, request: LoadRequest) -> Partition | None:
    """Write the model without its groups, and form them again."""
    from ..formats.onnx_writer import write_onnx

    dissolve_groups(model.graph)
    write_onnx(model, request.options)
    return _partition(model, request)


def _partition(model: Model, request: LoadRequest) -> Partition | None:
    devices = request.devices()
    reports = [options["report_file"] for options in request.providers.values() if "report_file" in options]
    partition = None
    if devices or reports:
        partition = components.need(registry.PROVIDER_PARTITION)(model, devices, request.fallback.exists)
        for path in reports:
            components.need(registry.PROVIDER_REPORT)(
                path, model, partition, [device.name for device, _ in devices]
            )
    if request.on_partition:
        request.on_partition(model, partition)
    return partition


def _is_for_converted_models(missing: Collection[str]) -> bool:
    is_reader = registry.FORMAT_ONNX in missing or registry.FORMAT_ORT in missing
    return is_reader and not components.find(registry.FORMAT_ONNX) and not has_numpy()


class naming:
    """Puts the model's name on whatever goes wrong in a `with` block, and gives it one of our types."""

    def __init__(self, source: str | bytes) -> None:
        self._path = "" if isinstance(source, bytes) else source

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if not isinstance(error, Exception) or is_interrupt(error):
            return
        preamble = f"cannot load {self._path or 'the model'}"
        if isinstance(error, Fail | InvalidGraph | InvalidProtobuf | NoSuchFile):
            error.args = (f"{preamble}: {error}",)
        elif isinstance(error, LeftOut) and not error.components:  # from a partition, which knows no path
            repair = components.repair(self._path) if self._path else components.repair("", "--keep", "all")
            error.args = (f"{error}\nRebuild for it: {repair}",)
        elif isinstance(error, LeftOut) and _is_for_converted_models(error.components):
            error.args = (
                f"{error}\nA build from model files loads only the converted models (.slim) it wrote.",
            )
        elif isinstance(error, MemoryError):
            raise Fail(f"{preamble}: out of memory") from error
        elif isinstance(error, OverflowError) and sys.maxsize < 2**32:
            raise Fail(f"{preamble}: it is too large for a 32-bit Python") from error
        elif isinstance(error, ArithmeticError | AttributeError | LookupError | TypeError | ValueError):
            # Not every attribute's type is checked, so a damaged model can get this far.
            raise InvalidGraph(f"{preamble}: a node is malformed, or slimrt has a bug: {error!r}") from error
