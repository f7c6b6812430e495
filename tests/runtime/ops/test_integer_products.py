import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt.ops.integer_convolution import conv_integer
from slimrt.ops.integer_matmul import matmul_integer
from slimrt.providers.native.library import Library
from slimrt.providers.native.toolchain.host import library_path, usable_instruction_sets
from tests.runtime.ops.test_rules_of_other_domains import inferred_outputs
from tests.support.models import parse, single_op
from tests.support.native import (
    assert_op_runs_natively,
    assert_runs_natively,
    briefly,
    native_session,
    needs_native,
    numpy_session,
)
from tests.support.networks import noise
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


@pytest.mark.parametrize(
    ("channels_last", "x", "y"), [(0, (1, 2, 5, 9), (1, 3, 3, 4)), (1, (1, 5, 9, 2), (1, 3, 4, 3))]
)
def test_the_shape_of_a_contrib_convolution_heeds_channels_last(channels_last, x, y):
    operands = [
        codes("uint8", *x),
        scales(),
        codes("uint8"),
        codes("int8", 3, 2, 3, 3),
        scales(),
        codes("int8"),
    ]
    attributes = {"channels_last": channels_last, "strides": [1, 2]}
    model, feed = single_op(
        "com.microsoft.QLinearConv", [*operands, scales(), codes("uint8")], opset=1, **attributes
    )
    assert inferred_outputs(model) == [("uint8", y)]
    assert numpy_session(model).run(None, feed)[0].shape == y


def test_inner_dimensions_must_agree():
    with pytest.raises(ValueError, match="cannot multiply"):
        matmul_integer(s.codes(2, 512), s.codes(256, 2))


signs = st.sampled_from(["uint8", "int8"])
sizes = st.sampled_from([1, 2, 3, 7, 16, 37, 130])


def codes(dtype, *shape):
    return np.random.default_rng([1, *shape]).integers(0, 256, shape, np.uint8).view(dtype)


def scales(*shape):
    return np.asarray(abs(noise(*shape)) / 50 + np.float32(0.001))


@needs_native
@briefly
@given(st.lists(sizes, max_size=2), sizes, sizes, signs, signs, st.booleans(), st.sampled_from([(), (1,)]))
def test_native_products(rows, depth, columns, left, right, per_column, constants):
    along = [columns] * per_column
    a, b, b_zero = codes(left, *rows, depth), codes(right, depth, columns), codes(right, *along)
    assert_op_runs_natively("MatMulInteger", [a, b, codes(left), b_zero], constants=constants)
    assert_op_runs_natively("MatMulInteger", [np.asfortranarray(a), np.asfortranarray(b)])
    scaled = [a, b, scales(), scales(*along), codes(left), b_zero, noise(columns)]
    assert_op_runs_natively("com.microsoft.MatMulIntegerToFloat", scaled, opset=1, constants=constants)
    dynamic = [noise(*rows, depth), b, scales(*along), b_zero]
    assert_op_runs_natively("com.microsoft.DynamicQuantizeMatMul", dynamic, opset=1, constants=constants)


@needs_native
def test_sums_of_extreme_codes_are_exact_on_each_instruction_set():
    a, b = np.full((9, 3001), 255, np.uint8), np.tile(np.int8([-128, 127, -128]), (3001, 13))
    a[::2], b[:, 2::3] = codes("uint8", 5, 3001), codes("int8", 3001, 13)
    for name in usable_instruction_sets():
        library = Library(library_path(name))
        (y,) = assert_op_runs_natively("MatMulInteger", [a, b, np.uint8(0), np.int8(127)], library=library)
        assert (y == a.astype(np.int64) @ (b.astype(np.int64) - 127)).all()


@needs_native
def test_threads_share_a_product_with_an_epilogue():
    text = """g (float[210, 200] x) => (float[210, 300] y) {
        p = com.microsoft.DynamicQuantizeMatMul(x, w, s) q = Add(p, c) y = Relu(q) }"""
    model = parse(text, weights={"w": codes("int8", 200, 300), "s": scales(300), "c": noise(210, 300)})
    assert_runs_natively(model, {"x": noise(210, 200)}, threads=4)


@needs_native
@briefly
@given(st.data(), st.integers(1, 2), st.sampled_from([1, 3, 40]), st.sampled_from([1, 19]), signs, signs)
def test_native_convolution(data, rank, channels, filters, left, right):
    def numbers(low, count):
        return data.draw(st.lists(st.integers(low, low + 2), min_size=count, max_size=count))

    x, w = codes(left, 2, channels, *numbers(7, rank)), codes(right, filters, channels, *numbers(1, rank))
    geometry = {"strides": numbers(1, rank), "dilations": numbers(1, rank), "pads": numbers(0, 2 * rank)}
    assert_op_runs_natively("ConvInteger", [x, w, codes(left), codes(right, filters)], **geometry)


@needs_native
@pytest.mark.parametrize(
    ("op", "x", "w"),
    [
        ("MatMulInteger", codes("uint8", 2, 13), codes("uint8", 13, 21)),
        ("ConvInteger", codes("uint8", 1, 3, 4, 4), codes("int8", 21, 3, 3, 2)),
    ],
)
def test_packed_codes_can_be_unpacked_for_numpy(op, x, w):
    model, feed = single_op(op, [x, w], opset=21, constants=[1])
    session, provider = native_session(model)
    provider.decline_all_runs()
    assert_same(session.run(None, feed), numpy_session(model).run(None, feed))


@needs_native
@pytest.mark.parametrize(("direction", "count"), [("forward", 1), ("reverse", 1), ("bidirectional", 2)])
@pytest.mark.parametrize(("steps", "batch", "is_full"), [(1, 1, False), (3, 1, True), (3, 2, True)])
def test_native_lstm(direction, count, steps, batch, is_full):
    size, along = 5, [20] * is_full
    states = [noise(count, batch, size, seed=seed) if is_full else None for seed in range(2)]
    weights = [codes("int8", count, depth, 4 * size) for depth in (7, size)]
    parameters = [scales(count, *along) / np.float32(4), codes("int8", count, *along) // np.int8(16)] * 2
    inputs = [
        noise(steps, batch, 7),
        *weights,
        noise(count, 8 * size) if is_full else None,
        None,
        *states,
        None,
    ]
    op, keywords = "com.microsoft.DynamicQuantizeLSTM", {"direction": direction, "hidden_size": size}
    assert_op_runs_natively(op, inputs + parameters, opset=1, outputs=3, constants=[1, 2], **keywords)
