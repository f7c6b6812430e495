"""Each case: a graph, the ops that the passes must leave, and onnxruntime's answer before them."""

import tracemalloc

import numpy as np
import pytest

import slimrt
from slimrt import registry
from slimrt.errors import InvalidArgument
from tests.support.graphs import ops_left, optimised
from tests.support.models import parse
from tests.support.oracle import assert_matches_onnxruntime, run_slimrt, session


def normal(*shape, dtype=np.float32):
    return np.random.default_rng(shape).normal(size=shape).astype(dtype)


WEIGHTS = {
    "w": normal(4, 2, 3, 3),
    "single": normal(1, 2, 3, 3),
    "b": normal(4),
    "gamma": normal(4) + 1,
    "var": normal(4) ** 2 + 0.1,
    "channel": normal(4, 1, 1),
    "pixel": normal(4, 4),
    "deep": normal(1, 1, 4, 1, 1),
    "two": np.float32(2),
    "m": normal(6, 4),
    "big": normal(64, 64),
    "half": normal(64, 64, dtype=np.float16),
    "bytes": np.arange(4, dtype=np.int8),
    "huge": np.array([512, 512]),
    "no": np.array(False),
    "ratio": np.float32(0.5),
}
FEEDS = {"image": normal(2, 2, 6, 6), "rows": normal(3, 6), "term": normal(3, 4), "stack": normal(2, 3, 6)}
INPUTS = "float[N,2,6,6] image, float[N,6] rows, float[N,4] term, float[2,3,6] stack"
NORM = "BatchNormalization(c, gamma, b, b, var)"

CASES = {
    "dead chain": ("a = Relu(rows) unused = Neg(a) y = Abs(rows)", "Abs"),
    "identities": ("a = Identity(rows) c = Relu(a) y = Identity(c)", "Relu"),
    "input as output": ("y = Identity(rows)", ""),
    "same cast": ("a = Relu(rows) y = Cast<to=1>(a)", "Relu"),
    "real cast": ("a = Cast<to=6>(rows) y = Cast<to=1>(a)", "Cast Cast"),
    "dropout": ("a, mask = Dropout(rows) y = Dropout(a, ratio, no)", ""),
    "dropout's mask": ("a, mask = Dropout(rows) y = Cast<to=1>(mask)", "Dropout Cast"),
    "constant chain": ("a = Neg(m) c = Mul(a, two) y = MatMul(rows, c)", "MatMul"),
    "two results": ("p, q = Split(b) y = Mul(p, q)", ""),
    "own weights": ("y = Transpose(big)", ""),
    "shared weights": ("a = Transpose(big) y = Add(a, big)", ""),
    "a table from two vectors": ("a = Flatten<axis=0>(big) c = Add(a, channel) y = Sin(c)", ""),
    "views of shared weights": ("a = Flatten<axis=0>(big) c = Flatten<axis=0>(big) y = Add(a, c)", ""),
    "small to large": ("y = Expand(two, huge)", "Expand"),
    "float16 storage": ("y = Cast<to=1>(half)", "Cast"),
    "quantised storage": ("y = DequantizeLinear(bytes, two)", "DequantizeLinear"),
    "conv norm": (f"c = Conv(image, w) y = {NORM}", "Conv"),
    "conv bias norm": (
        "c = Conv(image, w, b) y = BatchNormalization<epsilon=0.1>(c, gamma, b, b, var)",
        "Conv",
    ),
    "conv read twice": (f"c = Conv(image, w) n = {NORM} y = Add(n, c)", "Conv BatchNormalization Add"),
    "conv shares weights": (
        f"c = Conv(image, w) n = {NORM} d = Conv(image, w, b) y = Add(n, d)",
        "Conv BatchNormalization Conv Add",
    ),
    "conv affine": ("c = Conv(image, w) a = Add(channel, c) d = Mul(a, channel) y = Mul(two, d)", "Conv"),
    "conv plus columns": ("c = Conv(image, w) y = Add(c, b)", "Conv Add"),
    "conv plus pixels": ("c = Conv(image, w) y = Add(c, pixel)", "Conv Add"),
    "conv gains a rank": ("c = Conv(image, w) y = Add(c, deep)", "Conv Add"),
    "conv gains channels": ("c = Conv(image, single) y = Mul(c, channel)", "Conv Mul"),
    "gemm": ("p = MatMul(rows, m) y = Add(b, p)", "Gemm"),
    "gemm of rank 3": ("p = MatMul(stack, m) y = Add(p, b)", "MatMul Add"),
    "gemm gains a rank": ("p = MatMul(rows, m) y = Add(p, channel)", "MatMul Add"),
    "gemm rows only share a name": ("p = MatMul(rows, m) y = Add(p, term)", "MatMul Add"),
    "gemm residual": (
        "r = MatMul(rows, m) s = Relu(r) p = MatMul(s, pixel) y = Add(p, s)",
        "MatMul Relu Gemm",
    ),
    "product added to itself": ("p = MatMul(rows, m) y = Add(p, p)", "MatMul Add"),
}


def model_of(body, inputs=INPUTS, opset=17):
    return parse(f"g ({inputs}) => (y) {{ {body} }}", opset, WEIGHTS)


@pytest.mark.parametrize(("body", "expected"), CASES.values(), ids=CASES)
def test_passes_leave_the_expected_ops_and_the_same_answer(body, expected):
    model = model_of(body)
    assert ops_left(model, level=1) == expected.split()
    assert_matches_onnxruntime(model, FEEDS)


def test_level_zero_rewrites_nothing():
    assert ops_left(model_of("a = Neg(m) y = Identity(a)"), level=0) == ["Neg", "Identity"]


@pytest.mark.parametrize(
    "body", ["RandomUniformLike(m)", "RandomNormal<shape=[4]>()", "Dropout(m, ratio, yes)"]
)
def test_random_ops_stay_random(body):
    run = session(model_of(f"yes = Not(no) y = {body}", inputs="")).run
    assert not np.array_equal(run(None, {}), run(None, {}))


def test_an_overridable_initializer_is_not_folded():
    model = model_of("y = Neg(two)", inputs="float two")
    assert run_slimrt(model, {}) == [-2]
    assert run_slimrt(model, {"two": np.array(5, np.float32)}) == [-5]


def test_a_failing_constant_node_fails_only_when_its_branch_runs():
    body = """y = If(go) <then_branch = t () => (p) { p = Gather(b, huge) },
                          else_branch = e () => (q) { q = Neg(b) }>"""
    loaded = session(model_of(body, inputs="bool go"))
    np.testing.assert_array_equal(loaded.run(None, {"go": np.array(False)})[0], -WEIGHTS["b"])
    with pytest.raises(InvalidArgument, match="Gather"):
        loaded.run(None, {"go": np.array(True)})


def test_a_dead_branch_releases_what_it_captured():
    branch = "() => (p) { p = Neg(a) }"
    body = (
        f"a = Relu(rows) unused = If(no) <then_branch = t {branch}, else_branch = e {branch}> y = Abs(rows)"
    )
    assert ops_left(model_of(body)) == ["Abs"]


@pytest.mark.parametrize(
    "body", ["Expand(two, n)", "ConstantOfShape(n)", "Tile(m, n)", "Range(zero, end, one)", "Pad(b, n)"]
)
def test_a_large_result_is_refused_before_it_is_allocated(body):
    sizes = {"n": np.array([5000, 5000]) * (1000 if "Pad" in body else 1)}
    weights = WEIGHTS | sizes | {"zero": np.int64(0), "one": np.int64(1), "end": np.int64(10**7)}
    model = parse(f"g () => (y) {{ y = {body} }}", weights=weights)
    slimrt.InferenceSession(model.SerializeToString())  # imports the kernels
    tracemalloc.start()
    left = ops_left(model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(left) == 1 and peak < 2**20


@pytest.mark.parametrize(("size", "left"), [(1024, []), (1100, ["Transpose", "Add"])])
def test_shared_weights_are_kept_twice_only_up_to_a_limit(size, left):
    model = parse("g () => (y) { a = Transpose(w) y = Add(a, w) }", weights={"w": normal(size, size)})
    assert ops_left(model, level=1) == left


def test_a_product_of_constants_is_folded_though_its_weights_stay():
    """As in DeBERTa, which projects its table of positions with the weights that it uses for tokens."""
    model = parse(
        """g (float[N, 64] x) => (float[N, 128] y) {
            keys = MatMul(positions, w)
            queries = MatMul(x, w)
            scores = Gemm<transB = 1>(queries, keys)
            y = Gemm<transB = 1>(x, positions, scores)
        }""",
        weights={"positions": normal(128, 64), "w": normal(64, 64)},
    )
    assert ops_left(model, level=1) == ["MatMul", "Gemm", "Gemm"]
    assert_matches_onnxruntime(model, {"x": normal(3, 64)}, atol=1e-3)


def test_weights_are_standardised_at_load_though_unused_statistics_have_no_shape():
    model = parse(
        """g (float[1, 64, 32] x) => (float[1, 64, 32] y) {
            standard, mean, variance = BatchNormalization<training_mode = 1>(w, gain, shift, m, v)
            y = Mul(x, standard)
        }""",
        weights={
            "w": normal(1, 64, 32),
            **dict(zip(("gain", "shift", "m", "v"), normal(4, 64))),
        },
    )
    assert ops_left(model, level=1) == ["Mul"]
    assert_matches_onnxruntime(model, {"x": normal(1, 64, 32)})


def test_work_is_not_pulled_into_a_loop():
    body = """p = MatMul(rows, m)
              y = Loop(trips, ) <body = l (i, go) => (go, s) { s = Add(p, b) }>"""
    assert ops_left(model_of(body, f"{INPUTS}, int64 trips")) == ["MatMul", "Loop", "Add"]


def test_a_pass_is_skipped_where_the_build_cannot_run_its_result(monkeypatch):
    monkeypatch.setitem(registry.KERNELS["ai.onnx"], "Gemm", [])
    assert ops_left(model_of("p = MatMul(rows, m) y = Add(p, b)"), level=1) == ["MatMul", "Add"]


def test_folding_that_would_overflow_is_left():
    weights = {"w": np.full((1, 1, 1), 1000, np.float16), "k": np.float16(1000)}
    model = parse("g (float16[1,1,2] x) => (y) { c = Conv(x, w) y = Mul(c, k) }", weights=weights)
    assert ops_left(model, level=1) == ["Conv", "Mul"]


def test_a_new_node_takes_the_opset_of_the_model():
    (gemm,) = optimised(model_of("p = MatMul(rows, m) y = Add(p, b)", opset=9)).nodes
    assert (gemm.op, gemm.opset) == ("Gemm", 9)
