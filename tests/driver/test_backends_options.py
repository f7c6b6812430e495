"""Starting a real back end: its options, its packages, and the telemetry that they would send."""

import os
import subprocess
import sys
from importlib.util import find_spec
from unittest.mock import Mock

import onnxruntime
import pytest

import slimrt
from slimrt.graph import Node, Value
from slimrt_driver.backend import Capabilities
from slimrt_driver.backends.onnxruntime import OnnxRuntimeBackend
from slimrt_driver.backends.openvino import OpenVinoBackend
from tests.support.environments import require

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
BACKENDS = {"onnxruntime": OnnxRuntimeBackend, "openvino": OpenVinoBackend}


def start(backend, **options):
    require(find_spec(backend), f"{backend}, which scripts/run.py installs")
    return BACKENDS[backend](options)


@pytest.mark.parametrize(
    ("backend", "options", "message"),
    [
        ("onnxruntime", {"providers": "cuda,cpu"}, "no provider 'cuda'.*onnxruntime-gpu"),
        ("onnxruntime", {"cuda.device_id": "1"}, "no option cuda.device_id"),
        ("onnxruntime", {"threads": "many"}, "must be a whole number"),
        ("openvino", {"device": "TPU"}, "no device TPU, only CPU"),
        ("openvino", {"precision": "f8"}, "one of f32, f16, bf16"),
        ("openvino", {"speed": "high"}, "no option speed"),
        ("openvino", {"NO_SUCH_PROPERTY": "1"}, "NO_SUCH_PROPERTY"),
    ],
)
def test_a_bad_option_is_an_error_at_start(backend, options, message):
    with pytest.raises(ValueError, match=message):
        start(backend, **options)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_missing_package_is_named_with_its_extra(backend, monkeypatch):
    monkeypatch.setitem(sys.modules, backend, None)
    with pytest.raises(ValueError, match=rf"pip install '.\[{backend}\]'"):
        BACKENDS[backend]({})


def test_a_slim_wheel_is_not_taken_for_onnxruntime(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", slimrt)
    with pytest.raises(ValueError, match="slim wheel"):
        OnnxRuntimeBackend({})


class Npu:
    """OpenVINO's core, with a device that is as choosy as its NPU plugin, and runs on the CPU."""

    def __init__(self, core):
        self._core, self.read_model, self.given = core, core.read_model, {}

    def get_property(self, device, name):
        return {
            "FULL_DEVICE_NAME": "AI Boost",
            "OPTIMIZATION_CAPABILITIES": ["FP16", "INT8"],
            "SUPPORTED_PROPERTIES": {"INFERENCE_PRECISION_HINT": "RW"},
        }[name]

    def compile_model(self, model, device, properties):
        self.given = properties
        if model.is_dynamic():
            raise RuntimeError("upper bounds are not specified")
        return self._core.compile_model(model, "CPU")


def test_openvino_asks_a_device_what_it_supports(monkeypatch):
    on_cpu = start("openvino")
    assert on_cpu.capabilities == Capabilities(float16=True, dynamic_inputs=True, model_cache=True)
    npu = Npu(on_cpu._core)
    monkeypatch.setattr(on_cpu._openvino, "Core", lambda: npu)
    assert start("openvino", device="NPU", threads="2").capabilities == Capabilities(float16=True)
    assert npu.given == {"INFERENCE_PRECISION_HINT": "f16"}
    with pytest.raises(ValueError, match=r"precision is 'f32', but must be one of f16$"):
        start("openvino", device="NPU", precision="f32")


def test_openvino_computes_in_float32_on_the_threads_asked_for():
    compiled = start("openvino", threads="1")._trial._compiled
    assert compiled.get_property("INFERENCE_PRECISION_HINT").get_type_name() == "f32"
    assert compiled.get_property("INFERENCE_NUM_THREADS") == 1


@pytest.fixture
def gpu_build(monkeypatch):
    """An onnxruntime that lists CUDA, and runs on the CPU. It is the mock of its sessions' class."""
    real = onnxruntime.InferenceSession

    def make(model, options, providers, **keywords):
        session = real(model, options, [CPU], **keywords)
        session.get_providers = lambda: sessions.started
        return session

    sessions = Mock(side_effect=make, started=[CUDA, CPU])
    monkeypatch.setattr(onnxruntime, "InferenceSession", sessions)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    return sessions


def test_a_provider_gets_its_options(gpu_build):
    backend = start("onnxruntime", providers=f"{CUDA},cpu", **{"cuda.device_id": "1"})
    assert gpu_build.call_args.args[2] == [(CUDA, {"use_tf32": "0", "device_id": "1"}), (CPU, {})]
    assert backend.identity.type == "gpu"


def test_a_provider_that_quietly_fails_to_start_is_an_error(gpu_build):
    gpu_build.started = [CPU]
    with pytest.raises(ValueError, match=f"{CUDA} did not start"):
        start("onnxruntime", providers="cuda,cpu")


def test_nodes_go_to_the_cpu_provider_only_if_it_is_listed():
    if "AzureExecutionProvider" not in onnxruntime.get_available_providers():
        pytest.skip("this needs the provider that has no kernels")
    relu = Node("Relu", [x := Value()], opset=17)
    x.dtype = relu.output.dtype = "float32"
    graph = Mock(nodes=[relu])
    assert start("onnxruntime", providers="azure,cpu").supported_operations(graph) == [True]
    assert "not listed" in start("onnxruntime", providers="azure").supported_operations(graph)[0]


def test_a_device_that_stops_working_is_offline(monkeypatch):
    backend = start("onnxruntime")
    monkeypatch.setattr(onnxruntime.InferenceSession, "run", Mock(side_effect=RuntimeError("device lost")))
    assert backend.status() == "offline"


def started(backend, folder):
    """Starts the back end in a fresh process, where the folder's modules come first."""
    program = f"from slimrt_driver.discovery import load_backend; load_backend({backend!r}, {{}})"
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    return subprocess.run(
        [sys.executable, "-c", program], cwd=folder, env=environment, capture_output=True, text=True
    )


def test_onnxruntime_is_imported_with_its_telemetry_off(tmp_path):
    # In its place is a package that reports what it finds, so that nothing is sent if this test fails.
    (tmp_path / "onnxruntime.py").write_text(
        "import os; raise SystemExit(os.environ['ORT_DISABLE_TELEMETRY'] * 3)"
    )
    assert started("onnxruntime", tmp_path).stderr.strip() == "111"


def test_openvino_never_loads_its_telemetry(tmp_path):
    require(find_spec("openvino"), "openvino, which scripts/run.py installs")
    (tmp_path / "openvino_telemetry.py").write_text("raise SystemExit('telemetry was imported')")
    done = started("openvino", tmp_path)
    assert done.returncode == 0, done.stderr
