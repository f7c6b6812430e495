import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tensors import (
    any_axis,
    assert_refused,
    check,
    compute,
    ints,
    sample,
    shapes,
    some_axes,
)

BOX = sample((2, 3, 4))


@given(shapes(min_rank=0, min_size=0), st.integers(1, 2), st.data())
def test_unsqueeze_and_squeeze(shape, added, data):
    axes = data.draw(some_axes(len(shape) + added, min_size=added))[:added]
    check("Unsqueeze", sample(shape), ints(*axes))
    check("Squeeze", compute("Unsqueeze", sample(shape), opset=11, axes=axes), ints(*axes))


@given(shapes(min_size=0), st.data())
def test_flatten(shape, data):
    check("Flatten", sample(shape), axis=data.draw(any_axis(len(shape)) | st.just(len(shape))))


@pytest.mark.parametrize(
    ("op", "inputs", "attributes"),
    [
        ("Reshape", [BOX, ints(0, -1)], {}),
        ("Reshape", [sample((1, 1)), ints()], {}),
        ("Reshape", [sample((0, 4)), ints(4, 0)], {"allowzero": 1}),
        ("Reshape", [sample((0, 4)), ints(-1, 2, 2)], {}),
        ("Squeeze", [sample((1, 2, 1)), ints()], {}),
        ("Squeeze", [sample((1, 2, 1)), ints(0, -3)], {}),
        ("Shape", [BOX], {"start": -9, "end": -1}),
        ("Shape", [BOX], {"start": 2, "end": 1}),
    ],
)
def test_corners(op, inputs, attributes):
    check(op, *inputs, **attributes)


@pytest.mark.parametrize(
    ("message", "op", "inputs", "keywords"),
    [
        ("cannot reshape", "Reshape", [BOX, ints(-2, 4)], {}),
        ("cannot reshape", "Reshape", [BOX, ints(2, 3, 4, 0)], {}),
        ("cannot reshape", "Reshape", [BOX, ints(5, -1)], {}),
        ("out of range", "Flatten", [BOX], {"axis": 4}),
        ("twice", "Unsqueeze", [BOX, ints(0, -5)], {}),
    ],
)
def test_bad_input_is_refused(message, op, inputs, keywords):
    assert_refused(message, op, *inputs, **keywords)
