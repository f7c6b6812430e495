"""Runs at lengths not seen before, and the fixed cost of a run: on one thread, beside onnxruntime."""

from time import perf_counter
from timeit import timeit

import numpy as np
import onnxruntime
import pytest

import slimrt
from scripts.zoo import zoo
from tests.support.generators import on_one_thread
from tests.support.models import parse
from tests.support.networks import noise
from tests.support.workloads import zoo_model

# The model, the sizes of its inputs' last axis, and the greatest ratio.
CASES = {
    "minilm, 2 to 201 tokens": ("minilm", range(2, 202), 0.8),
    "minilm, 2 to 32 tokens": ("minilm", range(2, 33), 0.9),
    "ppocr-rec, widths 100 to 500": ("ppocr-rec", range(100, 501, 5), 0.8),
}


def report(benchmark, capsys, case, ours, theirs):
    benchmark.extra_info.update(ours=ours, theirs=theirs)
    with capsys.disabled():
        print(f"\n{case}: {ours * 1e3:.4f} ms against {theirs * 1e3:.4f} ms, {ours / theirs:.2f}")


@pytest.mark.parametrize("case", CASES)
def test_new_lengths(benchmark, capsys, case):
    """The mean over new sessions' first runs, so that all planning counts."""
    name, sizes, greatest_ratio = CASES[case]
    sessions = [on_one_thread(runtime, zoo_model(name)) for runtime in (slimrt, onnxruntime)]
    sample, seconds = zoo.feeds(name, "trace")[0], np.zeros(2)

    def take_turns():
        for size in np.random.default_rng(0).permutation(sizes):
            feed = {key: np.take(array, range(size), -1, mode="wrap") for key, array in sample.items()}
            for index, session in enumerate(sessions):
                start = perf_counter()
                session.run(None, feed)
                seconds[index] += perf_counter() - start

    benchmark.pedantic(take_turns)
    ours, theirs = seconds / len(sizes)
    report(benchmark, capsys, case, ours, theirs)
    assert ours / theirs <= greatest_ratio


@pytest.mark.parametrize("case", ["a 30-32-16-1 perceptron, one row"])
def test_repeated_tiny_run(benchmark, capsys, tmp_path, case):
    text = """net (float[n, 30] x) => (float[n, 1] y) {
        a = Gemm(x, w1, b1)  b = Relu(a)  c = Gemm(b, w2, b2)  d = Relu(c)  y = Gemm(d, w3, b3)
    }"""
    shapes = {"w1": (30, 32), "b1": (32,), "w2": (32, 16), "b2": (16,), "w3": (16, 1), "b3": (1,)}
    model = parse(text, weights={name: noise(*shape) for name, shape in shapes.items()})
    (path := tmp_path / "model.onnx").write_bytes(model.SerializeToString())
    sessions = [on_one_thread(runtime, path) for runtime in (slimrt, onnxruntime)]
    feed, runs = {"x": noise(1, 30)}, 1000

    def seconds(session):
        return timeit(lambda: session.run(None, feed), number=runs) / runs

    ours, theirs = np.median(benchmark.pedantic(lambda: [[*map(seconds, sessions)] for _ in range(25)]), 0)
    report(benchmark, capsys, case, ours, theirs)
    assert ours <= theirs
