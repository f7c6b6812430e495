"""Results whose size depends on the data, without numpy."""

import numpy as np
import pytest

from tests.support.last_resorts import assert_as_numpy, assert_refused, int64s, numbers
from tests.support.models import parse, single_op
from tests.support.native import assert_runs_without_numpy, native_session, needs_native, plain_session
from tests.support.oracle import assert_same, run_onnxruntime

pytestmark = needs_native


@pytest.mark.parametrize("shape", [(), (7,), (3, 1, 5), (0, 3), (70, 300)])
@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", "float32"])
def test_non_zero(shape, dtype):
    assert_as_numpy(
        "NonZero", np.asfortranarray(numbers(*shape, dtype="uint8") // 5).astype(dtype).reshape(shape)
    )


@pytest.mark.parametrize("axis", [None, 0, -1])
@pytest.mark.parametrize("condition", [[], [False] * 3, [True, False, True], [False, True] * 20])
def test_compress(axis, condition):
    assert_as_numpy("Compress", numbers(3, 4), np.array(condition, bool), axis=axis)


def test_later_nodes_follow_each_runs_count():
    model = parse("""g (float[n, 4] x) => (float[k] y, int64[r] shape) {
        zero = Constant<value_float = 0.0>()
        is_positive = Greater(x, zero)
        places = NonZero(is_positive)
        tuples = Transpose(places)
        picked = GatherND(x, tuples)
        y = Sqrt(picked)
        shape = Shape(places)
    }""")
    session = plain_session(model)
    for x in numbers(5, 4), -numbers(5, 4), -abs(numbers(5, 4)), numbers(5, 4), numbers(9, 4):
        assert_same(session.run(None, {"x": x}), run_onnxruntime(model, {"x": x}))


def test_nodes_can_follow_each_output_of_unique():
    model = parse("""g (float[n] x) => (float[n] again, int64[n] frequencies) {
        values, firsts, inverse, counts = Unique(x)
        again = Gather(values, inverse)
        frequencies = Gather(counts, inverse)
    }""")
    assert_runs_without_numpy(model, {"x": numbers(30).round()})


def test_a_last_resort_is_not_taken_beside_numpy():
    model, feed = single_op("NonZero", [numbers(50, 50)], opset=13)
    session, provider = native_session(model)
    session.run(None, feed)
    assert provider.refusals == ["NonZero: this build has no native NonZero"]


@pytest.mark.parametrize("centred", [0, 1])
@pytest.mark.parametrize(
    ("limit", "overlap", "min_score"),
    [(2**63 - 1, 0.3, None), (5, 0.5, 0.2), (0, 0.5, 0), (9, 0, 99), (400, 1, -1), (None, None, None)],
)
def test_non_max_suppression(centred, limit, overlap, min_score):
    boxes, scores = abs(numbers(2, 150, 4)), numbers(2, 3, 150).round(1)
    limits = [None if item is None else np.float32([item]) for item in (overlap, min_score)]
    inputs = [boxes, scores, None if limit is None else int64s(limit), *limits]
    assert_runs_without_numpy(*single_op("NonMaxSuppression", inputs, opset=11, center_point_box=centred))


def test_suppression_of_odd_boxes_and_scores():
    boxes, scores = numbers(1, 40, 4, dtype="int8").astype("float32"), numbers(1, 2, 40)
    scores[0, 0, ::7], boxes[0, 3] = np.nan, np.nan
    assert_as_numpy("NonMaxSuppression", boxes, scores, int64s(40), np.float32(0.2))
    assert_as_numpy("NonMaxSuppression", boxes[:, :0], scores[..., :0], int64s(40))
    assert_refused("do not fit", "NonMaxSuppression", boxes[:, :5], scores, int64s(1))
    assert_refused("between 0 and 1", "NonMaxSuppression", boxes, scores, int64s(1), np.float32(2))
