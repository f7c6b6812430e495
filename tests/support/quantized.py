"""The zoo's quantised models, most of which derive.py makes, and onnxruntime's answers for them."""

import os
import subprocess
import sys
from unittest.mock import patch

import numpy as np
import onnxruntime

from scripts.zoo import zoo
from tests.support.environments import require
from tests.support.generators import DECODERS, Generation, decoder_path, on_one_thread
from tests.support.workloads import ROOT, zoo_model

DERIVED = ("resnet18-qdq", "resnet18-qlinear", "orientation-qdq", "orientation-qlinear")
EIGHT_BITS = (*DERIVED, "minilm-int8", "ddddocr-int8")
FOUR_BITS = ("minilm-q4", "smollm2-int4")


def model_and_feeds(name, split):
    """A derived model is made at its first use."""
    if name in zoo.names():
        return zoo_model(name), zoo.feeds(name, split)
    if name in DECODERS:  # one token, after a prompt
        text = Generation(on_one_thread(onnxruntime, decoder_path(name)))
        text.step(range(100, 150) if split == "trace" else range(200, 207))
        return decoder_path(name), [text.feed(text.tokens)]
    with patch.dict(os.environ, SLIMRT_ZOO_EXTRA=str(ROOT / "scripts/zoo/extra.toml")):
        if not os.path.exists(zoo.info(name)["source"]["file"]):
            command = sys.executable, ROOT / "scripts/zoo/derive.py", name
            done = subprocess.run(command, capture_output=True, text=True)
            require(done.returncode == 0, f"what derive.py makes {name} from ({done.stderr[-300:]})")
        return zoo.path(name), zoo.feeds(name, split)


def _answer(model, feed, level):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel(level)
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    # Without VNNI its products saturate, unless it is told this. That takes effect only with optimisations.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(str(model), options).run(None, feed)[0]


def _distance(actual, expected):
    assert actual.shape == expected.shape
    return np.linalg.norm(actual - expected) / np.linalg.norm(expected)


def assert_as_close_as_optimised_onnxruntime(outputs, model, feeds):
    """To unoptimised onnxruntime, each on its worst feed: one code that rounds the other way moves many."""
    plain, optimised = ([_answer(model, feed, level) for feed in feeds] for level in (0, 99))
    ours, theirs = (max(map(_distance, answers, plain)) for answers in (outputs, optimised))
    assert ours <= 1.25 * theirs + 0.02  # where onnxruntime fuses nothing, its two answers are one
    # Where the plain answer saturated, that said little.
    assert max(map(_distance, outputs, optimised)) <= 0.15
