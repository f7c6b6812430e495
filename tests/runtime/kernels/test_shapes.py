"""Rearranging tensors, and making them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import TensorProto, numpy_helper

from tests.support.models import parse
from tests.support.oracle import assert_matches_onnxruntime, assert_same
from tests.support.tensors import (
    any_axis,
    assert_refused,
    check,
    compute,
    floats,
    ints,
    sample,
    shapes,
    some_axes,
)

BOX = sample((2, 3, 4))


@given(
    shapes(min_rank=0, max_rank=2),
    st.lists(st.integers(0, 3), min_size=1, max_size=4),
    st.sampled_from([7, 11, 13, 18]),
)
def test_split_by_sizes(others, sizes, opset):
    x, axis = sample((*others, sum(sizes))), len(others) if opset == 7 else -1
    if opset < 13:
        check("Split", x, opset=opset, axis=axis, split=sizes, outputs=len(sizes))
    else:
        check("Split", x, ints(*sizes), opset=opset, axis=axis, outputs=len(sizes))


@given(st.integers(1, 4), st.integers(1, 4), st.data())
def test_split_by_count(parts, size, data):
    missing = data.draw(st.integers(0, min(parts, size) - 1))
    check("Split", sample((parts * size - missing, 2)), num_outputs=parts, outputs=parts)


@given(shapes(min_rank=0, min_size=0), st.integers(1, 2), st.data())
def test_unsqueeze_and_squeeze(shape, added, data):
    axes = data.draw(some_axes(len(shape) + added, min_size=added))[:added]
    check("Unsqueeze", sample(shape), ints(*axes))
    check("Squeeze", compute("Unsqueeze", sample(shape), opset=11, axes=axes), ints(*axes))


@given(shapes(min_size=0), st.data())
def test_flatten(shape, data):
    check("Flatten", sample(shape), axis=data.draw(any_axis(len(shape)) | st.just(len(shape))))


@pytest.mark.parametrize(
    ("op", "inputs", "attributes"),
    [
        ("Reshape", [BOX, ints(0, -1)], {}),
        ("Reshape", [sample((1, 1)), ints()], {}),
        ("Reshape", [sample((0, 4)), ints(4, 0)], {"allowzero": 1}),
        ("Reshape", [sample((0, 4)), ints(-1, 2, 2)], {}),
        ("Squeeze", [sample((1, 2, 1)), ints()], {}),
        ("Squeeze", [sample((1, 2, 1)), ints(0, -3)], {}),
        ("Shape", [BOX], {"start": -9, "end": -1}),
        ("Shape", [BOX], {"start": 2, "end": 1}),
        ("Expand", [sample((3, 1)), ints(2, 1, 0)], {}),
        ("Tile", [BOX, ints(1, 0, 2)], {}),
        ("DepthToSpace", [sample((1, 18, 2, 3))], {"blocksize": 3, "mode": "CRD"}),
        ("ConstantOfShape", [ints()], {}),
        ("ConstantOfShape", [ints(2, 0)], {"value": numpy_helper.from_array(np.int32([7]))}),
        ("Range", [np.int64(2**60), np.int64(2**60 + 5), np.int64(2)], {}),
        ("Range", [np.int32(3), np.int32(1), np.int32(1)], {}),
        *(("Range", [*floats(0, limit, 0.1)], {}) for limit in (0.3, 0.7, 1, 1.1)),
        ("EyeLike", [sample((3, 2))], {"k": -1, "dtype": TensorProto.INT64}),
        ("OneHot", [ints([0, -1], [3, -4]), np.int64(3), ints(5, 7)], {"axis": 1}),
        ("OneHot", [floats(1, 2), floats(3), floats(0, 1)], {"axis": 0}),
        ("OneHot", [ints(1), np.int64(3), np.array(["off", "on"], object)], {}),
    ],
)
def test_corners(op, inputs, attributes):
    check(op, *inputs, **attributes)


def test_concat_passes_over_empty_inputs_of_any_shape():
    model = parse(
        "f (float[A, B, C] past, float[2, 3, 4] x) => (float[2, D, 4] y) { y = Concat <axis = 1> (past, x) }"
    )
    assert_matches_onnxruntime(model, {"past": sample((0, 0, 0)), "x": BOX})


@pytest.mark.parametrize("mode", ["DCR", "CRD"])
def test_space_to_depth_undoes_depth_to_space(mode):
    x = sample((2, 8, 3, 2))
    spread = compute("DepthToSpace", x, blocksize=2, mode=mode)
    assert_same(compute("SpaceToDepth", spread, blocksize=2, mode=mode), x)


@pytest.mark.parametrize(
    ("message", "op", "inputs", "keywords"),
    [
        ("cannot reshape", "Reshape", [BOX, ints(-2, 4)], {}),
        ("cannot reshape", "Reshape", [BOX, ints(2, 3, 4, 0)], {}),
        ("cannot reshape", "Reshape", [BOX, ints(5, -1)], {}),
        ("out of range", "Flatten", [BOX], {"axis": 4}),
        ("twice", "Unsqueeze", [BOX, ints(0, -5)], {}),
        ("cannot split", "Split", [BOX], {"axis": 1, "outputs": 2}),
        ("cannot split", "Split", [BOX, ints(3, -1)], {"outputs": 2}),
        ("cannot fill", "Split", [BOX, ints(2)], {"outputs": 2}),
        ("must match", "Concat", [BOX, sample((2, 2, 2))], {"axis": 0}),
        ("one entry for each", "Tile", [BOX, ints(2)], {}),
        ("DCR or CRD", "DepthToSpace", [sample((1, 4, 1, 1))], {"blocksize": 2, "mode": "RCD"}),
        ("delta is 0", "Range", [*ints(0, 1, 0)], {}),
        ("matrix", "EyeLike", [BOX], {}),
        ("positive depth", "OneHot", [ints(0), np.int64(0), ints(0, 1)], {}),
    ],
)
def test_bad_input_is_refused(message, op, inputs, keywords):
    assert_refused(message, op, *inputs, **keywords)
