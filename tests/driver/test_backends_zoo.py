"""Real models and the edge cases on the real back ends. The slow suite has time for only some of the zoo."""

import os

import onnxruntime
import pytest

from scripts.zoo import zoo
from tests.support.drivers import DRIVER
from tests.support.oracle import assert_same, session
from tests.support.real_backends import BACKENDS, placed, serving_real
from tests.support.workloads import EDGE_CASES, edge_case_runs, tolerance, zoo_model

pytestmark = pytest.mark.slow

QUICK = [
    "magika", "silero-vad", "whisper-vad", "ppocr-cls", "ppocr-rec", "orientation", "nakdimon", "minilm",
    "minilm-int8", "ppocr-cls-fp16", "ppocr-cls-qdq",
]  # fmt: skip
MODELS = zoo.names() if os.environ.get("SLIMRT_WHOLE_ZOO") else QUICK
# The others must have 90% of their nodes on the device. These have loops or branches, or end in a map.
LEAST_SHARE = {"nakdimon": 0.35, "silero-vad": 0.6, "wine-forest": 0}


@pytest.fixture(scope="module", params=BACKENDS)
def service(request):
    with serving_real(request.param) as running:
        yield running


@pytest.mark.parametrize("name", MODELS)
def test_zoo_model(service, name):
    path = zoo_model(name)
    loaded, nodes = placed(service, path)
    on_device = sum(node["device"] == DRIVER for node in nodes)
    assert on_device >= LEAST_SHARE.get(name, 0.9) * len(nodes)
    oracle = session(path, 0, onnxruntime)
    for feed in zoo.feeds(name, "trace") + zoo.feeds(name, "other"):
        runs = service.describe()["runs"]
        assert_same(loaded.run(None, feed), oracle.run(None, feed), **tolerance(name))
        assert (service.describe()["runs"] > runs) == bool(on_device)


@pytest.mark.filterwarnings("error", "ignore:.*an input .* OpenVINO")
@pytest.mark.parametrize("folder", EDGE_CASES, ids=lambda folder: folder.name)
def test_edge_case(service, folder):
    loaded = session(folder / "model.onnx", providers=service.providers())
    for feed, expected in edge_case_runs(folder):
        for port, output in zip(loaded.get_outputs(), loaded.run(None, feed), strict=True):
            assert_same(output, expected[port.name], rtol=1e-3 if output.dtype == "float16" else 1e-4)
