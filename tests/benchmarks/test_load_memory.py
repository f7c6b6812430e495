"""Peak memory of a converted model beside its original's, and of many loads beside one.

Each measurement is a process of its own, since a peak cannot be reset.
"""

import subprocess
import sys

import numpy as np
import onnx
import pytest

from tests.support.converted import as_version_1, converted
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.networks import noise
from tests.support.wheels import build

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")

LAYERS, WIDTH = 48, 1024
NUMPY, NATIVE = "NumpyExecutionProvider", "NativeExecutionProvider"
on_both_providers = pytest.mark.parametrize("provider", [NUMPY, pytest.param(NATIVE, marks=needs_native)])
PROGRAM = f"""
import gc, re, sys

model, provider, loads, *wheel = sys.argv[1:]
sys.path[:0] = wheel
gc.disable()
import slimrt

for _ in range(int(loads)):
    slimrt.InferenceSession(model, providers=[provider]).run(None, {{"x0": [[1.0] * {WIDTH}]}})
assert not (wheel and "numpy" in sys.modules)
with open("/proc/self/status") as status:
    print(int(re.search(r"VmHWM:\\s*(\\d+)", status.read())[1]) * 1024 / 1e6)
"""


def products(layers):
    nodes = " ".join(f"x{layer + 1} = MatMul(x{layer}, w{layer})" for layer in range(layers))
    weights = {f"w{layer}": noise(WIDTH, WIDTH, seed=layer) / 32 for layer in range(layers)}
    return parse(f"g (float[n, {WIDTH}] x0) => (float[n, {WIDTH}] x{layers}) {{ {nodes} }}", weights=weights)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """200 MB of weights in each format."""
    folder = tmp_path_factory.mktemp("models")
    paths = {name: folder / name for name in ("model.onnx", "model.slim", "version-1.slim")}
    onnx.save(products(LAYERS), paths["model.onnx"])
    paths["version-1.slim"].write_bytes(as_version_1(converted(paths["model.onnx"], folder).read_bytes()))
    yield paths
    for path in paths.values():
        path.unlink()


def peak_mb(model, provider, loads=1, wheel=()):
    command = [sys.executable, "-c", PROGRAM, model, provider, str(loads), *wheel]
    return float(subprocess.check_output(command))


@on_both_providers
def test_a_converted_model_peaks_no_higher_than_its_original(benchmark, models, provider):
    peaks = benchmark.pedantic(lambda: {name: peak_mb(path, provider) for name, path in models.items()})
    benchmark.extra_info.update(peaks)
    assert max(peaks["model.slim"], peaks["version-1.slim"]) <= peaks["model.onnx"]


@needs_native
def test_so_does_one_on_a_wheel_with_no_numpy(benchmark, models, tmp_path):
    """Such a wheel cannot read ONNX, so the original runs on the full runtime."""
    onnx.save(products(2), tmp_path / "small.onnx")
    np.savez(tmp_path / "feed.npz", x0=noise(1, WIDTH))
    wheel = build(tmp_path / "out", tmp_path / "small.onnx", "--inputs", tmp_path / "feed.npz", "--no-numpy")
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, tmp_path / "site"], check=True)
    peak = benchmark.pedantic(peak_mb, (models["model.slim"], NATIVE, 1, [tmp_path / "site"]))
    benchmark.extra_info.update(peak_mb=peak, onnx_peak_mb=peak_mb(models["model.onnx"], NATIVE))
    assert peak <= benchmark.extra_info["onnx_peak_mb"]


@on_both_providers
@pytest.mark.parametrize("name", ["model.onnx", "model.slim"])
def test_ten_loads_peak_about_as_high_as_one(benchmark, models, name, provider):
    one, ten = benchmark.pedantic(lambda: [peak_mb(models[name], provider, loads) for loads in (1, 10)])
    benchmark.extra_info.update(one_mb=one, ten_mb=ten)
    assert ten <= 1.25 * one
