"""What each level does to whole models, and what it leaves to a provider."""

from importlib.resources import files

import numpy as np
import pytest

import slimrt_tracer
from scripts.zoo import zoo
from tests.support.graphs import ops_left, optimised
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt, session
from tests.support.patterns import PATTERNS, WEIGHTS, model_of, normal, random_model, spellings
from tests.support.providers import Accelerator, partitioned
from tests.support.wheels import build, run_beside
from tests.support.workloads import tolerance, zoo_model

DIGITS = files("slimrt_builder") / "data/digits/model.onnx"
FUSED_CONV = "com.microsoft.FusedConv"
FEED = {"x": normal(2, 4, 4, 4)}
CONV_HARD_SWISH = """c = Conv<pads=[1,1,1,1]>(x, FILTERS) a = Add(c, THREE) g = Clip(a, ZERO, SIX)
                     p = Mul(c, g) y = Div(p, SIX)"""


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (0, "Conv Add Relu MaxPool Conv Add Relu MaxPool Reshape Reshape MatMul Add"),
        (1, "Conv Relu MaxPool Conv Relu MaxPool Reshape Gemm"),
        (2, f"{FUSED_CONV} MaxPool {FUSED_CONV} MaxPool Reshape Gemm"),
    ],
)
def test_the_demos_graph(level, expected):
    assert ops_left(DIGITS, level) == expected.split()


@pytest.mark.parametrize("opset", [11, 17])
@pytest.mark.parametrize(
    ("extras", "expected"),
    [
        ([], ["Conv", "Add", "Clip", "Mul", "Div"]),
        (["HardSigmoid"], ["Conv", "HardSigmoid", "Mul"]),
        (["HardSigmoid", FUSED_CONV], [FUSED_CONV]),
    ],
)
def test_a_provider_gets_the_largest_fusion_that_it_supports(extras, expected, opset):
    model = model_of(CONV_HARD_SWISH, opset=opset)
    provider = Accelerator("Conv", "Add", "Clip", "Mul", "Div", *extras)
    assert_same(partitioned(model, provider, level=99).run(None, FEED), run_onnxruntime(model, FEED))
    assert provider.groups == [expected]


@pytest.mark.parametrize(
    ("body", "opset"),
    [
        ("p = MatMul(x, x) a = Add(p, THREE) c = Clip<min=0.0, max=5.0>(a) y = Div(c, SIX)", 10),
        ("p = MatMul(x, x) w = Softmax(p) y = MatMul(w, x)", 11),  # it takes in every axis but the first
        (
            "p = MatMul(x, x) a = Add(p, DEEP) c = Clip(a, ZERO, SIX) y = Div(c, SIX)",
            17,
        ),  # the constant adds an axis
        ("a = RandomUniformLike(x) b = RandomUniformLike(x) y = Sub(a, b)", 17),
        ("a = Div(x, ZERO) b = Div(x, MINUS_ZERO) y = Sub(a, b)", 17),
        ("d = Cast<to=11>(x) s = Sigmoid(d) y = Mul(d, s)", 17),  # onnxruntime's fused ops take float32
    ],
)
def test_lookalikes_are_left_alone(body, opset):
    weights = WEIGHTS | {"DEEP": np.full([1] * 5, 3, np.float32), "MINUS_ZERO": np.float32(-0.0)}
    model = parse(f"g (float[N,4,4,4] x) => (y) {{ {body} }}", opset, weights)
    assert ops_left(model) == ops_left(model, level=0)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("c = Conv(x, w) r = Relu(c) y = Mul(r, c)", "Cast Conv Relu Mul Cast"),
        ("c = Conv(x, w) r = Relu(c) y = Cast<to=1>(r)", "Cast FusedConv"),
        ("c = Conv(x, w) f = Floor(c) y = Add(f, c)", "Cast Conv Cast Cast Floor Add Cast"),
        ("r = Relu(x) y = Mul(r, x)", "Cast Relu Cast Mul Cast"),
        ("f = Cast<to=1>(x) e = Exp(f) h = Cast<to=10>(e) y = Conv(h, w)", "Cast Exp Cast Cast Conv Cast"),
    ],
)
def test_float16_runs_in_float32_from_a_product_on(body, expected):
    weights = {"w": WEIGHTS["FILTERS"].astype(np.float16)}
    model = parse(f"g (float16[N,4,4,4] x) => (y) {{ {body} }}", weights=weights)
    feed = {"x": FEED["x"].astype(np.float16)}
    assert [op.rpartition(".")[2] for op in ops_left(model)] == expected.split()
    assert_same(run_slimrt(model, feed), run_slimrt(model, feed, level=0), rtol=2e-3, atol=2e-3)


@pytest.mark.parametrize(
    "body",
    [
        "y, all = Loop(I2, YES, x) <body = b (i, go, s) => (go, t, u) { t = Neg(s) u = Cast<to=1>(i) }>",
        "y, all = Scan(ROW, x) <num_scan_inputs=1, body = b (s, e) => (t, u) { t = Neg(s) u = Less(e, s) }>",
    ],
)
def test_dtypes_are_known_inside_bodies_and_after_them(body):
    graph = optimised(parse(f"g (float[N,4] x) => (y, all) {{ {body} }}", weights=WEIGHTS), level=0)
    assert all(value.dtype for node in graph.walk() for value in node.inputs + node.outputs)


def test_a_fusion_applies_inside_a_loop():
    gelu = spellings(PATTERNS["fuse_gelu"][0][0])[0].replace("x", "s").replace("y =", "t =")
    model = model_of(f"y = Loop(I2, YES, x) <body = b (int64 i, bool go, float[] s) => (go, t) {{ {gelu} }}>")
    assert ops_left(model) == ["Loop", "com.microsoft.Gelu"]
    assert_same(run_slimrt(model, FEED), run_slimrt(model, FEED, level=0))


@pytest.mark.parametrize("traced", [pytest.param(0, marks=pytest.mark.slow), 1, 99])
def test_a_wheel_traced_at_one_level_runs_at_every_level(traced, tmp_path):
    models = [random_model(seed).SerializeToString() for seed in range(6)]
    with slimrt_tracer.trace(tmp_path / "traces"):
        expected = [
            session(model, traced, providers=["NumpyExecutionProvider"]).run(None, FEED) for model in models
        ]
    program = """
        import slimrt
        options, result = slimrt.SessionOptions(), []
        for level in 0, 1, 2, 3, 99:
            options.graph_optimization_level = slimrt.GraphOptimizationLevel(level)
            result.append([slimrt.InferenceSession(model, options).run(None, given[1]) for model in given[0]])
    """
    wheel = build(tmp_path / "out", tmp_path / "traces", "--target", "any")
    assert_same(run_beside(wheel, program, (models, FEED)), [expected] * 5, rtol=1e-3, atol=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("name", zoo.names())
def test_zoo_models_give_onnxruntimes_answers_at_every_level(name):
    path, feed = str(zoo_model(name)), zoo.feeds(name, "trace")[0]
    expected = run_onnxruntime(path, feed)
    for level in 0, 1, 2, 99:
        actual = session(path, level, providers=["NumpyExecutionProvider"]).run(None, feed)
        assert_same(actual, expected, **tolerance(name))
