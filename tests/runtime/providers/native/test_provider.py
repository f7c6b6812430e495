"""What the provider promises beyond right answers: fallback, plans, memory and threads."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from slimrt.errors import Declined, Fail, InvalidArgument
from slimrt.providers.native import stage
from slimrt.providers.native.cache import Cache
from slimrt.providers.native.calls.loops import copy
from slimrt.providers.native.calls.products import Panels
from slimrt.providers.native.library import default_library
from slimrt.providers.native.plan import Plan
from slimrt.providers.native.views import known
from tests.support.models import parse, single_op
from tests.support.native import native_session, needs_native, numpy_session
from tests.support.networks import noise
from tests.support.oracle import assert_same
from tests.support.workloads import ROOT

pytestmark = needs_native
NETWORK = parse(
    """net (float[n, 8, h, w] x) => (y) {
        a = Conv<pads=[1,1,1,1]>(x, wide)
        b = Conv<pads=[1,1,1,1], group=40>(a, filters)
        c = Tanh(b)
        d = ReduceMean<axes=[2]>(c)
        y = Softmax<axis=1>(d)
    }""",
    weights={"wide": noise(40, 8, 3, 3), "filters": noise(40, 1, 3, 3)},
)
IMAGE = {"x": noise(2, 8, 64, 80)}


@pytest.mark.parametrize(
    "op, inputs, error",
    [
        ("Gather", [noise(4, 3), np.array([0, 4])], InvalidArgument),
        ("Gather", [noise(4, 3), np.array([-5], np.int32)], InvalidArgument),
        ("Gather", [noise(4, 0), np.array([9])], InvalidArgument),
        ("Add", [noise(4, 3), noise(4)], Fail),
        ("Add", [noise(0, 3), noise(4)], Fail),
        ("MatMul", [noise(4, 3), noise(4, 3)], Fail),
        ("MatMul", [noise(2, 4, 3), noise(3, 3, 4)], Fail),
        ("Reshape", [noise(4, 3), np.array([5, -1])], Fail),
        ("Reshape", [noise(4, 3), np.array([-3, -4])], Fail),
        ("Expand", [noise(4, 3), np.array([4, 6])], Fail),
        ("Conv", [noise(1, 3, 8, 8), noise(4, 2, 3, 3)], Fail),
        ("Conv", [noise(1, 3, 8, 8), noise(4, 3, 3, 3), noise(3)], Fail),
        ("LayerNormalization", [noise(4, 8), noise(7)], Fail),
    ],
)
def test_invalid_inputs_get_numpys_error(op, inputs, error):
    model, feed = single_op(op, inputs, opset=21)
    session, provider = native_session(model, level=0)
    with pytest.raises(error):
        session.run(None, feed)
    assert not provider.ran


@pytest.mark.parametrize(
    "shape, strides, shift", [((9,), (1,), 0), ((4,), (3,), 0), ((2,), (-1,), 0), ((1,), (1,), 8)]
)
def test_no_view_reaches_outside_its_storage(shape, strides, shift):
    plan = Plan(default_library(), 1)
    outside = plan.new("float32", (8,)).strided(shape, strides, shift)
    for operands in (outside, plan.new("float32", shape)), (plan.new("float32", shape), outside):
        with pytest.raises(Declined, match="outside"):
            copy(plan, *operands)


def test_weights_are_never_written():
    plan = Plan(default_library(), 1)
    with pytest.raises(Declined, match="not for writing"):
        copy(plan, known("float32", [1, 2]), plan.new("float32", (2,)))


@pytest.mark.parametrize(
    "op, x, w, attributes",
    [
        ("MatMul", (3, 70), (2, 70, 50), {}),
        ("MatMul", (3, 70), (70,), {}),
        ("Gemm", (3, 70), (50, 70), {"transB": 1}),
        ("Conv", (1, 6, 9, 9), (10, 3, 3, 2), {"group": 2}),
        ("Conv", (1, 6, 9, 9), (6, 1, 3, 2), {"group": 6}),
        ("Conv", (1, 32, 9, 9), (40, 32, 3, 3), {}),
        ("ConvTranspose", (1, 6, 9, 9), (6, 5, 3, 4), {"strides": [2, 3]}),
        ("ConvTranspose", (1, 6, 9), (6, 5, 7), {"strides": [3]}),
    ],
)
def test_numpy_gets_packed_weights_back(op, x, w, attributes):
    model, feed = single_op(op, [noise(*x), noise(*w)], opset=21, constants=[1], **attributes)
    session, provider = native_session(model, level=0)
    provider.decline_all_runs()
    assert_same(session.run(None, feed), numpy_session(model).run(None, feed))


def test_a_computed_value_may_decide_a_shape():
    text = """net (float[n] x, float[m] sizes) => (y) {
        longest = ReduceMax(sizes)
        count = Cast<to=7>(longest)
        zero = Constant<value_ints=[0]>()
        part = Slice(x, zero, count)
        y = Relu(part)
    }"""
    session, provider = native_session(parse(text))
    for length in 3, 5, 3, 0:
        (y,) = session.run(None, {"x": np.ones(9, np.float32), "sizes": np.float32([0, length])})
        assert y.tolist() == [1] * length
    assert (provider.groups, provider.refusals) == (1, [])


def test_plans_are_kept_up_to_a_size_by_their_last_use(monkeypatch):
    made, plan = [], stage.Stage._plan
    monkeypatch.setattr(stage.Stage, "_plan", lambda *given: made.append(len(given[1][0])) or plan(*given))
    session, _ = native_session(parse("net (float[n] x) => (y) { y = Relu(x) }"))
    for size in range(2, 600):
        session.run(None, {"x": noise(size)})
        session.run(None, {"x": noise(1)})
    assert sorted(made) == [*range(1, 600)]
    for size in 500, 2:
        session.run(None, {"x": noise(size)})
    assert made[599:] == [2]


def test_large_plans_push_out_more_but_a_few_always_stay():
    cache = Cache(10**6)
    for key in range(20):
        cache.put(key, key, 10**5)
    assert [*cache.entries] == [*range(10, 20)]
    cache.get(10)
    cache.put("huge", None, 10**7)
    assert [*cache.entries] == [18, 19, 10, "huge"]


@pytest.mark.parametrize("threads", [2, 3, 7])
def test_bits_do_not_depend_on_the_count_of_threads(threads):
    expected = native_session(NETWORK)[0].run(None, IMAGE)
    assert_same(native_session(NETWORK, threads=threads)[0].run(None, IMAGE), expected, 0, 0)


def test_concurrent_runs_at_many_shapes():
    session, provider = native_session(NETWORK, threads=2)
    feeds = [{"x": noise(1, 8, 30 + index % 6, 64, seed=index)} for index in range(36)]
    with ThreadPoolExecutor(4) as pool:
        results = [*pool.map(lambda feed: session.run(None, feed), feeds)]
    assert_same(results, [session.run(None, feed) for feed in feeds], 0, 0)
    assert not provider.refusals


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_parent_and_child_of_a_fork_run_at_once():
    session, _ = native_session(NETWORK, threads=2)
    feeds = [IMAGE, {"x": -IMAGE["x"]}]
    expected = [session.run(None, feed)[0] for feed in feeds]
    child, is_right = os.fork(), False
    try:
        side = child == 0
        is_right = all(np.array_equal(session.run(None, feeds[side])[0], expected[side]) for _ in range(20))
    finally:
        if child == 0:
            os._exit(not is_right)
    assert (is_right, os.waitpid(child, 0)[1]) == (True, 0)


def test_helpers_leave_c_once_a_run_is_over():
    native_session(NETWORK, threads=3)[0].run(None, IMAGE)

    def helpers_at_work():
        frames = sys._current_frames().values()
        return [it for it in frames if it.f_code.co_name == "_help"]

    deadline = time.monotonic() + 30
    while helpers_at_work() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not helpers_at_work()
    assert any(it.f_code.co_name == "_serve" for it in sys._current_frames().values())


def test_the_provider_imports_no_numpy():
    folder = ROOT / "runtime_full/slimrt/providers/native"
    names = [
        ".".join(it.relative_to(ROOT / "runtime_full").with_suffix("").parts) for it in folder.rglob("*.py")
    ]
    program = f"import sys, {', '.join(names)}; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_weights_that_two_branches_share_are_packed_once_and_still_serve_numpy(monkeypatch):
    text = """g (bool which, float[n, 30] x) => (y) {
        y = If(which) <then_branch = a () => (p) { p = MatMul(x, w) },
                       else_branch = b () => (q) { m = Neg(x)  q = MatMul(m, w) }>
    }"""
    model, packings, pack = parse(text, weights={"w": noise(30, 20)}), [], Panels.pack
    monkeypatch.setattr(Panels, "pack", lambda *given: packings.append(given) or pack(*given))
    session, provider = native_session(model)
    assert len(packings) == 1
    feeds = [{"which": np.array(which), "x": noise(3, 30)} for which in (True, False)]
    expected = [numpy_session(model).run(None, feed) for feed in feeds]
    assert_same([session.run(None, feed) for feed in feeds], expected)
    provider.decline_all_runs()
    assert_same([session.run(None, feed) for feed in feeds], expected)
