"""Nodes between DequantizeLinear and QuantizeLinear run on codes, and agree with unoptimised onnxruntime."""

import re

import numpy as np
import pytest

from slimrt.providers.native import plan
from slimrt.session.convert import convert
from tests.support.models import parse
from tests.support.native import NativeProvider, native_session, needs_native, numpy_session
from tests.support.oracle import run_onnxruntime
from tests.support.samples import Samples

pytestmark = needs_native

s = Samples()
X_SCALE, STEPS = np.float32(0.021), s.scales(6) / 5
WEIGHTS = {
    "FILTERS": s.codes(6, 6, 3, 3, dtype=np.int8),
    "TAPS": s.codes(6, 1, 3, 3, dtype=np.int8),
    "MATRIX": s.codes(6, 6, dtype=np.int8),
    "OFFSETS": s.integers(-9999, 9999, 6),
    "STEPS": STEPS,
    "SUM_STEPS": STEPS * X_SCALE,
    "FINE_STEPS": STEPS / 100,
    "ZEROS": np.zeros(6, np.int8),
    "FLOATS": s.reals(6),
    "ROWS": np.int64([-1, 6]),
    "PICKS": np.int64([4, 0, 4]),
    "TWICE": np.float32([1, 1, 2, 2]),
    "LOW": np.float32(-0.5),
    "HIGH": np.float32(0.7),
    "CODE": np.int8([33]),
    "TALL_CODE": np.full((1,) * 5, 33, np.int8),
    "XS": X_SCALE,
    "YS": np.float32(0.047),
    "NEGATIVE": np.float32(-0.021),
}
W, B = "w = DQ<axis=0>(FILTERS, STEPS, ZEROS)", "b = DQ<axis=0>(OFFSETS, SUM_STEPS)"
ROWS = "r = Reshape(x, ROWS) c = Q(r, XS, XZ) m = DQ(c, XS, XZ)"
CONV = f"{W} {B} f = Conv<pads=[1,1,1,1]>(x, w, b)"
# The nodes from x, which is dequantised, to f, which is then quantised; and the ops that run in the end.
CASES = [
    (CONV, "QConv"),
    (f"{W} f = Conv<strides=[2,2]>(x, w)", "QConv"),
    (f"w = DQ<axis=0>(TAPS, STEPS) {B} f = Conv<group=6>(x, w, b)", "QConv"),
    (f"{W} f = Conv(x, w, FLOATS)", "QConv Add QuantizeLinear Reshape"),
    (f"{W} b = DQ<axis=0>(OFFSETS, FINE_STEPS) f = Conv(x, w, b)", "QConv Add QuantizeLinear Reshape"),
    ("w = DQ<axis=1>(FILTERS, STEPS) f = Conv(x, w)", "DequantizeLinear Conv QuantizeLinear"),
    (f"{W} c = Conv(x, w) f = Relu(c)", "QConv Lookup"),
    (f"{W} c = Conv(x, w) f = Clip(c, LOW, HIGH)", "QConv Lookup"),
    (f"{ROWS} w = DQ<axis=0>(MATRIX, STEPS) {B} f = Gemm<transB=1>(m, w, b)", "Reshape QGemm"),
    (f"{ROWS} w = DQ(MATRIX, STEPS) {B} f = Gemm<alpha=0.5>(m, w, b)", "Reshape QGemm Add QuantizeLinear"),
    (
        f"{ROWS} w = DQ(MATRIX, STEPS) f = Gemm<transB=1>(m, w)",
        "Reshape DequantizeLinear Gemm QuantizeLinear",
    ),
    ("w = DQ(MATRIX, STEPS) f = MatMul(x, w)", "QLinearMatMul"),
    (
        "t = Transpose<perm=[0,1,3,2]>(x) c = Q(t, XS, XZ) u = DQ(c, XS, XZ) f = MatMul(x, u)",
        "Transpose QLinearMatMul",
    ),
    ("f = Add(x, other)", "QLinearAdd"),
    ("f = Mul(x, other)", "QLinearMul"),
    ("a = Add(x, other) f = Relu(a)", "QLinearAdd Lookup"),
    ("f = Sub(x, other)", "DequantizeLinear Sub QuantizeLinear"),
    ("h = HardSigmoid(x) c = Q(h, XS, XZ) g = DQ(c, XS, XZ) f = Mul(x, g)", "Lookup"),
    ("k = DQ(CODE, XS) a = Add(x, k) f = Tanh(a)", "Lookup"),
    ("k = DQ(TALL_CODE, XS) f = Sub(x, k)", "DequantizeLinear Sub QuantizeLinear"),
    ("f = Add(x, FLOATS)", "DequantizeLinear Add QuantizeLinear"),
    ("f = MaxPool<kernel_shape=[2,2]>(x)", "Lookup MaxPool"),
    ("n = DQ(codes, NEGATIVE, XZ) f = MaxPool<kernel_shape=[2,2]>(n)", "Lookup MaxPool"),
    ("f = Concat<axis=1>(x, other)", "Lookup Concat"),
    ("f = Gather<axis=2>(x, PICKS)", "Gather Lookup"),
    ("f = Resize(x, , TWICE)", "Resize Lookup"),
    ('f = Resize<mode="linear">(x, , TWICE)', "DequantizeLinear Resize QuantizeLinear"),
    ("size = Shape(x) f = Expand(other, size)", "Shape Expand"),
    (
        "c = com.microsoft.QLinearConcat<axis=1>(YS, YZ, codes, XS, XZ, more, YS, YZ) f = DQ(c, YS, YZ)",
        "Lookup Concat",
    ),
    ("c = com.microsoft.QLinearSigmoid(codes, XS, XZ, YS, YZ) f = DQ(c, YS, YZ)", "Lookup"),
]


def model_and_feed(body, dtype="uint8"):
    body = f"x = DQ(codes, XS, XZ) other = DQ(more, YS, YZ) {body} y = Q(f, YS, YZ)"
    body = re.sub(r"\bQ\b", "QuantizeLinear", re.sub(r"\bDQ\b", "DequantizeLinear", body))
    zeros = {"XZ": np.array(120 if dtype == "uint8" else -8, dtype), "YZ": np.array(101, dtype)}
    used = {name: array for name, array in (WEIGHTS | zeros).items() if re.search(rf"\b{name}\b", body)}
    model = parse(f"g ({dtype}[N,6,9,6] codes, {dtype}[N,6,9,6] more) => (y) {{ {body} }}", weights=used)
    return model, {
        name: Samples().codes(2, 3, 6, 9, 6, dtype=dtype)[at] for at, name in enumerate(["codes", "more"])
    }


def short_names(ops):
    return {op.rpartition(".")[2] for op in ops}


@pytest.mark.parametrize("dtype", ["uint8", "int8"])
@pytest.mark.parametrize(("body", "ops"), CASES)
def test_what_is_left_gives_the_same_codes(body, ops, dtype):
    model, feed = model_and_feed(body, dtype)
    session, provider = native_session(model)
    (actual,), (expected,) = session.run(None, feed), run_onnxruntime(model, feed)
    assert short_names(provider.ran) == set(ops.split())
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    # Sums of floats land on the other side of a rounding boundary now and then.
    steps = 1 if "Conv" in body or "Gemm" in body or "MatMul" in body or "linear" in body else 0
    assert abs(actual.astype(int) - expected).max() <= steps and (actual != expected).mean() < 0.005
    assert len(np.unique(expected)) > 9, "the case saturates, and so checks nothing"


def test_a_result_that_is_also_read_as_floats_is_not_rounded():
    model, feed = model_and_feed(CONV)
    model.graph.output.add(name="f")
    session, provider = native_session(model)
    np.testing.assert_allclose(session.run(["f"], feed)[0], run_onnxruntime(model, feed)[1], atol=1e-4)
    assert short_names(provider.ran) == {"QConv", "QuantizeLinear"}


@pytest.mark.parametrize(("bias", "fused"), [((1, 6, 1, 1), True), ((6,), False), (None, True)])
def test_a_dynamically_quantized_convolution_is_one_op(bias, fused):
    added = "Add(c, OFFSETS)" if bias else "Identity(c)"
    text = f"""g (float[1,6,8,8] x) => (y) {{
        codes, scale, zero = DynamicQuantizeLinear(x) c = ConvInteger(codes, FILTERS, zero, ZERO)
        a = {added} f = Cast<to=1>(a) step = Mul(scale, XS) y = Mul(f, step) }}"""
    weights = {"FILTERS": s.codes(6, 6, 3, 3), "ZERO": np.uint8(131), "XS": X_SCALE}
    model, feed = (
        parse(text, weights=weights | {"OFFSETS": WEIGHTS["OFFSETS"].reshape(bias or 6)}),
        {"x": s.reals(1, 6, 8, 8)},
    )
    session, provider = native_session(model)
    np.testing.assert_array_equal(session.run(None, feed), numpy_session(model).run(None, feed))
    assert ("slimrt.QConv" in provider.ran) == fused


def test_weights_of_a_float_op_are_dequantized_at_load_and_stay_bytes_on_disk(tmp_path, monkeypatch):
    text = "g (float[2,300] x) => (y) { w = DequantizeLinear(codes, scale) y = MatMul(x, w) }"
    model = parse(text, weights={"codes": s.codes(300, 200, dtype=np.int8), "scale": X_SCALE})
    path, feed, kernels = tmp_path / "model.slim", {"x": s.reals(2, 300)}, []
    convert(model.SerializeToString(), str(path), providers=[NativeProvider.name])
    assert path.stat().st_size < 1.1 * 300 * 200
    session, provider = native_session(str(path))
    call = plan.Plan.call
    monkeypatch.setattr(
        plan.Plan, "call", lambda self, name, *rest: kernels.append(name) or call(self, name, *rest)
    )
    (expected,) = run_onnxruntime(model, feed)
    np.testing.assert_allclose(session.run(None, feed)[0], expected, atol=1e-3)
    assert kernels == ["gemm"]
    provider.decline_all_runs()
    np.testing.assert_allclose(session.run(None, feed)[0], expected, atol=1e-3)
