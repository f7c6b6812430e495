import numpy as np
import pytest
from onnx import helper

from slimrt.ops.contrib.qlinear import QLinearAdd
from tests.support.models import single_op
from tests.support.oracle import assert_same, run_slimrt
from tests.support.samples import Samples, assert_nearly_same_codes, contrib

s = Samples()


def cases(dtype):
    def tensor(*shape):
        return s.codes(*shape, dtype=dtype), s.scales(), s.codes(dtype=dtype)

    y = np.float32(0.07), dtype(100 if dtype == np.uint8 else -9)
    unit = np.float32(1 / 256), dtype(np.iinfo(dtype).min)
    window = {"kernel_shape": [3, 2], "strides": [2, 1], "pads": [1, 0, 1, 1]}
    return [
        contrib("QLinearAdd", *tensor(20, 1, 9), *tensor(4, 9), *y),
        contrib("QLinearMul", *tensor(20, 1, 9), *tensor(4, 9), *y),
        contrib("QLinearSigmoid", *tensor(300), *unit),
        contrib("QLinearLeakyRelu", *tensor(300), *y, alpha=0.3),
        *(softmax(tensor(20, 4, 5), unit, version, axis) for version in (11, 13) for axis in (1, -1)),
        contrib("QLinearConcat", *y, *tensor(9, 20), *tensor(9, 3), s.codes(9, 2, dtype=dtype), *y, axis=-1),
        contrib("QLinearWhere", s.reals(20, 9) > 0, *tensor(20, 1), *tensor(9), *y),
        *(
            row
            for last in (0, 1)
            for row in [
                contrib("QLinearGlobalAveragePool", *tensor(9, 7, 3, 8), *y, channels_last=last),
                contrib("QLinearAveragePool", *tensor(2, 8, 8, 6), *y, channels_last=last, **window),
            ]
        ),
        contrib("QLinearAveragePool", *tensor(2, 3, 9, 6), *y, count_include_pad=1, **window),
        contrib("QLinearAveragePool", *tensor(2, 3, 8, 6), *y, ceil_mode=1, **window),
        contrib("NhwcMaxPool", s.codes(2, 8, 7, 3, dtype=dtype), **window),
    ]


def softmax(x, y, version, axis):
    """Its attribute `opset` cannot go through `single_op`, which has a parameter of that name."""
    row = contrib("QLinearSoftmax", *x, *y, axis=axis)
    row.values[0].graph.node[0].attribute.append(helper.make_attribute("opset", version))
    return row


@pytest.mark.parametrize(("model", "feed"), cases(np.uint8) + cases(np.int8))
def test_codes_match_onnxruntime(model, feed):
    assert_nearly_same_codes(model, feed)


def test_reduce_mean():
    """onnxruntime has the schema and no kernel."""
    inputs = np.uint8([[10, 20], [30, 90]]), np.float32(1), np.uint8(10), np.float32(0.5), np.uint8(1)
    mean = single_op("com.microsoft.QLinearReduceMean", inputs, opset=1, axes=[1], keepdims=0)
    assert_same(run_slimrt(*mean), [np.uint8([11, 101])])


def test_a_required_input_after_an_optional_one_is_still_required():
    with pytest.raises(ValueError, match="required"):
        QLinearAdd()(s.codes(3), s.scales(), None, s.codes(3))


def test_zero_points_default_to_zero():
    half = np.float32(0.5)
    y = QLinearAdd()(np.int8([-4, 6]), half, None, np.int8([1, 127]), np.float32(1), None, half)
    assert_same(y, np.int8([-2, 127]))
