"""Frames, scopes and threads."""

import gc
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from slimrt.errors import Fail
from slimrt.graph import Node
from tests.support.large_models import SHAPES
from tests.support.models import parse
from tests.support.oracle import assert_matches_onnxruntime, run_slimrt, session

# The inner branch reads a value of the main graph that no node there reads, and one of the loop's body.
NESTED = parse("""
    g (float[N] x, int64 trips) => (float[N] y) {
        outer = Neg(x)
        y = Loop(trips, , x) <body = body (int64 i, bool go, float[N] carried) => (bool more, float[N] next) {
            more = Identity(go)
            inner = Mul(carried, x)
            odd = Cast<to=9>(i)
            next = If(odd) <then_branch = t () => (float[N] p) { p = Add(inner, outer) },
                            else_branch = e () => (float[N] q) { q = Identity(outer) }>
        }>
    }""")


def nested_feed(size, trips):
    return {"x": np.linspace(-1, 1, size, dtype=np.float32), "trips": np.array(trips)}


@pytest.mark.parametrize("trips", [0, 1, 4])
def test_subgraphs_read_every_scope_around_them(trips):
    assert_matches_onnxruntime(NESTED, nested_feed(5, trips))


def test_runs_from_several_threads_do_not_meet():
    run = session(NESTED).run
    feeds = [nested_feed(size, 20 + size) for size in range(1, 33)]
    expected = [run(None, feed)[0].tolist() for feed in feeds]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(lambda feed: run(None, feed)[0].tolist(), feeds)) == expected
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize(
    "step",
    [
        "{y} = Neg({x})",
        "{y} = Neg({x}) unread{y} = Abs({x})",
        "{y} = If(go) <then_branch = t () => (p) {{ p = Neg({x}) }}, else_branch = e () => ({x}) {{}}>",
    ],
)
def test_values_are_freed_after_their_last_use(step):
    body = " ".join(step.format(x=f"v{index}", y=f"v{index + 1}") for index in range(20))
    loaded = session(parse(f"g (float[N] v0, bool go) => (v20) {{ {body} }}"), level=0)
    feed = {"v0": np.ones(2**18, np.float32), "go": np.array(True)}
    tracemalloc.start()
    loaded.run(None, feed)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3.5 * feed["v0"].nbytes


def test_a_session_does_not_keep_the_graph():
    loaded = session(parse("g (float[1] x) => (y) { [watched] y = Neg(x) }"))
    gc.collect()
    assert not [it for it in gc.get_objects() if type(it) is Node and it.name == "watched"]
    assert loaded.run(None, {"x": [1]}) == [-1]


@pytest.mark.parametrize("level", [0, 99])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("a, y = Neg(x)", "Neg node failed: it has 2 outputs, but computes only 1"),
        ("a, y = Identity(x)", "Identity node failed: it has 2 outputs"),
        ("a, y = Neg(w)", "Neg node failed: it has 2 outputs"),
        ("a, y = If(go) <then_branch = t () => (x) {}, else_branch = e () => (x) {}>", "computes only 1"),
        (
            "y = If(go) <then_branch = t (a) => (a) {}, else_branch = e () => (x) {}>",
            "subgraph takes 1 inputs",
        ),
        ("y = If(go) <then_branch = 1, else_branch = 2>", "If node failed"),
        ("[sum] y = Add(x, w)", "Add node 'sum' failed"),
    ],
)
def test_a_node_that_cannot_run_is_named(body, cause, level):
    model = parse(f"g (float[2] x, bool go) => (y) {{ {body} }}", weights={"w": np.ones(3, np.float32)})
    with pytest.raises(Fail, match=cause):
        run_slimrt(model, {"x": np.ones(2, np.float32), "go": np.array(True)}, level)


@pytest.mark.parametrize("build", SHAPES.values(), ids=SHAPES)
def test_large_graphs_meet_no_recursion_limit(build):
    outputs = run_slimrt(build(3000), {"x": np.zeros(1, np.float32), "go": np.array(True)})
    assert not np.concatenate(outputs).any()
