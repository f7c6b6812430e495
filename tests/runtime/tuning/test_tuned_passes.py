"""The fusions that only a dispatch table turns on, forced here, on both providers."""

from collections import Counter
from functools import partial

import numpy as np
import pytest

from scripts.zoo import zoo
from slimrt.arrays import to_array
from slimrt.engine.geometry import token_blocks
from slimrt.engine.rewriter import optimise, select_rules
from slimrt.passes.evaluator import NumpyEvaluator
from tests.support.candidates import force_passes
from tests.support.graphs import ops_left, optimised
from tests.support.models import parse
from tests.support.native import native_session, needs_native
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt
from tests.support.workloads import zoo_model

MERGE, FUSE = "merge_projections", "fuse_encoder_layer"
PROVIDERS = ["numpy", pytest.param("native", marks=needs_native)]


@pytest.fixture
def force(monkeypatch):
    return partial(force_passes, monkeypatch)


def ops_in(model):
    return Counter(op.rpartition(".")[2] for op in ops_left(model))


def assert_right(model, feed, provider="numpy", fused=None):
    """The native provider must run the `fused` op itself."""
    if provider == "numpy":
        outputs = run_slimrt(model, feed)
    else:
        session, watched = native_session(model)
        outputs = session.run(None, feed)
        assert watched.ran[f"slimrt.{fused}"], watched.refusals
    assert_same(outputs, run_onnxruntime(model, feed), 1e-4, 1e-4)


def with_weights(signature, body, weights, opset=17):
    used = {name: array for name, array in weights.items() if name in body}
    return parse(f"g {signature} {{ {body} }}", opset, used)


SIBLING_WEIGHTS = {
    **{name: noise(8, width, seed=1) for name, width in [("W1", 8), ("W2", 5), ("W3", 6)]},
    **{name: noise(width, seed=2) for name, width in [("B1", 8), ("B2", 5), ("B3", 6)]},
    **{name: (noise(8, width) * 40).astype(np.int8) for name, width in [("Q1", 8), ("Q2", 5), ("Q3", 6)]},
    "Turned": noise(5, 8),
    "Stack": noise(1, 8, 5),
    "Unsigned": (noise(8, 5) * 30 + 128).astype(np.uint8),
    "Scale": np.float32(0.01),
    "Scales": abs(noise(5)) / 100,
    "Zeros": np.arange(5, dtype=np.int8),
    "Middle": np.uint8(128),
}
QUANTISED = """
    codes, step, zero = DynamicQuantizeLinear(x)
    i = MatMulInteger(codes, Q1, zero)  f = Cast<to = 1>(i)  s = Mul(step, Scale)  a = Mul(f, s)
    j = MatMulInteger(codes, Q2, zero, Zeros)  g = Cast<to = 1>(j)  t = Mul(step, Scales)  p = Mul(g, t)
    q = Add(p, B2)  k = MatMulInteger(codes, Q3, zero)  h = Cast<to = 1>(k)  r = Mul(h, s)
    b = Concat<axis = -1>(q, r)
"""
DYNAMIC = """
    a = com.microsoft.DynamicQuantizeMatMul(x, Q1, Scale)
    b = com.microsoft.DynamicQuantizeMatMul(x, Q2, Scales, Zeros, B2)
"""
# Each gives a and b, and has its rank and the ops that are left.
MERGED = {
    "no bias": (3, "a = MatMul(x, W1)  b = MatMul(x, W2)", "MatMul Split"),
    "a vector": (1, "a = MatMul(x, W1)  b = MatMul(x, W2)", "MatMul Split"),
    "late biases": (
        3,
        "p = MatMul(x, W1)  q = MatMul(x, W2)  b = Add(B2, q)  a = Add(p, B1)",
        "Linear Split",
    ),
    "three, the first read at once": (
        3,
        "p = MatMul(x, W1)  a = Neg(p)  q = MatMul(x, W2)  r = Add(q, B2)  s = MatMul(x, W3)"
        "  b = Concat<axis = -1>(r, s)",
        "Linear Split Neg Concat",
    ),
    "Gemm": (2, "a = Gemm(x, W1, Scale)  b = Gemm<transB = 1>(x, Turned, B2)", "Linear Split"),
    "shared codes": (3, QUANTISED, "DynamicQuantizeMatMul Split Concat"),
    "dynamic": (3, DYNAMIC, "DynamicQuantizeMatMul Split"),
}
NOT_MERGED = {
    "other inputs": "n = Neg(x)  a = MatMul(x, W1)  b = MatMul(n, W2)",
    "x on the right": "a = MatMul(x, W1)  b = MatMul(Turned, x)",
    "computed weights": "a = MatMul(x, W1)  n = Neg(x)  b = MatMul(x, n)",
    "shared weights": "a = MatMul(x, W1)  p = MatMul(x, W2)  q = MatMul(a, W2)  b = Add(p, q)",
    "a stack of matrices": "a = MatMul(x, W1)  b = MatMul(x, Stack)",
    "alpha": "a = Gemm(x, W1)  b = Gemm<alpha = 2.0>(x, W2)",
    "beta": "a = Gemm(x, W1)  b = Gemm<beta = 2.0>(x, W2, B2)",
    "transA": "a = Gemm(x, W1)  b = Gemm<transA = 1>(x, W2)",
    "a computed addend": "a = Gemm(x, W1, x)  b = Gemm(x, W2)",
    "two types of codes": DYNAMIC.replace("Q2, Scales, Zeros, B2", "Unsigned, Scales"),
    "two zero points": QUANTISED.replace("Q1, zero", "Q1").replace("Q3, zero", "Q3, Middle"),
}


def siblings(body, rank=2):
    shape = (2, 8, 8)[-rank:]
    signature = f"(float{list(shape)} x) => (float[] a, float[] b)"
    return with_weights(signature, body, SIBLING_WEIGHTS), {"x": noise(*shape)}


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("case", MERGED)
def test_siblings_become_one_product(case, provider, force):
    rank, body, expected = MERGED[case]
    model, feed = siblings(body, rank)
    assert not ops_in(model)["Split"]
    force(MERGE)
    assert ops_in(model) == Counter(expected.split())
    assert_right(model, feed, provider, "Split")


@pytest.mark.parametrize("case", NOT_MERGED)
def test_near_siblings_stay_apart(case, force):
    model, feed = siblings(NOT_MERGED[case])
    force(MERGE)
    assert not ops_in(model)["Split"]
    assert_right(model, feed)


def test_a_sibling_in_a_branch_keeps_its_answer(force):
    model, feed = siblings("""
        a = MatMul(x, W1)  total = ReduceSum<keepdims = 0>(a)  c = Cast<to = 9>(total)
        b = If(c) <then_branch = yes () => (float[] p) { p = MatMul(x, W2) },
                   else_branch = no () => (float[] q) { q = MatMul(x, W3) }>
    """)
    force(MERGE)
    assert_right(model, feed)


LAYER_WEIGHTS = {
    **{f"W{name}": noise(8, 8, seed=ord(name)) / 3 for name in "qkvo"},
    **{
        name: noise(8, seed=seed)
        for seed, name in enumerate(["Bq", "Bv", "Bo", "Bd", "G1", "G2", "B1", "B2", "Gain"])
    },
    "Wu": noise(8, 20) / 3,
    "Bu": noise(20),
    "Wd": noise(20, 8) / 4,
    "Half": np.float32(0.5),
    "Heads": np.array([0, 0, 2, 4]),
    "OneHead": np.array([0, 0, 1, 8]),
    "Joined": np.array([0, 0, 8]),
    "Mixed": np.array([1, -1, 8]),
}
ATTENTION = """
    q0 = MatMul(a, Wq)  q1 = Add(q0, Bq)  q2 = Reshape(q1, Heads)  q = Transpose<perm = [0, 2, 1, 3]>(q2)
    k1 = MatMul(a, Wk)  k2 = Reshape(k1, Heads)  k = Transpose<perm = [0, 2, 3, 1]>(k2)
    v0 = MatMul(a, Wv)  v1 = Add(v0, Bv)  v2 = Reshape(v1, Heads)  v = Transpose<perm = [0, 2, 1, 3]>(v2)
    s0 = MatMul(q, k)  s1 = Mul(s0, Half)  s2 = Add(s1, mask)  s = Softmax(s2)  c0 = MatMul(s, v)
    c1 = Transpose<perm = [0, 2, 1, 3]>(c0)  c = Reshape(c1, Joined)  o0 = MatMul(c, Wo)  o = Add(o0, Bo)
"""
NETWORK = "u0 = MatMul(f, Wu)  u1 = Add(u0, Bu)  u = Relu(u1)  d0 = MatMul(u, Wd)  d = Add(d0, Bd)"
NORM_LAST = f"""
    a = Identity(x)  {ATTENTION}  r = Add(o, x)  f = LayerNormalization<epsilon = 0.1>(r, G1, B1)
    {NETWORK}  t = Add(f, d)  y = LayerNormalization(t, G2, B2)
"""
NORM_FIRST = f"""
    a = LayerNormalization<epsilon = 0.1>(x, G1, B1)  {ATTENTION}  r = Add(o, x)
    f = LayerNormalization(r, G2, B2)  {NETWORK}  y = Add(r, d)
"""
LAYERS = pytest.mark.parametrize("layer", [NORM_LAST, NORM_FIRST], ids=["norm last", "norm first"])
# Each replaces some text of a layer.
SPELLINGS = {
    "plain": ("", ""),
    "no mask": ("Add(s1, mask)", "Identity(s1)"),
    "Gelu": ("Relu", "Gelu"),
    "tanh Gelu": ("Relu", 'Gelu<approximate = "tanh">'),
    "quick Gelu": ("Relu", "com.microsoft.QuickGelu"),
    "scaled queries": ("q1 = Add(q0, Bq)", "b = Add(q0, Bq)  q1 = Mul(Half, b)"),
    "scaled heads": ("s0 = MatMul(q, k)", "e = Div(q, Half)  h = Mul(k, Half)  s0 = MatMul(e, h)"),
    "a gain for each feature": ("o = Add(o0, Bo)", "b = Add(o0, Bo)  o = Mul(b, Gain)"),
}
LONG_CHAIN = " ".join(f"g{index + 1} = Mul(g{index}, Gain)" for index in range(1200))
NEAR_MISSES = {
    "a long chain of gains": ("o = Add(o0, Bo)", f"g0 = Add(o0, Bo) {LONG_CHAIN} o = Identity(g1200)"),
    "keys of another input": ("k1 = MatMul(a, Wk)", "n = Neg(a)  k1 = MatMul(n, Wk)"),
    "another residual": ("r = Add(o, x)", "n = Neg(x)  r = Add(o, n)"),
    "no residual": ("Add(o, x)", "Mul(o, x)"),
    "a norm over tokens": ("<epsilon = 0.1>", "<axis = 1>"),
    "another activation": ("Relu", "Tanh"),
    "another swish": ("Relu", "com.microsoft.QuickGelu<alpha = 1.0>"),
    "a computed gain": ("o = Add(o0, Bo)", "b = Add(o0, Bo)  o = Mul(b, x)"),
    "heads that are not turned back": (
        "Transpose<perm = [0, 2, 1, 3]>(c0)",
        "Transpose<perm = [0, 2, 3, 1]>(c0)",
    ),
    "sequences that are joined": ("Joined", "Mixed"),
    "one head": ("Heads", "OneHead"),
    "shared weights": ("Wv", "Wo"),
    "an output from within": ("Neg(mask)", "Neg(u)"),
    "an output from between the halves": ("Neg(mask)", "Add(f, r)"),
}


def encoder(layer, change=("", "")):
    body = f"{layer}  other = Neg(mask)"
    assert change[0] in body
    signature = "(float[n, t, 8] x, float[a, b, c, d] mask) => (float[] y, float[] other)"
    return with_weights(signature, body.replace(*change), LAYER_WEIGHTS, opset=20)


def tokens(batch, length, mask=None):
    return {"x": noise(batch, length, 8), "mask": noise(*mask or (batch, 1, 1, length))}


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("spelling", SPELLINGS)
@LAYERS
def test_a_layer_becomes_one_op(layer, spelling, provider, force):
    model = encoder(layer, SPELLINGS[spelling])
    assert not ops_in(model)["EncoderLayer"]
    force(FUSE)
    assert ops_in(model) == {"EncoderLayer": 1, "Neg": 1}
    assert_right(model, tokens(2, 5), provider, "EncoderLayer")


@LAYERS
def test_a_layer_takes_in_merged_projections(layer, force):
    force(MERGE)
    graph = optimised(encoder(layer))
    assert "slimrt.Split" in [node.op for node in graph.nodes]
    force(FUSE)
    optimise(graph, {}, select_rules("layout"), NumpyEvaluator())
    late, direct = graph.outputs[0].producer, optimised(encoder(layer)).outputs[0].producer
    assert late.op == direct.op == "slimrt.EncoderLayer"
    assert_same(*([to_array(value.constant) for value in node.inputs[2:]] for node in (late, direct)), 0, 0)


@pytest.mark.parametrize("miss", NEAR_MISSES)
@LAYERS
def test_near_misses_of_a_layer_are_left(layer, miss, force):
    model, feed = encoder(layer, NEAR_MISSES[miss]), tokens(1, 4)
    expected = run_slimrt(model, feed)
    force(FUSE)
    assert not ops_in(model)["EncoderLayer"]
    assert_same(run_slimrt(model, feed), expected, 0, 0)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    "shapes", [(1, 1), (7, 200), (2, 601), (2, 601, (2, 2, 601, 601)), (5, 200, (1, 1, 200, 200))], ids=str
)
@LAYERS
def test_blocks_cover_any_batch_and_length(layer, shapes, provider, force):
    force(FUSE)
    assert_right(encoder(layer), tokens(*shapes), provider, "EncoderLayer")


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("shapes", [(0, 3), (2, 0), (1, 3, (4, 1, 1, 3)), (2, 1, (1, 1, 3, 1))], ids=str)
def test_empty_inputs_and_masks_that_enlarge_them_give_what_they_gave(shapes, provider, force):
    model, feed = encoder(NORM_LAST), tokens(*shapes)
    expected = run_slimrt(model, feed, level=0)
    force(FUSE)
    outputs = run_slimrt(model, feed) if provider == "numpy" else native_session(model)[0].run(None, feed)
    assert_same(outputs, expected)


@pytest.mark.parametrize(("batch", "length", "sizes"), [(5, 3, [6, 9]), (2, 11, [5, 6, 5, 6]), (0, 4, [])])
def test_blocks_are_even_and_within_their_limit(batch, length, sizes):
    places = np.empty((batch, length))
    assert [
        places[group, block].size for group, blocks in token_blocks(batch, length, 10) for block in blocks
    ] == sizes


@pytest.mark.parametrize(
    ("name", "fusion", "op"),
    [("minilm", FUSE, "EncoderLayer"), ("minilm", MERGE, "Split"), ("minilm-int8", MERGE, "Split")],
)
def test_each_layer_of_a_real_encoder_is_fused(name, fusion, op, force):
    path, feed = str(zoo_model(name)), zoo.feeds(name, "other")[0]
    expected = run_slimrt(path, feed)
    force(fusion)
    assert ops_in(path)[op] == 6
    assert_same(run_slimrt(path, feed), expected, 1e-4, 1e-4)
