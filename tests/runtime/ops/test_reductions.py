import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lowerings import strided_tensors
from tests.support.models import parse
from tests.support.native import (
    assert_op_runs_natively,
    briefly,
    needs_native,
)
from tests.support.oracle import assert_matches_onnxruntime, assert_same
from tests.support.tensors import (
    INT64,
    check,
    compute,
    floats,
    ints,
    sample,
    shapes,
    some_axes,
)

BOX = sample((2, 3, 4))
KINDS = ["Sum", "Mean", "Prod", "Max", "Min", "L1", "L2", "SumSquare", "LogSum", "LogSumExp"]
flags = st.integers(0, 1)


def test_concat_passes_over_empty_inputs_of_any_shape():
    model = parse(
        "f (float[A, B, C] past, float[2, 3, 4] x) => (float[2, D, 4] y) { y = Concat <axis = 1> (past, x) }"
    )
    assert_matches_onnxruntime(model, {"past": sample((0, 0, 0)), "x": BOX})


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


@needs_native
@briefly
@given(
    st.data(),
    strided_tensors(dtypes=["int32", "int64"]),
    st.sampled_from(["Sum", "Prod", "Max", "Min"]),
    flags,
)
def test_reduction_of_integers_natively(data, x, kind, keepdims):
    assert_op_runs_natively(f"Reduce{kind}", [x, ints(*data.draw(some_axes(x.ndim, 0)))], keepdims=keepdims)
