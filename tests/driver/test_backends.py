"""What both real back ends must do, through a real service."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from slimrt.session.load import load_model
from tests.support.converted import converted
from tests.support.models import parse
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.real_backends import BACKENDS, placed, refusals, serving_real

# `wide` is large enough to be written in place, and the shape of `found` is known only after the run.
NETWORK = parse(
    """network (float[N, 8] x) => (float[N, 512] wide, int64[2, M] found, float[N, 8] same) {
        product = MatMul(x, w)
        wide = Tanh(product)
        positive = Relu(x)
        found = NonZero(positive)
        same = Sum(x)
    }""",
    weights={"w": noise(8, 512)},
)
FUSABLE = parse(
    """fusable (float[2, T, 8] x, float[2, 1, T] mask) => (float[2, T, 8] y, float[2, T, 8] rounded) {
        product = MatMul(x, w)
        queries = Add(product, bias)
        keys = Transpose<perm = [0, 2, 1]>(x)
        scores = MatMul(queries, keys)
        scaled = Mul(scores, scale)
        masked = Add(scaled, mask)
        attention = Softmax(masked)
        y = MatMul(attention, x)
        codes = QuantizeLinear(x, scale, zero)
        rounded = DequantizeLinear(codes, scale, zero)
    }""",
    weights={"w": noise(8, 8), "bias": noise(8), "scale": np.float32(0.25), "zero": np.int8(3)},
)


@pytest.fixture(scope="module", params=BACKENDS)
def service(request):
    with serving_real(request.param) as running:
        yield running


def assert_right(loaded, model, feed):
    assert_same(loaded.run(None, feed), run_onnxruntime(model, feed))


def test_it_says_what_it_is(service):
    device = service.describe()
    assert device["backend"] in device["identity"]["name"].lower()
    assert (device["identity"]["type"], device["status"]) == ("cpu", "available")
    assert device["capabilities"] == {"float16": True, "dynamic_inputs": True, "model_cache": True}


def test_outputs_of_every_size_are_right(service):
    loaded, nodes = placed(service, NETWORK, level=0)
    runs = service.describe()["runs"]
    for rows in (1, 300, 2, 100):
        assert_right(loaded, NETWORK, {"x": noise(rows, 8, seed=rows)})
    assert (refusals(nodes), service.describe()["runs"]) == ({}, runs + 4)


def test_slimrts_own_ops_stay_on_the_device(service, tmp_path):
    file = converted(FUSABLE, tmp_path)
    own = {node.op for node in load_model(str(file)).graph.nodes if node.domain == "slimrt"}
    assert own == {"slimrt.Linear", "slimrt.Attention", "slimrt.RoundToGrid"}
    loaded, nodes = placed(service, file)
    assert refusals(nodes) == {}
    halfway = np.arange(-24, 24, dtype=np.float32).reshape(2, 3, 8) / 8
    assert_right(loaded, FUSABLE, {"x": halfway, "mask": noise(2, 1, 3)})


def test_of_nodes_with_one_op_only_those_that_do_not_compile_are_refused(service):
    # onnxruntime has no Tan for float64, and OpenVINO cannot wrap.
    model = parse(
        """g (float[2, 3] x, double[2] wide) => (float[2, 5] a, float[2, 5] b, float[2, 3] c, double[2] d)
            <int64[4] pads = {0, 1, 0, 1}> {
            a = Pad<mode = "wrap">(x, pads)
            b = Pad<mode = "edge">(x, pads)
            c = Tan(x)
            d = Tan(wide)
        }""",
        opset=19,
    )
    loaded, nodes = placed(service, model)
    left = {node["name"] for node in nodes if refusals([node])}
    assert left == ({"a", "d"} if service.describe()["backend"] == "openvino" else {"d"})
    feed = {"x": noise(2, 3), "wide": np.float64([0.1, 0.2])}
    assert_same(loaded.run(None, feed), session(model).run(None, feed))


def test_the_client_answers_for_an_empty_batch_that_would_crash_the_device(service):
    weights = {"w": noise(1, 6, 5), "r": noise(1, 6, 2)}
    model = parse(
        "g (float[4, N, 5] x) => (float[4, 1, N, 2] y) { y = GRU<hidden_size = 2>(x, w, r) }", weights=weights
    )
    loaded = session(model, providers=service.providers())
    with pytest.warns(RuntimeWarning, match="empty"):
        assert loaded.run(None, {"x": noise(4, 0, 5)})[0].shape == (4, 1, 0, 2)
    runs = service.describe()["runs"]
    assert_right(loaded, model, {"x": noise(4, 3, 5)})
    assert service.describe()["runs"] == runs + 1


def test_a_second_session_comes_from_the_cache(service, tmp_path):
    loads = service.describe()["cache_loads"]
    for expected in (loads, loads + 1):
        loaded, _ = placed(service, NETWORK, cache_dir=tmp_path)
        assert_right(loaded, NETWORK, {"x": noise(100, 8)})
        assert service.describe()["cache_loads"] == expected


def test_eight_clients_at_once(service):
    def client(number):
        model = parse(
            f"g (float[N, 8] x) => (float[N, {number}] y) {{ y = MatMul(x, w) }}",
            weights={"w": noise(8, number)},
        )
        loaded = session(model, providers=service.providers(), enable_fallback=0)
        for rows in range(1, 11):
            feed = {"x": noise(rows, 8, seed=number)}
            assert_same(loaded.run(None, feed), [feed["x"] @ noise(8, number)])

    runs = service.describe()["runs"]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(client, range(1, 9)))
    assert service.describe()["runs"] == runs + 80
