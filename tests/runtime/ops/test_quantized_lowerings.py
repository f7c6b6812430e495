"""The QLinear ops run natively, and give the numpy kernels' very codes on each instruction set."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx.helper import make_attribute

from slimrt.providers.native.library import Library
from slimrt.providers.native.toolchain.host import host_compiler, library_path, usable_instruction_sets
from tests.runtime.ops.test_integer_products import codes, scales, signs, sizes
from tests.runtime.providers.native.test_templates import lowered  # noqa: F401 - a fixture
from tests.support.models import single_op
from tests.support.native import assert_runs_natively, briefly, native_session, needs_native, numpy_session
from tests.support.oracle import assert_same

pytestmark = needs_native


def quantized(dtype, *shape, along=(), zero=None):
    """Codes, a scale and a zero point."""
    return (
        codes(dtype, *shape),
        scales(*along),
        codes(dtype, *along) if zero is None else np.full(along, zero, dtype),
    )


def grid(dtype, scale):
    return np.float32(scale), np.array(100 if dtype == "uint8" else -21, dtype)


def offsets(count):
    return np.arange(count, dtype=np.int32) * 977 % 5000 - 2500


def model_of(op, inputs, **keywords):
    return single_op(op, inputs, opset=1 if "." in op else 21, **keywords)


def check(op, inputs, threads=1, library=None, **keywords):
    model, feed = model_of(op, inputs, **keywords)
    return assert_runs_natively(model, feed, 0, 0, level=0, threads=threads, library=library)[0]


@briefly
@given(
    st.data(),
    st.integers(1, 2),
    st.sampled_from([(1, 3, 19), (1, 70, 40), (3, 2, 5), (5, 1, 1), (37, 1, 1), (4, 1, 2)]),
    signs,
    signs,
    signs,
    st.booleans(),
)
def test_convolution(data, rank, layout, left, right, result, per_channel):
    def numbers(count, *choices):
        return data.draw(st.lists(st.sampled_from(choices), min_size=count, max_size=count))

    (groups, depth, each), kernel = layout, numbers(rank, 1, 2, 3, 5)
    x = quantized(left, 2, groups * depth, *numbers(rank, 9, 10, 19))
    w = quantized(right, groups * each, depth, *kernel, along=[groups * each] * per_channel)
    y, bias = grid(result, 0.05 * np.sqrt(w[0][0].size)), offsets(groups * each)
    geometry = {
        "strides": numbers(rank, 1, 2),
        "dilations": numbers(rank, 1, 1, 2),
        "pads": numbers(2 * rank, 0, 1, 2),
    }
    check("QLinearConv", [*x, *w, *y, bias], group=groups, **geometry)
    check("slimrt.QConv", [*x, *w, bias], constants=[3], group=groups, **geometry)
    check("ConvInteger", [x[0], w[0], x[2], w[2]], group=groups, **geometry)


@briefly
@given(
    st.sampled_from([((), ()), ((2, 3), ()), ((2, 1), (3,)), ((), (2,)), ((2, 3), (2, 3))]),
    sizes,
    sizes,
    sizes,
    signs,
    signs,
    st.booleans(),
)
def test_products(batches, rows, depth, columns, left, right, per_column):
    along, y = [columns] * per_column, grid(left, 0.05 * np.sqrt(depth))
    a, b = (
        quantized(left, *batches[0], rows, depth),
        quantized(right, *batches[1], depth, columns, along=along),
    )
    check("QLinearMatMul", [*a, *b, *y])
    check("QLinearMatMul", [codes(left, depth), *a[1:], *b, *y], constants=[3])
    a, b = quantized(left, depth, rows), quantized(right, columns, depth, along=along)
    for result in (), y:
        check("com.microsoft.QGemm", [*a, *b, offsets(columns), *result], alpha=0.7, transA=1, transB=1)


def every_kernel():
    """Ops and inputs that reach each tile and each tail. Extreme codes would saturate a pair of products."""
    for rows, zero in (1, 0), (3, 5), (15, 0), (23, 127), (70, 0):
        a, b = quantized("uint8", rows, 301), quantized("int8", 301, 43, along=[43], zero=zero)
        a[0][1::2], b[0][:, ::3], b[0][:, 1::6] = 255, -128, 127
        yield "MatMulInteger", [a[0], b[0], a[2], b[2]], {}
        yield "QLinearMatMul", [a[0].view("int8"), a[1], np.int8(-3), *b, *grid("int8", 0.7)], {}
    for channels, groups, taps, stride in (
        (3, 1, 7, 2),
        (21, 21, 3, 1),
        (32, 32, 3, 2),
        (3, 3, 5, 1),
        (17, 17, 5, 2),
    ):
        x, w = (
            quantized("int8", 1, channels, 11, 19),
            quantized("int8", channels, channels // groups, taps, taps),
        )
        geometry = {"group": groups, "strides": [stride] * 2, "pads": [1] * 4}
        yield "QLinearConv", [*x, *w, *grid("uint8", 0.03), offsets(channels)], geometry
    for dtype in "uint8", "int8":
        x, y = quantized(dtype, 2, 75, 5, 7), grid(dtype, 0.02)
        yield "MaxPool", x[:1], {"kernel_shape": [3, 2], "pads": [1, 1, 1, 0]}
        yield "slimrt.Lookup", [x[0], codes("int8", 256)], {}
        yield "com.microsoft.QLinearAdd", [*x, x[0][::-1], *grid(dtype, 0.01), *y], {}
        yield "com.microsoft.QLinearMul", [*x, *quantized(dtype, 75, 1, 1), *y], {}
        yield (
            "QuantizeLinear",
            [np.float32([*np.arange(-300, 300) / 2, np.nan, np.inf, -np.inf]), *grid(dtype, 1)],
            {},
        )


def test_each_instruction_set_gives_the_same_bits():
    libraries = [Library(library_path(name)) for name in usable_instruction_sets()]
    for op, inputs, attributes in every_kernel():
        for library in libraries:
            y = check(op, inputs, library=library, **attributes)
        assert len(np.unique(y)) > 9, "the case saturates, and so checks nothing"


@pytest.mark.slow
@pytest.mark.parametrize("lanes", [8, 16])
def test_the_kernels_for_vnni_with_the_instruction_in_plain_c(lanes):
    kernels = [f"byte_{name}" for name in ("combine", "depthwise", "gemm", "lookup", "pack", "pool")]
    flags = "-O1", f"-DLANES={lanes}", "-DHAS_DOTS"
    library = Library(host_compiler().library([*kernels, "copy", "quantize"], ["baseline"], flags))
    assert library.lanes == lanes
    for op, inputs, attributes in every_kernel():
        check(op, inputs, library=library, **attributes)


@pytest.mark.parametrize("groups", [1, 8])
def test_new_widths_of_a_convolution_run_no_lowering(lowered, groups):  # noqa: F811
    x, w = quantized("uint8", 1, 8, 9, 60), quantized("int8", 8, 8 // groups, 3, 3)
    inputs = [*x, *w, *grid("uint8", 0.5)]
    model, _ = model_of("QLinearConv", inputs, constants=range(1, 8), group=groups, pads=[1] * 4)
    model.graph.input[0].type.tensor_type.shape.dim[3].dim_param = "width"
    (session, provider), reference = native_session(model), numpy_session(model)
    for width in range(60, 100):
        if width == 70:
            lowered.clear()
        feed = {"in0": codes("uint8", 1, 8, 9, width)}
        assert_same(session.run(None, feed), reference.run(None, feed))
    assert (lowered, provider.refusals) == ([], [])


@pytest.mark.parametrize("scales", [[1, 1, 2, 3], [1, 1, 0.6, 1.5]])
def test_codes_are_resized_to_their_nearest(scales):
    check("Resize", [codes("int8", 1, 19, 5, 7), None, np.float32(scales)], constants=[2])


@pytest.mark.parametrize("groups", [1, 2, 48])
def test_threads_share_a_convolution(groups):
    x, w = quantized("uint8", 2, 48, 41, 40), quantized("int8", 48, 48 // groups, 3, 3, along=[48])
    check("QLinearConv", [*x, *w, *grid("uint8", 0.5)], threads=3, group=groups)


def test_channels_may_come_last():
    x, w, y = quantized("uint8", 1, 6, 7, 5), quantized("int8", 4, 5, 3, 3), grid("uint8", 0.3)
    check("com.microsoft.QLinearConv", [*x, *w, *y], channels_last=1)
    check("com.microsoft.NhwcMaxPool", x[:1], kernel_shape=[2, 3], strides=[2, 2], ceil_mode=1)


@briefly
@given(
    st.sampled_from(["Add", "Mul"]),
    signs,
    sizes,
    st.sampled_from([(), (1,), (3, 1), (2, 3, 1), None]),
    st.booleans(),
)
def test_sums_and_products_broadcast(op, dtype, columns, shape, is_transposed):
    a, b = quantized(dtype, 2, 3, columns), quantized(dtype, *([columns] if shape is None else shape))
    if is_transposed:
        a = np.asfortranarray(a[0]), *a[1:]
    check(f"com.microsoft.QLinear{op}", [*a, *b, *grid(dtype, 0.03)])
    check(f"com.microsoft.QLinear{op}", [*b[:2], None, *a, np.float32(0.03)])


@pytest.mark.parametrize("dtype", ["uint8", "int8"])
@pytest.mark.parametrize(
    ("op", "attributes"),
    [
        ("Sigmoid", {}),
        ("LeakyRelu", {"alpha": 0.2}),
        ("Softmax", {"axis": 1, "opset": 13}),
        ("Softmax", {"axis": -2, "opset": 11}),
        ("GlobalAveragePool", {}),
        ("GlobalAveragePool", {"channels_last": 1}),
        ("ReduceMean", {"axes": [1, -1], "keepdims": 0}),
        ("AveragePool", {"kernel_shape": [3, 3], "pads": [1, 1, 0, 0], "channels_last": 1}),
    ],
)
def test_ops_that_go_through_floats(op, attributes, dtype):
    inputs = [*quantized(dtype, 9, 8, 5, 7), *grid(dtype, 0.0071)]
    model, feed = single_op(f"com.microsoft.QLinear{op}", inputs, opset=1)
    model.graph.node[0].attribute.extend(map(make_attribute, attributes, attributes.values()))
    session, provider = native_session(model)
    (actual,), (expected,) = session.run(None, feed), numpy_session(model).run(None, feed)
    assert provider.ran and not provider.refusals
    assert_same(actual.astype(int), expected.astype(int), rtol=0, atol=1)
    assert actual.dtype == dtype and (actual != expected).mean() < 0.02


@pytest.mark.parametrize("dtype", ["uint8", "int8"])
def test_codes_of_other_scales_are_joined(dtype):
    a, b, y = quantized(dtype, 3, 7), (codes(dtype, 3, 7)[::-1], *grid(dtype, 0.004)), grid(dtype, 0.01)
    check("com.microsoft.QLinearConcat", [*y, *a, *b], axis=-1)
    check("com.microsoft.QLinearWhere", [codes("int8", 7) > 0, *a, *b, *y])


@pytest.mark.parametrize(
    ("op", "x", "w", "attributes"),
    [
        ("MatMulInteger", (3, 2, 13), (3, 13, 21), {}),
        ("ConvInteger", (1, 6, 4, 4), (4, 3, 3, 2), {"group": 2}),
        ("ConvInteger", (1, 6, 4, 4), (6, 1, 3, 2), {"group": 6}),
    ],
)
def test_packed_codes_can_be_unpacked_for_numpy(op, x, w, attributes):
    model, feed = single_op(
        op, [codes("uint8", *x), codes("uint8", *w)], opset=21, constants=[1], **attributes
    )
    session, provider = native_session(model)
    provider.decline_all_runs()
    assert_same(session.run(None, feed), numpy_session(model).run(None, feed))
