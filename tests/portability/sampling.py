"""Samples the models that the tests of ops run, for the kernels that onnx's node tests do not reach.

It is a pytest plugin, which `sample_tests` loads in a process of its own.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from weakref import WeakKeyDictionary

import pytest

import slimrt
from tests.support.workloads import ROOT

RUNS_OF_A_TEST = 6
LARGEST_CASE = 2**20
SUITES = ("tests/runtime/ops", "tests/runtime/providers/native/test_special_values.py")

_samples, _models, _runs = {}, WeakKeyDictionary(), []
_load, _run = slimrt.InferenceSession.__init__, slimrt.InferenceSession.run


def sample_tests(folder):
    """A model and a feed by the name of their test. Whether those tests pass is their own business."""
    command = sys.executable, "-m", "pytest", "-q", "-p", __name__, "-m", "not slow", *SUITES
    subprocess.run(command, cwd=ROOT, env=os.environ | {"SLIMRT_SAMPLES": str(folder / "samples")})
    return dict(pickle.loads(sample) for sample in pickle.loads((folder / "samples").read_bytes()))


def load(session, source, *arguments, **keywords):
    _load(session, source, *arguments, **keywords)
    _models[session] = source


def run(session, names, feed, *arguments, **keywords):
    outputs = _run(session, names, feed, *arguments, **keywords)
    if isinstance(model := _models.pop(session, None), bytes):
        _runs.append(model)
        name = f"{os.environ['PYTEST_CURRENT_TEST']} {len(_runs)}"
        if len(sample := pickle.dumps((name, (model, feed)))) <= LARGEST_CASE:
            _samples.setdefault(model, sample)
    if len(_runs) >= RUNS_OF_A_TEST:
        pytest.skip("it has given enough")
    return outputs


def pytest_runtest_setup():
    _runs.clear()


def pytest_configure():
    slimrt.InferenceSession.__init__, slimrt.InferenceSession.run = load, run


def pytest_unconfigure():
    Path(os.environ["SLIMRT_SAMPLES"]).write_bytes(pickle.dumps([*_samples.values()]))
