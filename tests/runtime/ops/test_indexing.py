"""The Gather and Scatter families."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt.errors import InvalidArgument
from tests.support.lowerings import assert_declined, strided_tensors
from tests.support.models import parse, single_op
from tests.support.native import (
    assert_op_runs_natively,
    briefly,
    native_session,
    needs_native,
)
from tests.support.networks import noise
from tests.support.oracle import assert_same
from tests.support.tensors import (
    INT64,
    any_axis,
    assert_refused,
    check,
    compute,
    floats,
    ints,
    sample,
    shapes,
)

bounds = st.integers(-7, 7) | st.sampled_from([INT64.min, INT64.max, 2**31 - 1, -(2**31)])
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


@needs_native
@briefly
@given(st.data(), strided_tensors(), st.sampled_from(["int32", "int64"]))
def test_by_elements_natively(data, x, dtype):
    axis = data.draw(any_axis(x.ndim))
    shape = [data.draw(st.integers(1, size)) for size in x.shape]
    shape[axis] = data.draw(st.integers(0, 7))
    indices = indices_below(x.shape[axis], shape).astype(dtype)
    assert_op_runs_natively("GatherElements", [x, indices], axis=axis)
    reduction = "add" if x.dtype == np.float32 else "none"
    updates = sample(shape, x.dtype, seed=1)
    assert_op_runs_natively("ScatterElements", [x, indices, updates], axis=axis, reduction=reduction)


@needs_native
@briefly
@given(st.data(), strided_tensors(dtypes=["float32", "uint8", "int64"]), shapes(0, 2))
def test_by_tuples_natively(data, x, places):
    end = data.draw(st.integers(1, x.ndim))
    batch = data.draw(st.integers(0, end - 1))
    indices = indices_below(x.shape[batch:end], (*x.shape[:batch], *places, end - batch))
    assert_op_runs_natively("GatherND", [x, indices], batch_dims=batch)
    updates = sample((*places, *x.shape[end:]), x.dtype, seed=1)
    assert_op_runs_natively("ScatterND", [x, indices_below(x.shape[:end], (*places, end)), updates])


@needs_native
def test_offsets_are_found_across_tasks_natively():
    assert_op_runs_natively("GatherElements", [noise(7, 30, 9), indices_below(9, (5, 29, 301))], axis=2)


@needs_native
@pytest.mark.parametrize("index", [3, -4, 2**63 - 1, -(2**63)])
@pytest.mark.parametrize("op", ["GatherElements", "GatherND", "ScatterElements", "ScatterND"])
def test_a_bad_index_is_refused_natively(op, index):
    updates = {"ScatterND": [noise(1)], "ScatterElements": [noise(1, 2)]}.get(op, [])
    model, feed = single_op(op, [noise(3, 3), ints([0, index]), *updates], opset=21)
    session, provider = native_session(model)
    with pytest.raises(InvalidArgument):
        session.run(None, feed)
    assert provider.refusals == [f"{op} node failed: an index is out of range"]


@needs_native
@pytest.mark.parametrize(
    ("reason", "op", "inputs", "keywords"), [("do not fit", "GatherND", [floats(1), np.int64(0)], {})]
)
def test_bad_input_is_declined(reason, op, inputs, keywords):
    assert_declined(reason, op, *inputs, **keywords)


@needs_native
@pytest.mark.parametrize("index", [2, -3])
def test_a_bad_index_into_a_shape_is_an_invalid_argument(index):
    model = parse(
        "f (float[A, B] x, int64[1] index) => (float[C] y)"
        "{ shape = Shape(x) size = Gather(shape, index) y = ConstantOfShape(size) }"
    )
    session, _ = native_session(model, level=0)
    with pytest.raises(InvalidArgument, match="Gather node failed"):
        session.run(None, {"x": noise(2, 3), "index": ints(index)})


@needs_native
@pytest.mark.parametrize("count", [1, 2, 700, 40_000])
def test_single_elements_are_gathered_across_rows_and_tasks(count):
    x = np.arange(30 * 9, dtype=np.float32).reshape(30, 9)
    indices = np.random.default_rng(count).integers(-2, 9, count)
    assert_op_runs_natively("Gather", [x, indices], axis=1, rtol=0, atol=0)
    assert_declined("out of range", "Gather", x, np.insert(indices, count // 2, 9), axis=1)
