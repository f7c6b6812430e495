"""Runs models through the native provider, and tells what it really ran."""

from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import settings

import slimrt
from slimrt import components
from slimrt.errors import Declined, require
from slimrt.providers.native.provider import NativeProvider
from tests.support.models import single_op
from tests.support.oracle import assert_same, run_onnxruntime

NO_COMPILER = "there is no C compiler"
needs_native = pytest.mark.skipif(not NativeProvider.is_available(), reason=NO_COMPILER)
briefly = settings(max_examples=40)


class WatchedProvider(NativeProvider):
    """`ran` counts the ops that ran natively; `refusals` says why any node or run went to numpy."""

    def __init__(self, library=None):
        super().__init__(library)
        self.ran = Counter()
        self.refusals = []
        self.groups = 0
        self._is_declining = False

    def supports(self, node):
        answer = super().supports(node)
        if answer is not True:
            self.refusals.append(f"{node.op}: {answer}")
        return answer

    def repays_a_call(self, nodes, work):
        return True

    def prepare(self, group):
        self.groups += 1
        try:
            return super().prepare(group), [node.op for node in group.nodes]
        except Declined as declined:
            self.refusals.append(str(declined))
            raise

    def decline_all_runs(self):
        self._is_declining = True

    def run(self, prepared, inputs):
        pipeline, ops = prepared
        try:
            require(not self._is_declining, "it is left to numpy")
            outputs = super().run(pipeline, inputs)
        except Declined as declined:
            self.refusals.append(str(declined))
            raise
        self.ran.update(ops)
        return outputs


def _session(model, provider, level, threads):
    options = slimrt.SessionOptions()
    options.graph_optimization_level = slimrt.GraphOptimizationLevel(level)
    options.intra_op_num_threads = threads
    source = model.SerializeToString() if hasattr(model, "SerializeToString") else model
    session = slimrt.InferenceSession(source, options, [provider])
    session.disable_fallback()
    return session


def native_session(model, level=99, threads=1, library=None, **options):
    """A session that takes even the smallest group natively, and its provider."""
    provider = WatchedProvider(library)
    return _session(model, (provider, {"min_work": 0} | options), level, threads), provider


def numpy_session(model, level=0):
    return _session(model, "NumpyExecutionProvider", level, 1)


def plain_session(model, level=99, threads=1):
    """A session as a build without numpy makes it. Its outputs are arrays, since numpy is imported here."""
    with patch.dict(components._found, {"arrays/numpy": None}):
        return _session(model, "CPUExecutionProvider", level, threads)


def assert_runs_without_numpy(model, feed, rtol=1e-4, atol=1e-5, level=99):
    """C and plain Python between them give onnxruntime's answers."""
    assert_same(plain_session(model, level).run(None, feed), run_onnxruntime(model, feed), rtol, atol)


def assert_runs_natively(model, feed, rtol=1e-4, atol=1e-5, **settings):
    """Every node runs natively, and the answers are those of the numpy kernels."""
    session, provider = native_session(model, **settings)
    outputs = session.run(None, feed)
    assert not provider.refusals
    assert provider.ran
    assert_same(outputs, numpy_session(model).run(None, feed), rtol, atol)
    return outputs


def assert_op_runs_natively(op, inputs, *, opset=21, rtol=1e-4, atol=1e-5, library=None, **keywords):
    model, feed = single_op(op, inputs, opset=opset, **keywords)
    return assert_runs_natively(model, feed, rtol, atol, level=0, library=library)
