"""onnxruntime as a device, with any of its providers."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slimrt.graph import Graph, Node, Value

from ..backend import DeviceType, Identity, PreparedModel
from .compiler import OnnxCompiler, import_extra, thread_count
from .onnx_export import port_names, to_onnx
from .output_placer import OutputPlacer

if TYPE_CHECKING:
    from slimrt.arrays import Tensor

    from ..backend import Allocate

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_DEVICE_TYPES: dict[str, DeviceType] = {
    "cpu": "cpu", "dnnl": "cpu", "xnnpack": "cpu",
    "cuda": "gpu", "dml": "gpu", "migraphx": "gpu", "rocm": "gpu", "tensorrt": "gpu", "webgpu": "gpu",
}  # fmt: skip
# TF32 rounds the operands of float32 products to 10 bits.
_DEFAULT_OPTIONS = {_CUDA: {"use_tf32": "0"}}
_LEVELS = {"0": 0, "1": 1, "2": 2, "3": 99}
_MIN_PLACED_BYTES = 2**17  # fewer are quicker to copy than to bind
_PORTABLE_LEVEL = 2  # the next lays weights out for the processor at hand


class OnnxRuntimeBackend(OnnxCompiler):
    """Options: `providers`, joined by commas; `PROVIDER.NAME` for a provider's own; and `threads`."""

    def __init__(self, options: Mapping[str, str]) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        self._runtime = runtime = import_extra("onnxruntime")
        if hasattr(runtime, "get_embedded_models"):
            raise ValueError("this onnxruntime is a slim wheel; the service needs the real one")
        settings = dict(options)
        self._threads = thread_count(settings.pop("threads", "0"))
        listed = settings.pop("providers", "cpu")
        self._providers = _choose(listed, settings, runtime.get_available_providers())
        names = [*map(_short_name, self._providers)]
        kind = _DEVICE_TYPES.get(names[0], "accelerator")
        self.identity = Identity(f"onnxruntime ({', '.join(names)})", "Microsoft", kind, runtime.__version__)
        super().__init__()

    def objections(self, nodes: Sequence[Node]) -> Sequence[str | None]:
        return [*map(_known_fault, nodes)]

    def try_compiling(self, model: bytes) -> None:
        settings = self._settings(level=0)
        settings.intra_op_num_threads = 1
        settings.add_session_config_entry("session.disable_prepacking", "1")
        if _CPU not in self._providers:  # onnxruntime would add it unasked
            settings.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        try:
            self._session(model, settings)
        except Exception as error:
            is_elsewhere = "fallback to CPU EP" in str(error)
            reason = "only the cpu provider runs it, which is not listed" if is_elsewhere else _summary(error)
            raise ValueError(reason) from None

    def prepare(self, graph: Graph, options: Mapping[str, str]) -> PreparedModel:
        return self._load(graph, to_onnx(graph.nodes, graph.inputs, graph.outputs), options)

    def prepare_from_cache(
        self, graph: Graph, cache: Sequence[memoryview], options: Mapping[str, str]
    ) -> PreparedModel:
        return self._load(graph, bytes(cache[0]), options)

    def _load(self, graph: Graph, model: bytes, options: Mapping[str, str]) -> PreparedModel:
        level = _LEVELS[options.get("opt_level", "3")]
        session = self._session(model, self._settings(level))
        return _Model(session, graph, lambda: self._optimised(model, min(level, _PORTABLE_LEVEL)))

    def _optimised(self, model: bytes, level: int) -> bytes:
        """The model after onnxruntime's rewrites. Providers that build engines cannot save it."""
        if not self._providers.keys() <= {_CPU, _CUDA}:
            return model
        with tempfile.TemporaryDirectory(prefix="slimrt-") as scratch:
            settings = self._settings(level)
            settings.optimized_model_filepath = str(path := Path(scratch, "model.onnx"))
            self._session(model, settings)
            return path.read_bytes()

    def _settings(self, level: int) -> Any:
        settings = self._runtime.SessionOptions()
        settings.graph_optimization_level = self._runtime.GraphOptimizationLevel(level)
        settings.intra_op_num_threads = self._threads
        settings.log_severity_level = 4  # errors go to the client
        # Threads that spin between runs would take the processor from the client that waits for it.
        settings.add_session_config_entry("session.force_spinning_stop", "1")
        # Or int8 products overflow on processors without VNNI.
        settings.add_session_config_entry("session.x64quantprecision", "1")
        return settings

    def _session(self, model: bytes, settings: Any) -> Any:
        providers = [*self._providers.items()]
        session = self._runtime.InferenceSession(model, settings, providers, enable_fallback=0)
        # Where a provider's libraries do not load, onnxruntime only logs it and goes on with the CPU.
        if missing := [name for name in self._providers if name not in session.get_providers()]:
            raise ValueError(f"{missing[0]} did not start; onnxruntime's log on stderr says why")
        return session


class _Model(PreparedModel):
    def __init__(self, session: Any, graph: Graph, export: Callable[[], bytes]) -> None:
        self._session = session
        self._export = export
        self._inputs, self._outputs = port_names("input", graph.inputs), port_names("output", graph.outputs)
        self._placer = OutputPlacer(graph, _MIN_PLACED_BYTES)
        self._is_recurrent = any(node.op.endswith(("GRU", "LSTM", "RNN")) for node in graph.nodes)

    def run(self, inputs: Sequence[Tensor], allocate: Allocate) -> Sequence[Tensor]:
        if self._is_recurrent and not all(array.size for array in inputs):
            raise ValueError("an input is empty, and onnxruntime aborts on an empty batch of sequences")
        if placed := self._placer.place(inputs, allocate):
            return self._run_into(inputs, placed)
        outputs: list[Tensor] = self._session.run(self._outputs, dict(zip(self._inputs, inputs)))
        return outputs

    def _run_into(self, inputs: Sequence[Tensor], placed: Mapping[int, Tensor]) -> list[Tensor]:
        binding = self._session.io_binding()
        for name, array in zip(self._inputs, inputs):
            binding.bind_cpu_input(name, array)
        for position, name in enumerate(self._outputs):
            if (target := placed.get(position)) is None:
                binding.bind_output(name)
            else:
                binding.bind_output(name, "cpu", 0, target.dtype, target.shape, target.ctypes.data)
        self._session.run_with_iobinding(binding)
        return [
            placed[at] if at in placed else output.numpy() for at, output in enumerate(binding.get_outputs())
        ]

    def export_cache(self) -> Sequence[bytes]:
        return [self._export()]


def _known_fault(node: Node) -> str | None:
    """onnxruntime makes a session for these, and fails or leaves the spec only when it runs."""
    match node:
        case Node(_, _, {"auto_pad": "SAME_UPPER" | "SAME_LOWER", "dilations": steps}) if max(steps) > 1:
            return "onnxruntime cannot work out the padding of a dilated window"
        case Node("ConvInteger", [_, _, _, Value(shape=(channels,))]) if channels != 1:
            return "onnxruntime takes only one zero point for the weights"
        case Node("ai.onnx.ml.TreeEnsembleClassifier", _, attributes):
            labels = attributes.get("classlabels_int64s") or attributes.get("classlabels_strings", ())
            return "onnxruntime may give the less likely of two labels" if len(labels) == 2 else None
    return None


def _choose(listed: str, options: Mapping[str, str], available: Sequence[str]) -> dict[str, dict[str, str]]:
    """Each provider under its full name, with its options."""
    known = {_short_name(name): name for name in available}
    providers = {}
    for name in map(_short_name, listed.split(",")):
        if name not in known:
            hint = "; install onnxruntime-gpu in its place" if name in ("cuda", "tensorrt") else ""
            raise ValueError(f"this onnxruntime has no provider {name!r}, only {', '.join(known)}{hint}")
        providers[known[name]] = dict(_DEFAULT_OPTIONS.get(known[name], {}))
    for option, value in options.items():
        provider, _, key = option.partition(".")
        if not key or known.get(_short_name(provider)) not in providers:
            raise ValueError(
                f"it has no option {option}, only providers, threads and PROVIDER.NAME for those listed"
            )
        providers[known[_short_name(provider)]][key] = value
    return providers


def _short_name(provider: str) -> str:
    return provider.strip().lower().removesuffix("executionprovider")


def _summary(error: Exception) -> str:
    """The message without its code, and without the place in onnxruntime's source."""
    return re.sub(
        r"^\[ONNXRuntimeError\] : \d+ : \w+ : |\S+\.(cc|h):\d+ .*?\) ", "", " ".join(str(error).split())
    )
