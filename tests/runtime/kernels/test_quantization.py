import ml_dtypes
import numpy as np
import pytest
from onnx import TensorProto

from slimrt.kernels.quantization import dequantize, dynamic_quantize, quantize
from tests.support.oracle import assert_matches_onnxruntime
from tests.support.samples import Samples, case, contrib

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
    with pytest.raises(ValueError, match="the tensor needs"):
        dequantize(s.codes(4, 6), s.scales(*shape), block_size=block_size)
