"""What the tests of neural-network kernels share: seeded tensors, window strategies and one-node runs."""

import numpy as np
from hypothesis import strategies as st

from .models import single_op
from .oracle import assert_same, run_onnxruntime, run_slimrt

float_dtypes = st.sampled_from([np.float32, np.float32, np.float16])
batch_sizes = st.sampled_from([1, 1, 2, 3, 0])


def noise(*shape, dtype=np.float32, seed=0):
    return np.random.default_rng([seed, *shape]).standard_normal(shape).astype(dtype)


def ints(count, low, high):
    return st.lists(st.integers(low, high), min_size=count, max_size=count)


def run_op(op, inputs, opset=22, **keywords):
    return run_slimrt(*single_op(op, inputs, opset=opset, **keywords))


def assert_op_matches(op, inputs, opset=22, atol=2e-5, **keywords):
    """Compare with onnxruntime. For float16, that means its float32 answer rounded once."""
    wide = [each.astype(np.float32) if _is_half(each) else each for each in inputs]
    expected = run_onnxruntime(*single_op(op, wide, opset=opset, **keywords))
    if _is_half(inputs[0]):
        expected = [each.astype(np.float16) if each.dtype == np.float32 else each for each in expected]
    rtol = 2e-3 if _is_half(inputs[0]) else 1e-4
    assert_same(run_op(op, inputs, opset, **keywords), expected, rtol, atol)


def _is_half(array):
    return array is not None and array.dtype == np.float16


@st.composite
def windows(draw, dilated=True, auto_padded=True, ranks=(1, 2, 2, 3)):
    """Spatial sizes, and the attributes of a window that fits them."""
    rank = draw(st.sampled_from(ranks))
    kernel = draw(ints(rank, 1, 4))
    attributes = {"kernel_shape": kernel, "strides": draw(ints(rank, 1, 3))}
    auto_pad = "NOTSET"
    if auto_padded and draw(st.booleans()):
        auto_pad = draw(st.sampled_from(["VALID", "SAME_UPPER", "SAME_LOWER"]))
    dilations = [1] * rank
    # onnxruntime mishandles SAME with dilation; the edge cases cover that.
    if dilated and not auto_pad.startswith("SAME"):
        dilations = attributes["dilations"] = draw(ints(rank, 1, 2))
    if auto_pad == "NOTSET":
        attributes["pads"] = [draw(st.integers(0, taps - 1)) for taps in kernel * 2]
    else:
        attributes["auto_pad"] = auto_pad
    sizes = [(taps - 1) * step + draw(st.integers(1, 7)) for taps, step in zip(kernel, dilations)]
    return sizes, attributes
