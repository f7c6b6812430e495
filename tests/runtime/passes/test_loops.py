"""Values that a loop only passes on."""

import numpy as np
import pytest

from slimrt.session.load import load_model
from tests.support.graphs import ops_left, optimise, optimised, saved
from tests.support.models import parse
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.plain import assert_both_match_onnxruntime
from tests.support.tensors import sample

LOOP = """
    w_end, h_end, b_end, all = Loop (trips, "", w, h, b) <
        body = step (int64 i, bool go, float[3, 3] w_in, float[3] h_in, float[3] b_in)
            => (bool more, float[3, 3] w_out, float[3] h_out, float[3] b_out, float[3] seen) {
            more = Identity (go)
            product = MatMul (h_in, w_in)
            h_out = Add (product, %s)
            w_out = Identity (w_in)
            b_out = Identity (%s)
            seen = Identity (b_in)
        }
    >"""


def model_of(outputs, passed="b_in", is_nested=False):
    nodes = LOOP % ("b_in", passed)
    if is_nested:
        nodes = f"""y = If (yes) <
            then_branch = t () => (float[3] h_end) {{ {nodes} }},
            else_branch = e () => (float[3] other) {{ other = Neg (h) }}
        >"""
    text = f"g (int64 trips, bool yes, float[3] h, float[3] c) => ({outputs}) {{ b = Abs (c) {nodes} }}"
    return parse(text, weights={"w": sample((3, 3))})


def carried_values(model):
    loaded = load_model(model.SerializeToString())
    optimise(loaded, 99, ())
    return [len(node.inputs) - 2 for node in loaded.graph.walk() if node.op == "Loop"]


@pytest.mark.parametrize("trips", [0, 3])
@pytest.mark.parametrize(
    ("model", "carried"),
    [
        (model_of("float[3] h_end"), 1),
        (model_of("float[3] b_end, float[n, 3] all, float[3, 3] w_end"), 1),
        (model_of("float[3] b_end, float[3] h_end", passed="h_in"), 2),
        (model_of("float[3] b_end"), 3),
        (model_of("float[3] y", is_nested=True), 1),
    ],
    ids=["state", "all outputs", "swapped", "nothing else is used", "nested"],
)
def test_invariants_are_not_carried(model, carried, trips, tmp_path):
    feed = {"trips": np.array(trips), "yes": np.array(True), "h": sample((3,)), "c": -sample((3,))}
    assert carried_values(model) == [carried]
    assert_both_match_onnxruntime(model, feed)
    assert_same(run_onnxruntime(saved(model, 1, tmp_path / "saved.onnx"), feed), run_onnxruntime(model, feed))


RECURRENCE = """g (int64 trips, float[t, n, 3] x, float[n, 4] h, int64[k] picks) => (float[n, 4] last, all) {
    end, last, all = Loop (trips, "", zero, h) <
        body = step (int64 i, bool go, int64 at, float[n, 4] h_in) => (bool more, int64 next, h_out, seen) {
            more = Identity (go)  next = Add (at, one)
            row = Gather %s  product = MatMul (row, w)  sum = Add (product, h_in)
            h_out = Tanh (sum)  seen = Neg (%s)
        }
    >
}"""


@pytest.mark.parametrize("trips", [1, 3])
@pytest.mark.parametrize(
    ("gathering", "seen", "is_hoisted"),
    [
        ("(x, i)", "sum", True),
        ("(x, at)", "product", True),
        ("(x, at)", "row", False),
        ("<axis = 1> (x, i)", "sum", False),
        ("(x, picks)", "sum", False),
    ],
)
def test_a_product_of_each_step_is_made_once_for_all(gathering, seen, is_hoisted, trips, tmp_path):
    model = parse(RECURRENCE % (gathering, seen), weights={"w": sample((3, 4)), "zero": 0, "one": 1})
    feed = {"trips": np.array(trips), "x": sample((5, 5, 3)), "h": sample((5, 4)), "picks": np.int64([2])}
    assert ("MatMul" in [node.op for node in optimised(model, 1).nodes]) == is_hoisted
    assert ops_left(model, 1).count("MatMul") == 1
    assert_both_match_onnxruntime(model, feed)
    assert_same(run_onnxruntime(saved(model, 1, tmp_path / "saved.onnx"), feed), run_onnxruntime(model, feed))


DECODER = """g (int64 trips, float[n, %s] states, float[n, 4] h) => (float[n, 4] last) {
    states_end, v_end, last = Loop (trips, "", states, v, h) <
        body = step (int64 i, bool go, states_in, v_in, h_in) => (bool more, states_out, v_out, h_out) {
            more = Identity (go)  states_out = Identity (states_in)  v_out = Identity (v_in)
            keys = MatMul (states_in, w)  turned = Transpose (v_in)  query = MatMul (h_in, turned)
            h_out = Add (keys, query)
        }
    >
}"""


@pytest.mark.parametrize(
    ("trips", "depth", "outside"), [(3, "3", ["MatMul"]), (0, "3", ["MatMul"]), (0, "d", [])]
)
def test_what_is_the_same_in_each_trip_is_worked_out_once(trips, depth, outside):
    """But not a product that could fail, since the loop may never reach it."""
    model = parse(DECODER % depth, weights={"w": sample((3, 4)), "v": sample((4, 4))})
    feed = {"trips": np.array(trips), "states": sample((2, 5 if depth == "d" else 3)), "h": sample((2, 4))}
    assert [node.op for node in optimised(model, 1).nodes] == [*outside, "Loop"]
    assert "Transpose" not in ops_left(model, 1)
    assert_both_match_onnxruntime(model, feed)
