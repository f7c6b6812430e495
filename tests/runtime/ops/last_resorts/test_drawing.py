"""Random ops without numpy."""

import numpy as np
import pytest

import slimrt
from slimrt.engine import seeds
from tests.support.last_resorts import assert_as_numpy, assert_refused, numbers, run_op
from tests.support.models import parse, single_op
from tests.support.native import needs_native, plain_session

pytestmark = needs_native

COUNT = 100_000


@pytest.mark.parametrize(("op", "inputs"), [("RandomNormal", []), ("RandomNormalLike", [np.zeros(COUNT)])])
def test_normal_numbers(op, inputs):
    (y,) = run_op(op, *inputs, mean=3.0, scale=2.0, seed=1.0, **({} if inputs else {"shape": [COUNT]}))
    assert (y.shape, y.dtype) == ((COUNT,), "float64" if inputs else "float32")
    below = [(y < 3 + 2 * deviations).mean() for deviations in (-2, -1, 0, 1, 2)]
    np.testing.assert_allclose(below, [0.0228, 0.1587, 0.5, 0.8413, 0.9772], atol=0.005)
    assert abs(np.corrcoef(y[1:], y[:-1])[0, 1]) < 0.015


def test_uniform_numbers_stay_below_the_top():
    (y,) = run_op("RandomUniform", shape=[COUNT], low=-1.0, high=3.0, seed=1.0)
    np.testing.assert_allclose(np.histogram(y, 8, (-1, 3))[0] / COUNT, 1 / 8, atol=0.005)
    (y,) = run_op("RandomUniformLike", np.zeros(99, "int8"), dtype=1, low=2.0**24, high=2.0**24 + 4)
    assert {*y.tolist()} == {2**24, 2**24 + 2}


def test_bernoulli_and_multinomial_follow_their_chances():
    chances = np.float32([0, 0.25, 0.75, 1])
    (ones,) = run_op("Bernoulli", np.tile(chances, (20_000, 1)), dtype=9, seed=2.0)
    assert not ones[:, 0].any() and ones[:, 3].all()
    np.testing.assert_allclose(ones.mean(0), chances, atol=0.01)
    logits = np.float32([[-np.inf, 100, 100 + np.log(3), -np.inf], [0, 0, 0, 0]])
    (classes,) = run_op("Multinomial", logits, sample_size=20_000, seed=2.0)
    shares = [np.bincount(row, minlength=4) / len(row) for row in classes]
    np.testing.assert_allclose(shares, [[0, 0.25, 0.75, 0], [0.25] * 4], atol=0.01)


def two_runs(**seed):
    session = plain_session(single_op("RandomNormal", [], opset=21, shape=[8], **seed)[0])
    return [session.run(None, {})[0].tolist() for _ in range(2)]


def test_a_stream_starts_anew_in_each_session_and_goes_on_from_run_to_run():
    first, second = two_runs(seed=5.0)
    assert first != second
    assert two_runs(seed=5.0) == [first, second] != two_runs(seed=6.0)
    assert two_runs() != two_runs()


def test_set_seed_repeats_sessions_but_no_node(monkeypatch):
    monkeypatch.setattr(seeds, "_last_seed", [])
    model = parse(
        "g (float[8] x) => (float[8] a, float[8] b) { a = RandomUniformLike(x) b = RandomUniformLike(x) }"
    )
    draws = []
    for _ in range(2):
        slimrt.set_seed(1)
        draws.append([y.tolist() for y in plain_session(model).run(None, {"x": numbers(8)})])
    assert draws[0] == draws[1] and draws[0][0] != draws[0][1]


@pytest.mark.parametrize("opset", [7, 10, 13])
def test_dropout_passes_its_input_on(opset):
    assert_as_numpy("Dropout", numbers(3, 4), opset=opset, outputs=2)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_dropout_in_training(dtype):
    x = numbers(COUNT, dtype=dtype)
    y, kept = run_op("Dropout", x, np.float32(0.25), np.array(True), outputs=2, seed=3)
    assert abs(kept.mean() - 0.75) < 0.005
    np.testing.assert_allclose(y, x * kept / 0.75, 1e-6)
    assert_refused("below 1", "Dropout", x, np.float32(1), np.array(True))
