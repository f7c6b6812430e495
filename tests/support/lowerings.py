"""Inputs and checks for the tests of lowerings."""

import numpy as np
import pytest
from hypothesis import strategies as st

from slimrt import errors
from tests.support.models import single_op
from tests.support.native import native_session
from tests.support.tensors import sample, shapes


@st.composite
def strided_tensors(draw, min_rank=1, dtypes=("float32", "int32", "int64")):
    """With ties, and in either memory order."""
    x = sample(draw(shapes(min_rank)), draw(st.sampled_from(dtypes)))
    return np.asfortranarray(x) if draw(st.booleans()) else x


def assert_declined(reason, op, *inputs, **keywords):
    """The native provider gives this reason while planning, and the run ends in the kernel's own error."""
    model, feed = single_op(op, inputs, opset=21, **keywords)
    session, provider = native_session(model, level=0)
    with pytest.raises((errors.Fail, errors.InvalidArgument), match=f"{op} node failed"):
        session.run(None, feed)
    (refusal,) = provider.refusals
    assert reason in refusal
