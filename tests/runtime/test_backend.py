import subprocess
import sys
import unittest

import numpy as np
import onnx
import pytest
from onnx.backend.test import runner
from onnx.helper import make_node

from slimrt import backend
from slimrt.errors import InvalidArgument
from tests.support.models import parse
from tests.support.oracle import assert_same

MODEL = parse(
    "g (float[2] a, float[2] b) => (float[2] sum, float[2] gap) { sum = Add(a, b) gap = Sub(a, b) }"
)
A, B = np.float32([[1, 2], [3, 5]])


@pytest.mark.parametrize("inputs", [[A, B], (A, B), {"b": B, "a": A}])
def test_outputs_come_by_position_and_by_name(inputs):
    outputs = backend.prepare(MODEL).run(inputs)
    assert_same([*outputs, outputs["gap"], outputs[0]], [A + B, A - B, A - B, A + B])


def test_a_model_may_be_bytes_or_a_path(tmp_path):
    onnx.save(MODEL, tmp_path / "model.onnx")
    for model in (MODEL.SerializeToString(), tmp_path / "model.onnx"):
        assert_same(backend.run_model(model, [A, B])[0], A + B)


@pytest.mark.parametrize(
    ("node", "inputs", "options", "expected"),
    [
        (make_node("Neg", ["x"], ["y"]), A, {}, -A),
        (make_node("Mul", ["x", "x"], ["y"]), [B, B], {}, B * B),
        (make_node("Clip", ["x", "", "max"], ["y"], "n" * 200), [B, np.float32(4)], {}, np.float32([3, 4])),
        (make_node("Unsqueeze", ["x"], ["y"], axes=[0]), [A], {"opset_version": 11}, A[None]),
        (make_node("SequenceAt", ["s", "i"], ["y"]), [[A, B], np.int64(1)], {}, B),
        (make_node("StringConcat", ["a", "a"], ["y"]), {"a": np.array(["é"])}, {}, np.array(["éé"], object)),
        (make_node("Binarizer", ["x"], ["y"], domain="ai.onnx.ml", threshold=1.0), [A], {}, A - 1),
    ],
)
def test_run_node(node, inputs, options, expected):
    assert_same(list(backend.run_node(node, inputs, **options)), [expected])


def test_only_the_cpu_and_known_ops_are_supported():
    assert backend.is_compatible(MODEL)
    assert not backend.is_compatible(MODEL, "CUDA")
    assert not backend.is_compatible(parse("g (float x) => (float y) { y = Unheard(x) }"))
    with pytest.raises(InvalidArgument, match="CUDA:1"):
        backend.prepare(MODEL, "CUDA:1")


def test_too_many_inputs_are_refused():
    with pytest.raises(InvalidArgument, match="3 inputs"):
        backend.run_model(MODEL, [A, B, A])


def test_onnxs_runner_drives_it(monkeypatch):
    """On the small whole models that onnx ships; the node cases are in test_node_cases.py."""
    load = runner.load_model_tests
    monkeypatch.setattr(runner, "load_model_tests", lambda kind: load(kind=kind) if kind == "simple" else [])
    result = runner.Runner(backend).test_suite.run(unittest.TestResult())
    assert result.errors + result.failures == []
    assert result.testsRun - len(result.skipped) > 10


def test_it_does_not_import_onnx():
    subprocess.run(
        [sys.executable, "-c", "import sys, slimrt.backend; assert 'onnx' not in sys.modules"], check=True
    )
