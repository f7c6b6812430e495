"""What the native provider's first run at an input shape costs, as a ratio to a repeated run."""

from statistics import median
from time import perf_counter

import numpy as np
import pytest

import slimrt
from scripts.zoo import zoo
from tests.benchmarks.test_speed import load

# Sizes of the last axis, from that of the model's "trace" feed on. Each is new, and needs a larger arena.
SIZES = {"minilm": range(16, 25), "ppocr-rec": range(320, 392, 8)}


def seconds(session, feed):
    start = perf_counter()
    session.run(None, feed)
    return perf_counter() - start


@pytest.mark.parametrize("name", SIZES)
def test_first_run_at_a_new_shape(benchmark, capsys, name):
    session, sample = load(slimrt, name, "NativeExecutionProvider", 1), zoo.feeds(name, "trace")[0]

    def ratio(size):
        feed = {key: np.take(array, range(size), -1, mode="wrap") for key, array in sample.items()}
        return seconds(session, feed) / median(seconds(session, feed) for _ in range(5))

    very_first, *later = benchmark.pedantic(lambda: [ratio(size) for size in SIZES[name]])
    benchmark.extra_info.update(very_first=very_first, later=later)
    with capsys.disabled():
        print(f"\n{name}: a session's first run {very_first:.2f}, a later new shape {median(later):.2f}")
    assert max(very_first, median(later)) <= 2
