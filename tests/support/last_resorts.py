"""Runs single ops as a build without numpy does, and compares them with numpy's kernels."""

from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import pytest

from slimrt import errors, itt
from slimrt.providers.native.library import Library
from slimrt.providers.native.planner import Planner
from slimrt_builder.catalogue.selection import needs_of
from tests.support.models import single_op
from tests.support.native import numpy_session, plain_session
from tests.support.oracle import assert_same

TOLERANCES = {"float16": (2e-3, 1e-3), "float32": (1e-4, 1e-5), "float64": (1e-12, 1e-13)}


@contextmanager
def only_declared_kernels():
    """A wheel holds what a load is seen to use, and what that needs. A plan must ask for no other kernel."""
    traced, called = {"c/copy"}, set()
    kernel, plan = Library.kernel, Planner.plan

    def noting_kernel(library, name):
        called.add(f"c/{name}")
        return kernel(library, name)

    def noting_plan(*arguments):
        with patch.object(itt, "see", called.add):
            return plan(*arguments)

    with (
        patch.object(Library, "kernel", noting_kernel),
        patch.object(Planner, "plan", noting_plan),
        patch.object(itt, "see", traced.add),
    ):
        yield
    assert called <= set().union(*map(needs_of, traced))


def run_op(op, *inputs, opset=23, **keywords):
    model, feed = single_op(op, inputs, opset=opset, **keywords)
    with only_declared_kernels():
        return plain_session(model, level=0).run(None, feed)


def assert_as_numpy(op, *inputs, opset=23, tolerance=None, **keywords):
    """Floats must be as close as the first output's dtype allows, or within `tolerance`: (rtol, atol)."""
    model, feed = single_op(op, inputs, opset=opset, **keywords)
    expected = numpy_session(model).run(None, feed)
    outputs = run_op(op, *inputs, opset=opset, **keywords)
    assert_same(outputs, expected, *(tolerance or TOLERANCES.get(expected[0].dtype.name, (0, 0))))
    return outputs


def assert_refused(reason, op, *inputs, **keywords):
    with pytest.raises((errors.Fail, errors.InvalidArgument), match=f"{op} node failed.*{reason}"):
        run_op(op, *inputs, **keywords)


def numbers(*shape, dtype="float32", seed=0):
    """Normal floats, or small integers with ties, which are negative too if the dtype allows."""
    random = np.random.default_rng([seed, *shape])
    if "float" in dtype:
        return np.asarray(random.standard_normal(shape)).astype(dtype)
    low, high = (0, 2) if dtype == "bool" else (0, 9) if dtype.startswith("u") else (-4, 5)
    return np.asarray(random.integers(low, high, shape)).astype(dtype)


def int64s(*items):
    return np.array(items, np.int64)
