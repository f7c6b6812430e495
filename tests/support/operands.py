"""Inputs on which to compare the native provider with the numpy kernels."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as drawn
from onnx import helper

from slimrt.providers.native.calls.abi import DTYPE
from tests.support.models import single_op
from tests.support.native import (
    assert_runs_natively,
)
from tests.support.networks import noise

INTEGERS = [dtype for dtype in DTYPE if "int" in dtype]
MAGNITUDES = np.geomspace(1e-12, 80, 3000, dtype=np.float32)
# Where functions overflow or underflow, and where rounding and powers change their behaviour.
SPECIAL = np.array([0, -0.0, np.inf, -np.inf, np.nan, 1e-40, 3e38, -3e38, 88.5, -100], np.float32)
EDGES = np.float32([0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2, -2, 2.5, 3, -3, 1e-40, 2**23 + 1, 1e30, -1e30])
EDGES = np.append(EDGES, np.float32([np.inf, -np.inf, np.nan]))


@st.composite
def broadcastable(draw, count):
    shape = draw(st.lists(st.sampled_from([0, 1, 2, 2, 3, 3, 8, 8, 17, 17]), max_size=3))
    shape.append(draw(st.sampled_from([1, 3, 8, 24, 130, 700])))
    return [
        [size if draw(st.integers(0, 2)) else 1 for size in shape[draw(st.integers(0, len(shape))) :]]
        for _ in range(count)
    ]


@st.composite
def operands(draw, *dtypes):
    """Arrays of any values, whose shapes broadcast."""
    shapes = draw(
        drawn.mutually_broadcastable_shapes(num_shapes=len(dtypes), max_dims=3, min_side=0, max_side=7)
    )
    return [draw(drawn.arrays(dtype, shape)) for dtype, shape in zip(dtypes, shapes.input_shapes)]


@st.composite
def strided_tensors(draw, min_rank=1):
    """A tensor, and an order for its axes in memory."""
    shape = draw(st.lists(st.integers(1, 5), min_size=min_rank - 1, max_size=3))
    shape.insert(draw(st.integers(0, len(shape))), draw(st.sampled_from([1, 7, 16, 37, 300])))
    return noise(*shape), draw(st.permutations(range(len(shape))))


def check_strided(op, tensor, *others, opset=21, **attributes):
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
