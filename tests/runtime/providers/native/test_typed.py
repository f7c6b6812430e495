"""Casts, comparisons, integer arithmetic and the rarer formulas, against the numpy kernels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as drawn
from onnx import helper

from slimrt.errors import Fail
from slimrt.providers.native.lowerings.typed import DTYPES
from tests.support.models import single_op
from tests.support.native import assert_op_runs_natively, briefly, native_session, needs_native
from tests.support.networks import noise

pytestmark = needs_native

INTEGERS = [it for it in DTYPES if "int" in it]
SPECIAL = np.float32([0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2, -2, 2.5, 3, -3, 1e-40, 2**23 + 1, 1e30, -1e30])
SPECIAL = np.append(SPECIAL, np.float32([np.inf, -np.inf, np.nan]))


@st.composite
def operands(draw, *dtypes):
    """Arrays of any values, whose shapes broadcast."""
    shapes = draw(
        drawn.mutually_broadcastable_shapes(num_shapes=len(dtypes), max_dims=3, min_side=0, max_side=7)
    )
    return [draw(drawn.arrays(dtype, shape)) for dtype, shape in zip(dtypes, shapes.input_shapes)]


@pytest.mark.parametrize("source", DTYPES)
def test_cast(source):
    x = np.arange(300) * 0.4 if "float" in source else np.arange(-150, 150) * 0x1234_5678_9ABC_DE
    for target in DTYPES:
        code = helper.np_dtype_to_tensor_dtype(np.dtype(target))
        assert_op_runs_natively("Cast", [x.astype(source)], to=code, rtol=0, atol=0)


def test_a_float_that_does_not_fit_becomes_the_lowest_integer():
    for dtype in np.int32, np.int64:
        model, feed = single_op("CastLike", [np.float32([np.nan, 1e30, -np.inf, -1.9]), dtype(0)], opset=21)
        (y,) = native_session(model)[0].run(None, feed)
        assert y.tolist() == [np.iinfo(dtype).min] * 3 + [-1]


@briefly
@given(
    st.data(),
    st.sampled_from(DTYPES),
    st.sampled_from(["Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual"]),
)
def test_comparison(data, dtype, op):
    assert_op_runs_natively(op, data.draw(operands(dtype, dtype)))


@briefly
@given(
    st.data(),
    st.sampled_from(INTEGERS),
    st.sampled_from(["Add", "Sub", "Mul", "Max", "Min", "BitwiseAnd", "BitwiseOr", "BitwiseXor"]),
)
def test_integers_wrap_around(data, dtype, op):
    assert_op_runs_natively(op, data.draw(operands(dtype, dtype)))


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "int64"])
@pytest.mark.parametrize(("op", "attributes"), [("Div", {}), ("Mod", {}), ("Mod", {"fmod": 1})])
def test_division(op, attributes, dtype):
    limits = np.iinfo(dtype)
    a = np.array([limits.min, limits.max, -7, -1, 0, 6, 7]).astype(dtype)
    assert_op_runs_natively(op, [a[:, None], a[a != 0]], **attributes)
    model, feed = single_op(op, [a, a], opset=21, **attributes)
    with pytest.raises(Fail, match="zero"):
        native_session(model)[0].run(None, feed)


@briefly
@given(operands(bool, bool), st.sampled_from(["And", "Or", "Xor", "Not"]))
def test_logic(pair, op):
    assert_op_runs_natively(op, pair[:1] if op == "Not" else pair)


@briefly
@given(st.data(), st.sampled_from(["bool", "float16", "float32", "int64"]))
def test_where(data, dtype):
    assert_op_runs_natively("Where", data.draw(operands(bool, dtype, dtype)), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("op", "inputs"),
    [
        ("Neg", [np.int8([-128, -1, 0, 127])]),
        ("Abs", [np.int8([-128, -1, 0, 127])]),
        ("Clip", [np.arange(-5, 5), np.int64(-2), np.int64(3)]),
        ("Clip", [np.arange(-5, 5), None, np.int64(3)]),
        ("IsNaN", [SPECIAL]),
        ("Mean", [noise(3, 1), noise(5), noise(3, 5)]),
    ],
)
def test_composed(op, inputs):
    assert_op_runs_natively(op, inputs)


@pytest.mark.parametrize("op", ["Floor", "Ceil", "Round", "Sign", "Softplus", "Softsign", "Mish", "Selu"])
def test_function_of_one(op):
    assert_op_runs_natively(
        op, [np.append(SPECIAL[np.isfinite(SPECIAL)], noise(500) * 9)], rtol=2e-6, atol=1e-30
    )


@pytest.mark.parametrize("op", ["Sin", "Cos"])
def test_waves_are_accurate_far_from_zero(op):
    x = np.append(noise(4, 300) * np.float32([[1e-3], [1], [1e3], [1e6]]), SPECIAL[-3:])
    assert_op_runs_natively(op, [x], rtol=1e-6, atol=1e-9)


def test_power():
    assert_op_runs_natively("Pow", [SPECIAL[:, None], SPECIAL], rtol=2e-7, atol=1e-44)
    assert_op_runs_natively("Pow", [abs(noise(200, 1)) * 10, noise(50) * 9], rtol=2e-7, atol=1e-44)
    assert_op_runs_natively("Pow", [np.float32([[2], [3], [10]]), np.float32(range(10))], rtol=0, atol=0)
    for exponent in 0.5, -0.5, -1, 1.7:
        assert_op_runs_natively("Pow", [abs(noise(40)), np.float32(exponent)], constants=[1], rtol=1e-6)
