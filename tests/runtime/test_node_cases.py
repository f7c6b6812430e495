"""onnx's own node tests, through slimrt.backend."""

import numpy as np
import pytest

from slimrt import backend
from tests.support.node_cases import node_cases

EXCEPTIONS = {
    **{
        f"test_bernoulli{form}{expanded}": "it expects one draw of the generator that wrote the case"
        for form in ("", "_double", "_seed")
        for expanded in ("", "_expanded")
    },
    "test_averagepool_3d_dilations_large_count_include_pad_is_1_ceil_mode_is_True": (
        "it counts ceil_mode's overhang in the divisor, which onnxruntime and the other cases do not"
    ),
}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            name, marks=pytest.mark.xfail(name in EXCEPTIONS, reason=EXCEPTIONS.get(name, ""), strict=True)
        )
        for name in node_cases()
    ],
)
def test_node_case(name):
    np.random.seed(0)  # so that a random op cannot pass by luck now and then
    case = node_cases()[name]
    case.check(backend.run_model(case.model, case.feed))


def test_exceptions_are_real_cases_and_under_one_in_a_hundred():
    assert EXCEPTIONS.keys() <= node_cases().keys()
    assert len(EXCEPTIONS) <= len(node_cases()) / 100
