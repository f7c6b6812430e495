"""Strings through the ops that move, compare and cast them, with numpy and without."""

import numpy as np
import pytest

from slimrt.errors import InvalidArgument, LeftOut
from tests.support.models import single_op
from tests.support.native import needs_native, plain_session
from tests.support.plain import assert_both_match_onnxruntime
from tests.support.tensors import ints

WORDS = np.array([["a", "né", ""], ["zebra", "a", "b"]], object)
CASES = [
    ("Concat", [WORDS, WORDS[:, :1], WORDS[:, :0]], {"axis": 1}),
    ("Equal", [WORDS, WORDS[0]], {}),
    ("Expand", [WORDS[:, :1], ints(2, 1, 2)], {}),
    ("Flatten", [WORDS], {"axis": 0}),
    ("Gather", [WORDS, np.array(-1)], {"axis": 1}),
    ("GatherElements", [WORDS, np.array([[1, 0, 1]])], {}),
    ("GatherND", [WORDS, np.array([[1, 2]])], {}),
    ("Reshape", [WORDS, ints(-1, 1)], {}),
    ("Shape", [WORDS], {}),
    ("Size", [WORDS], {}),
    ("Slice", [WORDS, ints(2), ints(-9), ints(1), ints(-2)], {}),
    ("Split", [WORDS, ints(1, 2)], {"axis": 1, "outputs": 2}),
    ("Squeeze", [WORDS[:1, :1]], {}),
    ("Tile", [WORDS, ints(1, 2)], {}),
    ("Transpose", [WORDS], {}),
    ("Unsqueeze", [WORDS[:0], ints(1)], {}),
    ("Where", [WORDS == "a", np.array("?", object), WORDS], {}),
    ("StringConcat", [WORDS[:, None], WORDS[:, :1]], {}),
    ("Cast", [np.array(["-12", "9007199254740993"], object)], {"to": 7}),
    ("Cast", [np.array(["1e-3", "-INF", "NaN"], object)], {"to": 1}),
    ("Cast", [np.float32([0.1, 1e20, np.inf])], {"to": 8}),
    ("Cast", [ints(2**62, -1)], {"to": 8}),
]


@pytest.mark.parametrize(("op", "inputs", "keywords"), CASES, ids=[case[0] for case in CASES])
def test_op(op, inputs, keywords):
    assert_both_match_onnxruntime(*single_op(op, inputs, opset=21, **keywords))


@needs_native
def test_a_bad_index_is_refused():
    model, feed = single_op("Gather", [WORDS, ints(2)], opset=21)
    with pytest.raises(InvalidArgument, match="out of range"):
        plain_session(model).run(None, feed)


@needs_native
def test_what_serves_strings_does_not_hide_why_numbers_are_refused():
    model, _ = single_op("Transpose", [np.zeros((2, 3), np.complex64)], opset=21)
    with pytest.raises(LeftOut, match="Transpose node: its input 0 is complex64"):
        plain_session(model)
