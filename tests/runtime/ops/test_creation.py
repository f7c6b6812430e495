import numpy as np
import pytest
from onnx import TensorProto, numpy_helper

from tests.support.lowerings import assert_declined
from tests.support.native import (
    assert_op_runs_natively,
    needs_native,
)
from tests.support.tensors import (
    assert_refused,
    check,
    floats,
    ints,
    sample,
)

BOX = sample((2, 3, 4))


@pytest.mark.parametrize(
    ("op", "inputs", "attributes"),
    [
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


@pytest.mark.parametrize(
    ("message", "op", "inputs", "keywords"),
    [
        ("delta is 0", "Range", [*ints(0, 1, 0)], {}),
        ("matrix", "EyeLike", [BOX], {}),
        ("positive depth", "OneHot", [ints(0), np.int64(0), ints(0, 1)], {}),
    ],
)
def test_bad_input_is_refused(message, op, inputs, keywords):
    assert_refused(message, op, *inputs, **keywords)


@needs_native
@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.float32])
@pytest.mark.parametrize("numbers", [(0, 5, 1), (3, 3, 1), (5, 0, 2), (10, -9, -3), (-7, 9000, 2)])
def test_range_natively(numbers, dtype):
    assert_op_runs_natively("Range", [*map(dtype, numbers)])


@needs_native
@pytest.mark.parametrize(
    ("reason", "op", "inputs", "keywords"),
    [
        ("no end", "Range", [*floats(0, np.inf, 1)], {}),
        ("no end", "Range", [*floats(np.nan, 1, 1)], {}),
        ("one number", "Range", [ints(0, 1), ints(5), ints(1)], {}),
    ],
)
def test_bad_input_is_declined(reason, op, inputs, keywords):
    assert_declined(reason, op, *inputs, **keywords)
