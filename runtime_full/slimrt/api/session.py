"""InferenceSession: a loaded model and the ways to run it. The rarer ways are components."""

from __future__ import annotations

import os

from .. import components, itt, registry
from ..components import Extra
from ..engine.options import RunOptions, SessionOptions
from ..errors import InvalidArgument, add_status
from ..graph import completed
from ..providers.protocol import Fallback
from ..providers.selection import CPU, choose_providers
from ..session.load import has_numpy, load
from ..session.request import LoadRequest
from .absent import no_effect
from .io_binding import IOBinding
from .signature import ModelMetadata, NodeArg
from .values import OrtValue

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from ..graph import Port
    from ..providers.native.in_place import InPlace
    from ..providers.native.shortcut import Shortcut
    from ..providers.selection import Chosen
    from .background import Callback
    from .profiling import Profiler

_DEFAULT_RUN_OPTIONS = RunOptions()


class InferenceSession:
    """A model ready to run. Everything is bound here, so `run` may be called from several threads."""

    def __init__(
        self,
        path_or_bytes: str | bytes | os.PathLike[str],
        sess_options: SessionOptions | None = None,
        providers: Sequence[Any] | None = None,
        provider_options: Sequence[dict[Any, Any]] | None = None,
        **kwargs: Any,
    ) -> None:
        if not isinstance(path_or_bytes, str | bytes | os.PathLike):
            raise TypeError(f"Unable to load from type '{type(path_or_bytes)}'")
        if not isinstance(sess_options, SessionOptions | None):
            raise TypeError("sess_options must be SessionOptions")
        self._source = path_or_bytes if isinstance(path_or_bytes, bytes) else os.fsdecode(path_or_bytes)
        # Libraries read these, and the other private attributes that have onnxruntime's names.
        self._model_path = self._source if isinstance(self._source, str) else None
        self._model_bytes = self._source if isinstance(self._source, bytes) else None
        options = self._sess_options = (sess_options or SessionOptions()).__copy__()
        if os.environ.get("ORT_LOAD_CONFIG_FROM_MODEL") == "1" and int(
            kwargs.get("read_config_from_model", 1)
        ):
            components.need(registry.API_STORED_OPTIONS)(self._source, options)
        self._disabled_optimizers = kwargs.get("disabled_optimizers") or ()
        self._fallback = Fallback(has_numpy(), bool(int(kwargs.get("enable_fallback", 1))))
        self._profiler: Profiler | None = None
        if options.enable_profiling:
            self._profiler = components.need(registry.API_PROFILING)(self, options.profile_file_prefix)
        self._load(choose_providers(providers, provider_options, self._fallback))

    def set_providers(
        self, providers: Sequence[Any] | None = None, provider_options: Sequence[dict[Any, Any]] | None = None
    ) -> None:
        """Load the model anew for these providers. No run may be in progress."""
        self._load(choose_providers(providers, provider_options, self._fallback, True))

    def _load(self, chosen: Chosen) -> None:
        profiler = self._profiler
        observer = profiler.observe if profiler else None
        request = LoadRequest(
            self._source, self._sess_options, chosen, self._fallback, self._disabled_optimizers, observer
        )
        timed_load = profiler.timed(load, "session_initialization") if profiler else load
        try:
            model, self._arrays, self._program = timed_load(request)
        except Exception as error:
            add_status(error)
            raise
        self._providers = list(request.providers)
        self._provider_options: dict[str, dict[str, Any]] = request.providers | {CPU: {}}
        self._execute = profiler.timed(self._program.run, "model_run") if profiler else self._program.run
        # These change only speed, so a build may do without them.
        find_shortcut: Any = not profiler and components.find(registry.PROVIDER_NATIVE_SHORTCUT)
        in_place = components.find(registry.PROVIDER_NATIVE_IN_PLACE)
        self._shortcut: Shortcut | None = find_shortcut and find_shortcut(model.graph, self._program)
        self._in_place: InPlace | None = in_place and in_place(model.graph, self._program)
        self._defaults = {name: self._arrays.from_constant(value) for name, value in model.defaults.items()}
        self._inputs = {port.name: port for port in model.graph.input_ports}
        self._outputs = [*map(completed, model.graph.output_ports, model.graph.outputs)]
        self._output_positions = {port.name: index for index, port in enumerate(self._outputs)}
        self._model_meta = ModelMetadata(model)
        self._inputs_meta, self._outputs_meta = self.get_inputs(), self.get_outputs()

    def get_inputs(self) -> list[NodeArg]:
        return [NodeArg(port) for name, port in self._inputs.items() if name not in self._defaults]

    def get_overridable_initializers(self) -> list[NodeArg]:
        return [NodeArg(port) for name, port in self._inputs.items() if name in self._defaults]

    def get_outputs(self) -> list[NodeArg]:
        return [NodeArg(port) for port in self._outputs]

    def get_modelmeta(self) -> ModelMetadata:
        return self._model_meta

    def get_session_options(self) -> SessionOptions:
        return self._sess_options

    def get_providers(self) -> list[str]:
        return list(self._providers)

    def get_provider_options(self) -> dict[str, dict[str, str]]:
        return {name: dict(options) for name, options in self._provider_options.items()}

    def enable_fallback(self) -> None:
        self._fallback.is_enabled = True

    def disable_fallback(self) -> None:
        self._fallback.is_enabled = False

    set_ep_dynamic_options = no_effect
    _sess = Extra()
    create_ortvalue_from_shape_and_type = Extra()
    get_input_epdevices = Extra()
    get_input_memory_infos = Extra()
    get_output_memory_infos = Extra()
    get_provider_graph_assignment_info = Extra()
    get_tuning_results = Extra()
    run_with_ortvaluevector = Extra()

    def get_profiling_start_time_ns(self) -> int:
        return self._profiler.start_ns if self._profiler else 0

    def end_profiling(self) -> str:
        """Write the profile and return its path, which is empty if there is none."""
        return (self._profiler and self._profiler.end()) or ""

    def run(
        self,
        output_names: Sequence[str] | None,
        input_feed: Mapping[str, Any],
        run_options: RunOptions | None = None,
    ) -> list[Any]:
        """Compute the named outputs, or all of them. They share memory with nothing else."""
        if run_options is not None and not isinstance(run_options, RunOptions):
            raise TypeError("run_options must be RunOptions")
        try:
            shortcut = not run_options and self._shortcut
            if shortcut and (outputs := shortcut.run(output_names, input_feed)):
                return outputs
            if input_feed.keys() != self._inputs.keys():
                self._check_names(input_feed)
            inputs = [
                self._take(port, input_feed[name]) if name in input_feed else self._defaults.get(name)
                for name, port in self._inputs.items()
            ]
            positions = self._positions(output_names) if output_names else None
            outputs = self._execute(inputs, run_options or _DEFAULT_RUN_OPTIONS)
        except Exception as error:
            add_status(error)
            raise
        if itt.collector:
            fed = {name: value for name, value in zip(self._inputs, inputs) if name in input_feed}
            itt.collector.ran(self._program, fed, input_feed, output_names)
        return self._arrays.give([outputs[index] for index in positions] if positions else outputs)

    def run_with_ort_values(
        self,
        output_names: Sequence[str] | None,
        input_dict_ort_values: Mapping[str, OrtValue],
        run_options: RunOptions | None = None,
    ) -> list[OrtValue]:
        with itt.calling("run_with_ort_values"):
            return [OrtValue(value) for value in self.run(output_names, input_dict_ort_values, run_options)]

    def run_async(
        self,
        output_names: Sequence[str] | None,
        input_feed: Mapping[str, Any],
        callback: Callback,
        user_data: Any,
        run_options: RunOptions | None = None,
    ) -> None:
        """Return at once, and call `callback(outputs, user_data, error)` from another thread."""
        feed = dict(input_feed)  # the caller may refill its own for the next call
        self._check_names(feed)
        start = components.need(registry.API_RUN_ASYNC)
        start(lambda options: self.run(output_names, feed, options), run_options, callback, user_data)

    def io_binding(self) -> IOBinding:
        return IOBinding(self)

    def run_with_iobinding(self, iobinding: IOBinding, run_options: RunOptions | None = None) -> None:
        with itt.calling("run_with_iobinding"):
            components.need(registry.API_IO_BINDING)(self, iobinding, run_options)

    def _take(self, port: Port, feed: Any) -> Any:
        return self._arrays.take(port, feed.numpy() if isinstance(feed, OrtValue) else feed)

    def _check_names(self, feed: Mapping[str, Any]) -> None:
        required = [port.name for port in self._inputs_meta if not port.type.startswith("optional")]
        if absent := [name for name in required if name not in feed]:
            raise ValueError(f"Required inputs ({absent}) are missing from input feed ({list(feed)}).")
        if unknown := [name for name in feed if name not in self._inputs and feed[name] is not None]:
            raise add_status(
                InvalidArgument(f"Invalid input name: {unknown[0]}; the model has {list(self._inputs)}")
            )

    def _positions(self, names: Sequence[str]) -> list[int]:
        known = self._output_positions
        if isinstance(names, str):
            raise TypeError("output_names must be a list")
        try:
            return [known[name] for name in names]
        except KeyError as error:
            raise InvalidArgument(f"Invalid output name: {error}; the model has {list(known)}") from None
