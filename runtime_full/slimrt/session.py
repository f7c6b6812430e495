"""InferenceSession: a loaded model and the ways to run it. The rarer ways hand their work to `api`."""

from __future__ import annotations

import os

from . import components, itt
from .api.absent import no_effect
from .api.io_binding import IOBinding
from .api.values import OrtValue
from .errors import InvalidArgument
from .options import RunOptions, SessionOptions
from .pipeline import prepare
from .providers.choosing import CPU, choose_providers
from .signature import ModelMetadata, NodeArg, completed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from .api.background import Callback
    from .api.profiling import Profiler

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
        self._model_path = self._source if isinstance(self._source, str) else None  # libraries read it
        self._options = sess_options or SessionOptions()
        self._disabled_optimizers = kwargs.get("disabled_optimizers") or ()
        # In a list, so that providers can read it without keeping the session alive.
        self._fallback = [bool(int(kwargs.get("enable_fallback", 1)))]
        self._profiler: Profiler | None = None
        if self._options.enable_profiling:
            self._profiler = components.need("api/profiling")(self, self._options.profile_file_prefix)
        self.set_providers(providers, provider_options)

    def set_providers(
        self, providers: Sequence[Any] | None = None, provider_options: Sequence[dict[Any, Any]] | None = None
    ) -> None:
        """Load the model anew for these providers. No run may be in progress."""
        fallback, profiler = self._fallback, self._profiler
        chosen = choose_providers(providers, provider_options, fallback[0])
        load = profiler.timed(prepare, "session_initialization") if profiler else prepare
        observe = profiler.observe if profiler else None
        model, self._arrays, self._program = load(
            self._source, self._options, chosen, self._disabled_optimizers, observe, lambda: fallback[0]
        )
        self._providers = chosen
        self._execute = profiler.timed(self._program.run, "model_run") if profiler else self._program.run
        self._defaults = {name: self._arrays.from_constant(it) for name, it in model.defaults.items()}
        self._inputs = {port.name: port for port in model.graph.input_ports}
        self._outputs = [*map(completed, model.graph.output_ports, model.graph.outputs)]
        self._output_positions = {port.name: index for index, port in enumerate(self._outputs)}
        self._metadata = ModelMetadata(model)

    def get_inputs(self) -> list[NodeArg]:
        return [NodeArg(port) for name, port in self._inputs.items() if name not in self._defaults]

    def get_overridable_initializers(self) -> list[NodeArg]:
        return [NodeArg(port) for name, port in self._inputs.items() if name in self._defaults]

    def get_outputs(self) -> list[NodeArg]:
        return [NodeArg(port) for port in self._outputs]

    def get_modelmeta(self) -> ModelMetadata:
        return self._metadata

    def get_session_options(self) -> SessionOptions:
        return self._options

    def get_providers(self) -> list[str]:
        return list(self._providers)

    def get_provider_options(self) -> dict[str, dict[str, str]]:
        return {name: {} if name == CPU else dict(it) for name, it in self._providers.items()}

    def enable_fallback(self) -> None:
        self._fallback[0] = True

    def disable_fallback(self) -> None:
        self._fallback[0] = False

    set_ep_dynamic_options = no_effect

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
        if not isinstance(run_options, RunOptions) and run_options is not None:
            raise TypeError("run_options must be RunOptions")
        if input_feed.keys() != self._inputs.keys():
            self._check_names(input_feed)
        inputs = [
            self._arrays.take(port, input_feed[name]) if name in input_feed else self._defaults.get(name)
            for name, port in self._inputs.items()
        ]
        positions = self._positions(output_names) if output_names else None
        outputs = self._execute(inputs, run_options or _DEFAULT_RUN_OPTIONS)
        if itt.collector:
            fed = {name: value for name, value in zip(self._inputs, inputs) if name in input_feed}
            itt.collector.ran(self._program, fed)
        return self._arrays.give([outputs[index] for index in positions] if positions else outputs)

    def run_with_ort_values(
        self,
        output_names: Sequence[str] | None,
        input_dict_ort_values: Mapping[str, OrtValue],
        run_options: RunOptions | None = None,
    ) -> list[OrtValue]:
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
        start = components.need("api/run_async")
        start(lambda: self.run(output_names, feed, run_options), callback, user_data)

    def io_binding(self) -> IOBinding:
        return IOBinding(self)

    def run_with_iobinding(self, iobinding: IOBinding, run_options: RunOptions | None = None) -> None:
        components.need("api/io_binding")(self, iobinding, run_options)

    def _check_names(self, feed: Mapping[str, Any]) -> None:
        required = [it.name for it in self.get_inputs() if not it.type.startswith("optional")]
        if absent := [name for name in required if name not in feed]:
            raise ValueError(f"Required inputs ({absent}) are missing from input feed ({list(feed)}).")
        if unknown := [name for name in feed if name not in self._inputs]:
            raise InvalidArgument(f"Invalid input name: {unknown[0]}; the model has {list(self._inputs)}")

    def _positions(self, names: Sequence[str]) -> list[int]:
        known = self._output_positions
        if isinstance(names, str):
            raise TypeError("output_names must be a list")
        try:
            return [known[name] for name in names]
        except KeyError as error:
            raise InvalidArgument(f"Invalid output name: {error}; the model has {list(known)}") from None
