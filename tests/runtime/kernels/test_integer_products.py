import numpy as np
import pytest

from slimrt.kernels.integer_convolution import conv_integer
from slimrt.kernels.integer_matmul import matmul_integer
from tests.support.oracle import assert_matches_onnxruntime, assert_same
from tests.support.samples import Samples, assert_nearly_same_codes, case, contrib

s = Samples()
SIGNS = [(np.uint8, np.uint8), (np.uint8, np.int8), (np.int8, np.int8)]
SHAPES = [
    ((5, 600), (600, 7)),
    ((2, 3, 9), (9, 4)),
    ((2, 1, 3, 300), (3, 300, 4)),
    ((9,), (9, 4)),
    ((3, 9), (9,)),
]
CONVOLUTIONS = [
    ((2, 4, 9, 8), (6, 4, 3, 3), {"pads": [1, 0, 2, 1]}),
    ((1, 4, 9, 8), (6, 2, 2, 3), {"group": 2, "strides": [2, 1], "dilations": [1, 2]}),
    ((1, 6, 9, 8), (6, 1, 3, 3), {"group": 6, "auto_pad": "SAME_UPPER"}),
    ((2, 3, 20), (6, 3, 1), {}),
]


def operand(*shape, dtype, columns=(), draw=s.codes):
    """Codes, a scale and a zero point."""
    codes = draw(*shape, dtype=dtype)
    return codes, s.scales(*columns), np.full(columns, codes.mean() + s.integers(-9, 9), dtype)


def lstm(direction="forward", columns=(), dtype=np.int8, batch=3, full=False, **attributes):
    count, size = 1 + (direction == "bidirectional"), 4
    optional = [None] * 5
    if full:
        states = s.reals(count, batch, size), s.reals(count, batch, size)
        optional = [s.reals(count, 8 * size), np.full(batch, 5, np.int32), *states, s.reals(count, 3 * size)]
    w, r = (s.weights(count, depth, 4 * size, dtype=dtype) for depth in (6, size))
    zero_point = np.full((count, *columns), 60 if dtype == np.uint8 else 0, dtype)
    scales = s.scales(count, *columns) / 4, zero_point, s.scales(count, *columns) / 4, zero_point
    attributes |= {"direction": direction, "hidden_size": size}
    return contrib(
        "DynamicQuantizeLSTM", s.reals(5, batch, 6), w, r, *optional, *scales, outputs=3, **attributes
    )


EXACT = [
    *(
        case(
            "MatMulInteger",
            s.codes(*a, dtype=ta),
            s.weights(*b, dtype=tb),
            s.codes(dtype=ta),
            s.codes(dtype=tb),
            opset=10,
        )
        for a, b in SHAPES
        for ta, tb in SIGNS
    ),
    case("MatMulInteger", s.codes(3, 9), s.codes(9, 4), opset=10),
    case("MatMulInteger", s.codes(0, 9), s.codes(9, 4), opset=10),
    case("MatMulInteger", s.codes(3, 300), s.codes(300, 4), None, s.codes(4), opset=10),
    case("MatMulInteger", s.codes(2, 3, 9), s.codes(2, 9, 4), s.codes(), s.codes(2, 1, 4), opset=10),
    *(
        case("ConvInteger", s.codes(*x), s.codes(*w), *zero_points, opset=10, **attributes)
        for x, w, attributes in CONVOLUTIONS
        for zero_points in [(), (s.codes(), s.codes())]
    ),
]
FLOATS = [
    *(
        row
        for columns in [(), (7,)]
        for b, scale, zero_point in [operand(40, 7, dtype=np.int8, columns=columns, draw=s.weights)]
        for row in [
            contrib("DynamicQuantizeMatMul", s.reals(2, 3, 40), b, scale),
            contrib("DynamicQuantizeMatMul", s.reals(2, 3, 40), b, scale, zero_point, s.reals(7)),
            contrib("MatMulIntegerToFloat", s.codes(2, 3, 40), b, s.scales(), scale),
            contrib(
                "MatMulIntegerToFloat",
                s.codes(3, 40),
                b,
                s.scales(),
                scale,
                s.codes(),
                zero_point,
                s.reals(7),
            ),
            contrib("QGemm", *operand(3, 40, dtype=np.uint8), b, scale, zero_point),
            contrib(
                "QGemm",
                *operand(40, 3, dtype=np.uint8),
                b.T,
                scale,
                zero_point,
                s.integers(-999, 999, 7),
                alpha=0.5,
                transA=1,
                transB=1,
            ),
        ]
    ),
    lstm(),
    lstm("reverse", dtype=np.uint8, batch=1),
    lstm("bidirectional", columns=(16,), full=True),
    lstm(full=True, clip=0.8, input_forget=1),
]
REQUANTIZED = [
    row
    for ta, tb in SIGNS
    for columns in [(), (6,)]
    for y in [(np.float32(0.2), ta(60))]
    for b in [operand(12, 6, dtype=tb, columns=columns, draw=s.weights)]
    for row in [
        case("QLinearMatMul", *operand(2, 30, 12, dtype=ta), *b, *y, opset=10),
        contrib("QGemm", *operand(30, 12, dtype=ta), *b, s.integers(-999, 999, 6), *y, alpha=0.7),
        *(
            case(
                "QLinearConv",
                *operand(*x, dtype=ta),
                *operand(*w, dtype=tb, columns=columns, draw=s.weights),
                *y,
                s.integers(-999, 999, 6),
                opset=10,
                **attributes,
            )
            for x, w, attributes in CONVOLUTIONS
        ),
        contrib(
            "QLinearConv",
            *operand(1, 7, 8, 2, dtype=ta),
            *operand(6, 2, 3, 3, dtype=tb, draw=s.weights),
            *y,
            channels_last=1,
        ),
    ]
]


@pytest.mark.parametrize(("model", "feed"), EXACT + FLOATS)
def test_matches_onnxruntime(model, feed):
    assert_matches_onnxruntime(model, feed)


@pytest.mark.parametrize(("model", "feed"), REQUANTIZED)
def test_codes_match_onnxruntime(model, feed):
    assert_nearly_same_codes(model, feed)


@pytest.mark.parametrize("depth", [0, 257, 259, 5001, 40001])
def test_sums_stay_exact_past_float32_and_wrap_past_int32(depth):
    full = np.full((2, depth), 255, np.uint8)
    expected = np.full((2, 2), 255 * 255 * depth).astype(np.int32)
    assert_same(matmul_integer(full, full.T), expected)
    if depth:
        assert_same(conv_integer(full[..., None], full[..., None]), expected[..., None])


def test_zero_points_for_each_row_and_each_filter():
    """The spec has these, and onnxruntime does not."""
    a, b, rows, columns = s.codes(3, 3), s.codes(3, 3), s.codes(3), s.codes(3)
    expected = (a.astype(np.int32) - rows[:, None]) @ (b.astype(np.int32) - columns)
    assert_same(matmul_integer(a, b, rows, columns), expected)
    assert_same(
        conv_integer(a[..., None], b.T[..., None], None, columns)[..., 0], matmul_integer(a, b, None, columns)
    )


def test_inner_dimensions_must_agree():
    with pytest.raises(ValueError, match="cannot multiply"):
        matmul_integer(s.codes(2, 512), s.codes(256, 2))
