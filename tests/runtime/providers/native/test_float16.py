"""float16 is for storage: casts are native, and what lies between them runs in float32."""

import sys

import numpy as np
import pytest

from scripts.zoo import zoo
from slimrt.buffers import shaped
from slimrt.errors import Fail
from tests.support.models import parse, single_op
from tests.support.native import assert_op_runs_natively, native_session, needs_native, plain_session
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.workloads import zoo_model

pytestmark = needs_native

EVERY_HALF = np.arange(1 << 16).astype(np.uint16).view(np.float16)
ENCODER = parse(
    """g (int64[b, t] ids, int64[b, t] mask) => (float16[b, t, 8] y, int64[b, t] best) {
        words = Gather(table, ids) placed = Add(words, row) x = LayerNormalization(placed, row, row)
        flags = Cast<to=10>(mask) padding = Sub(one, flags) penalty = Mul(padding, low)
        bias = Unsqueeze(penalty, axes) keys = Transpose<perm=[0,2,1]>(x) scores = MatMul(x, keys)
        logits = Add(scores, bias) weights = Softmax(logits) y = MatMul(weights, x)
        best = ArgMax<axis=-1, keepdims=0>(words)
    }""",
    weights={"table": np.float16(noise(9, 8)), "row": np.float16(noise(8) / 2), "axes": [1]}
    | {"one": np.float16(1), "low": np.float16(-1e4)},
)


def cast(x, to):
    model, feed = single_op("Cast", [x], opset=21, to=to)
    session, provider = native_session(model)
    (y,) = session.run(None, feed)
    assert provider.ran == {"Cast": 1}
    return y


def assert_same_bits(actual, expected):
    is_nan = np.isnan(expected)
    np.testing.assert_array_equal(np.isnan(actual), is_nan)
    assert actual[~is_nan].tobytes() == expected[~is_nan].tobytes()


def test_every_half_is_widened_exactly():
    assert_same_bits(cast(EVERY_HALF, 1), EVERY_HALF.astype(np.float32))


def test_floats_round_to_the_nearest_half_and_ties_to_even():
    exact = np.float32([*EVERY_HALF[:0x7C00], 65536])
    ties = (exact[1:] + exact[:-1]) / 2
    x = np.concatenate([exact, ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)])
    x = np.concatenate([x, -x, np.float32([1e-40, 3e38, np.inf, -np.inf, np.nan])])
    with np.errstate(over="ignore"):
        assert_same_bits(cast(x, 10), x.astype(np.float16))


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", "float16", "float32", "float64"])
def test_casts_between_float16_and_other_types_of_any_layout(dtype):
    x = np.float16(noise(5, 37) * 20)
    for source, like in (x[::-1, ::2], x.astype(dtype)), (x.astype(dtype).T, x):
        assert_op_runs_natively("CastLike", [source, like], rtol=0, atol=0)


def test_a_model_is_native_from_its_inputs_to_its_outputs():
    feed = {"ids": np.int64([[1, 8, 3], [0, 2, 2]]), "mask": np.int64([[1, 1, 1], [1, 1, 0]])}
    session, provider = native_session(ENCODER)
    expected = run_onnxruntime(ENCODER, feed)
    assert_same(session.run(None, feed), expected, 2e-3, 2e-3)
    assert not provider.refusals and "slimrt.Attention" in provider.ran
    assert_same(plain_session(ENCODER).run(None, feed), expected, 2e-3, 2e-3)


def test_a_step_reads_what_was_rounded():
    model = parse("g (float16[2] x, float16[2] z) => (float16[2] y) { s = Add(x, z) y = Floor(s) }")
    session, provider = native_session(model)
    (y,) = session.run(None, {"x": np.float16([1024, 3]), "z": np.float16([0.75, 0.75])})
    assert y.tolist() == [1025, 3] and not provider.refusals


def test_a_real_model_runs_without_numpy_on_arrays_and_lists():
    path, feed = str(zoo_model("ppocr-cls-fp16")), zoo.feeds("ppocr-cls-fp16", "trace")[0]
    session, expected = plain_session(path), run_onnxruntime(path, feed)
    assert_same(session.run(None, feed), expected, 1e-2, 1e-2)
    assert_same(session.run(None, {"x": feed["x"].tolist()}), session.run(None, feed), 0, 0)


def test_a_program_without_numpy_is_told_what_float16_needs(monkeypatch):
    monkeypatch.delitem(sys.modules, "numpy")
    if sys.version_info < (3, 12):
        with pytest.raises(Fail, match=r"needs Python 3\.12"):
            shaped(b"\0\x3c", "float16", (1,))
    else:
        assert shaped(b"\0\x3c", "float16", (1,)).tolist() == [1]
