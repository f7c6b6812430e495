import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.lowerings import assert_declined, strided_tensors
from tests.support.native import (
    assert_op_runs_natively,
    briefly,
    needs_native,
)
from tests.support.tensors import (
    INT64,
    assert_refused,
    check,
    floats,
    ints,
    sample,
    shapes,
    some_axes,
)

bounds = st.integers(-7, 7) | st.sampled_from([INT64.min, INT64.max, 2**31 - 1, -(2**31)])
flags = st.integers(0, 1)


@settings(max_examples=150)
@given(shapes(min_size=0), st.sampled_from([9, 10, 13]), st.data())
def test_slice(shape, opset, data):
    axes = data.draw(some_axes(len(shape), negative=opset > 10))
    starts, ends = ([data.draw(bounds) for _ in axes] for _ in range(2))
    if opset == 9:
        check("Slice", sample(shape), opset=9, starts=starts, ends=ends, axes=axes)
    else:
        steps = [data.draw(st.sampled_from([1, 2, 9, -1, -3])) for _ in axes]
        check("Slice", sample(shape), ints(*starts), ints(*ends), ints(*axes), ints(*steps), opset=opset)


@pytest.mark.parametrize(
    ("message", "op", "inputs", "attributes"),
    [
        ("cannot be zero", "Slice", [floats(1), ints(0), ints(1), ints(0), ints(0)], {}),
        ("twice", "Slice", [floats(1), ints(0, 0), ints(1, 1), ints(0, -1)], {}),
        ("differ in length", "Slice", [floats(1), ints(0), ints(1, 1)], {}),
        ("two axes", "Trilu", [floats(1)], {}),
    ],
)
def test_bad_input_is_refused(message, op, inputs, attributes):
    assert_refused(message, op, *inputs, **attributes)


@needs_native
@briefly
@given(strided_tensors(2), st.sampled_from([-(2**63), -2, 0, 1, 2**63 - 1]), flags)
def test_trilu_natively(x, k, upper):
    assert_op_runs_natively("Trilu", [x, np.int64(k)], upper=upper)


@needs_native
@pytest.mark.parametrize(
    ("reason", "op", "inputs", "keywords"),
    [
        ("cannot be zero", "Slice", [floats(1), ints(0), ints(1), ints(0), ints(0)], {}),
        ("differ in length", "Slice", [floats(1), ints(0), ints(1, 1)], {}),
        ("two axes", "Trilu", [floats(1)], {}),
        ("one number", "Trilu", [floats([1]), ints(0, 1)], {}),
    ],
)
def test_bad_input_is_declined(reason, op, inputs, keywords):
    assert_declined(reason, op, *inputs, **keywords)
