"""The tuner's candidates beside the defaults, on shapes from real models. Each test prints its rows."""

from time import process_time

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import slimrt
from slimrt.arrays import NumpyArrays
from slimrt.engine import binding
from tests.benchmarks.test_speed import load
from tests.support.candidates import accepts, force_passes, node_for, variants_of, with_each_setting
from tests.support.networks import noise

SAME = {"pads": (1, 1, 1, 1)}
NODES = [
    ("MatMul", [(8, 384), (384, 1536)], {}),
    ("MatMul", [(16, 1536), (1536, 384)], {}),
    ("MatMulInteger", [(16, 384), (384, 1536)], {}),
    ("MatMulInteger", [(16, 1536), (1536, 384)], {}),
    ("MatMulInteger", [(256, 384), (384, 384)], {}),
    ("Conv", [(1, 96, 52, 52), (96, 96, 3, 3)], SAME),
    ("Conv", [(1, 256, 512, 1), (512, 256, 5, 1)], {}),
    ("Conv", [(1, 96, 48, 80), (24, 96, 3, 3)], SAME),
    ("Conv", [(32, 128, 4), (64, 128, 3)], {"pads": (1, 1), "strides": (2,)}),
    ("Conv", [(1, 32, 14848), (1, 32, 7)], {"pads": (3, 3)}),
]


def ratios_to_first(functions, arguments, turns):
    """Medians over turns, of CPU time: the gains are smaller than a shared machine's drift."""

    def seconds(function):
        start = process_time()
        function(*arguments)
        return process_time() - start

    times = np.array([[*map(seconds, functions)] for _ in range(turns)])
    return np.median(times[:, 1:] / times[:, :1], axis=0)


def best_ratios(op, inputs, attributes):
    """For each variant that accepts the node: its best settings, and their time over the default's."""
    node = node_for(variants_of(op)[0], inputs, attributes)
    default, ratios = binding.bind(node, NumpyArrays()), {}

    def ratio(kernel):
        return ratios_to_first([default, kernel], inputs, 21)[0]

    for variant in variants_of(op):
        if accepts(variant, node):
            ratios[variant.rpartition("/")[2]] = min(
                with_each_setting(variant, node, ratio), key=lambda trial: trial[1]
            )
    return ratios


@pytest.mark.parametrize(("op", "shapes", "attributes"), NODES, ids=str)
def test_variants(benchmark, capsys, op, shapes, attributes):
    inputs = [noise(*shape) for shape in shapes]
    if op == "MatMulInteger":
        inputs = [(tensor * 30).clip(-127, 127).astype(np.int8) for tensor in inputs]
    with threadpool_limits(1):
        ratios = benchmark.pedantic(best_ratios, (op, inputs, attributes))
    with capsys.disabled():
        for name, (settings, ratio) in ratios.items():
            print(f"\n| {op} {shapes} | {name} {settings} | {ratio:.2f} |", end="")
    assert min(ratio for _, ratio in ratios.values()) < 1.5


@pytest.mark.parametrize("shape", [(1, 16), (2, 128)], ids=str)
@pytest.mark.parametrize("provider", ["NumpyExecutionProvider", "NativeExecutionProvider"])
def test_fusions(benchmark, capsys, monkeypatch, provider, shape):
    sessions = [load(slimrt, "minilm", provider, 1)]
    for name in "merge_projections", "fuse_encoder_layer":
        with monkeypatch.context() as patch:
            force_passes(patch, name)
            sessions.append(load(slimrt, "minilm", provider, 1))
    feed = {port.name: np.ones(shape, np.int64) for port in sessions[0].get_inputs()}
    runs, turns = [session.run for session in sessions], max(11, 1024 // np.prod(shape))
    with threadpool_limits(1):
        merged, fused = benchmark.pedantic(ratios_to_first, (runs, (None, feed), turns))
    with capsys.disabled():
        print(f"\n| {provider} | {shape} | {merged:.2f} | {fused:.2f} |", end="")
    assert max(merged, fused) < 1.5
