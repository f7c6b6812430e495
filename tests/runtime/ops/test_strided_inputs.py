"""Native reductions and rearranging against the numpy kernels, on drawn shapes and memory orders."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.support.native import (
    briefly,
    needs_native,
)
from tests.support.operands import (
    axes_of,
    check_strided,
    strided_tensors,
)

pytestmark = needs_native
dtypes = st.sampled_from([np.float32, np.int64, np.int16, np.bool_])


@briefly
@given(
    st.data(),
    strided_tensors(),
    st.sampled_from(["Sum", "Mean", "Max", "Min", "L2", "SumSquare"]),
    st.integers(0, 1),
)
def test_reduce(data, tensor, kind, keepdims):
    axes = data.draw(st.lists(axes_of(tensor), unique_by=lambda axis: axis % tensor[0].ndim))
    check_strided(f"Reduce{kind}", tensor, np.array(axes, np.int64), keepdims=keepdims)


def typed(tensor, dtype):
    return (tensor[0] * 2).astype(np.int32).astype(dtype), tensor[1]


@briefly
@given(st.data(), strided_tensors(), dtypes, st.sampled_from([(), (1,), (9,), (2, 3)]), st.booleans())
def test_gather(data, tensor, dtype, shape, constant):
    axis = data.draw(axes_of(tensor))
    size = tensor[0].shape[axis]
    indices = np.random.default_rng(0).integers(-size, size, shape, np.int32 if constant else np.int64)
    check_strided("Gather", typed(tensor, dtype), indices, axis=axis, constants=[1] * constant)


@briefly
@given(st.data(), strided_tensors(), dtypes, st.sampled_from(["constant", "edge", "reflect", "wrap"]))
def test_pad(data, tensor, dtype, mode):
    before = [data.draw(st.integers(1 - min(size, 2), 4)) for size in tensor[0].shape]
    after = [data.draw(st.integers(0, 4)) for _ in before]
    check_strided("Pad", typed(tensor, dtype), np.array(before + after), np.ones((), dtype), mode=mode)


@briefly
@given(st.data(), strided_tensors(), dtypes, st.sampled_from([-3, -1, 1, 2]))
def test_slice(data, tensor, dtype, step):
    bounds = [data.draw(st.integers(-9, 9) | st.sampled_from([-(2**63), 2**63 - 1])) for _ in range(2)]
    check_strided(
        "Slice", typed(tensor, dtype), *np.array([*bounds, data.draw(axes_of(tensor)), step])[:, None]
    )


@briefly
@given(st.data(), strided_tensors(), dtypes)
def test_reshape(data, tensor, dtype):
    sizes = data.draw(st.permutations([*tensor[0].shape, 1]))
    check_strided(
        "Reshape", typed(tensor, dtype), np.array([*sizes[: data.draw(st.integers(0, len(sizes)))], -1])
    )


@briefly
@given(st.data(), strided_tensors(), dtypes, st.integers(0, 3))
def test_concat(data, tensor, dtype, length):
    axis, tensor = data.draw(axes_of(tensor)), typed(tensor, dtype)
    check_strided("Concat", tensor, tensor[0].take([0] * length, axis), tensor[0], axis=axis)
