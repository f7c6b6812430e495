"""Subgraphs, sequences and optionals."""

import numpy as np
import pytest

from slimrt.capi.onnxruntime_pybind11_state import Fail, InvalidArgument
from tests.support.models import parse, single_op
from tests.support.oracle import run_slimrt
from tests.support.plain import assert_both_match_onnxruntime
from tests.support.tensors import floats, ints, sample

DOUBLING = """
doubling (int64 trips, bool start, float[2] x, float limit) => (float[2] last, float[N, 2] history) {
    last, history = Loop (%s, x) <body = step (int64 i, bool go, float[2] y) => (more, z, float[2] seen) {
        z = Add (y, y)
        peak = ReduceMax <keepdims = 0> (z)
        more = Less (peak, limit)
        seen = Identity (y)
    }>
}"""
RUNNING_SUM = """body = step (float[2] total, float[2] item) => (float[2] sum, float[2] seen) {
    sum = Add (total, item)
    seen = Identity (sum)
}"""


@pytest.mark.parametrize("controls", ["trips, start", 'trips, ""', '"", start'])
@pytest.mark.parametrize(("trips", "start"), [(0, True), (-1, True), (2, True), (9, True), (9, False)])
def test_loop(controls, trips, start):
    feed = {"trips": np.array(trips), "start": np.array(start), "x": floats(1, 2), "limit": np.array(20, "f")}
    assert_both_match_onnxruntime(parse(DOUBLING % controls), feed)


def test_loop_counts_in_the_shape_that_its_body_declares():
    model = parse("""
        count (int64 trips) => (int64[N, 1] all) {
            all = Loop (trips, "") <body = step (int64[1] i, bool[1] go) => (bool[1] more, int64[1] seen) {
                more = Identity (go)
                seen = Identity (i)
            }>
        }""")
    assert_both_match_onnxruntime(model, {"trips": np.array(3)})


@pytest.mark.parametrize("input_axis", [0, -1])
@pytest.mark.parametrize("output_axis", [0, 1])
@pytest.mark.parametrize("directions", [(0, 0), (1, 0), (0, 1)])
def test_scan(input_axis, output_axis, directions):
    model = parse(f"""
        scan (float[2] start, float[A, B] x) => (float[2] last, float[C, D] all) {{
            last, all = Scan (start, x) <
                num_scan_inputs = 1, scan_input_axes = [{input_axis}], scan_output_axes = [{output_axis}],
                scan_input_directions = [{directions[0]}], scan_output_directions = [{directions[1]}],
                {RUNNING_SUM}
            >
        }}""")
    assert_both_match_onnxruntime(
        model, {"start": floats(1, 2), "x": sample((2, 5) if input_axis else (5, 2))}
    )


@pytest.mark.parametrize("lengths", ['""', "lengths"])
@pytest.mark.parametrize("direction", [0, 1])
def test_scan_with_a_batch_axis(lengths, direction):
    text = f"""
        scan (int64[2] lengths, float[2, 2] start, float[2, 4, 2] x) => (last, all) {{
            last, all = Scan ({lengths}, start, x) <
                num_scan_inputs = 1, directions = [{direction}], {RUNNING_SUM}
            >
        }}"""
    feed = {"lengths": ints(2, 4), "start": sample((2, 2)), "x": sample((2, 4, 2))}
    assert_both_match_onnxruntime(parse(text, opset=8), feed)


EDITS = """
edits (seq(float[N]) items, float[N] x, int64 at) => (longer, shorter, item) {
    longer = SequenceInsert (items, x, at)
    shorter = SequenceErase (items, at)
    item = SequenceAt (items, at)
}"""


@pytest.mark.parametrize("position", [-2, -1, 0, 1])
def test_editing_a_sequence_leaves_it_as_it_was(position):
    feed = {"items": [floats(1), floats(2)], "x": floats(3), "at": np.array(position)}
    assert_both_match_onnxruntime(parse(EDITS), feed)


@pytest.mark.parametrize("position", [-2, 1])
def test_a_position_outside_a_sequence_is_refused(position):
    with pytest.raises(InvalidArgument, match="out of range for a sequence of 1"):
        run_slimrt(parse(EDITS), {"items": [floats(1)], "x": floats(3), "at": np.array(position)})


@pytest.mark.parametrize("split", [None, np.int64(2), ints(1, 0, 4)])
@pytest.mark.parametrize("x", [sample((2, 5)), sample((0, 5)), sample((3, 2, 5)).astype(str).astype(object)])
def test_split_to_sequence(x, split):
    assert_both_match_onnxruntime(*single_op("SplitToSequence", [x, split], opset=21, axis=-1))


@pytest.mark.parametrize(("axis", "new_axis"), [(0, 0), (-1, 0), (0, 1), (1, 1), (-1, 1)])
def test_a_sequence_that_a_loop_fills_keeps_its_type(axis, new_axis):
    model = parse(f"""
        powers (int64 trips, int32[2, 3] x) => (y) {{
            empty = SequenceEmpty <dtype = 6> ()
            all, last = Loop (trips, "", empty, x) <
                body = step (int64 i, bool go, seq(int32[2, 3]) some, int32[2, 3] z) => (more, longer, z2) {{
                    more = Identity (go)
                    longer = SequenceInsert (some, z)
                    first = SequenceAt (longer, i)
                    z2 = Mul (first, x)
                }}
            >
            joined = ConcatFromSequence <axis = {axis}, new_axis = {new_axis}> (all)
            y = Add (joined, joined)
        }}""")
    assert_both_match_onnxruntime(model, {"trips": np.array(3), "x": np.int32([[1, 2, 3], [4, 5, 6]])})


def test_sequence_map_takes_sequences_and_tensors():
    model = parse("""
        scale (seq(float[N]) items, float factor) => (float[2, N] stacked) {
            mapped = SequenceMap (items, items, factor) <
                body = f (float[N] a, float[N] b, float c) => (float[N] y) { y = Sum (a, b, c) }
            >
            stacked = ConcatFromSequence <axis = 0, new_axis = 1> (mapped)
        }""")
    assert_both_match_onnxruntime(model, {"items": [floats(1, 2), floats(3, 4)], "factor": np.array(5, "f")})


def test_optionals():
    model = parse("unwrap (optional(float[1]) x) => (float[1] y) { y = OptionalGetElement (x) }")
    assert_both_match_onnxruntime(model, {"x": floats(1)})
    with pytest.raises(Fail, match="the optional is empty"):
        run_slimrt(model, {"x": None})
