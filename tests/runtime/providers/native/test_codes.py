"""Quantisation and 8-bit products against the numpy kernels, whose sums are exact."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt.providers.native.library import Library, usable_instruction_sets
from slimrt.providers.native.origin import library_path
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
from tests.support.oracle import assert_same
from tests.support.tensors import any_axis

pytestmark = needs_native

signs = st.sampled_from(["uint8", "int8"])
sizes = st.sampled_from([1, 2, 3, 7, 16, 37, 130])
EXACT = {"rtol": 0, "atol": 0}


def codes(dtype, *shape):
    return np.random.default_rng([1, *shape]).integers(0, 256, shape, np.uint8).view(dtype)


def scales(*shape):
    return np.asarray(abs(noise(*shape)) / 50 + np.float32(0.001))


@briefly
@given(st.data(), st.lists(sizes, min_size=1, max_size=2), signs, st.booleans(), st.booleans())
def test_quantize_and_dequantize(data, shape, dtype, per_axis, has_zero):
    axis = data.draw(any_axis(len(shape)))
    along = [shape[axis]] * per_axis
    parameters = [scales(*along), codes(dtype, *along) if has_zero else None]
    assert_op_runs_natively("QuantizeLinear", [noise(*shape), *parameters], axis=axis)
    assert_op_runs_natively("DequantizeLinear", [codes(dtype, *shape), *parameters], axis=axis, **EXACT)


def test_ties_round_to_even_whatever_the_zero_point():
    x = np.append(np.arange(-300, 300) / 2, [np.inf, -np.inf]).astype(np.float32)
    assert_op_runs_natively("QuantizeLinear", [x, np.float32(1), np.int8(3)])


def test_a_bias_is_dequantized():
    assert_op_runs_natively("DequantizeLinear", [np.int32([-70000, 0, 9]), scales(3)], axis=0, **EXACT)


def test_a_pair_becomes_a_formula():
    text = "g (float[300] x) => (float[300] y) { q = QuantizeLinear(x, s, z) y = DequantizeLinear(q, s, z) }"
    model = parse(text, weights={"s": np.float32(0.01), "z": np.uint8(100)})
    assert_runs_natively(model, {"x": noise(300)}, **EXACT)


@pytest.mark.parametrize(
    "x", [noise(3, 301), abs(noise(33)), -abs(noise(64)), noise(), noise(0), noise(5) * 0]
)
def test_dynamic_quantize(x):
    assert_op_runs_natively("DynamicQuantizeLinear", [x], outputs=3, **EXACT)


@briefly
@given(st.lists(sizes, max_size=2), sizes, sizes, signs, signs, st.booleans(), st.sampled_from([(), (1,)]))
def test_products(rows, depth, columns, left, right, per_column, constants):
    along = [columns] * per_column
    a, b, b_zero = codes(left, *rows, depth), codes(right, depth, columns), codes(right, *along)
    assert_op_runs_natively("MatMulInteger", [a, b, codes(left), b_zero], constants=constants)
    assert_op_runs_natively("MatMulInteger", [np.asfortranarray(a), np.asfortranarray(b)])
    scaled = [a, b, scales(), scales(*along), codes(left), b_zero, noise(columns)]
    assert_op_runs_natively("com.microsoft.MatMulIntegerToFloat", scaled, opset=1, constants=constants)
    dynamic = [noise(*rows, depth), b, scales(*along), b_zero]
    assert_op_runs_natively("com.microsoft.DynamicQuantizeMatMul", dynamic, opset=1, constants=constants)


def test_sums_of_extreme_codes_are_exact_on_each_instruction_set():
    a, b = np.full((9, 3001), 255, np.uint8), np.tile(np.int8([-128, 127, -128]), (3001, 13))
    a[::2], b[:, 2::3] = codes("uint8", 5, 3001), codes("int8", 3001, 13)
    for name in usable_instruction_sets():
        library = Library(library_path(name))
        (y,) = assert_op_runs_natively("MatMulInteger", [a, b, np.uint8(0), np.int8(127)], library=library)
        assert (y == a.astype(np.int64) @ (b.astype(np.int64) - 127)).all()


def test_threads_share_a_product_with_an_epilogue():
    text = """g (float[210, 200] x) => (float[210, 300] y) {
        p = com.microsoft.DynamicQuantizeMatMul(x, w, s) q = Add(p, c) y = Relu(q) }"""
    model = parse(text, weights={"w": codes("int8", 200, 300), "s": scales(300), "c": noise(210, 300)})
    assert_runs_natively(model, {"x": noise(210, 200)}, threads=4)


@briefly
@given(st.data(), st.integers(1, 2), st.sampled_from([1, 3, 40]), st.sampled_from([1, 19]), signs, signs)
def test_convolution(data, rank, channels, filters, left, right):
    def numbers(least, count):
        return data.draw(st.lists(st.integers(least, least + 2), min_size=count, max_size=count))

    x, w = codes(left, 2, channels, *numbers(7, rank)), codes(right, filters, channels, *numbers(1, rank))
    geometry = {"strides": numbers(1, rank), "dilations": numbers(1, rank), "pads": numbers(0, 2 * rank)}
    assert_op_runs_natively("ConvInteger", [x, w, codes(left), codes(right, filters)], **geometry)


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
    provider.attempt = lambda *_: "it is left to numpy"
    assert_same(session.run(None, feed), numpy_session(model).run(None, feed))


@pytest.mark.parametrize(("direction", "count"), [("forward", 1), ("reverse", 1), ("bidirectional", 2)])
@pytest.mark.parametrize(("steps", "batch", "is_full"), [(1, 1, False), (3, 1, True), (3, 2, True)])
def test_lstm(direction, count, steps, batch, is_full):
    size, along = 5, [20] * is_full
    states = [noise(count, batch, size, seed=it) if is_full else None for it in range(2)]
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
