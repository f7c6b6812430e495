import numpy as np
import pytest

from tests.support.graphs import ops_left
from tests.support.models import parse
from tests.support.oracle import assert_matches_onnxruntime

X = np.random.default_rng(0).normal(size=(3, 3, 3)).astype(np.float32)
SOFTMAX, LOG_SOFTMAX = "y = Div(exp, total)", "log = Log(total) y = Sub(shifted, log)"


def spelled_out(ending, opset=13, max_axes="1", sum_axes="1", keepdims=1):
    total = f"ReduceSum<axes = [{sum_axes}], keepdims = {keepdims}>(exp)"
    if opset >= 13:
        total = f"ReduceSum<keepdims = {keepdims}>(exp, axes)"
    text = f"""g (float[3, 3, 3] x) => (float[3, 3, 3] y) {{
        axes = Constant<value = int64[{sum_axes.count(",") + 1}] {{{sum_axes}}}>()
        peak = ReduceMax<axes = [{max_axes}]>(x)
        shifted = Sub(x, peak)
        exp = Exp(shifted)
        total = {total}
        {ending}
    }}"""
    return parse(text, opset)


@pytest.mark.parametrize(("ending", "op"), [(SOFTMAX, "Softmax"), (LOG_SOFTMAX, "LogSoftmax")])
@pytest.mark.parametrize(
    ("form", "is_fused"),
    [
        ({}, True),
        ({"opset": 11, "max_axes": "-1", "sum_axes": "-1"}, True),
        ({"opset": 11}, False),
        ({"max_axes": "2"}, False),
        ({"max_axes": "1, 2", "sum_axes": "1, 2"}, False),
        ({"keepdims": 0}, False),
    ],
)
def test_only_the_same_function_is_fused(form, is_fused, ending, op):
    model = spelled_out(ending, **form)
    assert (ops_left(model) == [op]) == is_fused
    assert_matches_onnxruntime(model, {"x": X})


@pytest.mark.parametrize("ending", ["y = Div(x, total)", "log = Log(total) y = Sub(x, log)"])
def test_another_numerator_is_left_alone(ending):
    assert "ReduceSum" in ops_left(spelled_out(ending))
