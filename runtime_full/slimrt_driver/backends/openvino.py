"""OpenVINO as a device."""

from __future__ import annotations

import io
import sys
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from slimrt.graph import Graph, Node

from ..backend import Capabilities, DeviceType, Identity, PreparedModel
from .compiler import OnnxCompiler, import_extra, thread_count, trial_graph
from .onnx_export import chain, to_onnx
from .openvino_limits import InputGuard, known_faults
from .output_placer import OutputPlacer

if TYPE_CHECKING:
    from slimrt.arrays import Tensor

    from ..backend import Allocate

_DEVICE_TYPES: dict[str, DeviceType] = {"CPU": "cpu", "GPU": "gpu", "NPU": "accelerator"}
# The most exact first, each with its name among a device's capabilities.
_PRECISIONS = {"f32": "FP32", "f16": "FP16", "bf16": "BF16"}
# They list only their own properties, and hand the others on to the devices that they choose.
_VIRTUAL_DEVICES = ("AUTO", "BATCH", "HETERO", "MULTI")
_NOISE = ("Conversion is failed", "Model wasn't fully converted")
# The CPU plugin takes all of these, though it does not list the last.
_CPU_PROPERTIES = {
    "DYNAMIC_QUANTIZATION_GROUP_SIZE": "0",  # or products with packed weights round their input to 8 bits
    "ENABLE_CPU_PINNING": "NO",  # or every client's model is held to the same cores
    "LP_TRANSFORMS_MODE": "NO",  # its int8 kernels overflow on processors without VNNI
}


def _import_openvino() -> Any:
    """Without its model converter, which reports each import through openvino-telemetry."""
    for name in ("openvino.tools.ovc", "openvino_telemetry"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]  # importing it is then an ImportError
    return import_extra("openvino")


class OpenVinoBackend(OnnxCompiler):
    """Options: `device`, `threads`, `precision`, and OpenVINO's own properties, which are in capitals."""

    def __init__(self, options: Mapping[str, str]) -> None:
        self._openvino = _import_openvino()
        self._core = self._openvino.Core()
        settings = dict(options)
        self._device = settings.pop("device", "CPU").upper()
        try:
            name = self._core.get_property(self._device, "FULL_DEVICE_NAME")
        except RuntimeError:
            found = ", ".join(self._core.available_devices)
            raise ValueError(f"OpenVINO finds no device {self._device}, only {found}") from None
        abilities = self._list("OPTIMIZATION_CAPABILITIES")
        ours = _properties(settings, abilities)
        supported = ours if self._device in _VIRTUAL_DEVICES else self._list("SUPPORTED_PROPERTIES")
        ours = {name: value for name, value in ours.items() if name in supported}
        self._properties = ours | (_CPU_PROPERTIES if self._device == "CPU" else {}) | settings
        self.capabilities = Capabilities(
            float16="FP16" in abilities or "FP32" in abilities,
            dynamic_inputs=self._takes_open_sizes(),
            model_cache="EXPORT_IMPORT" in abilities,
        )
        self.identity = Identity(
            f"OpenVINO {self._device} ({name.strip()})",
            "Intel",
            _DEVICE_TYPES.get(self._device.partition(".")[0], "other"),
            self._openvino.__version__,
        )
        super().__init__()

    def objections(self, nodes: Sequence[Node]) -> Sequence[str | None]:
        return [fault and f"OpenVINO {fault}" for fault in known_faults(nodes)]

    def try_compiling(self, model: bytes) -> None:
        self._compile(model)

    def prepare(self, graph: Graph, options: Mapping[str, str]) -> PreparedModel:
        # Or where it drops a node that does nothing, an output and an input become one port.
        ends = [Node("Identity", [value]) for value in graph.outputs]
        for end, value in zip(ends, graph.outputs):
            end.output.dtype = value.dtype
        model = to_onnx(graph.nodes + ends, graph.inputs, [end.output for end in ends], _without_ties)
        return _Model(self._openvino, self._compile(model), graph)

    def prepare_from_cache(
        self, graph: Graph, cache: Sequence[memoryview], options: Mapping[str, str]
    ) -> PreparedModel:
        # From a tensor, it uses the weights where they lie.
        data = np.frombuffer(cache[0], np.uint8)
        blob = self._openvino.Tensor(data, data.shape, self._openvino.Type.u8)
        return _Model(
            self._openvino, self._core.import_model(blob, self._device, self._properties), graph, blob
        )

    def _list(self, name: str) -> list[str]:
        """A property of the device that is a list. Not every plugin has each."""
        try:
            return [*self._core.get_property(self._device, name)]
        except RuntimeError:
            return []

    def _takes_open_sizes(self) -> bool:
        """No property says so."""
        try:
            self.prepare(trial_graph(rows=None), {})
        except ValueError:
            return False
        return True

    def _compile(self, model: bytes) -> Any:
        try:
            return self._core.compile_model(self._core.read_model(model), self._device, self._properties)
        except RuntimeError as error:
            raise ValueError(_summary(error)) from None


class _Model(PreparedModel):
    def __init__(self, openvino: Any, compiled: Any, graph: Graph, blob: object = None) -> None:
        self._tensor = openvino.Tensor
        self._compiled = compiled
        self._request = compiled.create_infer_request()
        self._blob = blob  # it must outlive the model that was imported from it
        self._placer = OutputPlacer(graph)
        self._input_types = [port.element_type for port in compiled.inputs]
        self._output_types = [port.element_type for port in compiled.outputs]
        self._guard = InputGuard(graph)

    def run(self, inputs: Sequence[Tensor], allocate: Allocate) -> Sequence[Tensor]:
        self._guard.check(inputs)
        request, placed = self._request, self._placer.place(inputs, allocate)
        # Only this form of the constructor shares the memory of an array that is read-only.
        for at, array in enumerate(inputs):
            request.set_input_tensor(at, self._tensor(array, array.shape, self._input_types[at]))
        for at, array in placed.items():
            request.set_output_tensor(at, self._tensor(array, array.shape, self._output_types[at]))
        outputs = [*request.infer(share_outputs=True).to_tuple()]
        for at, array in placed.items():
            if outputs[at].shape != array.shape:  # it then wrote elsewhere
                raise RuntimeError(f"OpenVINO gave the shape {outputs[at].shape} in place of {array.shape}")
            outputs[at] = array
        return outputs

    def export_cache(self) -> Sequence[memoryview]:
        stream = io.BytesIO()
        self._compiled.export_model(stream)
        return [stream.getbuffer()]


def _without_ties(node: Node) -> list[Node]:
    """OpenVINO's QuantizeLinear rounds after adding the zero point, so its input is put on the grid first."""
    if node.op != "QuantizeLinear":
        return [node]
    x, scale, *_ = node.inputs
    rounding = chain(x, ("Div", scale), ("Round",), ("Mul", scale))
    node.inputs[0] = rounding[-1].output
    return [*rounding, node]


def _properties(options: dict[str, str], abilities: Collection[str]) -> dict[str, str]:
    """For the options that are ours, which it takes out of `options`."""
    offered = [name for name, ability in _PRECISIONS.items() if ability in abilities]
    if not offered or "f32" in offered:  # the device then takes a narrower type as a hint
        offered = [*_PRECISIONS]
    precision = options.pop("precision", offered[0])
    if precision not in offered:
        raise ValueError(f"precision is {precision!r}, but must be one of {', '.join(offered)}")
    if unknown := [name for name in options if name != "threads" and not name.isupper()]:
        raise ValueError(f"it has no option {unknown[0]}, only device, threads, precision and OpenVINO's own")
    # Left to itself, OpenVINO computes float32 models in bf16 or f16 on hardware that has them.
    properties = {"INFERENCE_PRECISION_HINT": precision}
    if threads := thread_count(options.pop("threads", "0")):
        properties["INFERENCE_NUM_THREADS"] = str(threads)
    return properties


def _summary(error: Exception) -> str:
    """The cause, without the lines that each layer of OpenVINO has wrapped it in."""
    lines = [line.strip("- ") for line in str(error).splitlines()]
    causes = [line for line in lines if line and not line.endswith(":") and not line.startswith(_NOISE)]
    return f"OpenVINO: {' '.join(causes or lines)}"
