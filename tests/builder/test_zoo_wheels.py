"""Each real model, through its own slim wheel, on feeds that the trace never saw."""

import numpy as np
import pytest

from scripts.zoo import zoo
from tests.support.oracle import assert_same, run_onnxruntime
from tests.support.wheels import build, metadata, run_on_wheel
from tests.support.workloads import tolerance, zoo_model

SMALLEST = ("magika", "silero-vad", "ppocr-det", "ppocr-cls", "ppocr-rec", "orientation", "minilm")


def same_characters(actual, expected, feed):
    np.testing.assert_array_equal(actual[0].argmax(axis=-1), expected[0].argmax(axis=-1))


def same_embeddings(actual, expected, feed):
    ours, theirs = ((it[0] * feed["attention_mask"][..., None]).sum(axis=1) for it in (actual, expected))
    cosines = (ours * theirs).sum(axis=1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
    assert cosines.min() >= 0.98


# Their tolerances are wide, so the task's result is checked too.
TASKS = {"ddddocr-int8": same_characters, "minilm-int8": same_embeddings}


@pytest.mark.parametrize(
    "name", [name if name in SMALLEST else pytest.param(name, marks=pytest.mark.slow) for name in zoo.names()]
)
def test_slim_wheel_is_small_and_matches_onnxruntime(name, tmp_path):
    zoo_model(name)
    zoo.export(name, tmp_path)
    model, feeds = tmp_path / "model.onnx", zoo.feeds(name, "other")
    wheel = build(tmp_path / "out", model, "--inputs", *tmp_path.glob("trace_*.npz"), "--target", "any")
    assert wheel.stat().st_size <= (40_000 if name in SMALLEST else 60_000)
    assert metadata(wheel).get_all("Requires-Dist") == ["numpy>=1.24"]
    for feed, actual in zip(feeds, run_on_wheel(wheel, model, feeds), strict=True):
        expected = run_onnxruntime(model, feed)
        assert_same(actual, expected, **tolerance(name))
        if name in TASKS:
            TASKS[name](actual, expected, feed)
    model.unlink()
