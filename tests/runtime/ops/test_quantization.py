import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import TensorProto

from slimrt.errors import Declined
from slimrt.ops.quantization import dequantize, dynamic_quantize, quantize
from tests.support.models import parse
from tests.support.native import (
    assert_op_runs_natively,
    assert_runs_natively,
    briefly,
    needs_native,
)
from tests.support.networks import noise
from tests.support.oracle import assert_matches_onnxruntime, run_slimrt
from tests.support.samples import Samples, case, contrib
from tests.support.tensors import any_axis

s = Samples()
INTEGERS = [np.uint8, np.int8, np.uint16, np.int16]
NARROW = [ml_dtypes.uint4, ml_dtypes.int4, ml_dtypes.uint2, ml_dtypes.int2]
# The shape of the scale for a tensor of (4, 10, 3), and the attributes that go with it.
GRANULARITIES = [
    ((), {}),
    ((1,), {}),
    ((10,), {}),
    ((4,), {"axis": 0}),
    ((3,), {"axis": -1}),
    ((4, 3, 3), {"block_size": 4}),
    ((2, 10, 3), {"axis": -3, "block_size": 2}),
]
CASES = [
    *(
        case(op, x, s.scales(*shape), s.codes(*shape, dtype=dtype), opset=21, **attributes)
        for dtype in INTEGERS
        for shape, attributes in GRANULARITIES
        for op, x in [
            ("QuantizeLinear", 3 * s.reals(4, 10, 3)),
            ("DequantizeLinear", s.codes(4, 10, 3, dtype=dtype)),
        ]
    ),
    *(
        case(
            "DequantizeLinear",
            s.codes(4, 10, 3, dtype=dtype),
            s.scales(*shape),
            s.codes(*shape, dtype=dtype),
            opset=25,
            constants=(0, 2),
            **attributes,
        )
        for dtype in NARROW
        for shape, attributes in GRANULARITIES
    ),
    *(
        case(op, x, s.scales(), zero_point, opset=21, constants=(1, 2))
        for dtype in INTEGERS
        for zero_point in (dtype(0), s.codes(dtype=dtype))
        for shape in [(), (500,)]
        for op, x in [
            ("QuantizeLinear", np.float32(s.reals(*shape) ** 9)),
            ("DequantizeLinear", s.codes(*shape, dtype=dtype)),
        ]
    ),
    case("QuantizeLinear", np.arange(-8, 8, dtype=np.float32) / 2, np.float32(1), np.int8(3), opset=10),
    case("QuantizeLinear", np.float32([np.inf, -np.inf, 1e30, -1e30]), np.float32(1), np.int8(0), opset=13),
    case("QuantizeLinear", np.float32(0.7), s.scales(), opset=13),
    case("QuantizeLinear", s.reals(0, 3), s.scales(3), s.codes(3), opset=13),
    case("QuantizeLinear", s.reals(9), s.scales(), opset=21, output_dtype=TensorProto.INT8),
    case("QuantizeLinear", s.reals(900, dtype=np.float16), s.scales(dtype=np.float16), s.codes(), opset=19),
    case("DequantizeLinear", s.codes(9), s.scales(dtype=np.float16), s.codes(), opset=19),
    case("DequantizeLinear", s.codes(9, dtype=np.int32), s.scales(9), opset=13, axis=0),
    case("DequantizeLinear", s.codes(), s.scales(), s.codes(), opset=13),
    contrib("QuantizeLinear", s.reals(3, 5), s.scales(), s.codes(dtype=np.int16)),
    contrib("QuantizeLinear", s.reals(3, 5), s.scales(3), s.codes(3), axis=0),
    contrib("DequantizeLinear", s.codes(3, 5), s.scales(5), s.codes(5), axis=1),
    *(
        case("DynamicQuantizeLinear", x, opset=11, outputs=3)
        for x in [s.reals(50, 40), s.scales(9), -s.scales(9), np.zeros(4, np.float32), np.float32(2.5)]
    ),
]


@pytest.mark.parametrize(("model", "feed"), CASES)
def test_bits_match_onnxruntime(model, feed):
    assert_matches_onnxruntime(model, feed, rtol=0, atol=0)


@pytest.mark.parametrize(
    ("dtype", "saturate", "expected"),
    [
        (ml_dtypes.int4, 1, [-8, 0, 2, 7]),
        (ml_dtypes.uint2, 1, [0, 0, 2, 3]),
        (ml_dtypes.float4_e2m1fn, 1, [-6, 0.5, 1.5, 6]),
        (ml_dtypes.float8_e4m3fn, 1, [-448, 0.5, 1.5, 448]),
        (ml_dtypes.float8_e4m3fn, 0, [np.nan, 0.5, 1.5, np.nan]),
        (ml_dtypes.float8_e5m2, 1, [-57344, 0.5, 1.5, 57344]),
        (ml_dtypes.float8_e5m2, 0, [-np.inf, 0.5, 1.5, np.inf]),
    ],
)
def test_narrow_types_round_and_saturate(dtype, saturate, expected):
    y = quantize(
        np.float32([-1e6, 1, 3, 1e6]), np.array(2, np.float32), np.zeros((), dtype), saturate=saturate
    )
    assert y.dtype == dtype
    np.testing.assert_array_equal(y.astype(np.float32), expected)


def test_an_empty_tensor_has_a_unit_scale():
    codes, scale, zero_point = dynamic_quantize(s.reals(0, 3))
    assert (codes.shape, scale, zero_point) == ((0, 3), 1, 0)


@pytest.mark.parametrize(("shape", "block_size"), [((4,), 0), ((4, 2), 2)])
def test_scales_of_the_wrong_shape_are_refused(shape, block_size):
    with pytest.raises(Declined, match="the tensor needs"):
        dequantize(s.codes(4, 6), s.scales(*shape), block_size=block_size)


signs = st.sampled_from(["uint8", "int8"])
sizes = st.sampled_from([1, 2, 3, 7, 16, 37, 130])
EXACT = {"rtol": 0, "atol": 0}


def codes(dtype, *shape):
    return np.random.default_rng([1, *shape]).integers(0, 256, shape, np.uint8).view(dtype)


def scales(*shape):
    return np.asarray(abs(noise(*shape)) / 50 + np.float32(0.001))


@needs_native
@briefly
@given(st.data(), st.lists(sizes, min_size=1, max_size=2), signs, st.booleans(), st.booleans())
def test_quantize_and_dequantize(data, shape, dtype, per_axis, has_zero):
    axis = data.draw(any_axis(len(shape)))
    along = [shape[axis]] * per_axis
    parameters = [scales(*along), codes(dtype, *along) if has_zero else None]
    assert_op_runs_natively("QuantizeLinear", [noise(*shape), *parameters], axis=axis)
    assert_op_runs_natively("DequantizeLinear", [codes(dtype, *shape), *parameters], axis=axis, **EXACT)


@needs_native
def test_ties_round_to_even_whatever_the_zero_point():
    x = np.append(np.arange(-300, 300) / 2, [np.inf, -np.inf]).astype(np.float32)
    assert_op_runs_natively("QuantizeLinear", [x, np.float32(1), np.int8(3)])


@needs_native
def test_a_bias_is_dequantized():
    assert_op_runs_natively("DequantizeLinear", [np.int32([-70000, 0, 9]), scales(3)], axis=0, **EXACT)


@needs_native
def test_a_pair_becomes_a_formula():
    text = "g (float[300] x) => (float[300] y) { q = QuantizeLinear(x, s, z) y = DequantizeLinear(q, s, z) }"
    model = parse(text, weights={"s": np.float32(0.01), "z": np.uint8(100)})
    assert_runs_natively(model, {"x": noise(300)}, **EXACT)


@needs_native
@pytest.mark.parametrize(
    "x", [noise(3, 301), abs(noise(33)), -abs(noise(64)), noise(), noise(0), noise(5) * 0]
)
def test_dynamic_quantize(x):
    assert_op_runs_natively("DynamicQuantizeLinear", [x], outputs=3, **EXACT)


@pytest.mark.parametrize("constants", [(), (1, 2)])
@pytest.mark.parametrize("dtype", INTEGERS)
def test_nan_becomes_the_lowest_code_on_numpy(dtype, constants):
    x = np.float32([np.nan, -np.inf, np.inf, 1])
    row = case("QuantizeLinear", x, np.float32(0.5), dtype(7), opset=21, constants=constants)
    (codes,) = run_slimrt(*row.values)
    limits = np.iinfo(dtype)
    assert codes.tolist() == [limits.min, limits.min, limits.max, 9]
