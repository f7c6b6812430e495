"""onnx's own node tests, through slimrt.backend."""

import pytest

from slimrt import backend
from tests.support.node_cases import node_cases

RANDOM = "the expected output is one draw of the generator that wrote the case"
EXCEPTIONS = {}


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
    case = node_cases()[name]
    case.check(backend.run_model(case.model, case.feed))


def test_exceptions_are_real_cases_and_under_one_in_a_hundred():
    assert EXCEPTIONS.keys() <= node_cases().keys()
    assert len(EXCEPTIONS) <= len(node_cases()) / 100
