import numpy as np
import pytest

from slimrt.errors import InvalidArgument
from tests.support.networks import assert_op_matches, noise, run_op

OPS = ["NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss"]


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize("reduction", ["none", "sum", "mean"])
@pytest.mark.parametrize("weights", [[], [abs(noise(3))]])
def test_against_onnxruntime(op, reduction, weights):
    inputs = [noise(2, 3, 4), np.array([[0, 2, -100, 1], [1, 1, 2, -100]]), *weights]
    assert_op_matches(op, inputs, 13, reduction=reduction, ignore_index=-100)


@pytest.mark.parametrize("op", OPS)
@pytest.mark.parametrize("target", [-1, 3])
def test_a_target_must_be_a_class(op, target):
    with pytest.raises(InvalidArgument, match="3 classes"):
        run_op(op, [noise(1, 3), np.array([target])])
