"""The native functions of one float, and powers, against the numpy kernels."""

import numpy as np
import pytest

from tests.support.native import (
    assert_op_runs_natively,
    needs_native,
)
from tests.support.networks import noise
from tests.support.operands import (
    EDGES,
    MAGNITUDES,
    SPECIAL,
)


@needs_native
@pytest.mark.parametrize(
    "op", ["Abs", "Neg", "Exp", "Log", "Sqrt", "Reciprocal", "Tanh", "Sigmoid", "Relu", "LeakyRelu", "Elu"]
)
def test_function_is_right_to_the_last_few_bits(op):
    assert_op_runs_natively(op, [np.concatenate([MAGNITUDES, -MAGNITUDES, SPECIAL])], rtol=1e-6, atol=1e-37)


@needs_native
@pytest.mark.parametrize("op", ["Floor", "Ceil", "Round", "Sign", "Softplus", "Softsign", "Mish", "Selu"])
def test_function_of_one(op):
    assert_op_runs_natively(op, [np.append(EDGES[np.isfinite(EDGES)], noise(500) * 9)], rtol=2e-6, atol=1e-30)


@needs_native
@pytest.mark.parametrize("op", ["Sin", "Cos"])
def test_waves_are_accurate_far_from_zero(op):
    x = np.append(noise(4, 300) * np.float32([[1e-3], [1], [1e3], [1e6]]), EDGES[-3:])
    assert_op_runs_natively(op, [x], rtol=1e-6, atol=1e-9)


@needs_native
def test_native_power():
    assert_op_runs_natively("Pow", [EDGES[:, None], EDGES], rtol=2e-7, atol=1e-44)
    assert_op_runs_natively("Pow", [abs(noise(200, 1)) * 10, noise(50) * 9], rtol=2e-7, atol=1e-44)
    assert_op_runs_natively("Pow", [np.float32([[2], [3], [10]]), np.float32(range(10))], rtol=0, atol=0)
    for exponent in 0.5, -0.5, -1, 1.7:
        assert_op_runs_natively("Pow", [abs(noise(40)), np.float32(exponent)], constants=[1], rtol=1e-6)
