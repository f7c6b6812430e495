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
from tests.support.tensors import (
    any_axis,
    check,
    floats,
    ints,
    sample,
    shapes,
)

flags = st.integers(0, 1)


@given(shapes(), flags, flags, st.data())
def test_cum_sum(shape, exclusive, reverse, data):
    axis = np.int32(data.draw(any_axis(len(shape))))
    check("CumSum", sample(shape, "int32"), axis, exclusive=exclusive, reverse=reverse)


@needs_native
@briefly
@given(st.data(), strided_tensors(), flags, flags)
def test_cum_sum_natively(data, x, exclusive, reverse):
    axis = np.int32(data.draw(any_axis(x.ndim)))
    assert_op_runs_natively("CumSum", [x, axis], exclusive=exclusive, reverse=reverse)


@needs_native
@pytest.mark.parametrize(
    ("reason", "op", "inputs", "keywords"), [("one number", "CumSum", [floats(1), ints(0, 0)], {})]
)
def test_bad_input_is_declined(reason, op, inputs, keywords):
    assert_declined(reason, op, *inputs, **keywords)
