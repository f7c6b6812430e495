"""Models whose inputs are declared in other ways, and feeds of other shapes."""

import numpy as np
import onnx
from onnx import numpy_helper

from tests.support.oracle import run_slimrt


def without_shapes(model):
    """The serialised model, taking inputs of any rank."""
    proto = onnx.load_from_string(model)
    for port in proto.graph.input:
        if port.type.HasField("tensor_type"):
            port.type.tensor_type.ClearField("shape")
    return proto.SerializeToString()


def _declaring(model, feed, is_open):
    """The feed's shapes on the model's inputs, with a name for each axis that `is_open`."""
    proto = onnx.load_from_string(without_shapes(model))
    for port in proto.graph.input:
        if port.type.HasField("tensor_type") and port.name in feed:
            shape = port.type.tensor_type.shape
            shape.SetInParent()
            for axis, size in enumerate(feed[port.name].shape):
                shape.dim.add(**{"dim_param": "n"} if is_open(axis) else {"dim_value": size})
    return proto


def _with_constant_settings(proto, feed):
    defaults = {tensor.name for tensor in proto.graph.initializer}
    for port in proto.graph.input[1:]:
        if port.type.HasField("tensor_type") and port.name in feed.keys() - defaults:
            proto.graph.initializer.append(numpy_helper.from_array(feed[port.name], port.name))
            proto.graph.input.remove(port)
    return proto


def declarations(model, feed):
    """The serialised model with exact, symbolic and unknown shapes, and with all inputs but one constant."""
    yield without_shapes(model)
    for is_open in lambda axis: False, lambda axis: axis == 0, lambda axis: True:
        proto = _declaring(model, feed, is_open)
        yield proto.SerializeToString()
        if len(proto.graph.input) > 1:
            yield _with_constant_settings(proto, feed).SerializeToString()


def runs(model, feed):
    try:
        run_slimrt(model, feed, level=0)
    except Exception:
        return False
    return True


def _cut(array, axes, length):
    return array[tuple(slice(length if axis in axes else None) for axis in range(array.ndim))]


def varied_feeds(feed):
    """Feeds with axes cut to 0 or 1, or with an input of another rank. Many are invalid for the model."""
    tensors = {name: array for name, array in feed.items() if isinstance(array, np.ndarray)}
    for size in sorted({size for array in tensors.values() for size in array.shape}):
        # Axes of one size are likely to belong together. Vectors of int64 are likely to be settings.
        yield feed | {
            name: _cut(array, np.flatnonzero(np.equal(array.shape, size)), 0)
            for name, array in tensors.items()
            if array.ndim > 1 or (array.ndim and array.dtype != np.int64)
        }
    for name, array in tensors.items():
        yield feed | {name: array[None]}
        if array.ndim and array.size:
            yield feed | {name: array[0, ...]}
        for axis in range(array.ndim):
            yield feed | {name: _cut(array, [axis], 0)}
            yield feed | {name: _cut(array, [axis], 1)}
