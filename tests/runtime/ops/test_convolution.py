import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slimrt.arrays import to_array, to_constant
from slimrt.engine.geometry import Sliding
from slimrt.errors import Fail
from slimrt.graph import Node, Value
from slimrt.ops.convolution import conv
from slimrt.ops.transposed_convolution import PhaseFilters, conv_transpose
from slimrt.ops.windows import tiles
from slimrt.providers.native.calls.winograd import is_worth_transforming
from slimrt.providers.native.library import default_library
from slimrt.providers.native.weights import LazyConstant, pack_weights
from tests.support.models import parse
from tests.support.native import (
    assert_op_runs_natively,
    assert_runs_natively,
    briefly,
    native_session,
    needs_native,
)
from tests.support.networks import assert_op_matches, batch_sizes, float_dtypes, ints, noise, run_op, windows
from tests.support.oracle import assert_matches_onnxruntime, run_onnxruntime
from tests.support.windows import channel_counts, planar_windows

OPSETS = st.sampled_from([7, 11, 22])
# Groups, then the input and output channels of each: dense, grouped, depthwise, and with a multiplier.
CHANNELS = st.sampled_from([(1, 1, 1), (1, 3, 4), (2, 2, 3), (3, 1, 1), (8, 1, 1), (70, 1, 1), (8, 1, 2)])


@settings(max_examples=200)
@given(windows(), CHANNELS, batch_sizes, float_dtypes, st.booleans(), OPSETS)
def test_conv(window, channels, batch, dtype, biased, opset):
    (sizes, attributes), (group, depth, filters) = window, channels
    x = noise(batch, group * depth, *sizes, dtype=dtype)
    w = noise(group * filters, depth, *attributes["kernel_shape"], dtype=dtype)
    bias = noise(len(w), dtype=dtype) if biased else None
    assert_op_matches("Conv", [x, w, bias], opset, group=group, **attributes)


@settings(max_examples=200)
@given(windows(), CHANNELS, float_dtypes, OPSETS, st.data())
def test_conv_transpose(window, channels, dtype, opset, data):
    (sizes, attributes), (group, depth, filters) = window, channels
    kernel, strides = attributes["kernel_shape"], attributes["strides"]
    x = noise(data.draw(st.integers(1, 2)), group * depth, *sizes, dtype=dtype)
    w = noise(group * depth, filters, *kernel, dtype=dtype)
    attributes["output_padding"] = [data.draw(st.integers(0, stride - 1)) for stride in strides]
    if data.draw(st.booleans()):
        attributes.pop("pads", None)
        crops = data.draw(ints(len(sizes), 0, 2))
        attributes["output_shape"] = [
            max(n, (n - 1) * s + k - crop) for n, s, k, crop in zip(sizes, strides, kernel, crops)
        ]
    bias = noise(group * filters, dtype=dtype)
    assert_op_matches("ConvTranspose", [x, w, bias], opset, group=group, **attributes)


@given(windows(auto_padded=False, ranks=[2]), st.integers(1, 2))
def test_col2im(window, batch):
    """Only in 2-D: in 3-D, onnxruntime's result differs in cells that no block covers."""
    sizes, attributes = window
    kernel = attributes.pop("kernel_shape")
    [counted] = run_op("Conv", [noise(1, 1, *sizes), noise(1, 1, *kernel)], **attributes)
    columns = noise(batch, 2 * int(np.prod(kernel)), counted.size)
    assert_op_matches("Col2Im", [columns, np.array(sizes), np.array(kernel)], 18, **attributes)


@pytest.mark.parametrize(
    ("op", "x", "w", "attributes"),
    [
        ("Conv", (2, 64, 37, 41), (4, 64, 3, 3), {"pads": [1] * 4}),
        ("Conv", (70, 64, 5, 6), (4, 32, 3, 3), {"group": 2}),
        ("Conv", (1, 32, 4, 30, 40), (2, 32, 3, 3, 3), {}),
        ("Conv", (3, 600, 23, 29), (5, 600, 1, 1), {}),
        ("Conv", (1, 48, 9, 66), (48, 1, 5, 5), {"group": 48, "pads": [2] * 4}),
        ("Conv", (1, 16, 9, 263), (16, 1, 3, 3), {"group": 16, "strides": [2, 2]}),
        ("ConvTranspose", (2, 3, 37, 41), (3, 64, 3, 3), {"strides": [2, 2], "pads": [1] * 4}),
    ],
)
def test_images_of_many_tiles(op, x, w, attributes):
    assert_op_matches(op, [noise(*x), noise(*w)], atol=2e-4, **attributes)


@pytest.mark.parametrize("batch", [1, 2])
@pytest.mark.parametrize(
    "last",
    [
        "Conv (mixed, point)",
        "Conv <strides = [2, 2]> (mixed, point)",
        "Conv <group = 8> (mixed, each)",
        "Conv <pads = [1, 1, 1, 1]> (mixed, dense)",
        "ConvTranspose (mixed, dense)",
        "MaxPool <kernel_shape = [2, 2]> (mixed)",
        "AveragePool <kernel_shape = [3, 3], pads = [1, 1, 1, 1]> (mixed)",
        "GlobalAveragePool (mixed)",
        "InstanceNormalization (mixed, bias, bias)",
        "MatMul (mixed, mixed)",
    ],
)
def test_ops_after_a_channels_last_result(last, batch):
    shapes = {"each": (8, 1, 3, 3), "point": (8, 8, 1, 1), "dense": (8, 8, 3, 3), "bias": (8,)}
    model = parse(
        f"""g (float[N, 8, 9, 9] x) => (float[?, ?, ?, ?] y) {{
            filtered = Conv <group = 8> (x, each, bias)
            mixed = Conv (filtered, point, bias)
            y = {last}
        }}""",
        weights={name: noise(*shape) / 3 for name, shape in shapes.items()},
    )
    assert_matches_onnxruntime(model, {"x": noise(batch, 8, 9, 9)})


@given(st.lists(st.integers(0, 40), min_size=1, max_size=3), st.sampled_from([1, 100, 10**6]))
def test_tiles_cover_every_place_once_and_in_order(shape, depth):
    places = np.arange(np.prod(shape)).reshape(shape)
    assert [place for tile in tiles(places.shape, depth) for place in places[tile].flat] == [*places.flat]


@pytest.mark.parametrize(
    ("kernel", "x", "w", "group"),
    [
        (conv, (1, 16, 200, 200), (2, 16, 7, 7), 1),
        (conv, (1, 4, 7, 150, 150), (2, 4, 5, 5, 5), 1),
        (conv, (1, 16, 200, 200), (16, 1, 7, 7), 16),
        (conv, (1, 32, 30011), (32, 1, 31), 32),
        (conv_transpose, (1, 2, 200, 200), (2, 16, 7, 7), 1),
    ],
)
def test_scratch_space_is_a_few_tiles(kernel, x, w, group):
    """Unfolding any of these images whole would take over 100 MB."""
    x, w = noise(*x), noise(*w)
    tracemalloc.start()
    try:
        y = kernel(x, w, group=group)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < x.nbytes + 2 * y.nbytes + 3 * 2**20


def test_conv_transpose_of_an_empty_batch():
    [y] = run_op("ConvTranspose", [noise(0, 2, 3), noise(2, 4, 2), noise(4)], strides=[2])
    assert y.shape == (0, 4, 6)


@pytest.mark.parametrize(
    ("op", "w", "attributes", "message"),
    [
        ("Conv", (2, 3, 3, 3), {}, "do not fit input"),
        ("Conv", (2, 4, 3, 3), {"kernel_shape": [2, 2]}, "do not fit input"),
        ("Conv", (2, 4, 6, 6), {}, "do not fit input"),
        ("Conv", (2, 4, 3), {}, "cannot slide"),
        ("Conv", (2, 4, 9, 9), {}, "too large"),
        ("Conv", (2, 4, 3, 3), {"strides": [0, 1]}, "strides must be"),
        ("Conv", (2, 4, 3, 3), {"pads": [1, 1]}, "pads must be"),
        ("Conv", (2, 4, 3, 3), {"auto_pad": "FULL"}, "unknown auto_pad"),
        ("ConvTranspose", (3, 4, 3, 3), {}, "do not fit input"),
        ("ConvTranspose", (4, 4, 3, 3), {"pads": [4] * 4}, "leave nothing"),
    ],
)
def test_bad_convolutions(op, w, attributes, message):
    with pytest.raises(Fail, match=message):
        run_op(op, [noise(1, 4, 5, 5), noise(*w)], **attributes)


@needs_native
@briefly
@given(
    planar_windows(5),
    st.integers(1, 2),
    channel_counts,
    channel_counts,
    st.sampled_from([1, 1, 3]),
    st.booleans(),
)
def test_native_conv(window, images, depth, filters, group, constant):
    sizes, kernel, attributes = window
    inputs = [noise(images, depth * group, *sizes), noise(filters * group, depth, *kernel) / 8]
    inputs += [noise(filters * group)] * (images == 1)
    assert_op_runs_natively("Conv", inputs, constants=[1, 2] * constant, group=group, atol=1e-4, **attributes)


@needs_native
@briefly
@given(
    planar_windows(),
    st.integers(1, 2),
    channel_counts.filter(lambda it: it > 1),
    st.sampled_from([1, 1, 2, 4, 5]),
)
def test_native_depthwise_conv(window, images, channels, multiplier):
    sizes, kernel, attributes = window
    filters = channels * multiplier
    inputs = [noise(images, channels, *sizes), noise(filters, 1, *kernel), noise(filters)]
    assert_op_runs_natively("Conv", inputs[: 1 + images], constants=[1, 2], group=channels, **attributes)


@needs_native
@briefly
@given(st.data(), st.sampled_from([43, 48]), st.sampled_from([32, 37, 64]), st.integers(1, 2))
def test_conv_by_winograd(data, channels, filters, images):
    sizes = data.draw(st.lists(st.integers(26, 40), min_size=2, max_size=2))
    pads = data.draw(st.lists(st.integers(0, 3), min_size=4, max_size=4))
    assert is_worth_transforming(
        Sliding(tuple(sizes), (3, 3), (), (), tuple(pads)), images, channels, filters
    )
    text = f"""net (float[n, c, h, w] x) => (y) {{
        a = Conv<pads={pads}>(x, weights, bias)
        b = Relu(a)
        y = Mul(b, scale)
    }}"""
    weights = {
        "weights": noise(filters, channels, 3, 3) / 16,
        "bias": noise(filters),
        "scale": noise(filters, 1, 1),
    }
    assert_runs_natively(parse(text, weights=weights), {"x": noise(images, channels, *sizes)}, atol=5e-5)


def convolve_3x3(x, weights):
    """By Winograd, and by onnxruntime, which sums each window directly."""
    assert is_worth_transforming(Sliding(x.shape[2:], (3, 3), (), (), (1,) * 4), 1, *weights.shape[1::-1])
    text = "net (float[n, c, h, w] x) => (y) { y = Conv<pads=[1, 1, 1, 1]>(x, weights, bias) }"
    model = parse(text, weights={"weights": weights, "bias": np.ones(len(weights), np.float32)})
    return native_session(model)[0].run(None, {"x": x})[0], run_onnxruntime(model, {"x": x})[0]


@needs_native
@pytest.mark.parametrize("largest", [1, 9, 600])
def test_winograd_is_exact_on_whole_numbers(largest):
    random = np.random.default_rng(largest)
    x = random.integers(0, largest + 1, (1, 40, 31, 33)).astype(np.float32)
    weights = random.integers(0, min(largest, 250) + 1, (37, 40, 3, 3)).astype(np.float32)
    ours, theirs = convolve_3x3(x, weights)
    assert theirs.max() < 2**24
    np.testing.assert_array_equal(ours, theirs)


@needs_native
@pytest.mark.parametrize("odd", [1e20, -3.4e38, np.inf, -np.inf, np.nan])
@pytest.mark.parametrize("row, column", [(0, 0), (8, 9), (11, 14), (30, 32)])
def test_winograd_keeps_an_odd_pixel_to_its_windows(odd, row, column):
    x, weights = noise(1, 40, 31, 33), noise(37, 40, 3, 3) / 16
    weights[::2, :, 1, 1] = 0  # a pruned tap must not see it either
    clean, _ = convolve_3x3(x, weights)
    x[0, 5, row, column] = odd
    ours, theirs = convolve_3x3(x, weights)
    np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=2e-5)
    windows = np.s_[..., max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    ours[windows] = clean[windows]
    np.testing.assert_array_equal(ours, clean)


@needs_native
@pytest.mark.parametrize("taps, stride", [(3, 1), (3, 2), (5, 1), (5, 2), (7, 1)])
@pytest.mark.parametrize("pad", [0, 2, 21])
def test_depthwise_conv_in_tiles(taps, stride, pad):
    inputs = [noise(2, 19, 9, 45), noise(19, 1, taps, taps), noise(19)]
    assert_op_runs_natively("Conv", inputs, group=19, strides=[stride] * 2, pads=[pad] * 4)


@needs_native
@briefly
@given(st.data(), st.integers(1, 2), channel_counts, channel_counts, st.booleans())
def test_native_conv_transpose(data, rank, channels, filters, constant):
    def each(low, high, count=rank):
        return data.draw(st.lists(st.integers(low, high), min_size=count, max_size=count))

    inputs = [noise(2, channels, *each(5, 9)), noise(channels, filters, *each(1, 5)) / 4, noise(filters)]
    attributes = {"strides": each(1, 4), "pads": each(0, 2, 2 * rank), "output_padding": each(0, 1)}
    assert_op_runs_natively("ConvTranspose", inputs, constants=[1] * constant, **attributes)


@needs_native
@pytest.mark.parametrize("kernel, strides", [((3, 3), (2, 2)), ((5, 2), (3, 2)), ((1, 4), (2, 3))])
@pytest.mark.parametrize("odd", [np.inf, np.nan])
def test_conv_transpose_keeps_an_odd_pixel_to_its_window(kernel, strides, odd):
    x = noise(1, 3, 6, 7)
    x[0, 1, 2, 3] = odd
    inputs = [x, noise(3, 5, *kernel), noise(5)]
    (y,) = assert_op_runs_natively("ConvTranspose", inputs, constants=[1], strides=strides)
    assert (~np.isfinite(y)).sum() == 5 * kernel[0] * kernel[1]


@needs_native
@pytest.mark.parametrize("level", [0, 99])
@pytest.mark.parametrize("opt_level", range(4))
def test_a_network_is_the_same_at_every_level(level, opt_level):
    text = """net (float[n, 3, h, w] x) => (y) {
        a = Conv<pads=[1,1,1,1], strides=[2,2]>(x, stem, bias)
        b = HardSwish(a)
        c = Conv<pads=[2,2,2,2], group=20>(b, filters)
        pooled = GlobalAveragePool(c)
        gate = Sigmoid(pooled)
        d = Mul(c, gate)
        e = Conv(d, mix, bias)
        f = Add(e, b)
        g = Relu(f)
        wide = Concat<axis=1>(g, b)
        y = MaxPool<kernel_shape=[2,2]>(wide)
    }"""
    shapes = {"stem": (20, 3, 3, 3), "bias": (20,), "filters": (20, 1, 5, 5), "mix": (20, 20, 1, 1)}
    model = parse(text, weights={name: noise(*shape) / 4 for name, shape in shapes.items()})
    assert_runs_natively(model, {"x": noise(2, 3, 21, 38)}, level=level, opt_level=opt_level)


@needs_native
@pytest.mark.parametrize("kernel, strides", [((3, 5), (2, 3)), ((4, 4), (2, 2)), ((1,), (3,))])
def test_conv_transpose_gets_its_packed_weights_back(kernel, strides):
    w, packing, library = noise(3, 5, *kernel), PhaseFilters(strides), default_library()
    value = Value(to_constant(w))
    Node("ConvTranspose", [Value(), value]).attach()
    pack_weights(library, value, packing)
    assert type(value.constant) is LazyConstant
    np.testing.assert_array_equal(to_array(value.constant), w)
