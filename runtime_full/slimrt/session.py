"""InferenceSession: load, optimise, bind, run."""

from __future__ import annotations

import os

from . import itt
from .errors import InvalidArgument
from .options import RunOptions, SessionOptions
from .pipeline import prepare
from .providers.choosing import CPU, choose_providers
from .signature import ModelMetadata, NodeArg, completed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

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
        source = path_or_bytes if isinstance(path_or_bytes, bytes) else os.fsdecode(path_or_bytes)
        self._options = sess_options or SessionOptions()
        self._providers = choose_providers(providers, provider_options)
        disabled = kwargs.get("disabled_optimizers") or ()
        model, self._arrays, self._program = prepare(source, self._options, self._providers, disabled)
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

    def run(
        self,
        output_names: Sequence[str] | None,
        input_feed: Mapping[str, Any],
        run_options: RunOptions | None = None,
    ) -> list[Any]:
        """Compute the named outputs, or all of them. They share memory with nothing else."""
        inputs = self._take_inputs(input_feed)
        for name in output_names or ():
            if name not in self._output_positions:
                raise InvalidArgument(
                    f"Invalid output name: {name}; the model has {[*self._output_positions]}"
                )
        outputs = self._program.run(inputs, run_options or _DEFAULT_RUN_OPTIONS)
        if itt.collector:
            fed = {name: value for name, value in zip(self._inputs, inputs) if name in input_feed}
            itt.collector.ran(self._program, fed)
        if output_names:
            outputs = [outputs[self._output_positions[name]] for name in output_names]
        return self._arrays.give(outputs)

    def _take_inputs(self, feed: Mapping[str, Any]) -> list[Any]:
        if feed.keys() != self._inputs.keys():
            required = [it.name for it in self.get_inputs() if not it.type.startswith("optional")]
            if absent := [name for name in required if name not in feed]:
                raise ValueError(f"Required inputs ({absent}) are missing from input feed ({list(feed)}).")
            if unknown := [name for name in feed if name not in self._inputs]:
                raise InvalidArgument(f"Invalid input name: {unknown[0]}; the model has {list(self._inputs)}")
        return [
            self._arrays.take(port, feed[name]) if name in feed else self._defaults.get(name)
            for name, port in self._inputs.items()
        ]
