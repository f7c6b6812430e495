"""An unrolled RNN's first run at a new shape costs about the same for each step, however many there are."""

from time import process_time

import numpy as np
import onnxruntime
import pytest

import slimrt
from tests.support.unrolled import unrolled_rnn

MOST_GROWTH = 3  # from 100 steps; a quadratic part would tend to 5 and to 50


def first_run_seconds(runtime, steps):
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    session = runtime.InferenceSession(unrolled_rnn(steps).SerializeToString(), options)

    def seconds(batch):
        feed, start = {"x": np.ones((steps, batch, 16), np.float32)}, process_time()
        session.run(None, feed)
        return process_time() - start

    return min(map(seconds, (2, 3, 4)))


@pytest.mark.parametrize("steps", [500, 5000])
def test_planning_grows_in_proportion(benchmark, capsys, steps):
    ours = benchmark.pedantic(first_run_seconds, [slimrt, steps])
    growth = (ours / steps) / (first_run_seconds(slimrt, 100) / 100)
    ratio = ours / first_run_seconds(onnxruntime, steps)
    benchmark.extra_info.update(growth=growth, ratio=ratio)
    with capsys.disabled():
        print(f"\n{steps} steps: {ours:.2f} s, growth {growth:.2f}, {ratio:.0f} times onnxruntime's")
    assert growth <= MOST_GROWTH
