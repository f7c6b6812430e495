"""Native comparisons, logic and selection against the numpy kernels."""

from hypothesis import given
from hypothesis import strategies as st

from slimrt.providers.native.calls.abi import DTYPE
from tests.support.native import assert_op_runs_natively, briefly, needs_native
from tests.support.operands import operands


@needs_native
@briefly
@given(
    st.data(),
    st.sampled_from(DTYPE),
    st.sampled_from(["Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual"]),
)
def test_native_comparison(data, dtype, op):
    assert_op_runs_natively(op, data.draw(operands(dtype, dtype)))


@needs_native
@briefly
@given(operands(bool, bool), st.sampled_from(["And", "Or", "Xor", "Not"]))
def test_native_logic(pair, op):
    assert_op_runs_natively(op, pair[:1] if op == "Not" else pair)


@needs_native
@briefly
@given(st.data(), st.sampled_from(["bool", "float16", "float32", "int64"]))
def test_native_where(data, dtype):
    assert_op_runs_natively("Where", data.draw(operands(bool, dtype, dtype)), rtol=0, atol=0)
