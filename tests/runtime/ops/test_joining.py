import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.lowerings import assert_declined
from tests.support.native import (
    needs_native,
)
from tests.support.tensors import (
    assert_refused,
    check,
    ints,
    sample,
    shapes,
)

BOX = sample((2, 3, 4))


@given(
    shapes(min_rank=0, max_rank=2),
    st.lists(st.integers(0, 3), min_size=1, max_size=4),
    st.sampled_from([7, 11, 13, 18]),
)
def test_split_by_sizes(others, sizes, opset):
    x, axis = sample((*others, sum(sizes))), len(others) if opset == 7 else -1
    if opset < 13:
        check("Split", x, opset=opset, axis=axis, split=sizes, outputs=len(sizes))
    else:
        check("Split", x, ints(*sizes), opset=opset, axis=axis, outputs=len(sizes))


@given(st.integers(1, 4), st.integers(1, 4), st.data())
def test_split_by_count(parts, size, data):
    missing = data.draw(st.integers(0, min(parts, size) - 1))
    check("Split", sample((parts * size - missing, 2)), num_outputs=parts, outputs=parts)


@pytest.mark.parametrize(
    ("message", "op", "inputs", "keywords"),
    [
        ("cannot split", "Split", [BOX], {"axis": 1, "outputs": 2}),
        ("cannot split", "Split", [BOX, ints(3, -1)], {"outputs": 2}),
        ("cannot fill", "Split", [BOX, ints(2)], {"outputs": 2}),
        ("must match", "Concat", [BOX, sample((2, 2, 2))], {"axis": 0}),
    ],
)
def test_bad_input_is_refused(message, op, inputs, keywords):
    assert_refused(message, op, *inputs, **keywords)


@needs_native
@pytest.mark.parametrize(
    ("reason", "op", "inputs", "keywords"), [("cannot split", "Split", [BOX], {"axis": 1, "outputs": 2})]
)
def test_bad_input_is_declined(reason, op, inputs, keywords):
    assert_declined(reason, op, *inputs, **keywords)
