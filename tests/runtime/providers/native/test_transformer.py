"""onnxruntime's fused transformer ops, and float16 graphs, against the numpy kernels."""

import numpy as np
import pytest

from tests.support.models import parse
from tests.support.native import (
    assert_op_runs_natively,
    assert_runs_natively,
    native_session,
    needs_native,
    numpy_session,
)
from tests.support.networks import noise
from tests.support.oracle import assert_same

pytestmark = needs_native


@pytest.mark.parametrize(
    ("op", "weights"),
    [
        ("SkipLayerNormalization", "g"),
        ("SkipLayerNormalization", "g, b"),
        ("SkipLayerNormalization", "g, b, c"),
        ("SkipLayerNormalization", 'g, "", c'),
        ("SkipSimplifiedLayerNormalization", "g"),
        ("SkipSimplifiedLayerNormalization", "g, c"),
    ],
)
def test_skip_normalization(op, weights):
    text = f"""g (float[2, 3, 19] x, float[3, 19] skip) => (float[] y, float[] total) {{
        h = Relu(x) y, mean, inverse, total = com.microsoft.{op}(h, skip, {weights}) }}"""
    model = parse(text, weights={name: noise(19, seed=ord(name)) for name in "gbc"})
    assert_runs_natively(model, {"x": noise(2, 3, 19), "skip": noise(3, 19)})


def test_scaled_product():
    assert_op_runs_natively("com.microsoft.FusedMatMul", [noise(2, 3, 5), noise(2, 5, 7)], opset=1, alpha=0.3)


@pytest.mark.parametrize("mask", [None, np.int32([5, 2]), np.int32([[1, 0, 1, 1, 0], [0, 1, 1, 1, 1]])])
@pytest.mark.parametrize("scale", [0.0, 0.2])
def test_self_attention(mask, scale):
    inputs = [noise(2, 5, 10), noise(10, 36) / 3, noise(36), mask]
    assert_op_runs_natively("com.microsoft.Attention", inputs, opset=1, num_heads=3, scale=scale)


def test_float16_is_widened_in_time_to_run_natively():
    text = "g (float16[3, 8] x) => (float16[3, 8] y) { p = MatMul(x, w) y = Tanh(p) }"
    model, feed = parse(text, weights={"w": np.float16(noise(8, 8))}), {"x": np.float16(noise(3, 8))}
    session, provider = native_session(model)
    assert_same(session.run(None, feed), numpy_session(model, 99).run(None, feed), rtol=1e-3)
    assert {"MatMul", "Tanh"} <= provider.ran.keys()
