"""Runs a model on slimrt and on onnxruntime, and compares answers."""

import numpy as np
import onnx
import onnxruntime

import slimrt


def _source(model):
    return model.SerializeToString() if isinstance(model, onnx.ModelProto) else model


def session(model, level=99, runtime=slimrt, **keywords):
    options = runtime.SessionOptions()
    options.graph_optimization_level = runtime.GraphOptimizationLevel(level)
    options.log_severity_level = 4
    options.intra_op_num_threads = 1
    if runtime is slimrt:  # tests/support/native.py is for the other provider
        keywords.setdefault("providers", ["NumpyExecutionProvider"])
    return runtime.InferenceSession(_source(model), options, **keywords)


def run_slimrt(model, feed, level=99):
    return session(model, level).run(None, feed)


def run_onnxruntime(model, feed):
    """With optimisations off, which is what the zoo's tolerances are stated against."""
    return session(model, 0, onnxruntime).run(None, feed)


def assert_same(actual, expected, rtol=1e-4, atol=1e-5):
    """Equal in structure, dtype and shape, with floats close and all else exact."""
    if isinstance(expected, list | tuple):
        assert isinstance(actual, list) and len(actual) == len(expected)
        for got, wanted in zip(actual, expected):
            assert_same(got, wanted, rtol, atol)
    elif isinstance(expected, dict):
        assert list(actual) == list(expected)
        np.testing.assert_allclose(list(actual.values()), list(expected.values()), rtol, atol)
    elif expected is None:
        assert actual is None
    else:
        assert isinstance(actual, np.ndarray)
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
        if expected.dtype.kind in "biuO":
            np.testing.assert_array_equal(actual, expected)
        else:
            wide = np.complex128 if expected.dtype.kind == "c" else np.float64
            np.testing.assert_allclose(actual.astype(wide), expected.astype(wide), rtol, atol)


def assert_matches_onnxruntime(model, feed, rtol=1e-4, atol=1e-5):
    assert_same(run_slimrt(model, feed), run_onnxruntime(model, feed), rtol, atol)
