"""If, planned as one of its branches."""

import numpy as np
import pytest

from tests.support.models import parse
from tests.support.native import assert_runs_natively, native_session, needs_native, numpy_session
from tests.support.networks import noise
from tests.support.oracle import assert_same

pytestmark = needs_native


def branching(condition, then="t = Neg(h)"):
    """`h` is read after the If too, so no branch may compute in its memory."""
    text = f"""g (float[N, 4] x, bool flag) => (float[N, 4] y) {{
        h = Relu(x)
        shape = Shape(x)
        {condition}
        picked = If(holds) <
            then_branch = a () => (float[N, 4] t) {{ {then} }},
            else_branch = b () => (float[N, 4] e) {{
                e = If(flag) <
                    then_branch = c () => (float[N, 4] u) {{ p = MatMul(h, w) u = Reshape(p, shape) }},
                    else_branch = d () => (float[N, 4] v) {{ v = Identity(h) }}>
            }}>
        grown = Exp(picked)
        y = Add(grown, h)
    }}"""
    return parse(
        text, weights={"w": noise(4, 4), "zero": np.int64(0), "two": np.int64(2), "nine": np.float32(9)}
    )


BY_SHAPE = "rows = Gather(shape, zero) odd = Mod(rows, two) even = Equal(odd, zero) holds = Not(even)"
BY_DATA = "total = ReduceSum<keepdims = 0>(h) holds = Less(total, nine)"


@pytest.mark.parametrize("condition", [BY_SHAPE, BY_DATA], ids=["shape", "data"])
@pytest.mark.parametrize("opt_level", [2, 3])
def test_each_run_takes_its_own_branch(condition, opt_level):
    model = branching(condition)
    (session, provider), reference = native_session(model, opt_level=opt_level), numpy_session(model)
    for rows in 1, 2, 31, 40, 2:
        for flag in True, False:
            feed = {"x": noise(rows, 4), "flag": np.array(flag)}
            assert_same(session.run(None, feed), reference.run(None, feed))
    assert not provider.refusals
    assert (provider.groups == 1) == (opt_level == 3)


@pytest.mark.parametrize(
    ("then", "reason"),
    [
        ("t = Hardmax(h)", "Hardmax"),
        (
            "k = ArgMax<axis = 0, keepdims = 0>(h) m = ReduceMin<keepdims = 0>(k) t = CumSum(h, m)",
            "decides a shape",
        ),
    ],
)
def test_an_if_that_cannot_be_planned_has_its_nodes_offered(then, reason):
    model, feed = branching(BY_SHAPE, then), {"x": noise(1, 4), "flag": np.array(True)}
    session, provider = native_session(model)
    assert_same(session.run(None, feed), numpy_session(model).run(None, feed))
    assert reason in provider.refusals[0]
    assert provider.groups > 2


def test_numpy_can_run_a_group_that_holds_an_if():
    model, feed = branching(BY_SHAPE), {"x": noise(2, 4), "flag": np.array(True)}
    session, provider = native_session(model)
    provider.decline_all_runs()
    assert_same(session.run(None, feed), assert_runs_natively(model, feed))


def test_rounded_sizes_and_their_products_are_folded():
    text = """g (float[N, M] x) => (float[K] y) {
        shape = Shape(x) count = ReduceProd(shape) flat = Reshape(x, count)
        real = Cast<to = 1>(count) half = Div(real, two) up = Ceil(half) down = Floor(half)
        start = Cast<to = 7>(down) end = Cast<to = 7>(up) y = Slice(flat, start, end)
    }"""
    x = noise(3, 5)
    assert assert_runs_natively(parse(text, weights={"two": np.float32(2)}), {"x": x}) == [x[1, 2]]
