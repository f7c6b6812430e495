"""Random ops: distributions, and what makes a run repeatable."""

import numpy as np
import pytest

from tests.support.models import single_op
from tests.support.oracle import run_onnxruntime, run_slimrt, session

SHAPE = (2, 10_000)
LIKE = np.zeros(SHAPE, np.float32)
each_op = pytest.mark.parametrize(
    ("op", "inputs", "attributes"),
    [
        ("RandomNormal", [], {"shape": SHAPE, "mean": 2.0, "scale": 0.5}),
        ("RandomUniform", [], {"shape": SHAPE, "low": -1.0, "high": 2.0, "dtype": 11}),
        ("RandomNormalLike", [LIKE], {}),
        ("RandomUniformLike", [LIKE.astype(np.int32)], {"dtype": 1}),
        ("Bernoulli", [LIKE + 0.5], {"dtype": 9}),
        ("Multinomial", [np.float32([[0, 1, -np.inf], [1000, 999, 1001]])], {"sample_size": SHAPE[1]}),
    ],
)


@each_op
def test_draws_are_distributed_like_onnxruntimes(op, inputs, attributes):
    model, feed = single_op(op, inputs, opset=17, seed=3.0, **attributes)
    [ours], [theirs] = run_slimrt(model, feed), run_onnxruntime(model, feed)
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
    for moment in (np.mean, np.std):
        np.testing.assert_allclose(moment(ours, 1), moment(theirs, 1), atol=0.05)


@each_op
def test_a_seed_repeats_in_a_new_session_and_not_in_the_next_run(op, inputs, attributes):
    model, feed = single_op(op, inputs, opset=17, seed=3.0, constants=[0], **attributes)
    one, other = session(model), session(model)
    first, second = one.run(None, feed), one.run(None, feed)
    assert not np.array_equal(first, second)
    np.testing.assert_array_equal([other.run(None, feed), other.run(None, feed)], [first, second])


@each_op
def test_numpys_global_seed_repeats_a_run_without_one(op, inputs, attributes):
    model, feed = single_op(op, inputs, opset=17, **attributes)
    ready = session(model)
    np.random.seed(5)
    first, second = ready.run(None, feed), ready.run(None, feed)
    np.random.seed(5)
    np.testing.assert_array_equal(ready.run(None, feed), first)
    assert not np.array_equal(first, second)


def test_bernoulli_gives_one_with_the_inputs_probability():
    [draws] = run_slimrt(*single_op("Bernoulli", [LIKE + np.float32([[0.1], [0.7]])], opset=17, seed=0.0))
    np.testing.assert_allclose(draws.mean(1), [0.1, 0.7], atol=0.02)


def test_uniform_draws_stay_below_the_upper_bound_in_float16():
    [draws] = run_slimrt(*single_op("RandomUniformLike", [LIKE.astype(np.float16)], opset=17, seed=0.0))
    assert draws.max() < 1


@pytest.mark.parametrize("op", ["RandomNormalLike", "RandomUniformLike", "Bernoulli"])
def test_a_scalar_gives_a_scalar(op):
    [draw] = run_slimrt(*single_op(op, [np.float32(0.5)], opset=17))
    assert (draw.dtype, draw.shape) == (np.float32, ())
