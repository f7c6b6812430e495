"""Random graphs give unoptimised onnxruntime's answers, on both providers and at several shapes in a session.

SLIMRT_RANDOM_GRAPHS=20000 asks for more graphs. They come in batches, which `pytest -n` shares out.
"""

import os

import numpy as np
import onnx
import onnxruntime
import pytest

from slimrt import registry
from slimrt.engine import rewriter
from tests.support.graphs import optimised
from tests.support.native import NativeProvider, native_session, numpy_session
from tests.support.oracle import session
from tests.support.random_graphs import random_graph
from tests.support.random_graphs.builder import RUNS

EVERYDAY = 600
SEEDS = range(int(os.environ.get("SLIMRT_RANDOM_GRAPHS", EVERYDAY)))
BATCH = 100
# These passes match decoders, loops and strings, which test_attention_passes.py, test_loops.py and
# test_categories.py make.
FOR_OTHER_MODELS = (
    "capture_loop_invariants", "fold_scale_into_attention", "fuse_rotary", "hoist_loop_product",
    "measure_shared_heads", "number_categories", "number_class_labels", "share_attention_heads",
)  # fmt: skip


def assert_within(actual, expected, error, where):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), where
    with np.errstate(invalid="ignore"):
        agrees = (actual == expected) | (abs(actual - expected) <= error)
    if not (agrees | (np.isnan(actual) & np.isnan(expected))).all():  # the full comparison is slow
        np.testing.assert_allclose(actual, expected, rtol=0, atol=error, err_msg=where)


def compare(graph, model, outputs):
    source = model.SerializeToString()
    oracle = session(source, 0, onnxruntime)
    sessions = {"numpy": numpy_session(source, level=99)}
    if NativeProvider.is_available():
        sessions["native"] = native_session(source)[0]
    # The last run goes back to the first shapes, whose plan is kept, with NaN and infinities.
    for run, is_finite in [*((run, True) for run in range(RUNS)), (0, False)]:
        feed = graph.feed(run, is_finite)
        expected = oracle.run(None, feed)
        for provider, loaded in sessions.items():
            for output, actual, wanted in zip(outputs, loaded.run(None, feed), expected, strict=True):
                if is_finite or output.takes_nan:
                    shapes = {name: array.shape for name, array in feed.items()}
                    where = f"{output.name} on {provider}, fed {shapes}, {is_finite=}"
                    assert_within(actual, wanted, output.error, where)


def check(seed):
    graph = random_graph(seed)
    model, outputs = graph.finish()
    try:
        compare(graph, model, outputs)
    except Exception as error:
        error.add_note(f"The graph of seed {seed}:\n{onnx.printer.to_text(model)}")
        raise


@pytest.mark.parametrize("first", SEEDS[::BATCH])
def test_random_graphs_agree_with_onnxruntime(first):
    for seed in SEEDS[first : first + BATCH]:
        check(seed)


def test_the_everyday_graphs_set_off_every_default_pass(monkeypatch):
    idle = {name for name, (level, *_) in registry.PASSES.items() if level not in ("native", "tuned")}
    idle -= {f"pass/{name}" for name in FOR_OTHER_MODELS}
    find = rewriter.components.find

    def watched(name):
        component = find(name)
        if name not in idle:
            return component

        def rule(node, memory, *, evaluator):
            code = component.__code__
            keywords = {"evaluator": evaluator} if code.co_kwonlyargcount else {}
            result = component(*(node, memory)[: code.co_argcount], **keywords)
            if result is not None:
                idle.discard(name)
            return result

        return rule

    monkeypatch.setattr(rewriter.components, "find", watched)
    for seed in range(EVERYDAY):
        optimised(random_graph(seed).finish()[0])
        if not idle:
            break
    assert not idle
