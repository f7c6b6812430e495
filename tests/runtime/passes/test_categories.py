"""Strings are numbered at the edges of a table's model."""

import numpy as np
import pytest

from slimrt.errors import Fail
from tests.support.graphs import ops_left, saved
from tests.support.models import parse, single_op
from tests.support.native import needs_native, plain_session
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt
from tests.support.plain import assert_both_match_onnxruntime

FEED = {"x": np.array([["a", "c"], ["c", "b"], ["", "a"], ["b", "unseen"]], object)}
INDICES = {"first": np.array([0]), "second": np.array([1]), "flat": np.array([-1])}


def encoders(zeros=1, outputs=""):
    text = f"""g (string[n, 2] x) => (float[n, 1, 2] marks, int64[n] codes {outputs}) {{
        left = Gather <axis = 1> (x, first)
        marks = ai.onnx.ml.OneHotEncoder <cats_strings = ["b", "a"], zeros = {zeros}> (left)
        column = ai.onnx.ml.ArrayFeatureExtractor (x, second)
        right = Reshape (column, flat)
        codes = ai.onnx.ml.LabelEncoder <
            keys_strings = ["c", "b"], values_int64s = [7, -1], default_int64 = 9
        > (right)
    }}"""
    return parse(text, weights=INDICES)


@pytest.mark.parametrize("outputs", ["", ", string[n] right"])
def test_all_columns_are_looked_up_at_once(outputs, tmp_path):
    model = encoders(outputs=outputs)
    assert ops_left(model).count("ai.onnx.ml.CategoryMapper") == 1
    assert_both_match_onnxruntime(model, FEED)
    assert_both_match_onnxruntime(model, {"x": FEED["x"][:1]})
    assert_same(run_onnxruntime(saved(model, 1, tmp_path / "saved.onnx"), FEED), run_onnxruntime(model, FEED))


@needs_native
def test_a_refused_category_is_still_named():
    for run in run_slimrt, lambda model, feed: plain_session(model).run(None, feed):
        with pytest.raises(Fail, match="unknown category 'c'"):
            run(encoders(zeros=0), FEED)


def test_labels_are_looked_up_after_the_classifier():
    weights = {"coefficients": [1.0, -1.0, 0.0], "intercepts": [0.0, 0.0, 0.5]}
    x = np.float32([[2], [-2], [0]])
    model, feed = single_op(
        "ai.onnx.ml.LinearClassifier", [x], opset=1, outputs=2, classlabels_strings=["z", "é", ""], **weights
    )
    assert ops_left(model) == ["ai.onnx.ml.LinearClassifier", "ai.onnx.ml.CategoryMapper"]
    assert_both_match_onnxruntime(model, feed)


@pytest.mark.parametrize(
    "x", [FEED["x"], np.array([[-(2**63), -1, 0], [1, 2, 2**63 - 1]]), np.array(1), np.arange(0)]
)
def test_mapping_by_position(x):
    mapping = {"cats_strings": ["b", "a"], "cats_int64s": [0, 1], "default_int64": 5}
    assert_both_match_onnxruntime(*single_op("ai.onnx.ml.CategoryMapper", [x], opset=1, **mapping))
