"""A plan from a template does what one from the lowerings would, and new lengths run no lowering."""

import operator
from functools import reduce

import numpy as np
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slimrt import components, registry
from slimrt.errors import Fail, InvalidArgument
from slimrt.providers.native import plan, stage, templates
from slimrt.providers.native.calls.loops import copy
from slimrt.providers.native.symbols import Tape, evaluate
from slimrt.providers.native.views import opaque
from tests.support.decoders import decoder
from tests.support.generation import greedy_tokens
from tests.support.models import parse
from tests.support.native import native_session, needs_native, numpy_session
from tests.support.networks import noise
from tests.support.oracle import assert_same, session
from tests.support.random_graphs import random_graph
from tests.support.random_graphs.builder import RUNS

pytestmark = needs_native


@pytest.fixture
def lowered(monkeypatch):
    """The kind of each plan that the lowerings were run for."""
    if not components.find(registry.PROVIDER_NATIVE_TEMPLATES):
        pytest.skip("the sanitizer's runs have no templates")
    kinds, write = [], stage.Stage.write
    monkeypatch.setattr(stage.Stage, "write", lambda *given: kinds.append(type(given[1])) or write(*given))
    return kinds


def without_templates(model):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(components._found, registry.PROVIDER_NATIVE_TEMPLATES, None)
        return native_session(model)


@opaque
def _tiles(size, others):
    return min(size, 5), max(others[0], 3)


OPERATIONS = [
    operator.add, operator.sub, operator.mul, min, max, operator.lt, operator.ge, operator.ne,
    lambda a, b: a // (b or 1), lambda a, b: a % (b or 1), lambda a, b: abs(a) + -b,
    lambda a, b: sum(divmod(a, b or 1)), lambda a, b: len({a, b}), lambda a, b: len(f"{a}") + b,
    lambda a, b: int(float(a % 99) / 2) + b, lambda a, b: isinstance(a, int) + a.bit_length(),
    lambda a, b: a * 64 // 64, lambda a, b: sum(_tiles(a, (b, None))), lambda a, b: a < 2.5,
]  # fmt: skip
programs = st.lists(
    st.tuples(st.sampled_from(OPERATIONS), st.integers(0, 99), st.integers(0, 99)), max_size=8
)
pairs = st.lists(st.integers(0, 12), min_size=2, max_size=2)


def results_of(program, sizes):
    def step(values, instruction):
        operation, a, b = instruction
        return [*values, operation(values[a % len(values)], values[b % len(values)])]

    return reduce(step, program, [*sizes, 2, 7])


@given(programs, pairs, st.lists(pairs, min_size=8, max_size=8))
def test_a_tape_whose_guards_hold_computes_what_the_code_would(program, sizes, others):
    tape = Tape()
    results = [*map(tape.slot, results_of(program, [*map(tape.symbol, sizes)]))]
    for other in sizes, *others:
        slots = [*other, *tape.constants[2:]]
        if evaluate(tape.instructions, slots):
            assert [slots[result] for result in results] == results_of(program, other)
        else:
            assert other != sizes


@pytest.mark.parametrize("seeds", [range(80), pytest.param(range(80, 400), marks=pytest.mark.slow)])
def test_random_graphs_give_the_same_bits(lowered, monkeypatch, seeds):
    served, instantiate = [], templates.Template.instantiate
    monkeypatch.setattr(
        templates.Template, "instantiate", lambda *given: served.append(instantiate(*given)) or served[-1]
    )
    for seed in seeds:
        graph = random_graph(seed)
        source = graph.finish()[0].SerializeToString()
        (ours, provider), (plain, plain_provider) = native_session(source), without_templates(source)
        feeds = [graph.feed(run, True) for run in range(RUNS)]
        # Another batch is valid for most graphs, and must fail in the same way for the rest.
        opens = {port.name: not isinstance((port.shape or [1])[0], int) for port in ours.get_inputs()}
        feeds += [
            {name: np.concatenate([x] * times) if opens[name] else x for name, x in feed.items()}
            for feed in feeds[:2]
            for times in (2, 3, 5)
        ]
        for feed in feeds:
            try:
                expected = plain.run(None, feed)
            except (Fail, InvalidArgument) as error:
                with pytest.raises(type(error)):
                    ours.run(None, feed)
            else:
                assert_same(ours.run(None, feed), expected, 0, 0)
        assert provider.refusals == plain_provider.refusals
    assert len([*filter(None, served)]) > 1.5 * lowered.count(templates.SymbolicPlan)


def test_generation_gives_onnxruntimes_tokens_with_few_plans(lowered):
    source = decoder().SerializeToString()
    (ours, provider), theirs = native_session(source), session(source, 0, onnxruntime)
    for prompt in [5, 8, 13], range(20), range(31), range(7, 40), [1]:
        tokens = greedy_tokens(ours, prompt, 90)
        assert tokens == greedy_tokens(theirs, prompt, 90)
        assert len(set(tokens)) > 5
    assert not provider.refusals
    assert len(lowered) <= 6


NETWORKS = {
    "convolutions": """(float[1, 8, 9, n] x) => (y) {
        a = Conv<pads=[1,1,1,1], strides=[2,2]>(x, wide)
        b = Conv<pads=[1,1,1,1], group=40, strides=[1,2]>(a, filters)
        c = Pad(b, pads)
        y = AveragePool<kernel_shape=[2,2], strides=[2,2]>(c)
    }""",
    "a size as data": """(float[1, 8, 9, n] x) => (y) {
        shape = Shape(x)  narrow = Cast<to=6>(shape)  size = Gather(narrow, three)
        wide_size = Cast<to=7>(size)  places = Range(three, wide_size, three)
        picked = Gather<axis=3>(x, places)  whole = Cast<to=6>(picked)  y = Add(whole, size)
    }""",
    "a computed size": """(float[1, 8, 9, n] x) => (y) {
        flat = Flatten<axis=0>(x)  best = ArgMax<axis=1, keepdims=0>(flat)  end = Add(best, last)
        y = Slice(flat, first, end, second)
    }""",
}
WEIGHTS = {
    "wide": noise(40, 8, 3, 3), "filters": noise(40, 1, 3, 3), "pads": [0, 0, 0, 1, 0, 0, 0, -2],
    "three": 3, "first": [0], "second": [1], "last": [3],
}  # fmt: skip


@pytest.mark.parametrize("name", NETWORKS)
def test_new_widths_run_no_lowering(lowered, name):
    model = parse(f"net {NETWORKS[name]}", weights=WEIGHTS)
    (ours, provider), reference = native_session(model), numpy_session(model)
    for width in range(60, 130):
        if width == 70:
            lowered.clear()
        feed = {"x": noise(1, 8, 9, width)}
        assert_same(ours.run(None, feed), reference.run(None, feed), 1e-4, 1e-4)
    assert (lowered, provider.refusals) == ([], [])


def replace_identity(monkeypatch, lowering):
    monkeypatch.setitem(components._found, "native/lowers/identity", lowering)
    return native_session(parse("net (float[n] x) => (y) { y = Identity(x) }"), level=0)


def test_reach_is_checked_for_each_length(lowered, monkeypatch):
    def last_of_twenty(plan, x, /):
        """Right only for long inputs, and does not say so."""
        return copy(plan, plan.new("float32", ()), x.strided((), (), 19))

    ours, provider = replace_identity(monkeypatch, last_of_twenty)
    for length in range(30, 19, -1):
        assert ours.run(None, {"x": np.arange(length, dtype=np.float32)}) == [19]
    assert lowered == [plan.Plan, templates.SymbolicPlan]
    ours.run(None, {"x": noise(19)})
    assert "outside its buffer" in provider.refusals[0]


@pytest.mark.parametrize("half", [lambda size: len(range(0, size, 2)), lambda size: (size + 1) >> 1])
def test_a_lowering_that_needs_ints_is_right_and_seldom_run_twice(lowered, monkeypatch, half):
    ours, provider = replace_identity(monkeypatch, lambda plan, x, /: x.sliced(0, 0, half(x.size), 2))
    for length in range(2, 202):
        x = noise(length)
        assert_same(ours.run(None, {"x": x}), [x[::2]], 0, 0)
    assert lowered.count(templates.SymbolicPlan) < 15
    assert not provider.refusals
