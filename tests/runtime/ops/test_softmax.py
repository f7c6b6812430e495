import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt.errors import Fail
from tests.support.native import (
    briefly,
    needs_native,
)
from tests.support.networks import assert_op_matches, noise, run_op
from tests.support.operands import (
    axes_of,
    check_strided,
    strided_tensors,
)

OPS = ["Softmax", "LogSoftmax", "Hardmax"]


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize("opset", [7, 11, 13])
@pytest.mark.parametrize("attributes", [{}, {"axis": 0}, {"axis": -2}])
def test_against_onnxruntime(op, opset, attributes):
    for x in (noise(2, 3, 4).round() * 500, noise(2, 3, 4, dtype=np.float16), noise(2, 0, 4)):
        assert_op_matches(op, [x], opset, **attributes)


def test_masked_logits():
    x = np.float32([[0, -np.inf, 0]])
    np.testing.assert_array_equal(run_op("Softmax", [x])[0], [[0.5, 0, 0.5]])
    np.testing.assert_allclose(run_op("LogSoftmax", [x])[0], x - np.log(2), 1e-6)


@pytest.mark.parametrize("op", OPS)
def test_an_old_opset_refuses_an_axis_out_of_range(op):
    with pytest.raises(Fail, match="axis 5"):
        run_op(op, [noise(2, 3)], 11, axis=5)


@needs_native
@briefly
@given(st.data(), strided_tensors(), st.sampled_from(["Softmax", "LogSoftmax"]), st.sampled_from([11, 13]))
def test_native_softmax(data, tensor, op, opset):
    check_strided(op, (tensor[0] * 20, tensor[1]), axis=data.draw(axes_of(tensor)), opset=opset)
