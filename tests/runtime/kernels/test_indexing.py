"""The Gather and Scatter families."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt.capi.onnxruntime_pybind11_state import InvalidArgument
from tests.support.oracle import assert_same
from tests.support.tensors import any_axis, assert_refused, check, compute, floats, ints, sample, shapes

index_types = st.sampled_from(["int32", "int64"])
reductions = st.sampled_from(["none", "add", "mul", "max", "min"])


def indices_below(limit, shape, dtype="int64"):
    return np.random.default_rng(0).integers(np.negative(limit), limit, shape).astype(dtype)


@st.composite
def element_cases(draw):
    shape = draw(shapes())
    axis = draw(any_axis(len(shape)))
    sizes = [draw(st.integers(1, size)) for size in shape]
    sizes[axis] = draw(st.integers(1, 6))
    return sample(shape), indices_below(shape[axis], sizes, draw(index_types)), axis


@given(shapes(), shapes(min_rank=0, max_rank=2, min_size=0), index_types, st.sampled_from([7, 13]), st.data())
def test_gather(shape, index_shape, index_type, opset, data):
    axis = data.draw(any_axis(len(shape)))
    check(
        "Gather", sample(shape), indices_below(shape[axis], index_shape, index_type), opset=opset, axis=axis
    )


@given(element_cases(), reductions)
def test_gather_and_scatter_elements(case, reduction):
    x, indices, axis = case
    updates = sample(indices.shape, seed=1)
    check("GatherElements", x, indices, axis=axis)
    check("ScatterElements", x, indices, updates, axis=axis, reduction=reduction)
    check("Scatter", x, indices, updates, opset=9, axis=axis)


@given(shapes(), shapes(min_rank=0, max_rank=2), st.data())
def test_gather_nd(shape, picks, data):
    batch = data.draw(st.integers(0, len(shape) - 1))
    depth = data.draw(st.integers(1, len(shape) - batch))
    indices = indices_below(shape[batch : batch + depth], (*shape[:batch], *picks, depth))
    check("GatherND", sample(shape), indices, batch_dims=batch)


@given(shapes(), shapes(min_rank=0, max_rank=2), reductions, st.data())
def test_scatter_nd(shape, picks, reduction, data):
    depth = data.draw(st.integers(1, len(shape)))
    indices, updates = indices_below(shape[:depth], (*picks, depth)), sample(picks + shape[depth:], seed=1)
    check("ScatterND", sample(shape), indices, updates, reduction=reduction)


@pytest.mark.parametrize(
    ("x", "updates", "expected"),
    [
        (np.float16([6e4, 1]), np.float16([6e4, 6e4]), np.float16([6e4, 1])),
        (np.int8([-128, 1]), np.int8([-128, -127]), np.int8([-128, 1])),
        (ints(2**62 + 1, 1), ints(2**62 + 1, 2**62 + 1), ints(2**62 + 1, 1)),
    ],
)
def test_scattered_means_do_not_overflow(x, updates, expected):
    assert_same(compute("ScatterElements", x, ints(0, -2), updates, reduction="mean"), expected)


def test_a_tuple_of_no_coordinates_is_the_whole_tensor():
    updated = compute("ScatterND", floats(1, 2), ints([], []), floats([1, 1], [5, 7]), reduction="add")
    assert_same(updated, floats(7, 10))


def test_tensor_scatter_wraps_around():
    cache, update = np.zeros((2, 3), np.float32), floats([1, 2], [3, 4])
    present = compute("TensorScatter", cache, update, ints(0, 2), axis=1, mode="circular")
    assert_same(present, floats([1, 2, 0], [4, 0, 3]))
    assert_refused("does not fit", "TensorScatter", cache, update, ints(0, 2), axis=1)


@pytest.mark.parametrize(
    ("op", "inputs", "attributes"),
    [
        ("ReverseSequence", [sample((3, 4, 2)), ints(0, 4, 2)], {"batch_axis": 0, "time_axis": 1}),
        ("Compress", [sample((2, 3)), np.array([True, False, True, True])], {}),
        ("Compress", [sample((2, 3)), np.ones(5, bool)], {"axis": -1}),
        ("NonZero", [np.float32(0)], {}),
        ("NonZero", [sample((3, 4), bool)], {}),
    ],
)
def test_corners(op, inputs, attributes):
    check(op, *inputs, **attributes)


@pytest.mark.parametrize("index", [2, -3, 2**32])
@pytest.mark.parametrize("op", ["Gather", "GatherElements", "GatherND"])
def test_an_index_out_of_range_is_an_invalid_argument(op, index):
    with pytest.raises(InvalidArgument, match="out of bounds"):
        compute(op, floats(1, 2), ints(index))


@pytest.mark.parametrize(
    ("message", "op", "inputs", "attributes"),
    [
        ("rank", "GatherElements", [floats([1]), ints(0)], {}),
        ("do not fit", "GatherND", [floats(1), ints(0, 0)], {}),
        ("updates have shape", "ScatterND", [floats(1, 2), ints([0], [1]), floats(1)], {}),
        ("'sub'", "ScatterElements", [floats(1), ints(0), floats(1)], {"reduction": "sub"}),
        ("lengths from 0 to 1", "ReverseSequence", [floats([1]), ints(2)], {}),
    ],
)
def test_bad_input_is_refused(message, op, inputs, attributes):
    assert_refused(message, op, *inputs, **attributes)
