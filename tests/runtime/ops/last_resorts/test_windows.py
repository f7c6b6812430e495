"""Convolutions and pools without numpy."""

import numpy as np
import pytest

from tests.support.last_resorts import assert_as_numpy, assert_refused, int64s, numbers
from tests.support.models import parse
from tests.support.native import assert_runs_without_numpy, needs_native

pytestmark = needs_native

VOLUMES = [
    ((2, 3, 4, 5, 6), (4, 3, 3, 3, 3), {"pads": [1] * 6}),
    ((1, 4, 7, 6, 5), (6, 2, 2, 3, 1), {"group": 2, "strides": [2, 1, 3], "dilations": [2, 2, 1]}),
    ((1, 3, 4, 5, 6), (3, 1, 3, 3, 3), {"group": 3, "auto_pad": "SAME_LOWER", "strides": [2, 2, 2]}),
    ((1, 3, 4, 5, 6), (3, 1, 1, 3, 3), {"group": 3}),
    ((1, 2, 3, 4, 3, 4), (2, 2, 2, 2, 2, 2), {"pads": [0, 1, 0, 1, 1, 0, 0, 2]}),
    ((0, 2, 3, 3, 3), (2, 2, 2, 2, 2), {}),
]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(("x", "w", "options"), VOLUMES)
def test_convolution_of_a_volume(x, w, options, dtype):
    inputs = [numbers(*shape, dtype=dtype) for shape in (x, w, w[:1])]
    assert_as_numpy("Conv", *inputs, constants=[1], **options)
    assert_as_numpy("Conv", *inputs[:2], **options)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    ("x", "w", "options"),
    [
        ((2, 4, 5), (4, 3, 3), {"group": 2, "strides": [2], "output_padding": [1], "pads": [1, 0]}),
        ((1, 3, 4, 5), (3, 1, 4, 4), {"group": 3, "strides": [2, 2], "pads": [1] * 4}),
        ((2, 2, 4, 3), (2, 3, 2, 3), {"dilations": [3, 2], "strides": [1, 4], "auto_pad": "SAME_UPPER"}),
        ((1, 2, 3, 2, 4), (2, 2, 2, 3, 1), {"strides": [2, 1, 2], "output_shape": [7, 3, 8]}),
        ((0, 2, 3, 3), (2, 1, 2, 2), {"group": 2}),
    ],
)
def test_transposed_convolution(x, w, options, dtype):
    shapes = x, w, (w[1] * options.get("group", 1),)
    assert_as_numpy("ConvTranspose", *[numbers(*shape, dtype=dtype) for shape in shapes], **options)


def test_a_network_of_volumes_follows_its_input():
    graph = """g (float[n, 2, d, h, w] x) => (float[n, 1, d2, h2, w2] y) {
        features = Conv<pads = [1, 1, 1, 1, 1, 1]>(x, first, bias)
        active = Relu(features)
        small = MaxPool<kernel_shape = [2, 2, 2], strides = [2, 2, 2]>(active)
        deep = Conv<pads = [1, 1, 1, 1, 1, 1]>(small, second)
        joined = Add(deep, small)
        y = ConvTranspose<strides = [2, 2, 2]>(joined, last)
    }"""
    shapes = {"first": (16, 2, 3, 3, 3), "bias": (16,), "second": (16, 16, 3, 3, 3), "last": (16, 1, 2, 2, 2)}
    model = parse(graph, weights={name: numbers(*shape) / 8 for name, shape in shapes.items()})
    for shape in (1, 2, 4, 6, 8), (2, 2, 7, 33, 30):
        assert_runs_without_numpy(model, {"x": numbers(*shape)})


@pytest.mark.parametrize("dtype", ["float32", "float64", "int32", "uint64"])
def test_col2im(dtype):
    options = {"pads": [1, 0, 0, 1], "strides": [2, 1], "dilations": [1, 2]}
    assert_as_numpy("Col2Im", numbers(2, 12, 6, dtype=dtype), int64s(5, 5), int64s(2, 3), **options)


WINDOWS = [
    ((2, 3, 9), {"kernel_shape": [3], "strides": [2], "pads": [1, 2]}),
    ((1, 2, 6, 7), {"kernel_shape": [2, 3], "strides": [3, 2], "dilations": [2, 1], "ceil_mode": 1}),
    ((2, 2, 5, 4, 6), {"kernel_shape": [3, 2, 3], "strides": [2, 2, 2], "pads": [1] * 6, "ceil_mode": 1}),
    ((1, 1, 4, 5, 3), {"kernel_shape": [2, 2, 2], "auto_pad": "SAME_UPPER"}),
    ((0, 2, 3, 3, 3), {"kernel_shape": [2, 2, 2]}),
]


@pytest.mark.parametrize(("shape", "options"), WINDOWS)
@pytest.mark.parametrize("dtype", ["float32", "float64", "int8", "uint8"])
def test_max_pool_and_its_places(shape, options, dtype):
    x = numbers(*shape, dtype=dtype)
    if "float" in dtype:
        x = np.where(x > 1.5, np.nan, np.where(x < 0, -np.inf, x.round()))
    assert_as_numpy("MaxPool", x, **options)
    for order in 0, 1:
        assert_as_numpy("MaxPool", x, outputs=2, storage_order=order, **options)


@pytest.mark.parametrize(("shape", "options"), WINDOWS)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_summing_pools(shape, options, dtype):
    x = numbers(*shape, dtype=dtype)
    for include in 0, 1:
        assert_as_numpy("AveragePool", x, count_include_pad=include, **options)
    for p in 1, 2, 3:
        assert_as_numpy("LpPool", x, p=p, **options)


@pytest.mark.parametrize("op", ["GlobalAveragePool", "GlobalMaxPool", "GlobalLpPool"])
def test_global_pools(op):
    assert_as_numpy(op, numbers(2, 3, 4, 5, dtype="float64"))


def test_max_unpool():
    x, places = numbers(1, 1, 2, 2), int64s(5, 7, 13, 15).reshape(1, 1, 2, 2)
    options = {"kernel_shape": [2, 2], "strides": [2, 2]}
    assert_as_numpy("MaxUnpool", x, places, **options)
    assert_as_numpy("MaxUnpool", x, places, int64s(1, 1, 5, 5), **options)
    for wrong in places + 1, places - 6:
        assert_refused("out of range", "MaxUnpool", x, wrong, **options)


def test_shapes_that_do_not_fit_are_refused():
    x = numbers(1, 4, 3, 3, 3)
    assert_refused("do not fit", "Conv", x, numbers(2, 3, 1, 1, 1))
    assert_refused("do not fit", "ConvTranspose", x, numbers(4, 3, 1, 1, 1), group=3)
    assert_refused("bias", "ConvTranspose", x, numbers(4, 3, 1, 1, 1), numbers(4))
    assert_refused("blocks", "Col2Im", numbers(1, 4, 5), int64s(3, 3), int64s(2, 2))
