"""The tuner's decisions, on a machine whose times the tests decide."""

import random
import signal
from itertools import count

import numpy as np
import pytest

from slimrt import RunOptions
from slimrt.errors import Fail, InvalidArgument
from slimrt.providers.native.calls import winograd
from slimrt.tuning.search.agreement import agrees
from slimrt.tuning.search.measurement import wins
from slimrt.tuning.table import PASSES
from slimrt.tuning.table_file import read_records, read_table
from tests.support.models import parse
from tests.support.native import needs_native
from tests.support.networks import noise
from tests.support.oracle import assert_same
from tests.support.tuning import (
    NATIVE,
    RELU,
    attention,
    attention_feed,
    byte_products,
    choose_everywhere,
    convolution,
    rectifier,
    session_with,
    tuned,
)

FEED = {"x": noise(5)}


@pytest.mark.parametrize("jitter", [0, 0.15])
def test_it_recovers_the_best_candidate_from_a_bad_default(machine, table, jitter):
    machine.noise = jitter
    machine.kernel(RELU, 3)
    machine.rectifier("bad", 10, is_default=True)
    machine.rectifier("fair", 2)
    best = machine.rectifier("best", 1)
    winners, outcome = tuned(table, rectifier(), [FEED])
    assert winners == [("Relu", (best, ()))]
    assert outcome.comparisons[0].ratio == pytest.approx(0.1, rel=0.2)


def test_it_replaces_a_bad_record(machine, table):
    machine.kernel(RELU, 1)
    choose_everywhere(table, rectifier(), FEED, (machine.rectifier("bad", 5), ()))
    assert tuned(table, rectifier(), [FEED])[0] == []


def test_it_combines_settings_and_tunes_each_shape_by_itself(machine, table):
    def cost(x, setting):
        return 2.2 + abs(setting("rows", (1, 2, 3)) - len(x)) - setting("depth", (0, 1)) * 0.5 - (len(x) - 1)

    machine.kernel(RELU, 2)
    tiled = machine.rectifier("tiled", cost)
    winners, _ = tuned(table, rectifier(), [{"x": noise(1)}, {"x": noise(3)}])
    assert [choice for _, choice in winners] == [
        (tiled, (("depth", 1),)),
        (tiled, (("depth", 1), ("rows", 3))),
    ]


def fail(x):
    raise MemoryError


@pytest.mark.parametrize(
    "wrong", [np.abs, lambda x: np.maximum(x, 0) * 1.01, lambda x: np.maximum(x, 0).astype("d"), fail]
)
def test_a_quick_but_wrong_candidate_loses_to_a_right_one(machine, table, wrong):
    machine.kernel(RELU, 3)
    machine.rectifier("wrong", 1, wrong)
    right = machine.rectifier("right", 2)
    assert tuned(table, rectifier(), [FEED])[0] == [("Relu", (right, ()))]


def test_noise_alone_wins_nothing(machine, table):
    machine.noise = 0.1
    machine.kernel(RELU, 1)
    for name in "abcd":
        machine.rectifier(name, 1)
    feeds = [{"x": noise(size)} for size in range(1, 13)]
    assert tuned(table, rectifier(), feeds, tuning_seconds=100)[0] == []


def test_a_candidate_that_slows_the_next_node_by_more_than_it_gains_loses(machine, table):
    model = parse("m (float[n] x) => (float[n] y) { z = Relu(x) y = Neg(z) }").SerializeToString()
    machine.kernel(RELU, 2)
    machine.rectifier("strided", 1, lambda x: np.maximum(x, 0).repeat(2)[::2])
    machine.kernel("kernel/ai.onnx/Neg/6", lambda x, _: 1 if x.flags.c_contiguous else 3)
    assert tuned(table, model, [FEED])[0] == []


def test_it_keeps_to_its_budget_and_accepts_nothing_unproved(machine, table):
    machine.kernel(RELU, 100)
    for name in "abcdefgh":
        machine.rectifier(name, 90)
    for seconds, found in (2, 0), (8, 1):
        start = machine.now
        winners, outcome = tuned(table, rectifier(), [FEED], tuning_seconds=seconds)
        assert machine.now - start <= seconds
        assert (len(winners), outcome.unfinished) == (found, 1 - found)


@pytest.mark.parametrize(("fused", "expected"), [(1, []), (9, [(PASSES, (("pass/fuse_attention", 0),))] * 2)])
def test_a_fusion_is_turned_off_by_the_whole_models_time(machine, table, monkeypatch, fused, expected):
    monkeypatch.setattr("slimrt.registry.TUNED_VARIANTS", {})
    machine.ops({"slimrt.Attention": fused, "Softmax": 3})
    assert [choice for _, choice in tuned(table, attention(), [attention_feed(4)])[0]] == expected


@needs_native
@pytest.mark.parametrize("guess", [False, True])
def test_it_recovers_from_a_bad_native_default(machine, table, monkeypatch, guess):
    monkeypatch.setattr(winograd, "is_worth_transforming", lambda *_: guess)
    machine.native(lambda kernel, _: {"gemm": 1 if guess else 9, "winograd": 3}.get(kernel, 0.01))
    winners, _ = tuned(table, convolution(), [{"x": noise(1, 16, 6, 6)}], NATIVE)
    assert winners == [("Conv", ("native/lowers/Convolution", (("winograd", int(not guess)),)))]


@needs_native
def test_a_native_candidate_must_match_the_general_kernel(machine, table, monkeypatch):
    machine.native(lambda kernel, _: 9 if kernel == "gemm" else 0.1)
    upright = winograd.with_contiguous_rows
    monkeypatch.setattr(
        winograd, "with_contiguous_rows", lambda plan, x: upright(plan, x.permuted([0, 2, 1, 3]))
    )
    assert tuned(table, convolution(), [{"x": noise(1, 16, 6, 6)}], NATIVE)[0] == []


@needs_native
@pytest.mark.parametrize(
    ("sparsities", "sparse_costs", "expected"),
    [
        ((0.9, 0.9, 0.9), (1, 1, 1), ("sparse", (("nodes", 0b111),))),
        ((0.9, 0.5, 0.9), (1, 6, 1), ("mixed", (("nodes", 0b101),))),
        ((0.9, 0, 0.9), (1, 1, 1), ("mixed", (("nodes", 0b101),))),
        ((0.5, 0.5, 0.5), (5, 5, 5), ("dense", ())),
        ((0, 0, 0), (1, 1, 1), ("dense", ())),
    ],
)
def test_graphs_become_sparse_mixed_or_dense(machine, table, sparsities, sparse_costs, expected):
    machine.native(lambda kernel, at: {"byte_gemm": 4, "sparse_gemm": sparse_costs[at % 3]}.get(kernel, 0.01))
    winners, _ = tuned(table, byte_products(*sparsities), [{"x0": noise(9, 64)}], NATIVE)
    assert winners == [("Graph", expected)]


def test_an_application_tunes_each_shape_once_and_the_next_process_reads_that(machine, table):
    machine.kernel(RELU, 2)
    machine.rectifier("short", lambda x, _: len(x))
    for is_first in True, False:
        session = session_with(rectifier(), table, enable_op_tuning=True)
        for size, winner in (1, "short"), (3, "6"):
            feed, counts = {"x": noise(size)}, []
            for _ in range(2):
                machine.calls.clear()
                assert_same(session.run(None, feed), [np.maximum(feed["x"], 0)])
                counts.append(len(machine.calls))
            assert (counts[0] > 1, counts[1], machine.calls) == (is_first, 1, [winner])
    assert [op for op, _ in read_table(str(table))].count("Relu") == 2


def test_more_warm_ups_are_more_runs(machine, tmp_path):
    machine.kernel(RELU, 2)
    machine.rectifier("quick", 1)
    counts = []
    for warmups in 1, 5:
        machine.calls.clear()
        session_with(rectifier(), tmp_path / f"{warmups}", enable_op_tuning=True, warmup_iter=warmups).run(
            [], FEED
        )
        counts.append(len(machine.calls))
    assert counts[0] < counts[1]


def test_an_application_keeps_its_answers_if_the_table_is_damaged_meanwhile(machine, table):
    session = session_with(rectifier(), table, enable_op_tuning=True)
    with pytest.raises(InvalidArgument, match="float64"):
        session.run(None, {"x": np.zeros(1)})
    table.write_text("junk")
    with pytest.warns(RuntimeWarning, match="tuning has stopped: .* line 1") as warned:
        for size in 1, 2:
            assert_same(session.run(None, {"x": -np.ones(size, "f")}), [np.zeros(size, "f")])
    assert (len(warned), table.read_text()) == (1, "junk")


def stopping_at(call, stop):
    """A Relu that calls `stop` in that one of its calls."""
    calls = count(1)

    def relu(x):
        if next(calls) == call:
            stop()
        return np.maximum(x, 0)

    return relu


def assert_tunes_at_the_next_run(session, table, winner):
    assert_same(session.run(None, FEED), [np.maximum(FEED["x"], 0)])
    assert (winner, ()) in read_table(str(table)).values()


@pytest.mark.parametrize("error", [TimeoutError, ValueError, KeyboardInterrupt])
def test_a_signal_handlers_exception_stops_tuning_wherever_it_comes(machine, tmp_path, error):
    def handler(number, frame):
        raise error("from the handler")

    def session_stopped_at(call):
        relu = stopping_at(call, lambda: signal.raise_signal(signal.SIGUSR1))
        machine.kernel(RELU, 2, relu)
        machine.kernel(quick, 1, relu)
        return session_with(rectifier(), tmp_path / f"{call}", enable_op_tuning=True)

    quick = machine.rectifier("quick", 1)
    session_stopped_at(0).run(None, FEED)
    previous = signal.signal(signal.SIGUSR1, handler)
    try:
        for call in range(1, min(len(machine.calls), 50)):
            session = session_stopped_at(call)
            with pytest.raises(error, match="from the handler"):
                session.run(None, FEED)
    finally:
        signal.signal(signal.SIGUSR1, previous)
    assert_tunes_at_the_next_run(session, tmp_path / f"{call}", quick)


def test_terminate_stops_tuning_at_once(machine, table):
    options = RunOptions()
    machine.kernel(RELU, 2)
    quick = machine.rectifier("quick", 1, stopping_at(1, lambda: setattr(options, "terminate", True)))
    session = session_with(rectifier(), table, enable_op_tuning=True)
    with pytest.raises(Fail, match="terminate"):
        session.run(None, FEED, options)
    assert machine.calls.index("quick") == len(machine.calls) - 1
    assert_tunes_at_the_next_run(session, table, quick)


def test_a_typo_in_a_candidate_is_not_taken_for_a_loss(machine, table):
    machine.rectifier("typo", 1, lambda x: x.shaep)
    with pytest.raises(Exception, match="shaep"):
        tuned(table, rectifier(), [FEED])


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("t", {"warmup_iter": -1}, "warmup_iter"),
        ("t", {"tuning_seconds": 0}, "above 0"),
        ("no/t", {}, "folder"),
    ],
)
def test_bad_options_fail_at_load(tmp_path, name, settings, cause):
    with pytest.raises(InvalidArgument, match=cause):
        session_with(rectifier(), tmp_path / name, enable_op_tuning=True, **settings)
    assert not read_records(str(tmp_path / name))


def test_equal_times_seldom_count_as_a_win_however_often_one_looks():
    generator = random.Random(0)
    races = [[generator.lognormvariate(0, 0.05) for _ in range(41)] for _ in range(400)]
    assert sum(any(wins(ratios[:rounds]) for rounds in range(42)) for ratios in races) <= 2
    assert not wins([0.1] * 6)
    assert wins([0.9] * 11 + [5])


@pytest.mark.parametrize(
    ("got", "expected", "verdict"),
    [
        (np.float32([1000, 0.01]), np.float32([1000, 0]), True),
        (np.float32([1, 0.01]), np.float32([1, 0]), False),
        (np.float32([np.nan, np.inf]), np.float32([np.nan, np.inf]), True),
        (np.float32([np.inf, 2]), np.float32([np.inf, 1]), False),
        (np.int32([10**9 + 1]), np.int32([10**9]), False),
        (np.zeros(1), np.zeros(2), False),
        ([{"a": 1.0}], [{"a": 1.0}], True),
        ([{"a": 1.0}], [{"b": 1.0}], False),
    ],
)
def test_agreement(got, expected, verdict):
    assert agrees(got, expected) is verdict
