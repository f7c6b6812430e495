import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slimrt.errors import InvalidArgument
from tests.support.native import (
    assert_op_runs_natively,
    briefly,
    needs_native,
)
from tests.support.networks import assert_op_matches, batch_sizes, float_dtypes, noise, run_op, windows
from tests.support.windows import channel_counts, planar_windows

# For each op, opsets to try and the first with ceil_mode and with dilations.
POOLS = {
    "MaxPool": ([7, 8, 10, 12, 22], 10, 10),
    "AveragePool": ([7, 10, 11, 19, 22], 10, 19),
    "LpPool": ([7, 11, 18, 22], 18, 18),
}


@st.composite
def pools(draw, op):
    opsets, ceil_since, dilated_since = POOLS[op]
    opset = draw(st.sampled_from(opsets))
    sizes, attributes = draw(windows(dilated=opset >= dilated_since))
    if "pads" in attributes and opset >= ceil_since:
        attributes["ceil_mode"] = draw(st.integers(0, 1))
    if attributes.get("auto_pad", "").startswith("SAME"):
        # With a stride longer than the kernel, onnxruntime pads by a negative amount.
        attributes["strides"] = [*map(min, attributes["strides"], attributes["kernel_shape"])]
    return noise(draw(batch_sizes), 2, *sizes, dtype=draw(float_dtypes)), opset, attributes


@settings(max_examples=150)
@given(pools("MaxPool"), st.sampled_from([None, 0, 1]))
def test_max_pool(pool, storage_order):
    x, opset, attributes = pool
    if opset >= 8 and storage_order is not None:
        attributes |= {"storage_order": storage_order, "outputs": 2}
    assert_op_matches("MaxPool", [x.round() - 5], opset, **attributes)  # negative, and full of ties


@settings(max_examples=150)
@given(pools("AveragePool"), st.integers(0, 1))
def test_average_pool(pool, count_include_pad):
    x, opset, attributes = pool
    assert_op_matches("AveragePool", [x], opset, count_include_pad=count_include_pad, **attributes)


@given(pools("LpPool"), st.integers(1, 3))
def test_lp_pool(pool, p):
    x, opset, attributes = pool
    assert_op_matches("LpPool", [x], opset, p=p, **attributes)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8])
def test_max_pool_of_integers(dtype):
    x = (noise(1, 2, 5, 5) * 40 - 90).astype(int).astype(dtype)
    assert_op_matches("MaxPool", [x], kernel_shape=[2, 2], pads=[1] * 4, outputs=2)


@pytest.mark.parametrize("op", POOLS)
def test_few_long_windows(op):
    assert_op_matches(op, [noise(2, 3, 12, 29)], kernel_shape=[12, 10], dilations=[1, 2], strides=[1, 4])


@pytest.mark.parametrize("op", POOLS)
@pytest.mark.parametrize("stride", [1, 2])
def test_a_window_larger_than_the_image(op, stride):
    assert_op_matches(op, [noise(1, 2, 2, 6)], kernel_shape=[3, 2], strides=[stride, 2])


@pytest.mark.parametrize("op", ["GlobalAveragePool", "GlobalMaxPool", "GlobalLpPool"])
@pytest.mark.parametrize("shape", [(2, 3, 5), (1, 2, 70, 70), (1, 2, 3, 4, 5), (0, 2, 3, 3)])
@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_global_pools(op, shape, dtype):
    assert_op_matches(op, [noise(*shape, dtype=dtype) + 20], 17)


@given(windows(dilated=False, auto_padded=False))
def test_max_unpool(window):
    sizes, attributes = window
    x = noise(2, 2, *sizes)
    maxima, indices = run_op("MaxPool", [x], outputs=2, **attributes)
    [y] = run_op("MaxUnpool", [maxima, indices, np.array(x.shape)], **attributes)
    np.testing.assert_array_equal(y, x * np.isin(np.arange(x.size), indices).reshape(x.shape))


def test_max_unpool_refuses_indices_outside_the_output():
    with pytest.raises(InvalidArgument, match="between 0 and 3"):
        run_op("MaxUnpool", [noise(1, 1, 2), np.array([[[0, -1]]])], kernel_shape=[2], strides=[2])


@needs_native
@briefly
@given(planar_windows(), channel_counts, st.booleans(), st.sampled_from([None, 0, 1]))
def test_native_pool(window, channels, ceil_mode, count_include_pad):
    sizes, kernel, attributes = window
    op = "MaxPool" if count_include_pad is None else "AveragePool"
    attributes |= {
        "kernel_shape": kernel,
        "ceil_mode": int(ceil_mode),
        "count_include_pad": count_include_pad,
    }
    assert_op_runs_natively(op, [noise(2, channels, *sizes)], **attributes)
