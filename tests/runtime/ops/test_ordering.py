import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.lowerings import assert_declined, strided_tensors
from tests.support.native import (
    assert_op_runs_natively,
    briefly,
    needs_native,
)
from tests.support.networks import noise
from tests.support.tensors import (
    any_axis,
    assert_refused,
    check,
    floats,
    ints,
    sample,
    shapes,
)

flags = st.integers(0, 1)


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


@needs_native
@briefly
@given(st.data(), strided_tensors(), st.sampled_from(["ArgMax", "ArgMin"]), flags, flags)
def test_arg_extremes_natively(data, x, op, keepdims, last):
    assert_op_runs_natively(
        op, [x], axis=data.draw(any_axis(x.ndim)), keepdims=keepdims, select_last_index=last
    )


@needs_native
@briefly
@given(st.data(), strided_tensors(), flags)
def test_top_k_natively(data, x, largest):
    axis = data.draw(any_axis(x.ndim))
    k = ints(data.draw(st.integers(0, x.shape[axis])))
    assert_op_runs_natively("TopK", [x, k], outputs=2, axis=axis, largest=largest)


@needs_native
@pytest.mark.parametrize("largest", [0, 1])
def test_ranking_long_rows_with_special_values_natively(largest):
    x = noise(40, 900).round(1)
    x[::2, 5:10] = [np.inf, np.nan, -np.inf, -0.0, np.nan]
    assert_op_runs_natively("ArgMax" if largest else "ArgMin", [x], axis=1)
    for k in 37, 900:
        assert_op_runs_natively("TopK", [x, ints(k)], outputs=2, largest=largest)


@needs_native
@pytest.mark.parametrize(
    ("reason", "op", "inputs", "keywords"), [("one number", "TopK", [floats(1), ints()], {"outputs": 2})]
)
def test_bad_input_is_declined(reason, op, inputs, keywords):
    assert_declined(reason, op, *inputs, **keywords)
