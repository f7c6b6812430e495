"""A test that takes `runtime` runs on slimrt and on onnxruntime, so each of its claims holds for both."""

import numpy as np
import onnxruntime
import pytest

import slimrt
from tests.support.models import parse


@pytest.fixture(params=[slimrt, onnxruntime], ids=["slimrt", "onnxruntime"])
def runtime(request):
    return request.param


@pytest.fixture
def errors(runtime):
    return runtime.capi.onnxruntime_pybind11_state


@pytest.fixture
def model():
    text = "g (float[n, 2] x) => (float[n, 2] y, float[n, 2] z) { y = Add(x, w)\n z = Neg(x) }"
    return parse(text, weights={"w": np.float32([10, 20])})


@pytest.fixture
def load(runtime, model):
    return lambda *args, **kwargs: runtime.InferenceSession(model.SerializeToString(), *args, **kwargs)


@pytest.fixture
def x():
    return np.float32([[1, 2], [3, 4]])
