"""Each pass on every spelling of its pattern, on its near misses, and among the others in random graphs."""

import numpy as np
import onnx
import pytest

from slimrt import registry
from slimrt.session.load import load_model
from slimrt_builder.catalogue.markers import full_catalogue
from slimrt_builder.catalogue.selection import ops_of
from tests.support.graphs import ops_left, optimise, saved
from tests.support.oracle import assert_same, run_onnxruntime, session
from tests.support.patterns import PATTERNS, model_of, near_misses, normal, random_model, spellings

FEED = {"x": normal(2, 4, 4, 4) * 2}
CASES = [
    pytest.param(name, pattern, expected.split(), id=f"{name}-{index}")
    for name, cases in PATTERNS.items()
    for index, (pattern, expected) in enumerate(cases)
]


def run_on_numpy(model, feed, level=99):
    """Another provider would take the nodes, and leave the fused kernels untested."""
    return session(model, level, providers=["NumpyExecutionProvider"]).run(None, feed)


def short_ops(model):
    return [op.rpartition(".")[2] for op in ops_left(model)]


def ops_without(model, *disabled):
    loaded = load_model(model.SerializeToString())
    optimise(loaded, 99, disabled)
    return [node.op for node in loaded.graph.walk()]


@pytest.mark.parametrize(("name", "pattern", "expected"), CASES)
def test_every_spelling_is_rewritten_and_keeps_its_answer(name, pattern, expected):
    for body in spellings(pattern):
        model = model_of(body)
        assert short_ops(model) == expected, body
        assert_same(run_on_numpy(model, FEED), run_onnxruntime(model, FEED))


@pytest.mark.parametrize(("name", "pattern", "expected"), [case for case in CASES if "|" in case.values[1]])
def test_near_misses_are_left_and_keep_their_answers(name, pattern, expected):
    for body in near_misses(pattern):
        model = model_of(body)
        assert short_ops(model) != expected, body
        assert_same(run_on_numpy(model, FEED), run_onnxruntime(model, FEED))


@pytest.mark.parametrize(("name", "pattern", "expected"), CASES)
def test_an_empty_batch_gives_what_it_gives_without_passes(name, pattern, expected):
    model, feed = model_of(spellings(pattern)[0]), {"x": FEED["x"][:0]}
    assert_same(run_on_numpy(model, feed), run_on_numpy(model, feed, level=0))


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pass_is_turned_off_by_its_name_and_by_onnxruntimes(name):
    model = model_of(spellings(PATTERNS[name][0][0])[0])
    for word in name, f"pass/{name}", *full_catalogue()[f"pass/{name}"].aliases:
        assert ops_without(model, word) != ops_without(model)


@pytest.mark.parametrize(("name", "pattern", "expected"), CASES)
def test_a_pass_declares_what_it_creates(name, pattern, expected):
    declared, others = full_catalogue()[f"pass/{name}"], registry.PASSES.keys() - {f"pass/{name}"}
    for body in spellings(pattern):
        model = model_of(body)
        assert {*ops_without(model, *others)} - {*ops_left(model, level=0)} <= {*declared.creates}


def test_every_op_that_a_pass_creates_has_a_shape_rule():
    created = {op for name in registry.PASSES for op in full_catalogue()[name].creates}
    assert created <= ops_of(registry.SHAPE_RULES)


@pytest.mark.parametrize(
    "seed", [*range(30), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(30, 300))]
)
def test_random_graphs_keep_their_answers_at_every_level_and_in_saved_files(seed, tmp_path):
    model = random_model(seed)
    expected = run_onnxruntime(model, FEED)
    # Chains of products can grow large, and then cancel.
    tolerance = {
        "rtol": 1e-3,
        "atol": 1e-4 * max(np.nan_to_num(abs(output), posinf=0).max() for output in expected),
    }
    assert_same(session(model).run(None, FEED), expected, **tolerance)
    for level in 1, 2, 99:
        assert_same(run_on_numpy(model, FEED, level), expected, **tolerance)
    basic, extended = (saved(model, level, tmp_path / f"{level}.onnx") for level in (1, 2))
    onnx.checker.check_model(basic, full_check=True)
    assert not any(node.domain for node in onnx.load(basic).graph.node)
    for path in basic, extended:
        assert_same(run_onnxruntime(path, FEED), expected, **tolerance)


@pytest.mark.parametrize(("name", "pattern", "expected"), CASES)
def test_onnxruntime_runs_what_the_extended_level_makes(name, pattern, expected, tmp_path):
    for body in spellings(pattern)[:10]:
        model = model_of(body)
        assert_same(
            run_onnxruntime(saved(model, 2, tmp_path / "saved.onnx"), FEED), run_onnxruntime(model, FEED)
        )
