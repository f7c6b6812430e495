"""Seeded tensors, and one-node comparisons with onnxruntime, for the quantised and transformer ops."""

import ml_dtypes
import numpy as np
import pytest
from onnx.reference import ReferenceEvaluator

from tests.support.models import single_op
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt


class Samples:
    """A stream of its own for each test module, so that its table does not depend on which others ran."""

    def __init__(self):
        self.random = np.random.default_rng(0)

    def reals(self, *shape, dtype=np.float32):
        return self.random.standard_normal(shape).astype(dtype)

    def scales(self, *shape, dtype=np.float32):
        return self.random.uniform(0.01, 0.05, shape).astype(dtype)

    def integers(self, low, high, *shape, dtype=np.int32):
        return self.random.integers(low, high, shape).astype(dtype)

    def codes(self, *shape, dtype=np.uint8):
        limits = ml_dtypes.iinfo(dtype)
        return self.integers(limits.min, limits.max + 1, *shape, dtype=dtype)

    def weights(self, *shape, dtype=np.int8):
        """Codes of 7 bits. Without VNNI, onnxruntime's sums of uint8 times int8 saturate on larger ones."""
        return self.codes(*shape, dtype=dtype) // 2


def case(op, *inputs, opset=1, **keywords):
    """A row for a table of `(model, feed)`. `keywords` are those of `single_op`."""
    model, feed = single_op(op, inputs, opset=opset, **keywords)
    model.ir_version = 13
    return pytest.param(model, feed, id="-".join([op.rpartition(".")[2], *keywords]))


def contrib(op, *inputs, **keywords):
    return case(f"com.microsoft.{op}", *inputs, **keywords)


def assert_matches_reference(model, feed, **tolerance):
    """For the ops that onnxruntime does not have."""
    with np.errstate(all="ignore"):
        assert_same(run_slimrt(model, feed), ReferenceEvaluator(model).run(None, feed), **tolerance)


def assert_nearly_same_codes(model, feed):
    """Float arithmetic in another order moves a few results across a rounding boundary, by one step."""
    (actual,), (expected,) = run_slimrt(model, feed), run_onnxruntime(model, feed)
    assert actual.dtype == expected.dtype
    assert_same(actual.astype(float), expected.astype(float), rtol=0, atol=1)
    assert (actual != expected).mean() < 0.02
    assert len(np.unique(expected)) > 3, "the case saturates, and so checks nothing"
