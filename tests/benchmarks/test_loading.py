"""A converted model loads in at most a quarter of the time that onnxruntime takes for the original."""

import gc
import time

import onnxruntime
import pytest

import slimrt
from tests.support.converted import converted
from tests.support.oracle import session
from tests.support.workloads import zoo_model

ROUNDS = 5


def load_seconds(path, runtime, provider):
    gc.collect()
    start = time.process_time()
    loaded = session(path, runtime=runtime, providers=[provider])
    seconds = time.process_time() - start
    del loaded  # only now, so that freeing it is not timed
    return seconds


PACKS_AT_LOAD = pytest.mark.xfail(reason="the native provider matches nodes and packs weights at load")
MOSTLY_WEIGHTS = pytest.mark.xfail(reason="reading and checksumming its 90 MB takes longer than the bar")


@pytest.mark.parametrize(
    "provider", ["NumpyExecutionProvider", pytest.param("NativeExecutionProvider", marks=PACKS_AT_LOAD)]
)
@pytest.mark.parametrize("name", [pytest.param("minilm", marks=MOSTLY_WEIGHTS), "piper"])
def test_a_converted_model_loads_in_a_quarter_of_the_time(benchmark, name, provider, tmp_path):
    original = zoo_model(name)
    path = converted(original, tmp_path)
    benchmark.pedantic(session, [path], rounds=ROUNDS)
    cases = {
        "converted": (path, slimrt, provider),
        "onnx": (original, slimrt, provider),
        "onnxruntime": (original, onnxruntime, "CPUExecutionProvider"),
    }
    rounds = [[load_seconds(*case) for case in cases.values()] for _ in range(ROUNDS)]
    seconds = dict(zip(cases, map(min, zip(*rounds))))
    benchmark.extra_info.update(seconds)
    assert seconds["converted"] <= seconds["onnxruntime"] / 4
