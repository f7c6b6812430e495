"""Inputs and one-line checks for tests of single ops."""

import numpy as np
import pytest
from hypothesis import strategies as st

import slimrt.capi.onnxruntime_pybind11_state as errors
from tests.support.models import single_op
from tests.support.oracle import assert_matches_onnxruntime, run_slimrt

INT64 = np.iinfo(np.int64)


def ints(*values):
    return np.array(values, np.int64)


def floats(*values):
    return np.array(values, np.float32)


def sample(shape, dtype="float32", seed=0):
    """Small values of both signs, with ties and without zeros. They are exact in every float type."""
    dtype, generator = np.dtype(dtype), np.random.default_rng(seed)
    values = np.asarray(generator.integers(1, 7, shape))
    if dtype.kind == "b":
        return np.asarray(values > 3)
    if dtype.kind != "u":
        values = values * generator.choice([-1, 1], shape)
    if dtype.kind == "O":
        return np.asarray(values).astype(str).astype(object)
    return np.asarray(values if dtype.kind in "iu" else values / 4).astype(dtype)


def shapes(min_rank=1, max_rank=4, min_size=1, max_size=5):
    return st.lists(st.integers(min_size, max_size), min_size=min_rank, max_size=max_rank).map(tuple)


def any_axis(rank):
    return st.integers(-rank, rank - 1)


@st.composite
def some_axes(draw, rank, min_size=1, negative=True):
    """Distinct axes in any order, each counted from either end."""
    axes = draw(st.lists(st.integers(0, rank - 1), min_size=min_size, unique=True))
    return [axis - rank * (negative and draw(st.booleans())) for axis in axes]


def compute(op, *inputs, opset=29, **keywords):
    """slimrt's answer for one node: its output, or a list of them if there are several."""
    results = run_slimrt(*single_op(op, inputs, opset=opset, **keywords), level=0)
    return results if len(results) > 1 else results[0]


def check(op, *inputs, opset=21, **keywords):
    assert_matches_onnxruntime(*single_op(op, inputs, opset=opset, **keywords))


def assert_refused(message, op, *inputs, **keywords):
    with pytest.raises((errors.Fail, errors.InvalidArgument), match=f"{op} node failed: .*{message}"):
        compute(op, *inputs, **keywords)
