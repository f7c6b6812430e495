"""Models for the parts of kernels that none of onnx's node cases uses."""

from itertools import product

import numpy as np

from tests.support.models import single_op


def _floats(*shape):
    return np.random.default_rng(0).standard_normal(shape, np.float32)


def part_cases():
    """Each is a model and a feed."""
    image = _floats(1, 32, 20, 20)
    for taps, stride in (3, 1), (3, 2), (5, 1), (5, 2), (7, 1):
        filters = _floats(32, 1, taps, taps)
        yield single_op("Conv", [image, filters], opset=21, group=32, strides=[stride, stride])
    yield single_op("Conv", [image, _floats(32, 32, 3, 3)], opset=21)
    yield single_op("com.microsoft.QuickGelu", [image], opset=1)
    yield single_op("Pow", [abs(image), np.float32(0.5)], opset=21, constants=[1])
    yield single_op("slimrt.RoundToGrid", [image], opset=1, step=0.1, low=-8, high=7)
    for bits, accuracy_level in product((2, 4, 8), (0, 4)):
        inputs = [_floats(2, 16), np.arange(6 * bits, dtype=np.uint8).reshape(3, 1, -1), _floats(3, 1)]
        sizes = {"K": 16, "N": 3, "bits": bits, "block_size": 16}
        yield single_op("com.microsoft.MatMulNBits", inputs, opset=1, accuracy_level=accuracy_level, **sizes)
