"""Every tuned variant, with all its settings, against its general kernel."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from slimrt.arrays import NumpyArrays
from slimrt.engine import binding
from slimrt.errors import Declined
from tests.support.candidates import VARIANTS, accepts, node_for, op_of, variants_of, with_each_setting
from tests.support.oracle import assert_same
from tests.support.tensors import shapes

ORDERS = st.sampled_from(["C", "F", "channels last", "strided"])


def floats(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def codes(dtype, *shape):
    limits = np.iinfo(dtype)
    return np.asarray(np.random.default_rng(shape).integers(limits.min, limits.max, shape, dtype, True))


def laid_out(x, order):
    """The same elements, elsewhere in memory."""
    if order == "strided":
        return np.stack([x, x], -1)[..., 0]
    if order == "channels last" and x.ndim > 2:
        return np.moveaxis(np.moveaxis(x, 1, -1).copy(), -1, 1)
    return np.array(x, order="F" if order == "F" else "C")


def maybe(draw, value):
    return value if draw(st.booleans()) else None


def batches(min_rank=0):
    return shapes(min_rank, 3, max_size=4) | shapes(min_rank, 2, min_size=0)


@st.composite
def dense_layers(draw, op, _):
    depth, columns = draw(st.sampled_from([(64, 64), (17, 300), (4096, 1), (1, 4100)]))
    x, w = floats(*draw(batches()), depth), floats(depth, columns)
    if "Gemm" not in op:
        return [x, w, *[floats(columns)] * (op == "slimrt.Linear")], {}
    attributes = {"transB": draw(st.integers(0, 1))}
    if op.endswith("FusedGemm"):
        attributes |= {"activation": draw(st.sampled_from(["Relu", "Elu"])), "activation_alpha": 0.5}
    addend = floats(*draw(st.sampled_from([(), (columns,), (*x.shape[:-1], 1)])))
    return [x, w.T if attributes["transB"] else w, maybe(draw, addend)], attributes


@st.composite
def integer_products(draw, op, _):
    a_type, b_type = (draw(st.sampled_from(["int8", "uint8"])) for _ in "ab")
    depth, columns = draw(st.sampled_from([1, 7, 300, 600])), draw(st.integers(1, 5))
    a, b = codes(a_type, *draw(batches()), depth), codes(b_type, depth, columns)
    by_column = st.sampled_from([(), (1,), (columns,)])
    a_zero_point = maybe(draw, codes(a_type, *draw(st.sampled_from([(), (1,), a.shape[-2:-1]]))))
    b_zero_point, b_scale = maybe(draw, codes(b_type, *draw(by_column))), floats(*draw(by_column))
    bias = maybe(draw, floats(columns))
    if op == "MatMulInteger":
        return [a, b, a_zero_point, b_zero_point], {}
    if op.endswith("DynamicQuantizeMatMul"):
        return [floats(*a.shape), b, b_scale, b_zero_point, bias], {}
    scales = [scale.astype(draw(st.shared(st.sampled_from("fe")))) for scale in (floats(), b_scale)]
    return [a, b, *scales, a_zero_point, b_zero_point, bias], {}


@st.composite
def convolutions(draw, op, variant):
    kernel = draw(shapes(1, 3, max_size=3) | st.sampled_from([(5,), (7,), (1, 5), (3, 3)]))

    def per_axis(low, high, each=1):
        return draw(shapes(each * len(kernel), each * len(kernel), low, high))

    channels, filters = draw(st.integers(16, 18)), draw(st.integers(16, 18))
    attributes = {"dilations": per_axis(1, 3)}
    if "Patch" in variant:
        attributes["strides"] = per_axis(1, 3)
    if draw(st.booleans()):
        attributes["pads"] = per_axis(0, 3, each=2)
    else:
        attributes["auto_pad"] = draw(st.sampled_from(["VALID", "SAME_UPPER", "SAME_LOWER"]))
    sizes = (
        per_axis(1, 9)
        if draw(st.booleans())
        else per_axis(*[(1200, 1300), (30, 40), (8, 12)][len(kernel) - 1])
    )
    x = floats(draw(st.sampled_from([1, 2, 3, 0])), channels, *sizes)
    w = floats(filters, channels, *kernel)
    inputs = [x, w, maybe(draw, floats(filters))]
    if op.endswith("FusedConv"):
        inputs.append(maybe(draw, floats(filters, *[1] * len(kernel))))
        attributes |= {
            "activation": draw(st.sampled_from(["Relu", "Clip"])),
            "activation_params": (-9.0, 9.0),
        }
    return inputs, attributes


CASES = {
    **dict.fromkeys(["MatMul", "Linear", "Gemm", "FusedGemm"], dense_layers),
    **dict.fromkeys(["MatMulInteger", "MatMulIntegerToFloat", "DynamicQuantizeMatMul"], integer_products),
    **dict.fromkeys(["Conv", "FusedConv"], convolutions),
}


def outcome(kernel, inputs):
    try:
        with np.errstate(all="ignore"):
            return kernel(*inputs)
    except (Declined, ValueError) as error:
        return str(error)


def assert_agrees(variant, node, inputs):
    inputs = inputs[: len(node.inputs)]
    for array in inputs:
        if array is not None:
            array.flags.writeable = False
    expected = outcome(binding.bind(node, NumpyArrays()), inputs)
    for _, actual in with_each_setting(variant, node, lambda kernel: outcome(kernel, inputs)):
        if isinstance(expected, str):
            assert actual == expected
        elif inputs[1].itemsize == 1:
            assert_same(actual, expected, 0, 0)
        else:
            largest = np.abs(expected[np.isfinite(expected)]).max(initial=10)
            assert_same(actual, expected, 0, 1e-4 * largest)


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=25)
@given(data=st.data(), order=ORDERS)
def test_variant_agrees_with_its_general_kernel(variant, data, order):
    (x, *rest), attributes = data.draw(CASES[variant.split("/")[2]](op_of(variant), variant))
    node = node_for(variant, [x, *rest], attributes)
    assume(accepts(variant, node))
    assert_agrees(variant, node, [laid_out(x, order), *rest])


def convolution_with(channels):
    return [floats(2, channels, 9, 9), floats(16, 16, 3, 3)], {"pads": (1, 1, 1, 1)}


@pytest.mark.parametrize("variant", variants_of("Conv"))
@pytest.mark.parametrize("spoiler", [np.inf, np.nan])
def test_a_value_that_is_not_finite_spoils_only_its_own_windows(variant, spoiler):
    inputs, attributes = convolution_with(channels=16)
    inputs[0][1, 2, 4, 8] = spoiler
    assert_agrees(variant, node_for(variant, inputs, attributes), inputs)


@pytest.mark.parametrize(
    "variant", variants_of("Conv") + variants_of("MatMul") + variants_of("MatMulInteger")
)
def test_shapes_that_do_not_fit_get_the_general_kernels_error(variant):
    inputs, attributes = {
        "Conv": convolution_with(channels=32),
        "MatMul": ([floats(2, 128), floats(64, 64)], {}),
        "MatMulInteger": ([codes("uint8", 2, 8), codes("int8", 4, 4)], {}),
    }[op_of(variant)]
    node = node_for(variant, inputs, attributes)
    assert isinstance(outcome(binding.bind(node, NumpyArrays()), inputs), str)
    assert_agrees(variant, node, inputs)


@pytest.mark.parametrize("variant", variants_of("MatMulInteger"))
@pytest.mark.parametrize("depth", [517, 519, 2001])
def test_integer_sums_are_exact_on_both_sides_of_the_limit_of_float32(variant, depth):
    inputs = [np.full((2, depth), 255, np.uint8), np.full((depth, 3), 127, np.int8)]
    assert_agrees(variant, node_for(variant, inputs, {}), inputs)


SQUARE, FILTERS, BYTES = floats(64, 64), floats(16, 16, 3, 3), codes("int8", 4, 4)
REFUSED = {
    "weights that are fed": ("MatMul", [SQUARE, SQUARE], {}, [0, 1]),
    "float16 weights": ("MatMul", [SQUARE.astype("e")] * 2, {}, [0]),
    "a batch of weights": ("MatMul", [SQUARE, SQUARE[None]], {}, [0]),
    "a scaled product": ("Gemm", [SQUARE, SQUARE], {"alpha": 2.0}, [0]),
    "a scaled addend": ("Gemm", [SQUARE, SQUARE, SQUARE], {"beta": 0.0}, [0]),
    "transposed rows": ("Gemm", [SQUARE, SQUARE], {"transA": 1}, [0]),
    "filters that are fed": ("Conv", [FILTERS, FILTERS], {}, [0, 1]),
    "float16 filters": ("Conv", [FILTERS.astype("e")] * 2, {}, [0]),
    "groups": ("Conv", [floats(1, 32, 3, 3), FILTERS], {"group": 2}, [0]),
    "a wrong kernel_shape": ("Conv", [FILTERS, FILTERS], {"kernel_shape": (2, 2)}, [0]),
    "a zero point that is fed": ("MatMulInteger", [BYTES, BYTES, None, codes("int8")], {}, [0, 3]),
}


@pytest.mark.parametrize("case", REFUSED)
def test_guards_refuse(case):
    op, *description = REFUSED[case]
    assert variants_of(op)
    assert not [name for name in variants_of(op) if accepts(name, node_for(name, *description))]
