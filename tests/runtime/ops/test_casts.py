import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx import TensorProto, helper

from slimrt.providers.native.calls.abi import DTYPE
from tests.support.models import parse, single_op
from tests.support.native import (
    assert_op_runs_natively,
    native_session,
    needs_native,
)
from tests.support.oracle import assert_same
from tests.support.tensors import INT64, assert_refused, check, compute, floats, ints, sample, shapes

NUMPY_TYPES = [
    "bool",
    "float16",
    "float32",
    "float64",
    *(f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64)),
]
NARROW_TYPES = [
    "bfloat16",
    "float8_e4m3fn",
    "float8_e5m2fnuz",
    "float6_e2m3fn",
    "float4_e2m1fn",
    "int4",
    "uint2",
]


def code(dtype):
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


def texts(*items):
    return np.array(items, object)


@settings(max_examples=150)
@given(
    st.sampled_from(NUMPY_TYPES),
    st.sampled_from([*NUMPY_TYPES, object]),
    shapes(min_rank=0, max_rank=2, min_size=0),
    st.sampled_from([9, 13, 19, 24]),
)
def test_cast(source, target, shape, opset):
    x = sample(shape, source)
    if x.dtype.kind == "f" and np.dtype(target).kind == "u":
        x = abs(x)  # out of range is undefined
    check("Cast", x, opset=opset, to=code(target))


@pytest.mark.parametrize(
    ("x", "target"),
    [
        (floats(1 / 3, 1e20, 1e-7, 100, np.inf, -np.inf, np.nan), object),
        (ints(INT64.min, INT64.max), object),
        (texts("1e-5", "+INF", "-inf", "NaN", "3"), "float32"),
        (texts(str(INT64.max), "-4"), "int64"),
        (texts(str(2**64 - 1)), "uint64"),
        (texts("100.5", "-7"), "int32"),
        (texts("100.5", "-7"), "int64"),
        (texts("0", "1", "2"), "bool"),
        (floats(np.nan, -0.0, 1e-30), "bool"),
        (floats(7e4, -7e4, 1e-8), "float16"),
        (ints(200, -129, 2**40 + 5), "int8"),
    ],
)
def test_text_and_values_out_of_range(x, target):
    check("Cast", x, to=code(target))


@pytest.mark.parametrize("source", [*NARROW_TYPES, "float8_e8m0fnu", "float16", "int64", "bool"])
def test_every_narrow_type_casts_to_every_other(source):
    x = np.ones(3).astype(source)
    for target in [*NARROW_TYPES, "float8_e8m0fnu", "float16", "int64", "bool"]:
        y = compute("Cast", x, to=code(target))
        assert (y.dtype, y.astype(np.float32).tolist()) == (np.dtype(target), [1, 1, 1])


@pytest.mark.parametrize(("saturate", "expected"), [(1, [448, -448, np.nan]), (0, [np.nan] * 3)])
def test_float8_saturates(saturate, expected):
    like = np.zeros(1, ml_dtypes.float8_e4m3fn)
    y = compute("CastLike", floats(1e3, -np.inf, np.nan), like, opset=19, saturate=saturate)
    assert_same(y, floats(*expected).astype(like.dtype))


@pytest.mark.parametrize(
    ("round_mode", "expected"), [("up", [1, 2, 2, 2]), ("nearest", [1, 1, 2, 2]), ("down", [1, 1, 1, 1])]
)
def test_rounding_to_a_power_of_two(round_mode, expected):
    y = compute(
        "Cast", floats(1, 1.25, 1.5, 1.75, np.inf, 0), to=TensorProto.FLOAT8E8M0, round_mode=round_mode
    )
    assert y.astype(np.float64).tolist() == [*expected, 2.0**127, 2.0**-127]


def test_narrow_integers_wrap_around():
    assert compute("Cast", ints(-9, 7, 8), to=TensorProto.INT4).astype(int).tolist() == [7, 7, -8]


def test_bit_cast():
    assert_same(compute("BitCast", floats(1, -2), to=TensorProto.UINT32), np.uint32([0x3F800000, 0xC0000000]))
    assert_refused("same width", "BitCast", floats(1, 2), to=TensorProto.INT64)


def test_text_that_is_not_a_number_is_refused():
    assert_refused("'one'", "Cast", texts("one"), to=TensorProto.INT64)


@needs_native
@pytest.mark.parametrize("source", DTYPE)
def test_native_cast(source):
    x = np.arange(300) * 0.4 if "float" in source else np.arange(-150, 150) * 0x1234_5678_9ABC_DE
    for target in DTYPE:
        code = helper.np_dtype_to_tensor_dtype(np.dtype(target))
        assert_op_runs_natively("Cast", [x.astype(source)], to=code, rtol=0, atol=0)


@needs_native
def test_a_float_that_does_not_fit_becomes_the_lowest_integer():
    for dtype in np.int32, np.int64:
        model, feed = single_op("CastLike", [np.float32([np.nan, 1e30, -np.inf, -1.9]), dtype(0)], opset=21)
        (y,) = native_session(model)[0].run(None, feed)
        assert y.tolist() == [np.iinfo(dtype).min] * 3 + [-1]


@needs_native
@pytest.mark.parametrize("number", [np.nan, np.inf])
def test_a_size_cast_from_a_float_that_is_not_finite_is_left_to_numpy(number):
    nodes = "a = Cast<to=7>(size) b = Mul(a, zero) c = Add(b, two) y = Expand(x, c)"
    weights = {"zero": ints(0), "two": ints(2)}
    session, provider = native_session(
        parse(f"net (float[1] x, float[1] size) => (y) {{ {nodes} }}", weights=weights), level=0
    )
    assert_same(session.run(None, {"x": floats(3), "size": floats(number)}), [floats(3, 3)])
    assert "NaN or infinity" in provider.refusals[0]
