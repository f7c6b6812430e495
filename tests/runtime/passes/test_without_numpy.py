"""The passes on the native evaluator, as a build without numpy runs them."""

import onnxruntime
import pytest

import slimrt
from slimrt import components
from slimrt.errors import LeftOut
from tests.runtime.test_random_graphs import assert_within
from tests.support.graphs import ops_left
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.random_graphs import random_graph

pytestmark = needs_native

FOLDED = {
    "a view": ("k = Transpose(t)  y = MatMul(x, k)", ["MatMul"]),
    "arithmetic": ("a = Exp(w)  k = Mul(a, w)  y = MatMul(x, k)", ["MatMul"]),
    "several outputs": (
        "a, b = Split<axis=1>(w)  k = Sub(a, b)  y = MatMul(x, k)",
        ["MatMul"],
    ),
    "stored as float16": ("k = Cast<to=1>(halves)  y = MatMul(x, k)", ["MatMul"]),
    "batch norm": ("a = Conv(x, f)  y = BatchNormalization(a, v, v, v, v)", ["Conv"]),
    "gain and bias": ("a = Conv(x, f, v)  b = Mul(a, g)  y = Add(b, g)", ["Conv"]),
}
WEIGHTS = {
    "w": noise(40, 20),
    "t": noise(60, 40),
    "halves": noise(40, 20).astype("float16"),
    "f": noise(5, 3, 1, 3),
    "v": abs(noise(5)) + 0.5,
    "g": noise(5, 1, 1),
}


@pytest.fixture
def hide_numpy(monkeypatch):
    return lambda: monkeypatch.setitem(components._found, "arrays/numpy", None)


@pytest.mark.parametrize("name", FOLDED)
def test_weights_are_folded_as_with_numpy(name, hide_numpy, tmp_path):
    body, ops = FOLDED[name]
    model = parse(f"g (float[2, 3, 4, 40] x) => (float[a, b, c, d] y) {{ {body} }}", weights=WEIGHTS)
    feed = {"x": noise(2, 3, 4, 40)}
    assert ops_left(model, 1) == ops
    hide_numpy()
    options = slimrt.SessionOptions()
    options.optimized_model_filepath = str(tmp_path / "saved.onnx")
    outputs = slimrt.InferenceSession(model.SerializeToString(), options).run(None, feed)
    assert_same(outputs, run_onnxruntime(model, feed), atol=1e-3)
    assert ops_left(tmp_path / "saved.onnx", 0) == ops


def test_random_graphs_agree_with_onnxruntime_or_are_refused_at_load(hide_numpy):
    hide_numpy()
    seeds, refused = range(200), 0
    for seed in seeds:
        graph = random_graph(seed)
        model, outputs = graph.finish()
        try:
            loaded = slimrt.InferenceSession(model.SerializeToString())
        except LeftOut:
            refused += 1
            continue
        feed = graph.feed(0, True)
        expected = session(model, 0, onnxruntime).run(None, feed)
        for output, actual, wanted in zip(outputs, loaded.run(None, feed), expected, strict=True):
            assert_within(actual, wanted, output.error, f"{output.name} of seed {seed}")
    assert refused < len(seeds) / 4
