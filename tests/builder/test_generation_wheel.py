"""Text generation on a wheel with no numpy."""

import inspect

import onnx
import onnxruntime
import pytest

from tests.support import generation
from tests.support.decoders import decoder
from tests.support.native import needs_native
from tests.support.oracle import session
from tests.support.wheels import build, run_beside

pytestmark = [pytest.mark.slow, needs_native]

GENERATE = """
import slimrt
result = greedy_tokens(slimrt.InferenceSession(given), [5, 8, 13], 90), "numpy" in sys.modules
"""
SHAPES = {"input_ids": "1,3", "attention_mask": "1,5", "position_ids": "1,3"}
SHAPES |= {f"past_{n}_{kind}": "1,2,2,16" for n in range(2) for kind in ("key", "value")}


def test_greedy_generation_gives_onnxruntimes_tokens(tmp_path, monkeypatch):
    monkeypatch.setenv("SLIMRT_PROVIDERS", "native")
    onnx.save(decoder(), model := tmp_path / "decoder.onnx")
    shapes = [f"--shape={name}={shape}" for name, shape in SHAPES.items()]
    wheel = build(tmp_path / "out", model, "--no-numpy", *shapes)
    program = inspect.getsource(generation) + GENERATE
    tokens, has_numpy = run_beside(wheel, program, str(wheel.with_name("decoder.slim")))
    assert tokens == generation.greedy_tokens(session(str(model), 0, onnxruntime), [5, 8, 13], 90)
    assert not has_numpy
