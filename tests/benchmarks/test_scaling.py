"""Ten times the nodes take about ten times the time and memory to load."""

import gc
import time
import tracemalloc

import pytest

import slimrt
from tests.support.large_models import SHAPES

# At ten times this, `nested` is 30 graphs deep, which is about all that protobuf will write.
SMALL = 300
MOST_GROWTH = 20  # a quadratic step would tend to 100


def load_seconds(data):
    gc.collect()
    start = time.process_time()
    slimrt.InferenceSession(data)
    return time.process_time() - start


def load_peak(data):
    tracemalloc.start()
    slimrt.InferenceSession(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("shape", SHAPES)
def test_loading_grows_in_proportion(benchmark, shape):
    small, large = (SHAPES[shape](count).SerializeToString() for count in (SMALL, 10 * SMALL))
    benchmark.pedantic(slimrt.InferenceSession, [large], rounds=1)
    seconds = [min(load_seconds(data) for _ in range(3)) for data in (small, large)]
    growth = {"time": seconds[1] / seconds[0], "memory": load_peak(large) / load_peak(small)}
    benchmark.extra_info.update(growth)
    assert max(growth.values()) < MOST_GROWTH
