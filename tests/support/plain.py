"""Holds a build without numpy, optimised or not, to what the numpy kernels are held to."""

from slimrt.providers.native.provider import NativeProvider
from tests.support.native import plain_session
from tests.support.oracle import assert_same, run_onnxruntime, run_slimrt


def _plain_answers(model, feed):
    levels = (0, 99) if NativeProvider.is_available() else ()
    return [plain_session(model, level).run(None, feed) for level in levels]


def run_both_ways(model, feed, rtol=1e-4, atol=1e-5):
    """The numpy kernels' answers, which must be those given without numpy too."""
    expected = run_slimrt(model, feed)
    for answers in _plain_answers(model, feed):
        assert_same(answers, expected, rtol, atol)
    return expected


def assert_both_match_onnxruntime(model, feed, rtol=1e-4, atol=1e-5):
    expected = run_onnxruntime(model, feed)
    for answers in run_slimrt(model, feed), *_plain_answers(model, feed):
        assert_same(answers, expected, rtol, atol)
