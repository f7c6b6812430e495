import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes

from tests.support.oracle import assert_same
from tests.support.tensors import INT64, assert_refused, check, compute, floats, ints, sample


@settings(max_examples=150)
@given(
    st.sampled_from(["Add", "Sub", "Mul", "Div", "Mod", "Max", "Min", "Equal", "Less", "GreaterOrEqual"]),
    mutually_broadcastable_shapes(num_shapes=2, max_dims=4, min_side=0, max_side=3),
    st.sampled_from(["float32", "float64", "int32", "int64"]),
    st.sampled_from([12, 14, 21]),
)
def test_broadcasting(op, shapes, dtype, opset):
    a, b = (sample(shape, dtype, seed) for seed, shape in enumerate(shapes.input_shapes))
    check(op, a, b, opset=opset, **({"fmod": 1} if op == "Mod" and "float" in dtype else {}))


@pytest.mark.parametrize("op", ["Sum", "Mean", "Max", "Min"])
@pytest.mark.parametrize("shapes", [[(2, 3)], [(3,), (2, 1), (), (4, 1, 1)]])
def test_any_number_of_inputs(op, shapes):
    check(op, *(sample(shape, seed=seed) for seed, shape in enumerate(shapes)))


@pytest.mark.parametrize("base", ["float32", "float64", "int32", "int64"])
@pytest.mark.parametrize(
    "exponent", [floats(2), ints(3), floats(0.5), ints([2]), ints(0, 1, -2, 5), floats(1.5)]
)
def test_pow_has_the_dtype_of_its_base(base, exponent):
    check("Pow", np.array([1, 2, 9, 4], base), exponent)


@pytest.mark.parametrize(
    ("op", "inputs", "expected"),
    [
        ("Div", [ints(INT64.max, INT64.min, -7), ints(-1, 3, 2)], ints(-INT64.max, -(2**63 // 3), -3)),
        ("Pow", [ints(3, -3), ints(39, 39)], ints(3**39, -(3**39))),
        ("Mod", [floats(-5, 5), floats(3, -3)], floats(1, -1)),
        ("Max", [floats(np.nan, 1), floats(1, np.nan)], floats(np.nan, np.nan)),
        ("Mean", [np.float16([6e4])] * 3, np.float16([6e4])),
        ("Clip", [floats(-9, 9), np.float32(2), np.float32(1)], floats(1, 1)),
        ("Clip", [np.float32(5), floats(0), floats(1)], np.array(1, np.float32)),
        ("Clip", [ints(INT64.max, 0), np.int64(2**60 + 1)], ints(INT64.max, 2**60 + 1)),
        ("Log1p", [floats(1e-10)], floats(1e-10)),
        ("Expm1", [floats(1e-10)], floats(1e-10)),
    ],
)
def test_extreme_values(op, inputs, expected):
    assert_same(compute(op, *inputs), expected, atol=0)


@pytest.mark.parametrize(("direction", "expected"), [("LEFT", [-16, 0, 0, 0]), ("RIGHT", [-4, -1, -1, 0])])
def test_shifting_past_the_width_leaves_the_sign(direction, expected):
    shifted = compute("BitShift", np.int8([-8, -8, -8, 8]), np.int8([1, 8, -1, 100]), direction=direction)
    assert_same(shifted, np.int8(expected))


@pytest.mark.parametrize("op", ["Div", "Mod"])
def test_integer_division_by_zero_is_refused(op):
    assert_refused("division by zero", op, ints(1, 2), ints(1, 0))
