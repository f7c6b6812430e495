"""onnx's node tests as plain data: bytes, arrays and lists, which pickle and need no onnx to replay."""

import os
import pickle
import warnings
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
from onnx import numpy_helper

# onnx computes its cases when they are imported, which takes many seconds, so they are kept between runs.
CACHE = Path(__file__).parents[2] / f".pytest_cache/node-cases-{onnx.__version__}-{np.__version__}.pickle"
TRAINING_DOMAIN = "ai.onnx.preview.training"


class NodeCase(NamedTuple):
    name: str
    model: bytes
    feed: dict
    expected: list
    rtol: float
    atol: float

    def check(self, outputs):
        """Assert that the outputs are the expected ones, as closely as onnx's own runner demands."""
        _assert_close(list(outputs), self.expected, self.rtol, self.atol)


@cache
def node_cases():
    """Every case outside the training domain, by name."""
    if not CACHE.exists():
        CACHE.parent.mkdir(exist_ok=True)
        draft = CACHE.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(_generate()))
        draft.replace(CACHE)
    return {fields[0]: NodeCase(*fields) for fields in pickle.loads(CACHE.read_bytes())}


def _generate():
    from onnx.backend.test.loader import load_model_tests

    with warnings.catch_warnings(action="ignore"):
        cases = load_model_tests(kind="node")
    rows = []
    for case in cases:
        if all(node.domain != TRAINING_DOMAIN for node in case.model.graph.node):
            [(inputs, outputs)] = case.data_sets
            feed = {port.name: _plain(value) for port, value in zip(case.model.graph.input, inputs)}
            rows.append(
                (case.name, case.model.SerializeToString(), feed, _plain(outputs), case.rtol, case.atol)
            )
    return rows


def _plain(value):
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value)
    return None if value is None else np.asarray(value)


def _assert_close(actual, expected, rtol, atol):
    assert type(actual) is type(expected)
    if isinstance(expected, list):
        for got, wanted in zip(actual, expected, strict=True):
            _assert_close(got, wanted, rtol, atol)
    elif expected is not None:
        assert actual.shape == expected.shape
        assert actual.dtype == (object if expected.dtype.kind == "U" else expected.dtype)
        if expected.dtype.kind in "biuOU":
            np.testing.assert_array_equal(actual, expected)
        else:
            rtol = max(rtol, 2**-6) if expected.dtype.name == "bfloat16" else rtol
            wide = np.complex128 if expected.dtype.kind == "c" else np.float64
            np.testing.assert_allclose(actual.astype(wide), expected.astype(wide), rtol, atol)
