"""No rewrite changes a rank, a bin, or what becomes of zeros, infinities, NaN, denormals and huge values."""

import re

import numpy as np
import onnxruntime
import pytest

from tests.support.graphs import ops_left
from tests.support.models import parse
from tests.support.native import native_session, needs_native, numpy_session
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.patterns import PATTERNS, WEIGHTS, normal, spellings

LARGEST = np.finfo(np.float32).max
SPECIALS = np.float32(
    [0, -0.0, np.inf, -np.inf, np.nan, 1e-45, -1e-45, 1e-39, 1e20, -1e20, LARGEST, -LARGEST]
)
_SUM = "t = ReduceMax<axes=[-1]>(x) d = Sub(x, t) e = Exp(d) s = ReduceSum(e, BACK)"
_RELU6 = "a = Add(c, THREE) g = Clip(a, ZERO, SIX)"
CONSTANTS = WEIGHTS | {
    "POINT": np.ones((1, 1, 1), np.float32),
    "VARIANCE": abs(normal(4)) + 1,
    "CHANNELS": normal(4, 1, 1) / 4,
    "TINY": np.float32(1e-39),
    "HUGE": np.float32(1e30),
}
OTHER_PATTERNS = {
    "fuse_softmax": [_SUM + " y = Div(e, s)"],
    "fuse_log_softmax": [_SUM + " l = Log(s) y = Sub(d, l)"],
    "fold_batch_norm_into_conv": [
        "c = Conv(x, FILTERS) y = BatchNormalization(c, STEPS, BIAS, ROW, VARIANCE)"
    ],
    "fold_arithmetic_into_conv": ["c = Conv(x, FILTERS) m = Mul(c, CHANNELS) y = Add(HALF, m)"],
    "merge_matmul_add": ["r = Reshape(x, ROWS) p = MatMul(r, MATRIX) y = Add(p, HALF)"],
}
BODIES = OTHER_PATTERNS | {
    name: [body for pattern, _ in cases for body in spellings(pattern)] for name, cases in PATTERNS.items()
}


@pytest.fixture(params=["numpy", pytest.param("native", marks=needs_native)])
def check(request):
    def compare(model, feed, rtol=1e-4, atol=1e-5):
        loaded = numpy_session(model, level=99) if request.param == "numpy" else native_session(model)[0]
        assert_same(loaded.run(None, feed), run_onnxruntime(model, feed), rtol, atol)

    return compare


def model_of(body, inputs="float[N,4,4,4] x", **changed):
    used = {name: array for name, array in (CONSTANTS | changed).items() if re.search(rf"\b{name}\b", body)}
    return parse(f"g ({inputs}) => (y) {{ {body} }}", weights=used)


def some(bodies):
    return bodies[:: len(bodies) // 12 + 1]


@pytest.mark.parametrize("name", BODIES)
def test_special_values_among_ordinary_ones(name, check):
    for body in some(BODIES[name]):
        specials = SPECIALS
        if "Quantize" in body:  # NaN has no code
            specials = specials[np.isfinite(specials) if "Dynamic" in body else ~np.isnan(specials)]
        if "gelu" in name:  # halving last overflows where the fused op does not, in onnxruntime too
            specials = np.where(specials == LARGEST, LARGEST / 2, specials)
        if name in ("fuse_hard_sigmoid", "fuse_attention"):  # and so does dividing last
            specials = np.where(abs(specials) == LARGEST, specials / 32, specials)
        x = np.stack([normal(4, 4, 4)] * len(specials))
        x[:, 1, 1, 1] = specials
        check(model_of(body), {"x": x})


@pytest.mark.parametrize("name", BODIES)
def test_a_constant_with_more_axes_raises_the_rank(name, check):
    for body in some(BODIES[name])[:4]:
        for constant in sorted({*re.findall(r"\b[A-Z_]{3,}\b", body)} & CONSTANTS.keys()):
            array = CONSTANTS[constant]
            if array.dtype == np.float32 and _is_only_broadcast(constant, body):
                deep = array.reshape((1,) * (5 - array.ndim) + array.shape)
                model = model_of(body, **{constant: deep})
                if _is_valid(model):
                    check(model, {"x": normal(2, 4, 4, 4)})


def _is_only_broadcast(constant, body):
    readers = re.findall(rf"(\w+)(?:<[^>]*>)?\([^()]*\b{constant}\b", body)
    return {*readers} <= {"Add", "Sub", "Mul", "Div", "Pow"}


def _is_valid(model):
    try:
        session(model, 0, onnxruntime).run(None, {"x": normal(2, 4, 4, 4)})
    except (onnxruntime.capi.onnxruntime_pybind11_state.Fail, onnxruntime.capi._pybind_state.InvalidArgument):
        return False
    return True


@pytest.mark.parametrize("source", ["c = Identity(x)", "c = Conv(x, POINT)"])
@pytest.mark.parametrize("gate", ["h = Div(g, SIX)", "p = Mul(c, g) h = Div(p, SIX)"])
@pytest.mark.parametrize("step", ["y = Floor(m)", "i = Cast<to=6>(m) y = Neg(i)", "y = Less(m, ONE)"])
def test_a_spelled_out_hard_sigmoid_keeps_its_bins(source, gate, step, check):
    model = model_of(f"{source} {_RELU6} {gate} k = Mul(SIX, TWO) m = Mul(h, k) {step}", "float[1,1,N] x")
    check(model, {"x": np.arange(-4, 4, 0.25, np.float32)[None, None]}, rtol=0, atol=0)


def test_hard_swish_on_an_input_is_computed_as_written(check):
    model = model_of(f"c = Identity(x) {_RELU6} p = Mul(c, g) y = Div(p, SIX)", "float[N] x")
    check(model, {"x": np.concatenate([SPECIALS, normal(100)])}, rtol=0, atol=0)


@pytest.mark.parametrize("bounds", ["ZERO", ", ONE"])
def test_a_fused_clip_stops_at_the_largest_float(bounds, check):
    model = model_of(f"c = Conv(x, POINT) y = Clip(c, {bounds})", "float[1,1,N] x")
    assert ops_left(model) == ["com.microsoft.FusedConv"]
    check(model, {"x": SPECIALS[None, None]})


@pytest.mark.parametrize(
    "body",
    [
        "u = Div(x, TINY) s = Sigmoid(u) y = Mul(x, s)",
        "h = Mul(x, HUGE) u = Mul(h, HUGE) s = Sigmoid(u) y = Mul(x, s)",
        "p = MatMul(x, x) s = Div(p, TINY) w = Softmax(s) y = MatMul(w, x)",
    ],
)
def test_a_factor_beyond_float32_is_not_made(body, check):
    check(model_of(body), {"x": np.zeros((1, 4, 4, 4), np.float32)})


@pytest.mark.parametrize("value", SPECIALS)
def test_attention_averages_any_values(value, check):
    model = model_of("p = MatMul(x, x) w = Softmax(p) y = MatMul(w, v)", "float[4,4] x, float[4,4] v")
    assert ops_left(model) == ["slimrt.Attention"]
    check(model, {"x": normal(4, 4) / 4, "v": np.full((4, 4), value * np.float32(0.75))})


@pytest.mark.parametrize("mask", [-np.inf, -LARGEST, -1e9])
def test_attention_with_a_row_that_is_all_masked(mask, check):
    body = "p = MatMul(x, x) s = Div(p, THREE) a = Add(s, m) w = Softmax(a) y = MatMul(w, x)"
    masks = np.triu(np.full((4, 4), mask, np.float32))
    check(model_of(body, "float[4,4] x, float[4,4] m"), {"x": normal(4, 4), "m": masks})


def test_the_logarithm_of_a_spelled_out_softmax_keeps_its_tail(check):
    model = model_of(_SUM + " p = Div(e, s) y = Log(p)", "float[N] x")
    check(model, {"x": np.float32([0, -50, -87, -90, -200, -np.inf])})


def test_a_looked_up_zero_is_positive_as_a_sum_is(check):
    body = "e = Equal(x, PAIR) h = Cast<to=1>(e) p = MatMul(h, TABLE) y = Reciprocal(p)"
    model = model_of(body, "int64[N,1] x", TABLE=np.float32([[-0.0, 1], [2, LARGEST]]))
    assert "Gather" in ops_left(model)
    check(model, {"x": np.array([[0], [1], [2]])})


def test_padding_an_empty_image(check):
    model = model_of(
        "p = Pad(x, AROUND) y = Conv(p, SMALL, BIAS)", "float[1,4,H,W] x", SMALL=normal(4, 4, 2, 2)
    )
    check(model, {"x": normal(1, 4, 0, 3)})


def test_a_quantization_pair_takes_nan_as_the_lowest_code(check):
    model = model_of(
        "q = QuantizeLinear(x, FINE, SIGNED) y = DequantizeLinear(q, FINE, SIGNED)", "float[N] x"
    )
    check(model, {"x": SPECIALS}, rtol=0, atol=0)
