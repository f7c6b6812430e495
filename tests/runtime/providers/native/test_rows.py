"""Reductions, normalisation and rearranging against the numpy kernels, on drawn shapes and memory orders."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from onnx import helper

from tests.support.models import single_op
from tests.support.native import assert_runs_natively, briefly, needs_native
from tests.support.networks import noise

pytestmark = needs_native


@st.composite
def tensors(draw, least_rank=1):
    """A tensor, and an order for its axes in memory."""
    shape = draw(st.lists(st.integers(1, 5), min_size=least_rank - 1, max_size=3))
    shape.insert(draw(st.integers(0, len(shape))), draw(st.sampled_from([1, 7, 16, 37, 300])))
    return noise(*shape), draw(st.permutations(range(len(shape))))


def check(op, tensor, *others, opset=21, **attributes):
    """The op's first input comes through a Transpose, and so is a view with strides."""
    x, order = tensor
    model, feed = single_op(op, [x.transpose(order), *others], opset=opset, **attributes)
    model.graph.node[0].input[0] = "turned"
    model.graph.node.insert(
        0, helper.make_node("Transpose", ["in0"], ["turned"], perm=np.argsort(order).tolist())
    )
    assert_runs_natively(model, feed, atol=1e-4, level=0)


def axes_of(tensor):
    return st.integers(-tensor[0].ndim, tensor[0].ndim - 1)


@briefly
@given(
    st.data(), tensors(), st.sampled_from(["Sum", "Mean", "Max", "Min", "L2", "SumSquare"]), st.integers(0, 1)
)
def test_reduce(data, tensor, kind, keepdims):
    axes = data.draw(st.lists(axes_of(tensor), unique_by=lambda axis: axis % tensor[0].ndim))
    check(f"Reduce{kind}", tensor, np.array(axes, np.int64), keepdims=keepdims)


@briefly
@given(st.data(), tensors(), st.sampled_from(["Softmax", "LogSoftmax"]), st.sampled_from([11, 13]))
def test_softmax(data, tensor, op, opset):
    check(op, (tensor[0] * 20, tensor[1]), axis=data.draw(axes_of(tensor)), opset=opset)


@briefly
@given(st.data(), tensors(), st.sampled_from([("LayerNormalization", 2), ("RMSNormalization", 1)]))
def test_layer_normalization(data, tensor, kind):
    axis, (op, count) = data.draw(axes_of(tensor)), kind
    weights = [noise(*tensor[0].shape[axis:], seed=seed) for seed in range(1, 1 + count)]
    check(op, tensor, *weights, axis=axis, opset=23, epsilon=0.01)


@briefly
@given(tensors(3), st.sampled_from([("Batch", 4), ("Instance", 2), ("Group", 2)]))
def test_normalization_by_channel(tensor, kind):
    (name, count), channels = kind, tensor[0].shape[1]
    weights = [abs(noise(channels, seed=seed)) for seed in range(count)]
    groups = {"num_groups": 2 - channels % 2} if name == "Group" else {}
    check(f"{name}Normalization", tensor, *weights, epsilon=0.01, **groups)


dtypes = st.sampled_from([np.float32, np.int64, np.int16, np.bool_])


def typed(tensor, dtype):
    return (tensor[0] * 2).astype(np.int32).astype(dtype), tensor[1]


@briefly
@given(st.data(), tensors(), dtypes, st.sampled_from([(), (1,), (9,), (2, 3)]), st.booleans())
def test_gather(data, tensor, dtype, shape, constant):
    axis = data.draw(axes_of(tensor))
    size = tensor[0].shape[axis]
    indices = np.random.default_rng(0).integers(-size, size, shape, np.int32 if constant else np.int64)
    check("Gather", typed(tensor, dtype), indices, axis=axis, constants=[1] * constant)


@briefly
@given(st.data(), tensors(), dtypes, st.sampled_from(["constant", "edge", "reflect", "wrap"]))
def test_pad(data, tensor, dtype, mode):
    before = [data.draw(st.integers(1 - min(size, 2), 4)) for size in tensor[0].shape]
    after = [data.draw(st.integers(0, 4)) for _ in before]
    check("Pad", typed(tensor, dtype), np.array(before + after), np.ones((), dtype), mode=mode)


@briefly
@given(st.data(), tensors(), dtypes, st.sampled_from([-3, -1, 1, 2]))
def test_slice(data, tensor, dtype, step):
    bounds = [data.draw(st.integers(-9, 9) | st.sampled_from([-(2**63), 2**63 - 1])) for _ in range(2)]
    check("Slice", typed(tensor, dtype), *np.array([*bounds, data.draw(axes_of(tensor)), step])[:, None])


@briefly
@given(st.data(), tensors(), dtypes)
def test_reshape(data, tensor, dtype):
    sizes = data.draw(st.permutations([*tensor[0].shape, 1]))
    check("Reshape", typed(tensor, dtype), np.array([*sizes[: data.draw(st.integers(0, len(sizes)))], -1]))


@briefly
@given(st.data(), tensors(), dtypes, st.integers(0, 3))
def test_concat(data, tensor, dtype, length):
    axis, tensor = data.draw(axes_of(tensor)), typed(tensor, dtype)
    check("Concat", tensor, tensor[0].take([0] * length, axis), tensor[0], axis=axis)
