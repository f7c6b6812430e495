"""Reductions, running totals and ranking."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.oracle import assert_same
from tests.support.tensors import (
    INT64,
    any_axis,
    assert_refused,
    check,
    compute,
    floats,
    ints,
    sample,
    shapes,
    some_axes,
)

KINDS = ["Sum", "Mean", "Prod", "Max", "Min", "L1", "L2", "SumSquare", "LogSum", "LogSumExp"]
flags = st.integers(0, 1)


@settings(max_examples=150)
@given(st.sampled_from(KINDS), shapes(), st.sampled_from([7, 11, 13, 18]), flags, st.data())
def test_reductions(kind, shape, opset, keepdims, data):
    x = abs(sample(shape)) if kind == "LogSum" else sample(shape)
    axes = data.draw(some_axes(len(shape), min_size=0, negative=opset >= 11))
    if opset >= (13 if kind == "Sum" else 18):
        noop = data.draw(flags)
        check(f"Reduce{kind}", x, ints(*axes), opset=opset, keepdims=keepdims, noop_with_empty_axes=noop)
    else:
        check(f"Reduce{kind}", x, opset=opset, keepdims=keepdims, axes=axes or None)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("axis", [0, 1])
def test_reducing_an_empty_tensor(kind, axis):
    check(f"Reduce{kind}", sample((2, 0, 3)), ints(axis), keepdims=0)


def test_an_axis_may_be_named_twice():
    check("ReduceMean", sample((2, 3)), ints(1, -1))


@pytest.mark.parametrize(
    ("op", "x", "expected"),
    [
        ("ReduceMean", np.full(5000, 6e4, np.float16), np.float16([6e4])),
        ("ReduceMean", np.int32([2**31 - 1] * 3), np.int32([2**31 - 1])),
        ("ReduceMean", ints(-1, -2), ints(-1)),
        ("ReduceL2", np.float16([3e3, 4e3]), np.float16([5e3])),
        ("ReduceSum", ints(2**60, 1), ints(2**60 + 1)),
        ("ReduceMax", np.uint64([]), np.uint64([0])),
        ("ReduceMin", np.uint64([2**64 - 1, 2**64 - 2]), np.uint64([2**64 - 2])),
        ("ReduceMin", np.array([], bool), np.array([True])),
        ("ReduceLogSumExp", floats(1000, 1000, -np.inf), floats(1000 + np.log(2))),
        ("ReduceLogSumExp", floats(-np.inf, -np.inf), floats(-np.inf)),
        ("ReduceLogSumExp", floats(np.inf, 1), floats(np.inf)),
        ("LogCumSumExp", floats(-np.inf, 1000, 1000), floats(-np.inf, 1000, 1000 + np.log(2))),
        ("ArgMin", ints(0, INT64.min, INT64.min), ints(1)),
    ],
)
def test_extreme_values(op, x, expected):
    assert_same(compute(op, x), expected, rtol=1e-6)


@given(shapes(), flags, flags, st.data())
def test_cum_sum(shape, exclusive, reverse, data):
    axis = np.int32(data.draw(any_axis(len(shape))))
    check("CumSum", sample(shape, "int32"), axis, exclusive=exclusive, reverse=reverse)


@given(st.sampled_from(["ArgMax", "ArgMin"]), shapes(), flags, flags, st.data())
def test_arg_extremes(op, shape, keepdims, last, data):
    check(op, sample(shape), axis=data.draw(any_axis(len(shape))), keepdims=keepdims, select_last_index=last)


@given(shapes(min_rank=0, max_rank=2), st.sampled_from([1, 7, 300]), st.sampled_from([9, 10, 11]), st.data())
def test_top_k(others, length, opset, data):
    axis, k = data.draw(st.integers(0, len(others))), data.draw(st.integers(1, min(length, 90)))
    shape = (*others[:axis], length, *others[axis:])
    x = sample(shape) if data.draw(flags) else np.random.default_rng(0).random(shape, np.float32)
    if opset == 9:
        check("TopK", x, opset=9, outputs=2, axis=axis, k=k)
    else:
        largest = data.draw(flags) if opset == 11 else None
        check("TopK", x, ints(k), opset=opset, outputs=2, axis=axis, largest=largest)


@pytest.mark.parametrize("shape", [(0, 200), (2, 200)])
@pytest.mark.parametrize("k", [0, 3])
def test_top_k_of_nothing(shape, k):
    check("TopK", sample(shape), ints(k), outputs=2)


def test_top_k_cannot_exceed_the_axis():
    assert_refused("k is 3", "TopK", floats(1, 2), ints(3), outputs=2)


@given(shapes(max_rank=3), st.sampled_from(["float32", "int64", object]), flags, st.data())
def test_unique(shape, dtype, in_order, data):
    axis = data.draw(st.none() | any_axis(len(shape)))
    check(
        "Unique",
        sample(shape, bool).astype(int).astype(str).astype(dtype),
        outputs=4,
        axis=axis,
        sorted=in_order,
    )
