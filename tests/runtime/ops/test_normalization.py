import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slimrt.errors import Fail
from tests.support.models import single_op
from tests.support.native import (
    briefly,
    native_session,
    needs_native,
)
from tests.support.networks import assert_op_matches, float_dtypes, noise, run_op
from tests.support.operands import (
    axes_of,
    check_strided,
    strided_tensors,
)
from tests.support.oracle import assert_same

few = settings(max_examples=30)
tensors = st.builds(
    lambda batch, sizes, dtype: noise(batch, 4, *sizes, dtype=dtype),
    st.integers(1, 3),
    st.lists(st.integers(2, 5), min_size=1, max_size=3),
    float_dtypes,
)


def parameters(count, shape, like):
    return [abs(noise(*shape, dtype=like.dtype, seed=seed)) for seed in range(count)]


@few
@given(tensors, st.sampled_from([7, 9, 14, 15]))
def test_batch_normalization(x, opset):
    assert_op_matches("BatchNormalization", [x, *parameters(4, [4], x)], opset, epsilon=0.01, momentum=0.5)


@few
@given(tensors)
def test_batch_normalization_by_feature(x):
    assert_op_matches("BatchNormalization", [x, *parameters(4, x.shape[1:], x)], 7, spatial=0)


@few
@given(tensors)
def test_batch_normalization_in_training(x):
    inputs = [x, *parameters(4, [4], x)]
    assert_op_matches("BatchNormalization", inputs, 15, training_mode=1, momentum=0.7, outputs=3)
    expected = run_op("BatchNormalization", inputs, 15, training_mode=1, outputs=3)
    assert_same(run_op("BatchNormalization", inputs, 9, outputs=5)[:3], expected)


@few
@given(tensors, st.sampled_from([7, 22]))
def test_instance_normalization(x, opset):
    assert_op_matches("InstanceNormalization", [x, *parameters(2, [4], x)], opset)


@few
@given(tensors, st.sampled_from([1, 2, 4]))
def test_group_normalization(x, groups):
    shared = parameters(2, [groups], x)
    inputs = [x, *(each.repeat(4 // groups) for each in shared)]
    assert_op_matches("GroupNormalization", inputs, 21, atol=2e-3, num_groups=groups)
    expected = run_op("GroupNormalization", inputs, 21, num_groups=groups)
    assert_same(run_op("GroupNormalization", [x, *shared], 18, num_groups=groups), expected)


@few
@given(tensors, st.integers(-3, 2), st.integers(1, 2))
def test_layer_and_rms_normalization(x, axis, count):
    inputs = [x, *parameters(count, x.shape[axis:], x)]
    assert_op_matches("LayerNormalization", inputs, 17, axis=axis, outputs=3 if x.itemsize == 4 else 1)
    assert_op_matches("RMSNormalization", inputs[:2], 23, axis=axis)


@few
@given(tensors, st.integers(-3, 2), st.integers(1, 2))
def test_lp_normalization(x, axis, p):
    assert_op_matches("LpNormalization", [x.round()], 17, axis=axis, p=p)


@pytest.mark.parametrize("attributes", [{}, {"axes": [1, 2]}])
def test_mean_variance_normalization(attributes):
    assert_op_matches("MeanVarianceNormalization", [noise(2, 3, 4, 5)], 13, **attributes)


@pytest.mark.parametrize("size", [1, 3, 5, 9])
def test_lrn(size):
    assert_op_matches("LRN", [noise(2, 6, 3, 3)], 13, size=size, alpha=0.5, beta=0.6, bias=2.0)


def test_lrn_of_even_size_reaches_further_forward():
    [y] = run_op("LRN", [np.float32([[1, 2, 3]])], size=2, alpha=2.0, beta=1.0, bias=0.0)
    np.testing.assert_allclose(y, [[1 / 5, 2 / 13, 3 / 9]], 1e-6)


@pytest.mark.parametrize(
    ("op", "count", "attributes"),
    [
        ("BatchNormalization", 4, {}),
        ("InstanceNormalization", 2, {}),
        ("GroupNormalization", 2, {"num_groups": 2}),
        ("LayerNormalization", 2, {}),
        ("RMSNormalization", 1, {}),
        ("LpNormalization", 0, {}),
        ("MeanVarianceNormalization", 0, {}),
        ("LRN", 0, {"size": 3}),
    ],
)
def test_empty_batches_and_float16_squares_that_overflow(op, count, attributes):
    x = noise(2, 4, 4, 4, dtype=np.float16) * np.float16(2000)
    others = parameters(count, [4], x)
    assert_same(run_op(op, [x[:0], *others], 23, **attributes), [x[:0]])
    [wide] = run_op(op, [each.astype(np.float32) for each in (x, *others)], 23, **attributes)
    assert_same(run_op(op, [x, *others], 23, **attributes), [wide.astype(np.float16)])


def test_a_large_mean_does_not_cancel_the_variance():
    [y] = run_op("LayerNormalization", [np.float32([[1e5 - 1, 1e5 + 1]]), np.ones(2, np.float32)])
    np.testing.assert_allclose(y, [[-1, 1]], 1e-4)


def test_parameters_must_fit_the_channels():
    with pytest.raises(Fail, match="do not fit the channels"):
        run_op("InstanceNormalization", [noise(1, 4, 3), noise(1), noise(1)])


@needs_native
@briefly
@given(st.data(), strided_tensors(), st.sampled_from([("LayerNormalization", 2), ("RMSNormalization", 1)]))
def test_native_layer_normalization(data, tensor, kind):
    axis, (op, count) = data.draw(axes_of(tensor)), kind
    weights = [noise(*tensor[0].shape[axis:], seed=seed) for seed in range(1, 1 + count)]
    check_strided(op, tensor, *weights, axis=axis, opset=23, epsilon=0.01)


@needs_native
@briefly
@given(strided_tensors(3), st.sampled_from([("Batch", 4), ("Instance", 2), ("Group", 2)]))
def test_normalization_by_channel(tensor, kind):
    (name, count), channels = kind, tensor[0].shape[1]
    weights = [abs(noise(channels, seed=seed)) for seed in range(count)]
    groups = {"num_groups": 2 - channels % 2} if name == "Group" else {}
    check_strided(f"{name}Normalization", tensor, *weights, epsilon=0.01, **groups)


@needs_native
@pytest.mark.parametrize("shape", [(), (1,)])
def test_an_input_without_channels_fails_in_its_node(shape):
    model, feed = single_op("InstanceNormalization", [noise(*shape), noise(1), noise(1)], opset=21)
    with pytest.raises(Fail, match=r"InstanceNormalization.*out of range"):
        native_session(model)[0].run(None, feed)
