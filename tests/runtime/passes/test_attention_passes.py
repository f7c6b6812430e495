"""The layers of decoders, as torch exports them from transformers' models."""

import numpy as np
import pytest

from slimrt_driver.backends.onnx_export import port_names, to_onnx
from tests.support.graphs import ops_left, optimised
from tests.support.models import parse
from tests.support.native import assert_runs_natively, needs_native
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt
from tests.support.patterns import near_misses, spellings

NUMBERS = {
    "I0": 0, "I2": 2, "V0": [0], "V1": [1], "V2": [2], "V3": [3], "V4": [4], "V6": [6], "V8": [8],
    "BACK": [-1], "END": [2**63 - 1], "UNSET": [-1] * 5, "ONES": [1] * 5, "ROOT": np.float32(0.6),
    "ZERO": np.float32(0), "HALF": np.float32(0.5), "HIDDEN": np.float32(-np.inf),
}  # fmt: skip
PORTS = """float[b, 6, t, 8] q, float[b, 2, n, 8] k, float[b, 2, n, 8] v, bool[b, 1, t, 80] seen,
           float[b, 1, t, 8] cos, float[b, 1, t, 8] sin"""
ROTARY = """
    first = Slice(q, V0, V4, {V3~BACK}) second = Slice({q|other}, V4, {END~V8}, V3)
    minus = {Neg|Abs}(second) turned = Concat<axis={-1~3}>({minus, first|first, minus})
    kept = Mul({q, cos~cos, q|sin, cos}) moved = Mul(turned, sin)
    y = {Add(kept, moved)~Add(moved, kept)|Sub(kept, moved)}
"""


def repeated(x, spaced="Unsqueeze(X, V2)", sizes="Xb, V2, V3, Xn, V8", target="Xb, V6, Xn, V8"):
    return f"""
        Xshape = Shape(X) Xb0 = Gather(Xshape, I0) Xn0 = Gather(Xshape, I2)
        Xb = Unsqueeze(Xb0, V0) Xn = Unsqueeze(Xn0, V0)
        Xspaced = {spaced} Xsizes = Concat<axis=0>({sizes})
        Xunset = Equal(Xsizes, UNSET) Xwanted = Where(Xunset, ONES, Xsizes) Xwide = Expand(Xspaced, Xwanted)
        Xtarget = Concat<axis=0>({target}) Xall = Reshape(Xwide, Xtarget)
    """.replace("X", x)


def layer(keys=None, values=None, guard="Where(lost, ZERO, weights)"):
    return f"""{keys or repeated("k")} {values or repeated("v")}
        shape = Shape(kall) length = Gather(shape, I2) end = Unsqueeze(length, V0)
        visible = Slice(seen, V0, end, V3) mask = Where(visible, ZERO, HIDDEN)
        turned = Transpose<perm=[0,1,3,2]>(kall) queries = Mul(q, ROOT) keys = Mul(turned, ROOT)
        scores = MatMul(queries, keys) logits = Add(scores, mask) weights = Softmax<axis=-1>(logits)
        lost = IsNaN(weights) safe = {guard} y = MatMul(safe, vall)
    """


def model_of(body):
    return parse(f"g ({PORTS}) => (y) {{ {body} }}", weights=NUMBERS)


def feed_of(tokens=3, keys=5):
    """The first query sees no key."""
    seen = noise(2, 1, tokens, 80) > -0.5
    seen[0, 0, 0] = False
    heads = {"q": (6, tokens), "k": (2, keys), "v": (2, keys), "cos": (1, tokens), "sin": (1, tokens)}
    return {name: noise(2, *sizes, 8, seed=seed) for seed, (name, sizes) in enumerate(heads.items())} | {
        "seen": seen
    }


def assert_keeps_its_answer(model, feed):
    assert_same(run_slimrt(model, feed), run_onnxruntime(model, feed))


def attention_in(model):
    return next((node for node in optimised(model).nodes if node.op == "slimrt.Attention"), None)


@pytest.mark.parametrize(
    "spelling",
    [{}, {"sizes": "BACK, V1, V3, BACK, V8"}, {"target": "Xb, BACK, Xn, V8"}, {"target": "V0, V6, BACK, V8"}],
)
def test_keys_and_values_are_neither_repeated_nor_scaled(spelling):
    model = model_of(layer(repeated("k", **spelling), repeated("v", **spelling)))
    assert {"Expand", "Reshape", "Mul", "IsNaN"}.isdisjoint(ops_left(model))
    assert attention_in(model).attributes == {"scale": pytest.approx(0.36), "repeats": 3, "guarded": 1}
    assert_keeps_its_answer(model, feed_of())


@pytest.mark.parametrize(
    "miss",
    [
        {"spaced": "Unsqueeze(X, V1)", "sizes": "Xb, V3, V2, Xn, V8"},  # the heads take turns
        {"target": "Xb, V1, BACK, V8"},  # one long head
    ],
)
def test_heads_that_are_laid_out_otherwise_stay_so(miss):
    model = model_of(layer(repeated("k", **miss), repeated("v", **miss)))
    assert "repeats" not in attention_in(model).attributes
    assert_keeps_its_answer(model, feed_of())


def test_another_guard_is_not_fused():
    model = model_of(layer(guard="Where(lost, HALF, weights)"))
    assert not attention_in(model)
    assert_keeps_its_answer(model, feed_of())


@needs_native
@pytest.mark.parametrize(("tokens", "keys"), [(1, 70), (2, 1), (40, 80)])
def test_a_layer_runs_natively(tokens, keys):
    model, feed = model_of(layer()), feed_of(tokens, keys)
    feed["q"][1, 0, 0, 0] = np.nan  # which the guard turns into zeros too
    assert_same(assert_runs_natively(model, feed), run_onnxruntime(model, feed))


def test_rotary_embeddings_are_fused():
    for body in spellings(ROTARY):
        assert ops_left(model_of(body)) == ["slimrt.Rotary"], body
        assert_keeps_its_answer(model_of(body), feed_of())
    for body in near_misses(ROTARY):
        model = model_of("other = Neg(q) " + body)
        assert "slimrt.Rotary" not in ops_left(model), body
        assert_keeps_its_answer(model, feed_of())


@pytest.mark.parametrize("body", [layer(), spellings(ROTARY)[0]], ids=["attention", "rotary"])
def test_a_driver_spells_the_fused_ops_out_again(body):
    model, feed = model_of(body), feed_of()
    graph = optimised(model)
    renamed = dict(zip(port_names("input", graph.inputs), [feed[port.name] for port in graph.input_ports]))
    spelled = to_onnx(graph.nodes, graph.inputs, graph.outputs)
    assert_same(run_onnxruntime(spelled, renamed), run_onnxruntime(model, feed))
