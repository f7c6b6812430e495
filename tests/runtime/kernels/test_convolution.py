import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slimrt.errors import Fail
from slimrt.kernels.convolution import conv
from slimrt.kernels.transposed_convolution import conv_transpose
from slimrt.kernels.windows import tiles
from tests.support.models import parse
from tests.support.networks import assert_op_matches, batch_sizes, float_dtypes, ints, noise, run_op, windows
from tests.support.oracle import assert_matches_onnxruntime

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
