"""A kernel that refuses its data is traced to its node, in the one run."""

import numpy as np
import pytest

from slimrt.errors import Fail, InvalidArgument
from tests.support.models import parse
from tests.support.native import native_session, needs_native

pytestmark = needs_native

MODEL = """
g (int64[n] x, int64[n] i, int64[n] j, int64[n] d, bool c) => (int64[n] y) {
    [first] a = Gather(x, i)
    [second] b = Gather(a, j)
    y = If(c) <
        then_branch = t () => (int64[n] q) { [inner] q = Div(b, d) },
        else_branch = e () => (int64[n] r) { r = Add(b, d) }
    >
}
"""


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("spoilt", "value", "node", "cause"),
    [
        ("i", 10**7, "first", "an index is out of range"),
        ("j", 10**7, "second", "an index is out of range"),
        ("d", 0, "inner", "an integer is divided by zero"),
    ],
)
def test_the_refusal_names_the_node(threads, spoilt, value, node, cause):
    session, provider = native_session(parse(MODEL), threads=threads)
    feed = {name: np.ones(200_000, np.int64) for name in "xijd"} | {"c": np.array(True)}
    feed[spoilt][-1] = value
    with pytest.raises((Fail, InvalidArgument)):
        session.run(None, feed)
    (refusal,) = provider.refusals
    assert node in refusal
    assert refusal.endswith(cause)
