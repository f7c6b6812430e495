"""Both providers against onnxruntime, where short cuts go wrong: special values, rounding and rank."""

import numpy as np
import pytest

from tests.support.models import parse, single_op
from tests.support.native import native_session, needs_native, numpy_session
from tests.support.networks import noise
from tests.support.oracle import assert_same, run_onnxruntime

pytestmark = needs_native
LARGEST = np.finfo(np.float32).max
SIZES = np.float32(
    [0, 1e-45, 1e-40, 1.2e-38, 1e-20, 0.5, 1, 2, 3, 20, 88.5, 100, 1e10, 1e20, LARGEST, np.inf]
)
SPECIAL = np.concatenate([SIZES, -SIZES, np.float32([np.nan])])
PAIRS = [np.repeat(SPECIAL, len(SPECIAL)), np.tile(SPECIAL, len(SPECIAL))]


@pytest.fixture(params=["native", "numpy"])
def run(request):
    def run_natively(model, feed, level=0):
        session, provider = native_session(model, level)
        outputs = session.run(None, feed)
        assert provider.ran and not provider.refusals
        return outputs

    def run_on_numpy(model, feed, level=0):
        return numpy_session(model, level).run(None, feed)

    return run_natively if request.param == "native" else run_on_numpy


def assert_agrees(run, model, feed, rtol=0, atol=0):
    """Where both give a zero, its sign counts."""
    actual, expected = run(model, feed), run_onnxruntime(model, feed)
    assert_same(actual, expected, rtol, atol)
    is_zero = (actual[0] == 0) & (expected[0] == 0)
    np.testing.assert_array_equal(np.signbit(actual[0][is_zero]), np.signbit(expected[0][is_zero]))


@pytest.mark.parametrize(
    "op", ["Abs", "Neg", "Sqrt", "Reciprocal", "Relu", "Floor", "Ceil", "Round", "Sign", "Clip"]
)
def test_exact_function(run, op):
    assert_agrees(run, *single_op(op, [SPECIAL], opset=22))


@pytest.mark.parametrize(
    "op, opset, attributes",
    [
        *[(op, 22, {}) for op in ("Exp", "Log", "Tanh", "Sigmoid", "Erf", "Sin", "Cos", "Softplus", "Mish")],
        *[(op, 22, {}) for op in ("Elu", "Selu", "HardSigmoid", "HardSwish", "Gelu", "Softsign")],
        *[("LeakyRelu", 22, {"alpha": alpha}) for alpha in (0.01, 0.0, -1.0, 2.0)],
        *[(f"com.microsoft.{op}", 1, {}) for op in ("Gelu", "FastGelu", "QuickGelu")],
        ("Gelu", 22, {"approximate": "tanh"}),
        ("Swish", 24, {}),
    ],
    ids=str,
)
def test_approximate_function(run, op, opset, attributes):
    assert_agrees(run, *single_op(op, [SPECIAL], opset=opset, **attributes), rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("op", ["Add", "Sub", "Mul", "Div", "Sum", "Mean", "PRelu", "Less", "Equal"])
def test_every_pair(run, op):
    assert_agrees(run, *single_op(op, PAIRS, opset=22))


def test_prelu_with_ordinary_slopes(run):
    assert_agrees(
        run, *single_op("PRelu", [np.tile(SPECIAL, (3, 1)), np.float32([[0.1], [-1], [2]])], opset=22)
    )


@pytest.mark.parametrize(
    "inputs", [PAIRS, [np.resize(SPECIAL, 20_000), SPECIAL[:, None]]], ids=["pairs", "rows"]
)
def test_every_power(run, inputs):
    assert_agrees(run, *single_op("Pow", inputs, opset=22), rtol=1e-6, atol=3e-45)


@pytest.mark.parametrize("op", ["Add", "Sub", "Mul", "Div", "Pow"])
@pytest.mark.parametrize("position", [0, 1])
def test_constant_operand(run, op, position):
    for constant in 0, -0.0, 1, -1, 2, 3, 4, 0.5, -0.5, -2, 1e-40, LARGEST, np.inf, -np.inf, np.nan:
        inputs = [SPECIAL, SPECIAL]
        inputs[position] = np.float32(constant)
        model, feed = single_op(op, inputs, opset=22, constants=[position])
        assert_agrees(run, model, feed, *((1e-6, 3e-45) if op == "Pow" else (0, 0)))


def test_constants_of_a_sum_are_added_in_float32(run):
    for first, second in (1e8, 3), (LARGEST, LARGEST):
        inputs = [np.float32(first), np.float32(second), SPECIAL]
        assert_agrees(run, *single_op("Sum", inputs, opset=22, constants=[0, 1]))


@pytest.mark.parametrize(
    "low, high", [(0, None), (None, 0), (np.nan, 1), (0, np.nan), (2, 1), (-np.inf, np.inf)]
)
def test_clip_bounds(run, low, high):
    bounds = [None if bound is None else np.float32(bound) for bound in (low, high)]
    model, feed = single_op("Clip", [SPECIAL, *bounds], opset=22, constants=[1, 2])
    assert_same(run(model, feed), run_onnxruntime(model, feed), rtol=0, atol=0)


@pytest.mark.parametrize("attributes", [{}, {"min": -1.0}, {"max": 1.0}], ids=str)
def test_clip_bounds_as_attributes(run, attributes):
    assert_agrees(run, *single_op("Clip", [SPECIAL], opset=10, **attributes))


@pytest.mark.parametrize("dtype", [np.float16, np.float64])
def test_omitted_clip_bound_is_the_largest_of_its_dtype(dtype):
    model, feed = single_op("Clip", [dtype([np.inf, -np.inf])], opset=22)
    assert numpy_session(model).run(None, feed)[0].tolist() == [np.finfo(dtype).max, np.finfo(dtype).min]


def angles():
    bits = np.random.default_rng(0).integers(0, 0x7F800000, 20_000, np.int32)
    # The floats nearest to multiples of a right angle leave the least after the reduction.
    hardest = [*np.arange(1, 3000) * np.pi / 2, 16367173 * 2.0**72, 2**23 - 0.5, 2**23, LARGEST]
    sizes = np.concatenate([bits.view(np.float32), np.float32(hardest)])
    return np.concatenate([sizes, -sizes])


@pytest.mark.parametrize("op, exact", [("Sin", np.sin), ("Cos", np.cos)])
def test_angles_of_every_size(run, op, exact):
    expected = exact(angles().astype(np.float64)).astype(np.float32)
    assert_same(run(*single_op(op, [angles()], opset=22)), [expected], rtol=5e-7, atol=0)


def test_tangents_of_every_size():
    model, feed = single_op("Tan", [angles()], opset=22)
    expected = np.tan(angles().astype(np.float64)).astype(np.float32)
    assert_same(native_session(model)[0].run(None, feed), [expected], rtol=5e-7, atol=0)


@pytest.mark.parametrize(
    "body",
    [
        "m = Mul(x, a) y = Add(m, b)",
        "m = Mul(x, a) y = Sub(b, m)",
        "m = Mul(x, a) y = Add(m, x)",
        "m = Mul(x, x) y = Sub(m, b)",
        "m = Div(x, a) y = Add(m, b)",
        "m = Mul(x, a) y = Mul(m, b)",
        "m = Add(x, a) y = Add(m, b)",
        "m = Mul(x, a) n = Add(m, zero) y = Sub(n, zero)",
        "p = MatMul(x, identity) m = Mul(p, a) y = Add(m, b)",
    ],
)
def test_each_node_rounds_its_own_result(run, body):
    weights = {"a": np.float32(-0.1), "b": np.float32(3), "zero": np.float32(0)}
    weights["identity"] = np.eye(40, dtype=np.float32)
    model = parse(f"net (float[n, 40] x) => (y) {{ {body} }}", weights=weights)
    assert_agrees(run, model, {"x": np.arange(-400, 400, dtype=np.float32).reshape(-1, 40)})


@pytest.mark.parametrize(
    "body",
    [
        "m = Mul(x, deep) y = Clip(m, low)",
        "m = Mul(x, deep) c = Clip(m, low) y = Relu(c)",
        "c = Clip(x, low) y = Relu(c)",
        "c = Clip(deep, low) y = Add(c, x)",
        "m = Pow(x, deep) y = Neg(m)",
        "m = Max(deep, x) y = Clip(m, low)",
    ],
)
@pytest.mark.parametrize("shape", [(), (3, 5)], ids=str)
def test_formula_has_the_rank_of_its_nodes(run, body, shape):
    weights = {"deep": np.ones((1, 1, 1, 1), np.float32), "low": np.float32([0.25])}
    model = parse(f"net (float{list(shape) or ''} x) => (y) {{ {body} }}", weights=weights)
    assert_agrees(run, model, {"x": np.asarray(noise(*shape))})


@pytest.mark.parametrize("count_include_pad", [0, 1])
@pytest.mark.parametrize(
    "attributes",
    [
        {"kernel_shape": [6, 6]},
        {"kernel_shape": [7, 5], "pads": [3, 1, 2, 4]},
        {"kernel_shape": [6, 7], "pads": [2, 0, 1, 1], "strides": [4, 3], "ceil_mode": 1},
        {"kernel_shape": [5, 6], "pads": [3, 1, 4, 1], "dilations": [3, 2]},
    ],
    ids=str,
)
def test_large_average_of_whole_numbers_is_rounded_once(run, attributes, count_include_pad):
    x = np.random.default_rng(0).integers(0, 2, (2, 3, 20, 19)).astype(np.float32)
    assert_agrees(
        run, *single_op("AveragePool", [x], opset=22, count_include_pad=count_include_pad, **attributes)
    )


@pytest.mark.parametrize("largest, order", [(1, [1, 4, 2, 0, 5, 3]), (0, [3, 5, 0, 2, 1, 4])])
@pytest.mark.parametrize("k", [1, 2, 6])
def test_top_k_takes_nan_as_the_largest(run, largest, order, k):
    x = np.float32([1, np.nan, np.inf, -np.inf, -np.nan, 0])
    outputs = run(*single_op("TopK", [x, np.int64([k])], opset=22, outputs=2, largest=largest))
    assert_same(outputs, [x[order[:k]], np.int64(order[:k])])
